"""Signs that a candidate is not a whole, new name. Each is a factor on its score, under the words that explain it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array, kernel
from fstpattern.lists.learned.boundaries import ENDS, JOINS
from fstpattern.lists.learned.boundary_learning import title_places
from fstpattern.lists.learned.mentions import AFTER, BEFORE, Sample
from fstpattern.text.keys import MISSING, key_table, look_up, row_keys

PIECE = "mostly part of a longer name"
TITLED = "holds a word that stands outside names"
PADDED = "adds words to a better name"
RIVALLED = "its mentions are better read as a longer or shorter name"
UNLIKE_SEEDS = "not written as the seeds are"
_TITLE_SHARE, _TITLED_FACTOR = 0.02, 0.3
PADDED_FACTORS, RIVALLED_FACTOR = (1, 0.75, 0.2), 0.2
WHOLENESS, LENGTH, JOINED, LETTERS = 0.2, 0.1, 0.1, 0.2
"""The exponents of the factors."""


class Nesting(NamedTuple):
    """Pairs of candidates, of which `outer` holds `inner` at its start or its end."""

    outer: Array
    inner: Array
    is_same: Array
    """Whether the inner name hardly occurs outside the outer one: they are two readings of the same mentions."""
    is_padded: Array
    """Whether the outer name is much the rarer, and adds no word that the seeds have."""

    def factors(self, strength: Array, seed_count: int, first_new: int) -> dict[str, Array]:
        """Lower the worse of two readings, and a name for each better one that it holds, as "Peru and Chile" does."""
        is_inner_better = strength[self.inner] > strength[self.outer]
        parts = np.bincount(
            self.outer[self.is_padded & (is_inner_better | (self.inner < seed_count))], minlength=len(strength)
        )
        padded, rivalled = np.take(PADDED_FACTORS, parts, mode="clip"), np.ones(len(strength))
        is_inner_meant = (self.inner < seed_count) | (is_inner_better & (self.outer >= first_new))
        rivalled[np.where(is_inner_meant, self.outer, self.inner)[self.is_same]] = RIVALLED_FACTOR
        padded[:first_new] = rivalled[:first_new] = 1
        return {PADDED: padded, RIVALLED: rivalled}


def product(factors: Mapping[str, Array]) -> Array:
    return np.asarray(np.prod(list(factors.values()), axis=0))


def find_doubts(
    sample: Sample, seed_count: int, roles: Array, is_title: Array, vocabulary: Vocabulary
) -> dict[str, Array]:
    whole = ((sample.mentions + 1) / (sample.occurrences + 1)) ** WHOLENESS
    seeds = sample.of(np.arange(seed_count))
    before, after = (_often_at(seeds, column, len(roles)) for column in (BEFORE, AFTER))
    is_titled = _is_titled(sample.names, seed_count, roles, is_title, before & (roles & ENDS > 0), after)
    return {
        PIECE: (1 - _attachment(sample, roles, before | is_title, after) ** 2) ** 2 * whole,
        TITLED: np.where(is_titled, _TITLED_FACTOR, 1),
        UNLIKE_SEEDS: _likeness(sample.names, seed_count, roles, vocabulary),
    }


def find_nesting(sample: Sample, seed_count: int, word_count: int) -> Nesting:
    names = sample.names
    table, sizes = key_table(row_keys(names)), np.count_nonzero(names, axis=1)
    pairs = [np.zeros((2, 0), np.int64)]
    for cut in range(1, sizes.max(initial=0)):
        rows = np.flatnonzero(sizes > cut)
        pairs += [np.array([rows, look_up(table, row_keys(part))]) for part in (names[rows, :cut], names[rows, cut:])]
    outer, inner = np.concatenate(pairs, axis=1)
    outer, inner = outer[inner != MISSING], inner[inner != MISSING]
    in_seeds = np.zeros(word_count, np.bool_)
    in_seeds[names[:seed_count]], in_seeds[0] = True, False
    seed_words, share = in_seeds[names].sum(axis=1), sample.mentions[outer] / np.maximum(sample.mentions[inner], 1)
    return Nesting(outer, inner, share >= 0.9, (share < 0.5) & (seed_words[outer] == seed_words[inner]))


def _attachment(sample: Sample, roles: Array, before: Array, after: Array) -> Array:
    """The largest share of a name's mentions that have one and the same name word beside them, or one joiner away."""
    most = np.zeros(len(sample.names), np.int32)
    counts = np.zeros(len(roles), np.int32)
    for near, far, is_usual in ((BEFORE, BEFORE - 1, before), (AFTER, AFTER + 1, after)):
        outside = is_usual & (roles & ENDS > 0)
        _commonest_neighbour(sample.offsets, sample.windows, near, far, outside, roles, counts, most)
    return np.asarray(most / (sample.sizes + 0.5))


