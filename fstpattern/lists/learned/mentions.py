"""An even, repeatable sample of each name's mentions, with the words around them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.corpus import Corpus, Stream
from fstpattern.corpus.phrases import Trie, stacked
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
    corpus: Corpus, lists: Mapping[int, Array], most: int, roles: Array | None = None
) -> Callable[[int], Sample]:
    """`sample_mentions` for several lists of names in one pass. Returns what gives each list's sample."""
    names = stacked(list(lists.values()))
    numbers, firsts = number_keys(row_keys(names))
    sample = sample_mentions(corpus, names[firsts], most, roles)
    own = dict(zip(lists, np.split(numbers, np.cumsum(list(map(len, lists.values())))), strict=False))
    return lambda number: sample.of(own[number])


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
    rows = np.empty(len(name), np.int64)
    _place(name, offsets[:-1].copy(), rows)

    def read(stream: Stream) -> tuple[Array, Array]:
        own = slice(*shard_ends[stream.shard : stream.shard + 2])
        windows = np.empty((len(start[own]), 2 * REACH), np.int32)
        _read_windows(stream.tokens, stream.ids, start[own], start[own] + sizes[name[own]], windows)
        return rows[own], windows

    windows = np.empty((len(name), 2 * REACH), np.int32)
    for places, part in corpus.each_stream("Reading contexts", read):
        windows[places] = part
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
def _place(name: Array, next_row: Array, rows: Array) -> None:
    for mention in range(len(name)):
        rows[mention] = next_row[name[mention]]
        next_row[name[mention]] += 1


@kernel
def _read_windows(tokens: Array, ids: Array, starts: Array, ends: Array, windows: Array) -> None:
    """A window stops at its sentence's markers, and repeats them."""
    for row in range(len(starts)):
        before, after = np.uint64(starts[row] - 1), np.uint64(ends[row])
        for step in range(REACH):
            windows[row, BEFORE - step], windows[row, AFTER + step] = ids[tokens[before]], ids[tokens[after]]
            before -= np.uint64(tokens[before] != START_ID)
            after += np.uint64(tokens[after] != END_ID)
