"""Passes over an index: a pure function of each shard, and results in the order of the shards."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fstpattern.corpus.index import Index
from fstpattern.corpus.parallel import Result, ordered_map
from fstpattern.kernels import Array, kernel
from fstpattern.progress import Progress, silent
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import START_ID


@dataclass(frozen=True)
class Corpus:
    index: Index
    jobs: int | None = None
    progress: Progress = silent

    def each_shard(self, step: str, function: Callable[[int, Tokenized], Result]) -> Iterator[Result]:
        """`function` takes a shard's number and the shard, which is mapped only for that call."""
        total = self.index.shards
        self.progress(step, 0, total)
        results = ordered_map(lambda number: function(number, self.index.shard(number)), range(total), self.jobs)
        for done, result in enumerate(results, 1):
            self.progress(step, done, total)
            yield result

    @cached_property
    def vocabulary(self) -> Counter[str]:
        """In how many sentences each word occurs."""
        vocabulary: Counter[str] = Counter()
        for counts in self.each_shard("Counting words", _sentence_frequencies):
            vocabulary.update(counts)
        return +vocabulary


def _sentence_frequencies(number: int, shard: Tokenized) -> dict[str, int]:
    counts, last_sentences = np.zeros((2, len(shard.words)), np.int32)
    _count_sentences(shard.tokens, counts, last_sentences)
    return dict(zip(shard.words, counts.tolist(), strict=True))


@kernel
def _count_sentences(tokens: Array, counts: Array, last_sentences: Array) -> None:
    sentence = 0
    for token in tokens:
        sentence += token == START_ID
        counts[token] += last_sentences[token] != sentence
        last_sentences[token] = sentence
