"""Rows of integers as single 64-bit keys, which can be numbered and looked up at a few nanoseconds each."""

import hashlib
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array, inlined, kernel, prefetch

MISSING = -1
WIDEST_ROW = 64
FACTORS = np.frombuffer(hashlib.shake_128(b"factors").digest(8 * WIDEST_ROW), "<u8") | np.uint64(1)
"""A row's key is the sum of its items times these. No result depends on their values."""

_MIX = np.uint64(0x9E3779B97F4A7C15)
_AHEAD = 16


class KeyTable(NamedTuple):
    """Open addressing: each slot holds a key's number, or `MISSING`. `keys` is by number."""

    slots: Array
    keys: Array


def row_keys(rows: Array) -> Array:
    """Trailing zeros do not change a key. Among ten million rows, two share one about once in 300,000 runs."""
    keys: Array = rows.astype(np.uint64) @ FACTORS[: rows.shape[1]]
    return keys


def span_hashes(items: Array, starts: Array, ends: Array) -> Array:
    """A key for each span of `items`, however long."""
    keys = np.empty(len(starts), np.uint64)
    _hash(items, starts, ends, keys)
    return keys


def number_keys(keys: Array) -> tuple[Array, Array]:
    """Give equal keys the same number, in order of first occurrence. Also returns where each number first occurs."""
    return _fill(keys, slots_for_each=1.1)[1:]


def joint_keys(first: Array, second: Array) -> Array:
    """A key for each two numbers under 2**32."""
    return np.asarray(first.astype(np.int64) << 32 | second).astype(np.uint64)


def numbered(first: Array, second: Array) -> tuple[Array, Array]:
    """`number_keys`, for two columns."""
    return number_keys(joint_keys(first, second))


def ranks_in(groups: Array) -> Array:
    """For each of these sorted numbers, how many before it are equal to it."""
    return np.asarray(np.arange(len(groups)) - np.searchsorted(groups, groups))


def key_table(keys: Array) -> KeyTable:
    """A table of the numbers that `number_keys` gives. It is kept sparse, so that a miss is quick."""
    return _fill(keys, slots_for_each=4)[0]


def look_up(table: KeyTable, keys: Array) -> Array:
    """The number of each key, or `MISSING`."""
    numbers = np.empty(len(keys), np.int32)
    _look_up(table, keys, numbers)
    return numbers


class Numbering:
    """`number_keys`, for keys that come a few at a time. It holds only the distinct ones."""

    def __init__(self) -> None:
        self._table, self._count = _empty_table(1, 2), 0

    def __len__(self) -> int:
        return self._count

    def add(self, keys: Array) -> tuple[Array, Array]:
        """The number of each key, and where each new number first occurs among them."""
        if self._count + len(keys) > len(self._table.keys):
            known, self._table = self._table.keys[: self._count], _empty_table(2 * (self._count + len(keys)), 1.1)
            _add(self._table, 0, known)
        numbers, firsts = _add(self._table, self._count, keys)
        self._count += len(firsts)
        return numbers, firsts


def _fill(keys: Array, slots_for_each: float) -> tuple[KeyTable, Array, Array]:
    table = _empty_table(len(keys), slots_for_each)
    return table, *_add(table, 0, keys)


def _empty_table(room: int, slots_for_each: float) -> KeyTable:
    slots = 1 << int(slots_for_each * room).bit_length()
    return KeyTable(np.full(slots, MISSING, np.int32), np.zeros(max(room, 1), np.uint64))


def _add(table: KeyTable, known: int, keys: Array) -> tuple[Array, Array]:
    numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    return numbers, firsts[: _number(table, known, keys, numbers, firsts)]


@inlined
def _first_slot(table: KeyTable, key: np.uint64) -> np.uint64:
    return ((key ^ (key >> np.uint64(32))) * _MIX >> np.uint64(32)) & np.uint64(len(table.slots) - 1)


@inlined
def _slot(table: KeyTable, key: np.uint64) -> np.uint64:
    last = np.uint64(len(table.slots) - 1)
    slot = _first_slot(table, key)
    # With `&`, the one branch is on a collision, which is rare. With `and`, another would be on a miss.
    while (table.slots[slot] != MISSING) & (table.keys[np.uint32(max(table.slots[slot], 0))] != key):
        slot = (slot + np.uint64(1)) & last
    return slot


@inlined
def number_of(table: KeyTable, key: np.uint64) -> int:
    """`look_up` for one key, inside a kernel."""
    number: int = table.slots[_slot(table, key)]
    return number


@inlined
def look_ahead(table: KeyTable, keys: Array, place: int) -> None:
    """Start to load what a later key will need, which in a large table halves the time of each."""
    prefetch(table.slots, _first_slot(table, keys[np.uint64(min(place + 2 * _AHEAD, len(keys) - 1))]))
    prefetch(table.keys, table.slots[_first_slot(table, keys[np.uint64(min(place + _AHEAD, len(keys) - 1))])])


@kernel
def _hash(items: Array, starts: Array, ends: Array, keys: Array) -> None:
    for span in range(len(starts)):
        key = _MIX
        for item in items[starts[span] : ends[span]]:
            key = (key ^ (key >> np.uint64(29)) ^ np.uint64(item)) * _MIX
        keys[span] = key


@kernel
def _look_up(table: KeyTable, keys: Array, numbers: Array) -> None:
    for place in range(len(keys)):
        look_ahead(table, keys, place)
        numbers[place] = number_of(table, keys[place])


@kernel
def _number(table: KeyTable, known: int, keys: Array, numbers: Array, firsts: Array) -> int:
    count = 0
    for place in range(len(keys)):
        look_ahead(table, keys, place)
        slot = _slot(table, keys[place])
        if table.slots[slot] == MISSING:
            table.keys[known + count], table.slots[slot], firsts[count] = keys[place], known + count, place
            count += 1
        numbers[place] = table.slots[slot]
    return count
