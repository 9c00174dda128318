"""Which candidates stand side by side in lists, as in "Peru, Chile and Brazil", in any language."""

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


def find_coordination(sample: Sample, roles: Array, vocabulary: Vocabulary) -> csr_array:
    """A symmetric matrix of how strongly each pair is coordinated.

    The one or two words between two names are a conjunction if the pairs that they link also occur the other way
    round. A comma only counts when the list goes on, since "Lima, Peru" is no list.
    """
    size, starts_name = len(sample.names), roles & STARTS > 0
    after = sample.windows[:, AFTER:]
    rows = np.flatnonzero(~starts_name[after[:, 0]] & (after[:, 0] != END_ID) & (after[:, 1] != END_ID))
    after = np.pad(after[rows], ((0, 0), (0, 2)))
    gaps = 2 - starts_name[after[:, 1]]
    width = REACH + 2
    found = Trie(sample.names, len(vocabulary)).find_at(
        (np.arange(len(rows)) * width + gaps).astype(np.int32), after.ravel(), np.arange(len(roles), dtype=np.int32)
    )
    found = found.where(-1 - np.unique(found.start[::-1], return_index=True)[1])  # The longest at each start.
    place = found.start // width
    first, second = sample.name[rows[place]].astype(np.int64), found.phrase.astype(np.int64)
    link = after[place, 0].astype(np.int64) << 32 | after[place, 1] * (gaps[place] == 2)
    links, link = np.unique(link, return_inverse=True)

    distinct = np.unique((link * size + first) * size + second)
    pair_link, pair = np.divmod(distinct, size * size)
    is_mutual = np.isin(pair % size * size + pair // size, pair) & (pair % size != pair // size)
    symmetry = np.bincount(pair_link, is_mutual, len(links)) / (np.bincount(pair_link, minlength=len(links)) + 20)
    is_conjunction = (symmetry > 0) & (symmetry >= _LEAST_SYMMETRY * symmetry.max(initial=0))

    following = after.ravel()[found.end].astype(np.int64)
    goes_on = np.isin(following, links[is_conjunction] >> 32)
    is_comma = links[link] == int(vocabulary.ids_of(",")[0]) << 32
    weights = is_conjunction[link] * np.where(is_comma, _COMMA_WEIGHT * goes_on, 1) * (first != second)
    counts = csr_array((weights, (first, second)), (size, size)).log1p()
    return csr_array(counts + counts.T)
