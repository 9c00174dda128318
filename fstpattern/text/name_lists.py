"""Files with one name on each line. A line is a name as it was typed."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from fstpattern.errors import InputError, warn
from fstpattern.storage.delimited import is_comment
from fstpattern.storage.sheets import Sheet
from fstpattern.storage.tables import check_one_line, unguarded
from fstpattern.text.words import fold

_RULE = re.compile(r"[-=_*]{3,}")
_BULLET, _NUMBER = re.compile(r"[-–—*+•·▪◦●‣\uf0b7]\s+(?=\S)"), re.compile(r"\(?(\d+)[.)]\s+(?=\S)")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_TRAILING_COMMENT = re.compile(r"\s(#\s+\D.*)")
_SEPARATOR = re.compile(r"[,;](?!\d)")
_HEADINGS = ("name", "names", "seed", "seeds")


class Line(NamedTuple):
    number: int
    text: str
    is_quoted: bool = False

    @classmethod
    def of(cls, number: int, typed: str) -> "Line":
        """Without what a spreadsheet adds: quotes, and the delimiters of empty columns."""
        bare = typed.strip().rstrip(",; \t")
        return cls(number, unguarded(unquote_cell(bare)), bool(_QUOTED.fullmatch(bare)))


def listed_names(typed: Iterable[Line], sheet: Sheet, may_hold_class: bool) -> list[Line]:
    """Folded, and without blank lines, comments, a title, or the marks of a list whose every line has one.

    `may_hold_class` says that the class's own word could be meant as a name, as it could among rejections.
    """
    filled = [line for line in typed if fold(line.text) and not is_comment(line.text)]
    lines = [line for line in filled if not _RULE.fullmatch(line.text)]
    is_underlined = len(filled) > 2 and filled[1] not in lines[:2] and filled[0].number + 1 == filled[1].number
    lines = _without_marks(_below_heading(lines, sheet, is_underlined and filled[0] == lines[0], may_hold_class), sheet)
    for line in lines:
        _check_name(line, f"{sheet.name}, line {line.number}", is_alone=len(lines) == 1)
    return [line._replace(text=fold(line.text)) for line in lines]


def is_heading(text: str, sheet: Sheet) -> bool:
    """Whether it says "name", or repeats the file's class, in the singular or the plural."""
    word, label = class_key(fold(text)), class_key(fold(sheet.stem))
    return word in _HEADINGS or word in _with_plurals(label) or label in _with_plurals(word)


def unquote_cell(cell: str) -> str:
    """Undo what a spreadsheet does to a cell that holds a comma or a quote."""
    return quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell


def class_key(label: str) -> str:
    """The same for two spellings of a class that differ only as typing slips do."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".:")


def _below_heading(lines: list[Line], sheet: Sheet, is_underlined: bool, may_hold_class: bool) -> list[Line]:
    if not lines:
        return lines
    first, *rest = lines
    place = f"{sheet.name}, line {first.number}"
    is_marked = first.text.endswith(":") or is_underlined or class_key(first.text) in _HEADINGS
    if not is_marked and not is_heading(first.text, sheet):
        return lines
    if not is_marked and may_hold_class:
        raise InputError(
            f'{place}: "{first.text}" may be a heading or a name. End a heading with a colon, or move a name down.'
        )
    if class_key(first.text) not in _HEADINGS:
        warn(f'{place}: "{first.text:.50}" is taken for a header. If it belongs in the list, move it down a line.')
    return rest


def _without_marks(lines: list[Line], sheet: Sheet) -> list[Line]:
    """Markdown lets every line have the number 1, but so do "1. FC Köln" and "1. FC Nürnberg"."""
    numbers = [found[1] for line in lines if (found := _NUMBER.match(line.text))]
    if all(_BULLET.match(line.text) for line in lines):
        mark = _BULLET
    elif len(numbers) < len(lines) or len(lines) == 1:
        return lines
    elif len(set(numbers)) == len(lines):
        mark = _NUMBER
    else:
        raise InputError(
            f"{sheet.name}, line {lines[0].number}: the numbers repeat, so they may be part of the names. "
            'If they are, start each line with "- ". If not, remove them.'
        )
    return [line._replace(text=mark.split(line.text, 1)[-1]) for line in lines]


def _check_name(line: Line, place: str, is_alone: bool) -> None:
    check_one_line(line.text, place)
    if line.is_quoted:
        return
    if "\t" in line.text:
        raise InputError(f"{place}: several columns. Keep one name on each line, or give the table a header.")
    if comment := _TRAILING_COMMENT.search(line.text):
        raise InputError(
            f'{place}: "{comment[1]:.40}" may be a comment or part of the name. '
            "Give a comment a line of its own, or put quotes around the name."
        )
    if is_alone and len(_SEPARATOR.findall(line.text)) > 1:
        raise InputError(f"{place}: all is on one line. Put a name on each line, or quotes around this if it is one.")


def _with_plurals(word: str) -> tuple[str, ...]:
    return word, f"{word}s", f"{word}es", f"{word.removesuffix('y')}ies"
