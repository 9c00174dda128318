"""A trained CRF's weights, and the scores that they give to features."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from fstpattern.kernels import Array, inlined, kernel, prefetch
from fstpattern.tagger.features import ABSENT, MEASURE_SCALE, MIX, Features, salt_of
from fstpattern.text.keys import MISSING, KeyTable, key_table, look_ahead, number_of
from fstpattern.text.tokenized import positions_in

_AHEAD = 8
_ROWS_AT_ONCE = 256
"""Few enough to stay in the cache, and for BLAS to keep to one thread."""


@dataclass(frozen=True, eq=False)
class Weights:
    """Feature n has the key `keys[n]`. Its tags and their weights are at `bounds[n]:bounds[n + 1]`."""

    keys: Array
    bounds: Array
    tags: Array
    values: Array
    transitions: Array
    """From the tag of each row to that of each column."""
    bias: Array
    """Added to each tag's score at every token."""

    def score(self, features: Features) -> Array:
        """A row for each thing that `features` describes, and a column for each tag."""
        scores = np.zeros((features.size, len(self.bias)))
        self.add(features, scores)
        return scores

    def add(self, features: Features, scores: Array) -> None:
        for name, measure in features.measures.items():
            weights = self._of_measure(name, measure.shape[1])
            for first in range(0, len(measure), _ROWS_AT_ONCE):
                rows = slice(first, first + _ROWS_AT_ONCE)
                scores[rows] += measure[rows].astype(np.float64) @ weights
        self._add(features.indicators, scores)

    def _of_measure(self, name: str, dimensions: int) -> Array:
        if name not in self._measures:
            weights = np.zeros((dimensions, len(self.bias)))
            self._add({name: np.arange(1, dimensions + 1)}, weights)
            self._measures[name] = weights * MEASURE_SCALE
        return self._measures[name]

    def _add(self, indicators: Mapping[str, Array], scores: Array) -> None:
        values = np.array(list(indicators.values()), np.uint64)
        room = len(values) * min(len(scores), _ROWS_AT_ONCE)
        rows, wanted, features = np.empty(room, np.uint32), np.empty(room, np.uint64), np.empty(room, np.int32)
        _add_all(values, _salts(*indicators), *self._table, *self._rows, rows, wanted, features, scores)

    @cached_property
    def _table(self) -> KeyTable:
        return key_table(self.keys)

    @cached_property
    def _rows(self) -> tuple[Array, Array, Array]:
        """`bounds`, `tags` and `values`, with zeros filled in where a whole row is quicker to add."""
        sizes, count = np.diff(self.bounds).astype(np.int64), len(self.bias)
        is_whole = sizes > max(2, count // 8)
        bounds = np.append(0, np.cumsum(np.where(is_whole, count, sizes)))
        places = np.where(np.repeat(is_whole, sizes), self.tags, positions_in(0 * sizes, sizes))
        places += np.repeat(bounds[:-1], sizes)
        tags, values = np.zeros(bounds[-1], np.uint16), np.zeros(bounds[-1])
        tags[places], values[places] = self.tags, self.values
        return bounds.astype(np.uint32), tags, values

    @cached_property
    def _measures(self) -> dict[str, Array]:
        return {}


@cache
def _salts(*names: str) -> Array:
    return np.array(list(map(salt_of, names)), np.uint64)


@kernel
def _add_all(
    values: Array, salts: Array, slots: Array, keys: Array, bounds: Array, tags: Array, weights: Array,
    rows: Array, wanted: Array, features: Array, scores: Array,
) -> None:  # fmt: skip
    """`values` has a row for each salt. Counting what to keep spares a branch that could not be predicted."""
    for first in range(0, len(scores), _ROWS_AT_ONCE):
        count = np.uint64(0)
        for name in range(len(salts)):
            for row in range(first, min(first + _ROWS_AT_ONCE, len(scores))):
                value = values[name, np.uint64(row)]
                rows[count], wanted[count] = row, value * MIX + salts[name]
                count += np.uint64(value != ABSENT)
        found = _find(KeyTable(slots, keys), wanted[:count], rows, features)
        _add_weights(rows[:found], features, bounds, tags, weights, scores)


@inlined
def _find(table: KeyTable, wanted: Array, rows: Array, features: Array) -> int:
    """Keep the rows whose key has weights, with their features' numbers."""
    count = 0
    for place in range(len(wanted)):
        look_ahead(table, wanted, place)
        feature = number_of(table, wanted[place])
        rows[np.uint64(count)], features[np.uint64(count)] = rows[place], feature
        count += feature != MISSING
    return count


@inlined
def _add_weights(rows: Array, features: Array, bounds: Array, tags: Array, weights: Array, scores: Array) -> None:
    for place, row in enumerate(rows):
        prefetch(bounds, features[np.uint64(min(place + 2 * _AHEAD, len(rows) - 1))])
        soon = bounds[np.uint32(features[np.uint64(min(place + _AHEAD, len(rows) - 1))])]
        prefetch(tags, soon)
        prefetch_row(weights, soon)
        own, feature = scores[row], np.uint32(features[place])
        first, last = bounds[feature], bounds[feature + 1]
        if last - first == len(own):
            whole = weights[first:last]
            for tag in range(len(own)):
                own[tag] += whole[tag]
        else:
            for each in range(first, last):
                own[tags[each]] += weights[each]


@inlined
def prefetch_row(scores: Array, first: int) -> None:
    for step in range(0, 24, 8):  # Three cache lines hold the scores of four classes.
        prefetch(scores, first + step)


@kernel
def add_rows(totals: Array, positions: Array, scores: Array, owners: Array) -> None:
    """`totals[positions] += scores[owners]`, where a position may come more than once."""
    for link in range(len(positions)):
        position, owner = np.uint64(positions[link]), np.uint64(owners[link])
        for tag in range(scores.shape[1]):
            totals[position, tag] += scores[owner, tag]
