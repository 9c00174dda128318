"""Rows of integers as single 64-bit keys, which can be numbered and looked up at a few nanoseconds each."""

import hashlib
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array, inlined, kernel

MISSING = -1
WIDEST_ROW = 64
FACTORS = np.frombuffer(hashlib.shake_128(b"factors").digest(8 * WIDEST_ROW), "<u8") | np.uint64(1)
"""A row's key is the sum of its items times these. No result depends on their values."""

_MIX = np.uint64(0x9E3779B97F4A7C15)


class KeyTable(NamedTuple):
    """Open addressing, at most half full."""

    keys: Array
    numbers: Array


def row_keys(rows: Array) -> Array:
    """Trailing zeros do not change a key. Among ten million rows, two share one about once in 300,000 runs."""
    keys: Array = rows.astype(np.uint64) @ FACTORS[: rows.shape[1]]
    return keys


def number_keys(keys: Array) -> tuple[Array, Array]:
    """Give equal keys the same number, in order of first occurrence. Also returns where each number first occurs."""
    return _fill(keys, slots_for_each=2)[1:]


def key_table(keys: Array) -> KeyTable:
    """A table of the numbers that `number_keys` gives. It is kept sparse, so that a miss is quick."""
    return _fill(keys, slots_for_each=4)[0]


def look_up(table: KeyTable, keys: Array) -> Array:
    """The number of each key, or `MISSING`."""
    numbers = np.empty(len(keys), np.int32)
    _look_up(table, keys, numbers)
    return numbers


def _fill(keys: Array, slots_for_each: int) -> tuple[KeyTable, Array, Array]:
    slots = 1 << (slots_for_each * len(keys)).bit_length()
    table = KeyTable(np.empty(slots, np.uint64), np.full(slots, MISSING, np.int32))
    numbers, firsts = np.empty((2, len(keys)), np.int32)
    count = _number(table, keys, numbers, firsts)
    return table, numbers, firsts[:count]


@inlined
def _slot(table: KeyTable, key: np.uint64) -> np.uint64:
    last = np.uint64(len(table.keys) - 1)
    slot = ((key ^ (key >> np.uint64(32))) * _MIX >> np.uint64(32)) & last
    while table.numbers[slot] != MISSING and table.keys[slot] != key:
        slot = (slot + np.uint64(1)) & last
    return slot


@inlined
def number_of(table: KeyTable, key: np.uint64) -> int:
    """`look_up` for one key, inside a kernel."""
    number: int = table.numbers[_slot(table, key)]
    return number


@kernel
def _look_up(table: KeyTable, keys: Array, numbers: Array) -> None:
    for place in range(len(keys)):
        numbers[place] = number_of(table, keys[place])


@kernel
def _number(table: KeyTable, keys: Array, numbers: Array, firsts: Array) -> int:
    count = 0
    for place in range(len(keys)):
        slot = _slot(table, keys[place])
        if table.numbers[slot] == MISSING:
            table.keys[slot], table.numbers[slot], firsts[count] = keys[place], count, place
            count += 1
        numbers[place] = table.numbers[slot]
    return count
