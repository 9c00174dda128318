"""Sample the mentions of many names at once, in bounded memory, so that copies of a passage cannot fill the sample.

A mention's lot is a hash of the words around it, and a name keeps its lowest distinct lots. So the sample is as good
as random, is the same every time, and can be drawn shard by shard. Copies share a few lots between them.
"""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.corpus import Stream
from fstpattern.corpus.phrases import value_at
from fstpattern.kernels import Array, inlined, kernel
from fstpattern.text.keys import FACTORS, number_keys
from fstpattern.text.words import END_ID, START_ID

REACH = 7
"""Two mentions of a name are copies if so many words agree on each side, within the sentence."""
MOST_COPIES = 8
"""To count copies as one would be hard on formulaic text, where they are all the evidence that there is."""

MOST_IN_ALL = 3_000_000
"""Past this many mentions, the commonest names get fewer."""

_SHARD_BITS = 32
_LOT_BITS = 40
_LOT = np.uint64((1 << _LOT_BITS) - 1)
_SPARE = 2
"""A shard offers about this many times a name's sample, which saves it sorting its lots."""
_ROWS_BETWEEN_SORTS = 500_000


def locations(shard: int, starts: Array) -> Array:
    """One integer for each place in the corpus."""
    return shard << _SHARD_BITS | starts.astype(np.int64)


def split_locations(places: Array) -> tuple[Array, Array]:
    return np.divmod(places, 1 << _SHARD_BITS)


class Drawn(NamedTuple):
    """A ticket is a name's number, and below it the mention's lot."""

    tickets: Array
    locations: Array

    @property
    def names(self) -> Array:
        return (self.tickets >> np.uint64(_LOT_BITS)).view(np.int64)

    def where(self, chosen: Array) -> "Drawn":
        return Drawn(self.tickets[chosen], self.locations[chosen])


def draw(stream: Stream, starts: Array, ends: Array, names: Array, most: int) -> Drawn:
    """Those of these mentions that could be among the `most` of their names."""
    tickets = np.empty(len(starts), np.uint64)
    _fill_tickets(stream.tokens, stream.ids, starts, ends, names, stream.shard, MOST_COPIES, tickets)
    distinct = number_keys(tickets)[1]
    names, tickets = names[distinct], tickets[distinct]
    highest = np.minimum(_SPARE * (most + 10) / np.maximum(np.bincount(names), 1), 1) * float(_LOT)
    is_low = tickets & _LOT <= highest.astype(np.uint64)[names]
    return Drawn(tickets[is_low], locations(stream.shard, starts[distinct[is_low]]))


class Lottery:
    """Holds little more than `most` mentions for each name, however many shards are added."""

    def __init__(self, name_count: int, most: int) -> None:
        self._most, self._waiting = most, 0
        self._highest = np.full(name_count, np.iinfo(np.uint64).max, np.uint64)
        self._held = [Drawn(np.zeros(0, np.uint64), np.zeros(0, np.int64))]

    def add(self, drawn: Drawn) -> None:
        self._held.append(drawn.where(np.flatnonzero(drawn.tickets < self._highest[drawn.names])))
        self._waiting += len(self._held[-1].tickets)
        if self._waiting > max(_ROWS_BETWEEN_SORTS, 2 * len(self._held[0].tickets)):
            self.winners()

    def winners(self) -> Drawn:
        """By name, and then by lot. Of copies, the first in the text."""
        every = Drawn(*map(np.concatenate, zip(*self._held, strict=True)))
        kept = self._lowest(every)
        if len(kept.tickets) > MOST_IN_ALL:
            self._most = fair_share(np.bincount(kept.names), MOST_IN_ALL)
            kept = self._lowest(kept)
        self._held, self._waiting = [kept], 0
        return kept

    def _lowest(self, every: Drawn) -> Drawn:
        kept = Drawn(*map(np.empty_like, every))
        count = _keep_lowest(every, np.argsort(every.tickets), self._most, kept, self._highest)
        return Drawn(kept.tickets[:count], kept.locations[:count])


def fair_share(counts: Array, total: int) -> int:
    """The highest cap on each count, of at least 1, that keeps their sum within `total`."""
    caps = range(1, int(counts.max(initial=0)) + 1)
    return max(bisect_right(caps, total, key=lambda cap: int(np.minimum(counts, cap).sum())), 1)


@inlined
def _mixed(key: np.uint64) -> np.uint64:
    return np.uint64((key ^ key >> np.uint64(32)) * FACTORS[0])


@kernel
def _fill_tickets(
    tokens: Array, ids: Array, starts: Array, ends: Array, names: Array, shard: int, copies: int, tickets: Array
) -> None:
    for row in range(len(starts)):
        chance = _mixed(np.uint64(shard << _SHARD_BITS | starts[row]) * FACTORS[0]) >> np.uint64(32)
        copy = np.int64(chance) * copies >> 32
        key, goes_back, goes_on = np.uint64(names[row] * copies + copy) * FACTORS[0], True, True
        for step in range(REACH):  # No branch, because none could be predicted.
            before = value_at(tokens, ids, max(starts[row] - 1 - step, 0))
            after = value_at(tokens, ids, min(ends[row] + step, len(tokens) - 1))
            key += np.uint64(before * goes_back) * FACTORS[2 * step + 1]
            key += np.uint64(after * goes_on) * FACTORS[2 * step + 2]
            goes_back &= before != START_ID
            goes_on &= after != END_ID
        lot = _mixed(key) >> np.uint64(64 - _LOT_BITS)
        tickets[row] = np.uint64(names[row]) << np.uint64(_LOT_BITS) | lot


@kernel
def _keep_lowest(every: Drawn, order: Array, most: int, kept: Drawn, highest: Array) -> int:
    """Once a name has `most`, its `highest` is the ticket that another must beat."""
    count = taken = 0
    for row in order:
        ticket, location = every.tickets[row], every.locations[row]
        if count and ticket == kept.tickets[count - 1]:
            kept.locations[count - 1] = min(kept.locations[count - 1], location)
            continue
        if count and ticket ^ kept.tickets[count - 1] > _LOT:
            taken = 0
        if taken < most:
            kept.tickets[count], kept.locations[count] = ticket, location
            count, taken = count + 1, taken + 1
            if taken == most:
                highest[ticket >> np.uint64(_LOT_BITS)] = ticket
    return count
