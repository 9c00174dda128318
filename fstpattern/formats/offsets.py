"""Spans from the offsets in an export, checked against the text. Tools differ in what they count as a character."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from fstpattern.errors import InputError, Losses
from fstpattern.formats.document import Span
from fstpattern.text.characters import DIGIT, LOWER, TAIL, UPPER, kind_of

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
# Tools quote a line break in a span as a space, as nothing, or as a backslash and an n.
_SPACES = re.compile(r"\s+|\\[nr]")
_LONGEST_SHIFT, _FEW_SPANS = 30, 3
_CONTINUATIONS = {bytes([byte]) for byte in range(0x80, 0xC0)}

_Count = tuple[re.Pattern[str], Callable[[str], int]]
"""Characters that a tool may count otherwise than as one each, and what it counts them as."""

_UTF16: _Count = (_TWO_UNITS, lambda character: 2)
_UTF8: _Count = (re.compile("[^\0-\x7f]"), lambda character: len(character.encode(errors="replace")))
_LINE_ENDS: list[_Count] = [(re.compile("\r(?=\n)"), lambda _: 0), (re.compile("(?<!\r)\n"), lambda _: 2)]
_COMPOSED: _Count = (re.compile("[\u0300-\u036f]"), lambda accent: 0)
_NO_MARK: _Count = (re.compile("^\ufeff"), lambda mark: 0)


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

    def moved(self, start: int, end: int) -> "Mark":
        return self._replace(start=self.start + start, end=self.end + end)


def spans_at(text: str, marks: Sequence[Mark], losses: Losses) -> list[Span]:
    """Offsets count code points, unless another way of counting fits the quoted texts better, or the edges of words."""
    if not all(mark.quote and mark.fits(text) for mark in marks):
        marks = _best_reading(text, marks, losses)
        for mark in marks:
            if not mark.fits(text):
                raise _misplaced(text, mark)
        _check_edges(text, [mark for mark in marks if not mark.quote], losses)
    return [Span(mark.start, mark.end, mark.label, text[mark.start : mark.end], mark.confidence) for mark in marks]


def could_fit(text: str, marks: Sequence[Mark]) -> bool:
    return any(all(mark.fits(text) for mark in reading) for reading in _readings(text, marks))


def from_utf16(text: str, marks: Sequence[Mark]) -> list[Mark]:
    return _recounted(text, marks, [_UTF16])


def _best_reading(text: str, marks: Sequence[Mark], losses: Losses) -> Sequence[Mark]:
    """UTF-16 units are common, and need only fit better. Any other way must fit, where the offsets plainly do not."""
    as_given, in_units = _misfits(text, marks), from_utf16(text, marks)
    if in_units != list(marks) and _misfits(text, in_units) == as_given:
        message = "In {}, offsets could count characters or UTF-16 units, and were read as characters"
        losses.add(message, "document", marks[0].place)
    likely = min(marks, in_units, key=lambda reading: _misfits(text, reading))
    if not (faults := sum(_faults(text, mark) for mark in likely)):
        return likely
    exact = [reading for reading in _readings(text, marks) if not any(_faults(text, mark) for mark in reading)]
    if exact and faults == 1 and all(mark.fits(text) for mark in likely):
        losses.add(
            "In {}, offsets seem to count line ends or accents otherwise, and were moved", "document", marks[0].place
        )
    return min(exact, key=lambda reading: _misfits(text, reading), default=likely)


def _readings(text: str, marks: Sequence[Mark]) -> Iterator[Sequence[Mark]]:
    """A browser counts an emoji as two and CR LF as one. Copying may change line ends, accents and the BOM."""
    choices = ([_UTF16, _UTF8], _LINE_ENDS, [_COMPOSED], [_NO_MARK])
    for chosen in product(*([None, *(count for count in own if count[0].search(text))] for own in choices)):
        if _UTF8 not in chosen or _part_no_character(text, marks):
            yield _recounted(text, marks, [count for count in chosen if count])


def _part_no_character(text: str, marks: Sequence[Mark]) -> bool:
    """If they count bytes."""
    data = text.encode(errors="replace")
    return all(
        0 <= edge <= len(data) and data[edge : edge + 1] not in _CONTINUATIONS for mark in marks for edge in mark[:2]
    )


def _recounted(text: str, marks: Sequence[Mark], counts: Sequence[_Count]) -> list[Mark]:
    """The marks in code points, if their offsets count in these ways."""
    sizes = {match.start(): size(match[0]) for pattern, size in counts for match in pattern.finditer(text)}
    counted, excess = [], [0]  # Where each such character starts in the tool's count, and the excess before it.
    for position, size in sorted(sizes.items()):
        counted.append(position + excess[-1] - (size == 0 and text[position] != "\r"))
        excess.append(excess[-1] + size - 1)
    return [mark.moved(*(-excess[bisect_left(counted, edge)] for edge in mark[:2])) for mark in marks]


def _check_edges(text: str, marks: Sequence[Mark], losses: Losses) -> None:
    """A name may be part of a word, as in "[Berlin]er". But it is not the end of one word and the start of the next."""
    marks = sorted(marks, key=lambda mark: mark[:2])
    if not (cutting := [mark for mark in marks if _cuts(text, mark)]):
        return
    torn = [mark for mark in cutting if not text[mark.start : mark.end].isalnum()]
    wrong, later = next((mark for mark in torn if _faults(text, mark) > 1), None), marks[marks.index(cutting[0]) :]
    if not wrong and (len(cutting) > 1 or torn) and _is_shifted(text, later):
        wrong = cutting[0]
    is_a_slip = len(cutting) == 1 and len(marks) > _FEW_SPANS  # A changed text moves every span after the change.
    after = [bool(_faults(text, mark)) for mark in marks[marks.index(wrong) :]] if wrong else []
    if wrong and not is_a_slip and 2 * sum(after) > len(after):
        raise InputError(
            f"{wrong.place}: the span {wrong.start}:{wrong.end} is {text[wrong.start : wrong.end]!r:.60}, which cuts "
            "through words, so the offsets are not for this text. Use the text as it was when it was labelled, "
            "and end each span after its last character."
        )
    for mark in cutting:
        place = f"{text[mark.start : mark.end]!r:.40} in {mark.place}"
        losses.add("Found {} with an edge inside a word, as when a text is changed after labelling", "span", place)


def _is_shifted(text: str, marks: Sequence[Mark]) -> bool:
    """Whether one small shift, or one more character at each end, would put them all on whole words."""
    reach = min(*(mark.end - mark.start for mark in marks), _LONGEST_SHIFT)
    shifts = [(shift, shift) for shift in range(1 - reach, reach) if shift] + [(0, 1)] * (len(marks) > 2)
    return any(_misfits(text, [mark.moved(*shift) for mark in marks]) == (0, 0, 0) for shift in shifts)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", _SPACES.sub("", text))


def _misfits(text: str, marks: Sequence[Mark]) -> tuple[int, int, int]:
    """How many marks cannot be right, how many edges of the rest are inside a word, and how many are on no word."""
    fitting = [mark for mark in marks if mark.fits(text)]
    loose = sum(_loose_ends(text, mark, lambda end: kind_of(end) > TAIL) for mark in fitting)
    return len(marks) - len(fitting), sum(_cuts(text, mark) for mark in fitting), loose


def _faults(text: str, mark: Mark) -> int:
    """Its edges that are inside a word or on white space, or both if it cannot be right."""
    return _cuts(text, mark) + _loose_ends(text, mark, str.isspace) if mark.fits(text) else 2


def _cuts(text: str, mark: Mark) -> int:
    """A script without case may have no spaces either, so an edge between its letters tells nothing."""
    return sum(
        0 < edge < len(text) and all(kind_of(each) in (LOWER, UPPER, DIGIT) for each in text[edge - 1 : edge + 1])
        for edge in (mark.start, mark.end)
    )


def _loose_ends(text: str, mark: Mark, is_loose: Callable[[str], bool]) -> int:
    return is_loose(text[mark.start]) + is_loose(text[mark.end - 1])


def _misplaced(text: str, mark: Mark) -> InputError:
    span = f"{mark.place}: the span {mark.start}:{mark.end}"
    if not 0 <= mark.start < mark.end <= len(text):
        return InputError(f"{span} is empty, or not within the text's {len(text):,} characters. Correct its offsets.")
    return InputError(
        f"{span} should be {mark.quote!r:.60}, but the text has {text[mark.start : mark.end]!r:.60} there. "
        "Use the text as it was when it was labelled."
    )
