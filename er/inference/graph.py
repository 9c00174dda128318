"""Entities and their pairs as flat arrays. Many sentences make one graph, with no pair between two of them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from er.kernels import Array, kernel

CROWD, REACH_IN_CROWD = 300, 2
"""A sentence of raw text with more entities is a table or a list, in which only neighbours are worth a look."""


class Pairs(NamedTuple):
    """Each two entities of a sentence, once. Direction 0 has `left` as its head, and direction 1 has `right`."""

    left: Array
    right: Array

    @classmethod
    def within(cls, sizes: Array, reach: int | None = None) -> "Pairs":
        """For sentences with these numbers of entities: (0, 1), (0, 2), (1, 2) and so on, at most `reach` apart."""
        return cls(*_pairs_within(sizes, sizes if reach is None else reaches(sizes, reach)))

    @property
    def heads(self) -> Array:
        """For each pair and direction."""
        return np.stack([self.left, self.right], axis=1)

    @property
    def tails(self) -> Array:
        return np.stack([self.right, self.left], axis=1)

    def directed(self, is_wanted: Array) -> Iterator[tuple[int, int, int, int]]:
        """The pair, direction, head and tail wherever `is_wanted[pair, direction]`."""
        pairs, directions = is_wanted.nonzero()
        for pair, direction in zip(pairs.tolist(), directions.tolist(), strict=True):
            left, right = self.left.item(pair), self.right.item(pair)
            yield (pair, direction, right, left) if direction else (pair, direction, left, right)


class Scores(NamedTuple):
    """What inference maximises: the sum of the scores of the chosen labels."""

    pairs: Pairs
    entities: Array
    """For each entity and type. One more column than the schema has types means "not an entity"."""
    gains: Array
    """For each pair, direction and signature: how much more that scores than no relation."""
    unrelated: float = 0.0
    """The score of no relation, summed over all pairs and directions."""

    @classmethod
    def of(cls, pairs: Pairs, entities: Array, relations: Array, columns: Array) -> "Scores":
        """`relations[pair, direction]` ends with no relation's score. `columns` gives each signature's place there."""
        return cls(pairs, entities, *_gains(relations, columns))


class Labels(NamedTuple):
    """Numbers in the schema. A symmetric relation stands in both directions."""

    types: Array
    """For each entity."""
    relations: Array
    """For each pair and direction; `UNRELATED` for none."""


@lru_cache(maxsize=128)
def pairs_of_one_sentence(size: int) -> Pairs:
    return Pairs.within(np.array([size]))


def offsets(counts: Array) -> Array:
    """Where each run of these lengths starts, and where the last one ends."""
    bounds = np.zeros(len(counts) + 1, np.int64)
    np.add.accumulate(counts, dtype=np.int64, out=bounds[1:])
    return bounds


def pair_offsets(sizes: Array) -> Array:
    return offsets(sizes * (sizes - 1) // 2)


def reaches(sizes: Array, reach: int) -> Array:
    return np.where(sizes > CROWD, REACH_IN_CROWD, reach)


@kernel
def _pairs_within(sizes: Array, reaches: Array) -> tuple[Array, Array]:
    total = 0
    for size, reach in zip(sizes, reaches):  # noqa: B905  numba has no `strict`.
        beyond = max(size - reach, 0)
        total += size * (size - 1) // 2 - beyond * (beyond - 1) // 2
    left, right = np.empty(total, np.int64), np.empty(total, np.int64)
    pair = first = 0
    for size, reach in zip(sizes, reaches):  # noqa: B905  numba has no `strict`.
        for one in range(first, first + size):
            for other in range(one + 1, min(one + reach + 1, first + size)):
                left[pair], right[pair] = one, other
                pair += 1
        first += size
    return left, right


@kernel
def _gains(relations: Array, columns: Array) -> tuple[Array, float]:
    gains, unrelated = np.empty((len(relations), 2, len(columns))), 0.0
    for pair in range(len(relations)):
        for direction in range(2):
            unrelated += relations[pair, direction, -1]
            for signature, column in enumerate(columns):
                gains[pair, direction, signature] = relations[pair, direction, column] - relations[pair, direction, -1]
    return gains, unrelated
