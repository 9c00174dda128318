"""A repeatable sample of each name's mentions, with the words around them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.corpus import Corpus, Stream
from fstpattern.corpus.phrases import Trie, stacked, value_at
from fstpattern.corpus.sampling import REACH, Drawn, Lottery, draw, split_locations
from fstpattern.kernels import Array, kernel
from fstpattern.lists.learned.boundaries import are_whole
from fstpattern.text.keys import number_keys, row_keys
from fstpattern.text.tokenized import positions_in
from fstpattern.text.words import END_ID, START_ID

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
    """Up to `most` mentions of each of these distinct names, of which only a few have the same window.

    Without `roles`, every occurrence is a mention.
    """
    find = partial(_find, Trie(names, len(corpus.vocabulary)), len(names), roles, most)
    totals, lottery = np.zeros((2, len(names)), np.int64), Lottery(len(names), most)
    for counts, drawn in corpus.each_stream("Finding mentions", find):
        totals += counts
        lottery.add(drawn)
    winners = lottery.winners()
    name, (shards, starts) = winners.names, split_locations(winners.locations)
    ends = starts + np.count_nonzero(names, axis=1)[name]
    by_shard = np.sort(shards << 32 | np.arange(len(name))) & 0xFFFFFFFF  # Quicker than a stable argsort.
    rows = np.split(by_shard, np.cumsum(np.bincount(shards, minlength=corpus.index.shards))[:-1])
    spans = ((starts[own].astype(np.int32), ends[own].astype(np.int32)) for own in rows)
    windows = np.empty((len(name), 2 * REACH), np.int32)
    for own, part in zip(rows, corpus.each_stream_with("Reading contexts", _read, spans), strict=True):
        windows[own] = part
    return Sample(names, totals[0], totals[1], np.searchsorted(name, np.arange(len(names) + 1)), windows)


def _find(trie: Trie, name_count: int, roles: Array | None, most: int, stream: Stream) -> tuple[Array, Drawn]:
    """How often each name occurs and how often whole, and the mentions that may be sampled."""
    found = whole = trie.find(stream.tokens, stream.ids)
    if roles is not None:
        whole = found.where(np.flatnonzero(are_whole(stream.tokens, roles[stream.ids], found.start, found.end)))
    counts = np.array([np.bincount(each.phrase, minlength=name_count) for each in (found, whole)], np.int32)
    return counts, draw(stream, *whole, most)


def _read(stream: Stream, spans: tuple[Array, Array]) -> Array:
    windows = np.empty((len(spans[0]), 2 * REACH), np.int32)
    _read_windows(stream.tokens, stream.ids, *spans, windows)
    return windows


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
