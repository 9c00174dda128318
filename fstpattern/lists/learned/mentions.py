"""An even, repeatable sample of each name's mentions, with the words around them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.corpus import Corpus, Stream
from fstpattern.corpus.phrases import Trie, stacked, value_at
from fstpattern.kernels import Array, kernel
from fstpattern.lists.learned.boundaries import are_whole
from fstpattern.text.keys import number_keys, row_keys
from fstpattern.text.tokenized import positions_in
from fstpattern.text.words import END_ID, START_ID

REACH = 7
BEFORE, AFTER = REACH - 1, REACH
"""The columns of a window that touch the name."""


class Sample(NamedTuple):
    """Name n owns the windows `offsets[n]:offsets[n + 1]`. A window is `REACH` word ids on each side of a mention."""

    names: Array
    occurrences: Array
    mentions: Array
    """The occurrences in which the name is whole."""
    offsets: Array
    windows: Array

    @property
    def sizes(self) -> Array:
        return np.diff(self.offsets)

    @property
    def name(self) -> Array:
        """The name of each window."""
        return np.repeat(np.arange(len(self.names), dtype=np.int32), self.sizes)

    def of(self, chosen: Array) -> "Sample":
        starts, ends = self.offsets[chosen], self.offsets[chosen + 1]
        windows = self.windows.take(positions_in(starts, ends), axis=0)
        offsets = np.append(0, np.cumsum(ends - starts))
        return Sample(self.names[chosen], self.occurrences[chosen], self.mentions[chosen], offsets, windows)


def sample_each(
    corpus: Corpus, lists: Sequence[Array], most: int, roles: Array | None = None
) -> list[Callable[[], Sample]]:
    """`sample_mentions` for several lists of names in one pass. A call copies out each list's sample."""
    names = stacked(lists)
    numbers, firsts = number_keys(row_keys(names))
    sample = sample_mentions(corpus, names[firsts], most, roles)
    return [partial(sample.of, own) for own in np.split(numbers, np.cumsum(list(map(len, lists)))[:-1])]


def sample_mentions(corpus: Corpus, names: Array, most: int, roles: Array | None = None) -> Sample:
    """Up to `most` mentions of each of these distinct names. Without `roles`, every occurrence is a mention."""
    trie = Trie(names, len(corpus.vocabulary))
    sizes = np.count_nonzero(names, axis=1)

    def find(stream: Stream) -> tuple[Array, Array, Array]:
        start, end, name = trie.find(stream.tokens, stream.ids)
        whole = (
            np.ones(len(start), np.bool_) if roles is None else are_whole(stream.tokens, roles[stream.ids], start, end)
        )
        counts = np.zeros((2, len(names)), np.int64)
        _count(name, whole, counts)
        chosen = _thin(name, whole, counts[1], most)
        return counts, start[chosen], name[chosen]

    counts, starts, found = zip(*corpus.each_stream("Finding mentions", find), strict=True)
    occurrences, mentions = np.sum(counts, axis=0)
    name = np.concatenate(found)
    chosen = _thin(name, np.ones(len(name), np.bool_), np.bincount(name, minlength=len(names)), most)
    start, name = np.concatenate(starts)[chosen], name[chosen]
    shard_ends = np.searchsorted(chosen, np.cumsum([0, *map(len, found)]))
    offsets = np.append(0, np.cumsum(np.bincount(name, minlength=len(names))))
    by_name = np.sort(name.astype(np.int64) << 32 | np.arange(len(name))) & 0xFFFFFFFF  # Quicker than a stable argsort.

    def read(stream: Stream) -> Array:
        own = slice(*shard_ends[stream.shard : stream.shard + 2])
        part = np.empty((len(start[own]), 2 * REACH), np.int32)
        _read_windows(stream.tokens, stream.ids, start[own], start[own] + sizes[name[own]], part)
        return part

    windows = np.concatenate(list(corpus.each_stream("Reading contexts", read))).take(by_name, axis=0)
    return Sample(names, occurrences, mentions, offsets, windows)


def _thin(name: Array, is_eligible: Array, counts: Array, most: int) -> Array:
    """The places of up to `most` of each name's `counts` eligible rows, evenly spread."""
    chosen = np.empty(len(name) + 1, np.int32)
    return chosen[: _take_evenly(name, is_eligible, counts, most, counts // 2, chosen)]


@kernel
def _count(name: Array, whole: Array, counts: Array) -> None:
    for row in range(len(name)):
        counts[0, name[row]] += 1
        counts[1, name[row]] += whole[row]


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


@kernel
def _read_windows(tokens: Array, ids: Array, starts: Array, ends: Array, windows: Array) -> None:
    """A window stops at its sentence's markers, and repeats them."""
    for row in range(len(starts)):
        for step in range(REACH):  # These reads do not wait for one another, as they would if they stopped.
            windows[row, BEFORE - step] = value_at(tokens, ids, max(starts[row] - 1 - step, 0))
            windows[row, AFTER + step] = value_at(tokens, ids, min(ends[row] + step, len(tokens) - 1))
    for row in range(len(starts)):
        for step in range(1, REACH):
            before, after = BEFORE - step, AFTER + step
            windows[row, before] = START_ID if windows[row, before + 1] == START_ID else windows[row, before]
            windows[row, after] = END_ID if windows[row, after - 1] == END_ID else windows[row, after]
