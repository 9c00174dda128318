"""A feature is a 64-bit key. A feature group makes one key for all entities, or for all pairs, at a time."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from er.inference.graph import offsets
from er.kernels import Array, kernel

_ODD = np.uint64(0x9E3779B97F4A7C15)


class Feature(NamedTuple):
    name: str
    values: Array
    """Whole numbers, which stand for themselves or for words."""
    rows: Array | None = None
    """The entity or pair of each value. Without them, each has one."""

    def of_rows(self, name: str, wanted: Array) -> "Feature":
        """Row n of the result is row `wanted[n]` of this one, whose rows must be in order."""
        if self.rows is None:
            return Feature(name, self.values[wanted])
        bounds = offsets(np.bincount(self.rows, minlength=wanted.max(initial=0) + 1))
        return bag(name, self.values, bounds[wanted], bounds[wanted + 1])


def key_of(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def keys_of(texts: Iterable[str]) -> Array:
    return np.fromiter(map(key_of, texts), np.int64)


def both(first: Array, *others: Array) -> Array:
    """The conjunction: a key for each combination of values."""
    joined = first.astype(np.int64, copy=False)
    for other in others:
        joined = _join(joined, other.astype(np.int64, copy=False))
    return joined


def spans(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Each position in each span, and the number of its span."""
    return _spans(starts.astype(np.int64, copy=False), ends.astype(np.int64, copy=False))


def bag(name: str, values: Array, starts: Array, ends: Array) -> Feature:
    """For each row, all of `values[start:end]`."""
    positions, rows = spans(starts, ends)
    return Feature(name, values[positions], rows)


def sequence(values: Array, starts: Array, ends: Array) -> Array:
    """For each row, one key for the whole of `values[start:end]`."""
    return _sequences(values.astype(np.int64, copy=False), starts, ends)


@kernel
def mix(key: int, value: int) -> np.int64:
    """Part of the model format: a stored model knows its features by their keys."""
    mixed = (np.uint64(key) + np.uint64(1)) * _ODD
    return np.int64(((mixed ^ (mixed >> np.uint64(29))) + np.uint64(value)) * _ODD)


@kernel
def _join(keys: Array, values: Array) -> Array:
    joined = np.empty(len(keys), np.int64)
    for n in range(len(keys)):
        joined[n] = mix(keys[n], values[n])
    return joined


@kernel
def _spans(starts: Array, ends: Array) -> tuple[Array, Array]:
    count = 0
    for row in range(len(starts)):
        count += max(ends[row] - starts[row], 0)
    positions, rows, count = np.empty(count, np.int64), np.empty(count, np.int64), 0
    for row in range(len(starts)):
        for position in range(starts[row], ends[row]):
            positions[count], rows[count] = position, row
            count += 1
    return positions, rows


@kernel
def _sequences(values: Array, starts: Array, ends: Array) -> Array:
    keys = np.zeros(len(starts), np.int64)
    for row in range(len(starts)):
        for position in range(starts[row], ends[row]):
            keys[row] = mix(keys[row], values[position])
    return keys
