"""One numbering of the words of all shards, with their counts."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.census import STAND_INS, Census
from fstpattern.corpus.phrases import padded
from fstpattern.kernels import Array
from fstpattern.storage.scratch import Spool
from fstpattern.text.keys import MISSING, KeyTable, Numbering, key_table, look_up
from fstpattern.text.tokenized import positions_in
from fstpattern.text.word_filter import WordFilter
from fstpattern.text.word_table import Letters, WordTable, word_keys
from fstpattern.text.words import END_ID, SENTENCE_END, SENTENCE_START, Phrase

MOST_WORDS = 2_000_000


class TooManyWords(Exception):
    """The vocabulary has to be made of `Chosen` words."""


class Chosen(NamedTuple):
    """The keys of the words to keep, and the words that were kept whatever their counts."""

    keys: Array
    needed: frozenset[str]


class Caseless(NamedTuple):
    """A second numbering, which words share when they differ only in case."""

    table: KeyTable
    of_word: Array

    def ids_of(self, folded_words: Iterable[str]) -> Array:
        return look_up(self.table, word_keys(folded_words))


class Vocabulary(WordTable):
    """The three counts are by word id. With `chosen` words, every other word has the id of a stand-in of its kind."""

    def __init__(self, shards: Iterable[Census], chosen: Chosen | None = None, most: int = MOST_WORDS) -> None:
        self.needed = chosen.needed if chosen else None
        first_words = [SENTENCE_START, SENTENCE_END, *(STAND_INS if chosen else ())]
        numbering, first_keys, self._first_real = Numbering(), word_keys(first_words), len(first_words)
        numbering.add(first_keys)
        kept = key_table(np.append(first_keys, chosen.keys)) if chosen else None
        self._spool, self._places = Spool(), []
        totals, lines = np.zeros((3, 0), np.int64), ["\n".join(["", *first_words, ""])]
        for text, keys, counts, stand_ins in shards:
            if kept and stand_ins is not None:
                keys = np.where(look_up(kept, keys) == MISSING, first_keys[END_ID + 1 + stand_ins], keys)
            ids, new = numbering.add(keys)
            if not chosen and len(numbering) > most:
                raise TooManyWords
            if len(numbering) > totals.shape[1]:
                totals = np.pad(totals, ((0, 0), (0, len(numbering))))
            for total, own in zip(totals, counts.T, strict=True):
                np.add.at(total, ids, own.astype(np.int64))
            lines.append(_lines_at(text, new))
            self._places.append(self._spool.add(ids.tobytes()))
        self.lines = "".join(lines)
        self.words = self.lines.split("\n")[1:-1]
        self.occurrences, self.sentences, self.openings = totals[:, : len(numbering)].copy()

    def shard_ids(self) -> Iterator[Array]:
        """For each shard, what turns its word ids into these."""
        return (np.frombuffer(self._spool.read(place), np.int32) for place in self._places)

    @property
    def is_complete(self) -> bool:
        return self.needed is None

    def is_stand_in(self, ids: Array) -> Array:
        """A stand-in is many words, so no name or pattern can hold one."""
        return np.asarray((ids > END_ID) & (ids < self._first_real))

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def caseless(self) -> Caseless:
        keys = Letters.of(self.lines.casefold()).keys
        table = key_table(keys)
        return Caseless(table, look_up(table, keys))

    @cached_property
    def filter(self) -> WordFilter:
        return WordFilter.of(self) if self.is_complete else WordFilter()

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


def _lines_at(lines: bytes, chosen: Array) -> str:
    """These of the words that stand between line breaks, each with the break after it."""
    data = np.frombuffer(lines, np.uint8)
    breaks = np.flatnonzero(data == ord("\n"))
    return data.take(positions_in(breaks[chosen] + 1, breaks[chosen + 1] + 1)).tobytes().decode()
