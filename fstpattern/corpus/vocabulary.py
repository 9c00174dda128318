"""One numbering of the words of all shards, with their counts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.phrases import padded
from fstpattern.kernels import Array, kernel
from fstpattern.text.words import START_ID, Phrase


class Caseless(NamedTuple):
    """A second numbering, which words share when they differ only in case."""

    ids: dict[str, int]
    of_word: Array


class Vocabulary:
    """`shard_ids[n]` turns shard n's word ids into these. The three counts are by word id."""

    def __init__(self, shards: Iterable[tuple[Sequence[str], Array]]) -> None:
        """Takes each shard's words and their `count_words`."""
        self.ids = _numbering()
        self.shard_ids: list[Array] = []
        totals = np.zeros((0, 3), np.int64)
        for words, counts in shards:
            self.shard_ids.append(_numbers(words, self.ids))
            if len(self.ids) > len(totals):
                totals = np.pad(totals, ((0, len(self.ids)), (0, 0)))
            totals[self.shard_ids[-1]] += counts
        self.ids.default_factory = None
        self.words = list(self.ids)
        self.occurrences, self.sentences, self.openings = totals[: len(self.words)].T.copy()
        self.word_classes: dict[object, Array] = {}
        """Where a classifier of `words` keeps its answer, under its own key."""

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def caseless(self) -> Caseless:
        ids = _numbering()
        of_word = _numbers("\n".join(self.words).casefold().split("\n"), ids)
        ids.default_factory = None
        return Caseless(ids, of_word)

    @cached_property
    def commonest_first(self) -> Array:
        """The ids of the words that occur, by the number of their sentences."""
        return np.argsort(-self.sentences, kind="stable")[: np.count_nonzero(self.sentences)]

    def rows(self, phrases: Iterable[Phrase], least_width: int = 1) -> Array:
        """The ids of phrases that the text has, padded with zeros."""
        return padded([[self.ids[word] for word in phrase] for phrase in phrases], least_width)

    def phrases(self, rows: Array) -> list[Phrase]:
        """Undo `rows`."""
        words = self.words
        return [tuple([words[word] for word in row if word]) for row in rows.tolist()]


def count_words(tokens: Array, size: int) -> Array:
    """A row for each word: how often it occurs, in how many sentences, and how many of them it opens."""
    counts = np.zeros((size, 4), np.int32)
    _count(tokens, counts)
    return counts[:, :3]


@kernel
def _count(tokens: Array, counts: Array) -> None:
    """The fourth column holds the last sentence that had the word."""
    sentence, opens = 0, False
    for token in tokens:
        word = np.uint32(token)
        sentence += token == START_ID
        counts[word, 0] += 1
        counts[word, 1] += counts[word, 3] != sentence
        counts[word, 2] += opens
        counts[word, 3], opens = sentence, token == START_ID


def _numbering() -> defaultdict[str, int]:
    return defaultdict(count().__next__)


def _numbers(words: Sequence[str], ids: defaultdict[str, int]) -> Array:
    return np.fromiter(map(ids.__getitem__, words), np.int32, len(words))
