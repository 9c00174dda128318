"""How distinct words are written, as keys. A model stores these keys, so they are part of its format."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from fstpattern.kernels import Array
from fstpattern.text.characters import CASELESS, DIGIT, LOWER, UPPER, kind_of
from fstpattern.text.keys import span_hashes
from fstpattern.text.word_table import WordTable
from fstpattern.text.words import END_ID

_SHAPES = {LOWER: "x", UPPER: "X", CASELESS: "c", DIGIT: "d"}
_LONGEST_SHAPE = 8


class Spelling:
    """The arrays are by word id. The first two words are the sentence markers."""

    def __init__(self, words: WordTable) -> None:
        self._points, self._starts, self._ends = words.letters
        self._characters = np.flatnonzero(np.bincount(self._points))
        self._lower, self._shapes = self._mapped(_in_lower_case), self._mapped(_shape_of)
        first = self._shapes[self._starts]
        self.is_capitalised, self.is_numeral = first == ord("X"), first == ord("d")
        self.is_lower = _is_small(first)
        self.exact = self._keys(self._points)
        self.lower = self._keys(self._lower)

    @cached_property
    def title(self) -> Array:
        """The key of "Smith", for "SMITH" and "smith"."""
        points = self._lower.copy()
        points[self._starts] = self._mapped(_in_upper_case, self._starts)
        return self._keys(points)

    @cached_property
    def plain(self) -> Array:
        """In lower case, with all digits alike."""
        return self._keys(np.where(self._shapes == ord("d"), np.int32(ord("0")), self._lower))

    @cached_property
    def has_lower(self) -> Array:
        has_lower: Array = np.logical_or.reduceat(_is_small(self._shapes), self._starts)
        has_lower[: END_ID + 1] = False
        return has_lower

    @cached_property
    def shape(self) -> Array:
        """ "Xx-dd" for "Il-12"."""
        return span_hashes(self._shapes, self._starts, np.minimum(self._ends, self._starts + _LONGEST_SHAPE))

    @cached_property
    def outline(self) -> Array:
        """The shape without repeats: "Xx" for "Smith"."""
        changes = self._shapes[np.flatnonzero(np.diff(self._shapes, prepend=np.int32(0)))]
        breaks = np.flatnonzero(changes == ord("\n"))
        return span_hashes(changes, breaks[:-1] + 1, breaks[1:])

    def prefix(self, size: int) -> Array:
        """0 for a word that is no longer than that."""
        return self._part(self._starts, np.minimum(self._starts + size, self._ends), size)

    def suffix(self, size: int) -> Array:
        return self._part(np.maximum(self._ends - size, self._starts), self._ends, size)

    def _part(self, starts: Array, ends: Array, size: int) -> Array:
        return np.asarray(span_hashes(self._lower, starts, ends) * (self._ends - self._starts > size))

    def _keys(self, points: Array) -> Array:
        return span_hashes(points, self._starts, self._ends)

    def _mapped(self, change: Callable[[int], int], chosen: Array | slice = slice(None)) -> Array:
        table = np.zeros(self._characters[-1] + 1, np.int32)
        table[self._characters] = list(map(change, self._characters.tolist()))
        return table.take(self._points[chosen])


@cache
def _in_lower_case(point: int) -> int:
    return ord(chr(point).lower()[0])


@cache
def _in_upper_case(point: int) -> int:
    return ord(chr(point).upper()[0])


@cache
def _shape_of(point: int) -> int:
    return ord(_SHAPES.get(kind_of(chr(point)), chr(point)))


def _is_small(shapes: Array) -> Array:
    """A letter of a script without case counts as lower case."""
    return np.asarray((shapes == ord("x")) | (shapes == ord("c")))
