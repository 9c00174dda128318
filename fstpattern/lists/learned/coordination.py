"""Which candidates stand side by side in lists, as in "Peru, Chile and Brazil", in any language."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fstpattern.corpus.phrases import Trie
from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array
from fstpattern.lists.learned.boundaries import STARTS
from fstpattern.lists.learned.mentions import AFTER, REACH, Sample
from fstpattern.text.words import END_ID

_LEAST_SYMMETRY = 0.4
_COMMA_WEIGHT = 0.7
_MARGIN = 3


class Coordination(NamedTuple):
    """Matrices with a row and a column for each name."""

    listed: csr_array
    """How strongly the two are coordinated. It is symmetric."""
    placed_in: csr_array
    """The share of the row's mentions that have a comma and the column after them, and no list: "Lima, Peru"."""


def find_coordination(sample: Sample, roles: Array, vocabulary: Vocabulary) -> Coordination:
    """The one or two words between two names are a conjunction if the pairs that they link also occur reversed.

    A comma only counts when the list goes on.
    """
    size, starts_name = len(sample.names), roles & STARTS > 0
    after = sample.windows[:, AFTER:]
    rows = np.flatnonzero(~starts_name[after[:, 0]] & (after[:, 0] != END_ID) & (after[:, 1] != END_ID))
    after = np.pad(after[rows], ((0, 0), (0, _MARGIN)))
    gaps = 2 - starts_name[after[:, 1]]
    width = REACH + _MARGIN
    found = Trie(sample.names, len(vocabulary)).find_at(
        [(np.arange(len(rows)) * width + gaps).astype(np.int32)], after.ravel(), np.arange(len(roles), dtype=np.int32)
    )
    found = found.where(-1 - np.unique(found.start[::-1], return_index=True)[1])  # The longest at each start.
    place = found.start // width
    first, second = sample.name[rows[place]].astype(np.int64), found.phrase.astype(np.int64)
    link = after[place, 0].astype(np.int64) << 32 | after[place, 1] * (gaps[place] == 2)
    links, link = np.unique(link, return_inverse=True)

    is_conjunction = _are_conjunctions(link, first, second, len(links), size)
    following = after.ravel()[found.end[:, None] + np.arange(_MARGIN)]
    is_link = np.isin(following, links[is_conjunction] >> 32)
    goes_on = is_link[:, 0] & (starts_name[following[:, 1]] | is_link[:, 1] & starts_name[following[:, 2]])
    is_comma = links[link] == int(vocabulary.ids_of(",")[0]) << 32
    weights = is_conjunction[link] * np.where(is_comma, _COMMA_WEIGHT * goes_on, 1) * (first != second)
    counts = csr_array((weights, (first, second)), (size, size)).log1p()
    placed_in = csr_array(((is_comma & ~goes_on) / (sample.sizes[first] + 1), (first, second)), (size, size))
    return Coordination(csr_array(counts + counts.T), placed_in)


def _are_conjunctions(link: Array, first: Array, second: Array, link_count: int, size: int) -> Array:
    pair_link, pair = np.divmod(np.unique((link * size + first) * size + second), size * size)
    is_mutual = np.isin(pair % size * size + pair // size, pair) & (pair % size != pair // size)
    symmetry = np.bincount(pair_link, is_mutual, link_count) / (np.bincount(pair_link, minlength=link_count) + 20)
    return np.asarray((symmetry > 0) & (symmetry >= _LEAST_SYMMETRY * symmetry.max(initial=0)))
