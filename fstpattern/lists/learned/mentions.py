"""An even, repeatable sample of each name's mentions, with the words around them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.corpus import Corpus, Stream
from fstpattern.corpus.phrases import Trie, stacked, value_at
from fstpattern.corpus.sampling import Sampler, thin, turns
from fstpattern.kernels import Array, kernel
from fstpattern.lists.learned.boundaries import are_whole
from fstpattern.text.keys import FACTORS, MISSING, KeyTable, key_table, look_up, number_keys, row_keys
from fstpattern.text.tokenized import positions_in
from fstpattern.text.words import END_ID, START_ID

REACH = 7
BEFORE, AFTER = REACH - 1, REACH
"""The columns of a window that touch the name."""
MOST_COPIES = 8
"""Of one window in a name's sample. To count copies as one would leave little of formulaic text."""
_MOST_PASSES = 3
_NO_KEYS = np.zeros(0, np.uint64)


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


def sample_mentions(
    corpus: Corpus,
    names: Array,
    most: int,
    roles: Array | None = None,
    boilerplate: Array = _NO_KEYS,
    passes: int = _MOST_PASSES,
) -> Sample:
    """About `most` mentions of each of these distinct names. Without `roles`, every occurrence is a mention.

    Only a few copies of a window stay. Where copies crowded out a name's other mentions, it is sampled again,
    passing over the mentions whose keys are `boilerplate`.
    """
    sample = _sample_evenly(corpus, names, most, roles, boilerplate)
    name = sample.name
    numbers, firsts = number_keys(keys := _mention_keys(row_keys(names)[name], sample.windows))
    is_copied = np.bincount(numbers)[numbers] > MOST_COPIES
    if not is_copied.any():
        return sample
    copies = np.bincount(name[is_copied], minlength=len(names))
    is_crowded = (2 * copies > sample.sizes) & (sample.sizes < sample.mentions) & (passes > 1)
    kept = np.flatnonzero((turns(numbers, len(firsts)) < MOST_COPIES) & (is_copied | ~is_crowded[name]))
    name, windows = name[kept], sample.windows.take(kept, axis=0)
    if len(crowded := np.flatnonzero(is_crowded)):
        boilerplate = np.union1d(boilerplate, keys[is_copied])
        again = sample_mentions(corpus, names[crowded], most, roles, boilerplate, passes - 1)
        places = np.searchsorted(name, crowded[again.name], side="right")
        name, windows = np.insert(name, places, crowded[again.name]), np.insert(windows, places, again.windows, axis=0)
    return sample._replace(offsets=_offsets(name, len(names)), windows=windows)


class _Search(NamedTuple):
    trie: Trie
    name_keys: Array
    most: int
    roles: Array | None
    boilerplate: KeyTable | None

    def find(self, stream: Stream) -> tuple[Array, Array, Array]:
        """How often each name occurs and how often whole, and the names and starts of up to `most` of each."""
        start, end, name = self.trie.find(stream.tokens, stream.ids)
        is_wanted = np.ones(len(start), np.bool_)
        if self.roles is not None:
            is_wanted = are_whole(stream.tokens, self.roles[stream.ids], start, end)
        if self.boilerplate:
            keys = _mention_keys(self.name_keys[name], _read(stream, (start, end)))
            is_wanted &= look_up(self.boilerplate, keys) == MISSING
        counts = np.zeros((2, len(self.name_keys)), np.int64)
        _count(name, is_wanted, counts)
        chosen = thin(name, is_wanted, counts[1], self.most)
        return counts.astype(np.int32), name[chosen], start[chosen]


def _sample_evenly(corpus: Corpus, names: Array, most: int, roles: Array | None, boilerplate: Array) -> Sample:
    passed_over = key_table(boilerplate) if len(boilerplate) else None
    search = _Search(Trie(names, len(corpus.vocabulary)), row_keys(names), most, roles, passed_over)
    totals, sampler = np.zeros((2, len(names)), np.int64), Sampler(len(names), most)
    for counts, name, start in corpus.each_stream("Finding mentions", search.find):
        totals += counts
        sampler.add(name, start)
    chosen, sizes = sampler.chosen(), np.count_nonzero(names, axis=1).astype(np.int32)
    spans = ((start, start + sizes[name]) for name, start in chosen)
    windows = np.concatenate(list(corpus.each_stream_with("Reading contexts", _read, spans)))
    name = np.concatenate([name for name, _ in chosen])
    by_name = np.sort(name.astype(np.int64) << 32 | np.arange(len(name))) & 0xFFFFFFFF  # Quicker than a stable argsort.
    return Sample(names, totals[0], totals[1], _offsets(name, len(names)), windows.take(by_name, axis=0))


def _offsets(name: Array, count: int) -> Array:
    return np.append(0, np.cumsum(np.bincount(name, minlength=count)))


def _mention_keys(name_keys: Array, windows: Array) -> Array:
    """Equal for copies: mentions of one name in one window."""
    keys = name_keys.copy()
    _add_windows(windows, keys)
    return keys


def _read(stream: Stream, spans: tuple[Array, Array]) -> Array:
    windows = np.empty((len(spans[0]), 2 * REACH), np.int32)
    _read_windows(stream.tokens, stream.ids, *spans, windows)
    return windows


@kernel
def _count(name: Array, whole: Array, counts: Array) -> None:
    for row in range(len(name)):
        counts[0, name[row]] += 1
        counts[1, name[row]] += whole[row]


@kernel
def _add_windows(windows: Array, keys: Array) -> None:
    for row in range(len(keys)):
        keys[row] *= FACTORS[-1]
        for column in range(2 * REACH):
            keys[row] += np.uint64(windows[row, column]) * FACTORS[column]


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
