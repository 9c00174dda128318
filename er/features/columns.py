"""From features to the rows of a sparse matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from er.features.keys import Feature, both, key_of, mix
from er.inference.graph import offsets
from er.kernels import Array, kernel

_EMPTY = -1


class Rows(NamedTuple):
    """Row n has a 1 in each of `columns[starts[n]:starts[n + 1]]`."""

    starts: Array
    columns: Array

    def times(self, weights: Array, rows: Array | None = None) -> Array:
        """For these rows, or for all."""
        starts, ends = (
            (self.starts[:-1], self.starts[1:]) if rows is None else (self.starts[rows], self.starts[rows + 1])
        )
        product = np.zeros((len(starts), weights.shape[1]), weights.dtype)
        add_rows(starts, ends, self.columns, weights, product)
        return product


@dataclass(frozen=True, eq=False)
class Columns:
    """The features that a model knows, in the order of its weights."""

    keys: Array

    @classmethod
    def seen_in(cls, features: Sequence[Feature], least: int = 1, most: int | None = None) -> "Columns":
        """The commonest of those that occur at least so often."""
        keys = [both(np.full(len(each.values), key_of(each.name)), each.values) for each in features]
        distinct, counts = np.unique(np.concatenate([np.zeros(0, np.int64), *keys]), return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:most]
        return cls(distinct[commonest[counts[commonest] >= least]])

    def rows(self, features: Sequence[Feature]) -> Rows:
        """The first must have a value for each row. Unknown features are left out, and a repeat counts once."""
        count = len(features[0].values)
        everyone, sizes = np.arange(count), np.zeros(count, np.int64)
        found = []
        for name, values, given in features:
            rows = everyone if given is None else given
            found.append((rows, _look_up(self._table, key_of(name), values.astype(np.int64, copy=False), rows, sizes)))
        starts = offsets(sizes)
        columns, filled = np.empty(starts[-1], np.int32), starts.copy()
        for rows, own in found:
            _scatter(rows, own, filled, columns)
        return Rows(starts, _without_repeats(starts, columns, len(self.keys)))

    @cached_property
    def _table(self) -> Array:
        """Open addressing: each slot holds a key and its column."""
        table = np.full((2 << (2 * len(self.keys)).bit_length(), 2), _EMPTY, np.int64)
        _fill(table, self.keys)
        return table


@kernel
def add_rows(starts: Array, ends: Array, columns: Array, weights: Array, sums: Array) -> None:
    for row in range(len(starts)):
        total = sums[row]
        for column in columns[starts[row] : ends[row]]:
            own = weights[column]
            for output in range(len(total)):
                total[output] += own[output]


@kernel
def _slot(table: Array, key: int | np.int64) -> int:
    slot = int(key >> 32) & (len(table) - 1)
    while table[slot, 1] != _EMPTY and table[slot, 0] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def _fill(table: Array, keys: Array) -> None:
    for column, key in enumerate(keys):
        slot = _slot(table, key)
        table[slot, 0], table[slot, 1] = key, column


@kernel
def _look_up(table: Array, name: int, values: Array, rows: Array, sizes: Array) -> Array:
    columns = np.empty(len(values), np.int32)
    for n in range(len(values)):
        columns[n] = table[_slot(table, mix(name, values[n])), 1]
        sizes[rows[n]] += columns[n] != _EMPTY
    return columns


@kernel
def _scatter(rows: Array, own: Array, filled: Array, columns: Array) -> None:
    for n in range(len(rows)):
        if own[n] != _EMPTY:
            columns[filled[rows[n]]] = own[n]
            filled[rows[n]] += 1


@kernel
def _without_repeats(starts: Array, columns: Array, width: int) -> Array:
    """Also moves `starts` to fit."""
    last_row, kept = np.full(width, -1, np.int32), 0
    for row in range(len(starts) - 1):
        start, starts[row] = starts[row], kept
        for column in columns[start : starts[row + 1]]:
            if last_row[column] != row:
                last_row[column], columns[kept] = row, column
                kept += 1
    starts[-1] = kept
    return columns[:kept]
