"""Facts about a list of distinct words, each worked out once for all who ask."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array
from fstpattern.text.characters import DIGIT, UPPER, code_points, kind_of, table_by_code_point
from fstpattern.text.keys import KeyTable, key_table, look_up, span_hashes


class Letters(NamedTuple):
    """Word n is the code points `points[starts[n]:ends[n]]`."""

    points: Array
    starts: Array
    ends: Array

    @classmethod
    def of(cls, lines: str) -> "Letters":
        """`lines` has each word between two line breaks."""
        points = code_points(lines).astype(np.int32)
        breaks = np.flatnonzero(points == ord("\n"))
        return cls(points, breaks[:-1] + 1, breaks[1:])

    @property
    def keys(self) -> Array:
        return span_hashes(*self)


class WordTable:
    """The arrays are by word id."""

    words: Sequence[str]

    def ids_of(self, words: Iterable[str]) -> Array:
        """The id of each word, or `MISSING`."""
        return look_up(self._table, word_keys(words))

    def is_among(self, words: Iterable[str]) -> Array:
        """For each id, whether its word is one of these."""
        return np.isin(np.arange(len(self.words)), self.ids_of(words))

    def ids_like(self, other: "WordTable") -> Array:
        """`ids_of` the other table's words."""
        return look_up(self._table, other.letters.keys)

    @cached_property
    def lines(self) -> str:
        """Each word between two line breaks."""
        return "\n".join(["", *self.words, ""])

    @cached_property
    def letters(self) -> Letters:
        return Letters.of(self.lines)

    @cached_property
    def has_capital(self) -> Array:
        return np.asarray(np.logical_or.reduceat(self._kinds == UPPER, self.letters.starts))

    @cached_property
    def is_numeral(self) -> Array:
        """Whether the word starts with a digit."""
        return np.asarray(self._kinds[self.letters.starts] == DIGIT)

    def remember(self, key: Hashable, work_out: Callable[[], Array]) -> Array:
        """Keep a classifier's answer with the words, under its own key."""
        if key not in self._answers:
            self._answers[key] = work_out()
        return self._answers[key]

    @cached_property
    def _table(self) -> KeyTable:
        return key_table(self.letters.keys)

    @cached_property
    def _answers(self) -> dict[Hashable, Array]:
        return {}

    @cached_property
    def _kinds(self) -> Array:
        return table_by_code_point(self.letters.points, kind_of).astype(np.uint8).take(self.letters.points)


class Words(WordTable):
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words


def word_keys(words: Iterable[str]) -> Array:
    return Words(list(words)).letters.keys
