"""Passes over an index: a pure function of each shard, and results in the order of the shards.

For a cluster to run it, that function must be a module's own, or a `partial` of one, and should return little.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.census import heaviest_keys, take_census, weigh_words
from fstpattern.corpus.index import Index
from fstpattern.corpus.parallel import Item, Result, Threads, Workers, ordered_map
from fstpattern.corpus.shards import Shard
from fstpattern.corpus.vocabulary import MOST_WORDS, Chosen, TooManyWords, Vocabulary
from fstpattern.kernels import Array
from fstpattern.progress import Progress, silent
from fstpattern.text.tokenized import Tokenized


class Stream(NamedTuple):
    """A shard's tokens alone. `ids[token]` is a token's id in the corpus's vocabulary."""

    stored: Shard
    tokens: Array
    ids: Array

    @property
    def shard(self) -> int:
        return self.stored.number

    def rows(self, starts: Array, ends: Array, least_width: int = 1) -> Array:
        """The ids of these spans, padded with zeros."""
        positions = starts[:, None] + np.arange((ends - starts).max(initial=least_width), dtype=starts.dtype)
        rows: Array = self.ids[self.tokens.take(positions, mode="clip")] * (positions < ends[:, None])
        return rows


@dataclass(frozen=True)
class Corpus:
    index: Index
    jobs: int | None = None
    progress: Progress = silent
    workers: Workers | None = None
    """They read the shards. By default the corpus's threads do."""
    needed: frozenset[str] = frozenset()
    """Words with their case folded, which the vocabulary must have however rare they are."""

    def each_shard(self, step: str, function: Callable[[int, Tokenized], Result]) -> Iterator[Result]:
        """`function` takes a shard's number and the shard, which is mapped only for that call."""
        return self.each_task(step, partial(_on_shard, function), self.index.stored)

    def each_stream(self, step: str, function: Callable[[Stream], Result]) -> Iterator[Result]:
        """Quicker than `each_shard`, since no word is read."""
        tasks = zip(self.index.stored, self.vocabulary.shard_ids(), strict=True)
        return self.each_task(step, partial(_on_stream, function), tasks)

    def each_stream_with(
        self, step: str, function: Callable[[Stream, Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """`each_stream`, with an item for each shard, which only that shard's worker is sent."""
        tasks = zip(self.index.stored, self.vocabulary.shard_ids(), items, strict=True)
        return self.each_task(step, partial(_on_stream, function), tasks)

    def each_task(
        self, step: str, function: Callable[[Item], Result], tasks: Iterable[Item], total: int | None = None
    ) -> Iterator[Result]:
        """On the workers. Unless `total` says otherwise, there is a task for each shard."""
        total = self.index.shards if total is None else total
        return self._reported(step, (self.workers or Threads(self.jobs)).map(function, tasks, total), total)

    def each(self, step: str, function: Callable[[int], Result], total: int) -> Iterator[Result]:
        """`function` of each number under `total`, always on this process's threads."""
        return self._reported(step, ordered_map(function, range(total), self.jobs), total)

    @property
    def vocabulary(self) -> Vocabulary:
        """Counted once, and then kept with the index."""
        index = self.index
        if not index.vocabulary:
            with suppress(TooManyWords):
                index.vocabulary = self._count_words(None)
        if not index.vocabulary or index.vocabulary.needed not in (None, self.needed):
            index.vocabulary = None  # Before the next takes up memory.
            weighed = self.each_task("Choosing words", partial(weigh_words, needed=self.needed), index.stored)
            index.vocabulary = self._count_words(Chosen(heaviest_keys(weighed, index.shards, MOST_WORDS), self.needed))
        return index.vocabulary

    def _count_words(self, chosen: Chosen | None) -> Vocabulary:
        count = partial(take_census, with_stand_ins=chosen is not None)
        return Vocabulary(self.each_task("Counting words", count, self.index.stored), chosen, MOST_WORDS)

    def _reported(self, step: str, results: Iterable[Result], total: int) -> Iterator[Result]:
        self.progress(step, 0, total)
        for done, result in enumerate(results, 1):
            self.progress(step, done, total)
            yield result


def _on_shard(function: Callable[[int, Tokenized], Result], shard: Shard) -> Result:
    return function(shard.number, shard.open())


def _on_stream(function: Callable[..., Result], task: tuple[Shard, Array, *tuple[object, ...]]) -> Result:
    shard, ids, *more = task
    return function(Stream(shard, shard.tokens(), ids), *more)
