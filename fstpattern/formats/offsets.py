"""Spans from the offsets in an export. A tool that runs in a browser may count an emoji as two."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from fstpattern.errors import InputError
from fstpattern.formats.document import Span
from fstpattern.formats.losses import Losses
from fstpattern.text.characters import DIGIT, LOWER, UPPER, kind_of

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_ACCENT = re.compile("[\u0300-\u036f]")
# Tools quote a line break in a span as a space, as nothing, or as a backslash and an n.
_SPACES = re.compile(r"\s+|\\[nr]")


class Mark(NamedTuple):
    """A span as a file gives it."""

    start: int
    end: int
    label: str
    place: str
    quote: str | None = None
    confidence: float | None = None

    def fits(self, text: str) -> bool:
        if not 0 <= self.start < self.end <= len(text):
            return False
        found = text[self.start : self.end]
        return self.quote in (None, found) or _plain(str(self.quote)) == _plain(found)


def spans_at(text: str, marks: Sequence[Mark], losses: Losses) -> list[Span]:
    """Offsets count code points, unless UTF-16 units fit the quoted texts better, or else the edges of words."""
    is_confirmed = all(mark.quote and mark.fits(text) for mark in marks)
    if not is_confirmed and (shifted := from_utf16(text, marks)) != list(marks):
        as_given, as_shifted = _misfits(text, marks), _misfits(text, shifted)
        if as_shifted < as_given:
            marks = shifted
        elif as_shifted == as_given:
            message = "In {}, offsets could count characters or UTF-16 units, and were read as characters"
            losses.add(message, "document", marks[0].place)
    if not is_confirmed and _ACCENT.search(text):
        marks = min(marks, _from_composed(text, marks), key=lambda reading: _misfits(text, reading))
    for mark in marks:
        if not mark.fits(text):
            raise _misplaced(text, mark)
    return [Span(mark.start, mark.end, mark.label, text[mark.start : mark.end], mark.confidence) for mark in marks]


def from_utf16(text: str, marks: Sequence[Mark]) -> list[Mark]:
    units = [match.start() + earlier for earlier, match in enumerate(_TWO_UNITS.finditer(text))]
    return [
        mark._replace(start=mark.start - bisect_left(units, mark.start), end=mark.end - bisect_left(units, mark.end))
        for mark in marks
    ]


def _from_composed(text: str, marks: Sequence[Mark]) -> list[Mark]:
    """For a text whose accents became characters of their own after it was labelled."""
    accents = [match.start() - earlier for earlier, match in enumerate(_ACCENT.finditer(text))]
    return [
        mark._replace(
            start=mark.start + bisect_right(accents, mark.start), end=mark.end + bisect_right(accents, mark.end)
        )
        for mark in marks
    ]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", _SPACES.sub("", text))


def _misfits(text: str, marks: Sequence[Mark]) -> tuple[int, int]:
    """How many marks cannot be right, and how many edges of the rest are unlikely."""
    fitting = [mark for mark in marks if mark.fits(text)]
    cuts = sum(_is_inside_word(text, edge) for mark in fitting for edge in (mark.start, mark.end))
    loose = sum(not text[edge].isalnum() for mark in fitting for edge in (mark.start, mark.end - 1))
    return len(marks) - len(fitting), cuts + loose


def _is_inside_word(text: str, edge: int) -> bool:
    """A script without case may have no spaces either, so an edge between its letters tells nothing."""
    return 0 < edge < len(text) and all(kind_of(each) in (LOWER, UPPER, DIGIT) for each in text[edge - 1 : edge + 1])


def _misplaced(text: str, mark: Mark) -> InputError:
    span = f"{mark.place}: the span {mark.start}:{mark.end}"
    if not 0 <= mark.start < mark.end <= len(text):
        return InputError(f"{span} is empty, or not within the text's {len(text):,} characters. Correct its offsets.")
    return InputError(
        f"{span} should be {mark.quote!r:.60}, but the text has {text[mark.start : mark.end]!r:.60} there. "
        "Use the text as it was when it was labelled."
    )