@kernel
def _commonest_neighbour(
    offsets: Array, windows: Array, near: int, far: int, outside: Array, roles: Array, counts: Array, most: Array
) -> None:
    for name in range(len(most)):
        own = windows[offsets[name] : offsets[name + 1]]
        for step in (1, -1):  # Count, and then clear the counts for the next name.
            for row in range(len(own)):
                role = roles[own[row, near]]
                word = own[row, far if role & JOINS else near]
                counts[word] += step * ((roles[word] & ENDS > 0) & (not outside[own[row, near]]))
                most[name] = max(most[name], counts[word])


def _often_at(seeds: Sample, column: int, word_count: int) -> Array:
    """Whether each word often stands in this column of the seeds' windows."""
    words, numbers = np.unique(seeds.windows[:, column], return_inverse=True)
    shares = np.zeros((len(seeds.names), len(words)))
    np.add.at(shares, (seeds.name, numbers), 1 / (seeds.sizes[seeds.name] + 5))
    is_often = np.zeros(word_count, np.bool_)
    # One seed's habit, such as "Motor" after Toyota, says nothing of the class.
    is_often[words] = shares.sum(axis=0) - shares.max(axis=0) > _TITLE_SHARE * max(len(shares) - 1, 1)
    return is_often


def _is_titled(names: Array, seed_count: int, roles: Array, is_title: Array, before: Array, after: Array) -> Array:
    """Whether a name holds a word that often stands beside the seeds, and never in one."""
    before, after = before.copy(), after.copy()
    leading = is_title.copy()
    before[names[:seed_count]] = after[names[:seed_count]] = leading[names[:seed_count]] = before[0] = after[0] = False
    is_titled = np.asarray(((before[names[:, :-1]] & (names[:, 1:] > 0)) | after[names[:, 1:]]).any(axis=1))
    rows, places = title_places(names, roles)
    is_titled[rows] |= leading[names[rows, places]]
    return is_titled


def _likeness(names: Array, seed_count: int, roles: Array, vocabulary: Vocabulary) -> Array:
    """By the share of seeds that agree with a name in having several words, a joining word, and its kinds of letter."""
    sizes = np.count_nonzero(names, axis=1)
    first, last = names[:, 0], names[np.arange(len(names)), sizes - 1]
    words, numbers = np.unique(last, return_inverse=True)
    spelled = [vocabulary.words[word] for word in words.tolist()]
    letters = np.array([2 * word.isupper() + word.isalpha() for word in spelled])[numbers]
    is_joined = np.asarray(((roles[names] & JOINS > 0) & (names != vocabulary.ids_of("-"))).any(axis=1))
    likeness = np.ones(len(names))
    for kinds, power in (
        ((sizes > 1).astype(int), LENGTH),
        (is_joined.astype(int), JOINED),
        (2 * letters + vocabulary.has_capital[first], LETTERS),
    ):
        seeds = np.bincount(kinds[:seed_count], minlength=8) + max(1, seed_count / 10)
        likeness *= (seeds[kinds] / seeds.max()) ** power
    return likeness
