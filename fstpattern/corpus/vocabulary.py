"""One numbering of the words of all shards, with their counts."""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.phrases import padded
from fstpattern.kernels import Array, kernel
from fstpattern.text.keys import KeyTable, key_table, look_up, number_keys
from fstpattern.text.tokenized import positions_in
from fstpattern.text.word_filter import WordFilter
from fstpattern.text.word_table import Letters, WordTable, word_keys
from fstpattern.text.words import START_ID, Phrase


class Caseless(NamedTuple):
    """A second numbering, which words share when they differ only in case."""

    table: KeyTable
    of_word: Array

    def ids_of(self, folded_words: Iterable[str]) -> Array:
        return look_up(self.table, word_keys(folded_words))


class Vocabulary(WordTable):
    """`shard_ids[n]` turns shard n's word ids into these. The three counts are by word id."""

    def __init__(self, shards: Iterable[tuple[Letters, Array, Array]]) -> None:
        """Takes each shard's words, their keys, and their `count_words`."""
        letters, keys, counts = zip(*shards, strict=True)
        ids, firsts = number_keys(np.concatenate(keys))
        bounds = np.cumsum([0, *map(len, keys)])
        self.shard_ids = np.split(ids, bounds[1:-1])
        totals, lines = np.zeros((3, len(firsts)), np.int64), ["\n"]
        for shard, new in enumerate(np.split(firsts, np.searchsorted(firsts, bounds[1:-1]))):
            for total, own in zip(totals, counts[shard].T, strict=True):
                total[self.shard_ids[shard]] += own
            points, starts, ends = letters[shard]
            new_points = points.take(positions_in(starts[new - bounds[shard]], ends[new - bounds[shard]] + 1))
            lines.append(str(new_points.data, "utf-32-le"))
        self.lines = "".join(lines)
        self.words = self.lines.split("\n")[1:-1]
        self.occurrences, self.sentences, self.openings = totals

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def caseless(self) -> Caseless:
        keys = Letters.of(self.lines.casefold()).keys
        table = key_table(keys)
        return Caseless(table, look_up(table, keys))

    @cached_property
    def filter(self) -> WordFilter:
        return WordFilter.of(self)

    @cached_property
    def commonest_first(self) -> Array:
        """The ids of the words that occur, by the number of their sentences."""
        ranks = np.sort(-self.sentences * len(self) + np.arange(len(self)))  # Far quicker than a stable argsort.
        return np.asarray(ranks[: np.count_nonzero(self.sentences)] % len(self))

    def rows(self, phrases: Collection[Phrase]) -> Array:
        """The ids of phrases that the text has, padded with zeros."""
        return padded(self.ids_of(chain.from_iterable(phrases)), phrases)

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
