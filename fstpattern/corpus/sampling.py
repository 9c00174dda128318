"""An even, repeatable sample of the mentions of many names at once, in memory that does not grow with the text."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array, kernel

MOST_IN_ALL = 3_000_000
"""Past this many mentions in a sample, the commonest names get fewer."""
MOST_HELD = 8_000_000

_SHARD_BITS = 32


def locations(shard: int, starts: Array) -> Array:
    """One integer for each place in the corpus."""
    return shard << _SHARD_BITS | starts.astype(np.int64)


def split_locations(places: Array) -> tuple[Array, Array]:
    return np.divmod(places, 1 << _SHARD_BITS)


class _Held(NamedTuple):
    """Some of one shard's mentions. A mention's turn is how many of its name's came before it."""

    name: Array
    start: Array
    turn: Array


class Sampler:
    """Takes mentions shard by shard. When it holds too many, it keeps every second of a common name's, and so on."""

    def __init__(self, name_count: int, most: int) -> None:
        self._most, self._shards = most, list[_Held]()
        self._seen, self._strides = np.zeros(name_count, np.int64), np.ones(name_count, np.int64)
        self._rows, self._room = 0, MOST_HELD

    def add(self, name: Array, start: Array) -> None:
        turn = np.empty(len(name), np.int32)
        _take_turns(name, self._seen, turn)
        self._shards.append(self._in_stride(_Held(name, start, turn)))
        self._rows += len(self._shards[-1].name)
        if self._rows > self._room:
            while (is_ample := self._seen >= 2 * self._most * self._strides).any():
                self._strides[is_ample] *= 2
            self._shards = list(map(self._in_stride, self._shards))
            self._rows = sum(len(held.name) for held in self._shards)
            self._room = max(MOST_HELD, 2 * self._rows)

    def chosen(self) -> list[tuple[Array, Array]]:
        """For each shard, the names and starts of its part of the sample."""
        counts = -(-self._seen // self._strides)
        most, credit = fair_share(np.minimum(counts, self._most), MOST_IN_ALL), counts // 2
        places = (thin(name, np.ones(len(name), np.bool_), counts, most, credit) for name, _, _ in self._shards)
        return [(held.name[own], held.start[own]) for held, own in zip(self._shards, places, strict=True)]

    def _in_stride(self, held: _Held) -> _Held:
        if self._strides.max(initial=1) == 1:
            return held
        kept = np.flatnonzero(held.turn & (self._strides - 1)[held.name] == 0)
        return _Held(*(column[kept] for column in held))


def thin(name: Array, is_eligible: Array, counts: Array, most: int, credit: Array | None = None) -> Array:
    """The places of up to `most` of each name's `counts` eligible rows, evenly spread.

    With the same `credit`, the next call goes on where this one stopped.
    """
    chosen = np.empty(len(name) + 1, np.int32)
    return chosen[: _take_evenly(name, is_eligible, counts, most, counts // 2 if credit is None else credit, chosen)]


def fair_share(counts: Array, total: int) -> int:
    """The highest cap on each count, of at least 1, that keeps their sum within `total`."""
    caps = range(1, int(counts.max(initial=0)) + 1)
    return max(bisect_right(caps, total, key=lambda cap: int(np.minimum(counts, cap).sum())), 1)


def turns(numbers: Array, count: int) -> Array:
    """For each of these numbers under `count`, how many equal ones come before it."""
    turn = np.empty(len(numbers), np.int32)
    _take_turns(numbers, np.zeros(count, np.int64), turn)
    return turn


@kernel
def _take_turns(name: Array, seen: Array, turn: Array) -> None:
    for row in range(len(name)):
        turn[row] = seen[np.uint32(name[row])]
        seen[np.uint32(name[row])] += 1


@kernel
def _take_evenly(name: Array, is_eligible: Array, counts: Array, most: int, credit: Array, chosen: Array) -> int:
    """Each row earns its name `most`, and taking one costs the name's count."""
    taken = 0
    for row in range(len(name)):
        own = np.uint32(name[row])
        credit[own] += most * is_eligible[row]
        is_due = is_eligible[row] & (credit[own] >= counts[own])
        credit[own] -= counts[own] * is_due
        chosen[taken] = row
        taken += is_due
    return taken
