"""Passes over an index: a pure function of each shard, and results in the order of the shards."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.index import Index
from fstpattern.corpus.parallel import Result, ordered_map
from fstpattern.corpus.vocabulary import Vocabulary, count_words
from fstpattern.kernels import Array
from fstpattern.progress import Progress, silent
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.word_table import Letters


class Stream(NamedTuple):
    """A shard's tokens alone. `ids[token]` is a token's id in the corpus's vocabulary."""

    shard: int
    tokens: Array
    ids: Array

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

    def each_shard(self, step: str, function: Callable[[int, Tokenized], Result]) -> Iterator[Result]:
        """`function` takes a shard's number and the shard, which is mapped only for that call."""
        return self.each(step, lambda number: function(number, self.index.shard(number)), self.index.shards)

    def each_stream(self, step: str, function: Callable[[Stream], Result]) -> Iterator[Result]:
        """Quicker than `each_shard`, since no word is read."""
        ids = self.vocabulary.shard_ids
        return self.each(step, lambda n: function(Stream(n, self.index.shard_tokens(n), ids[n])), self.index.shards)

    def each(self, step: str, function: Callable[[int], Result], total: int) -> Iterator[Result]:
        """`function` of each number under `total`, on the corpus's threads."""
        self.progress(step, 0, total)
        for done, result in enumerate(ordered_map(function, range(total), self.jobs), 1):
            self.progress(step, done, total)
            yield result

    @property
    def vocabulary(self) -> Vocabulary:
        """Counted once, and then kept with the index."""
        index = self.index

        def count(number: int) -> tuple[Letters, Array, Array]:
            letters = Letters.of(index.shard_lines(number))
            return letters, letters.keys, count_words(index.shard_tokens(number), len(letters.starts))

        if not index.vocabulary:
            index.vocabulary = Vocabulary(self.each("Counting words", count, index.shards))
        return index.vocabulary
