"""A file of seeds, rejections or words: a list, or a table with a row for each name or a column for each class."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple

from fstpattern.errors import InputError, some_of, warn
from fstpattern.storage.decoding import read_text
from fstpattern.storage.tables import all_rows, header_in, read_own_text, without_comments
from fstpattern.text.name_lists import TABLE_SUFFIXES, class_key, is_header, listed_names
from fstpattern.text.words import fold

_FIELD_HEADINGS = frozenset(("class", "classes", "type", "category", "kind", "id", "decision"))
_NOTE_HEADINGS = frozenset(("note", "notes", "comment", "comments", "remarks"))
_WAYS_OUT = 'Give it a header row with "class" and "name", or a column for each class with the class on top.'


class NameRow(NamedTuple):
    place: str
    label: str | None
    """None where the file has no place for a class."""
    name: str
    id: str = ""


class NameFile(NamedTuple):
    rows: list[NameRow]
    other_columns: Sequence[str] = ()


def read_names(file: Path, encoding: str) -> NameFile:
    """Classes and names are folded. A class that is named but has no names has a row with an empty one."""
    typed = read_text(file, encoding)
    text, is_table = without_comments(typed), file.suffix.lower() in TABLE_SUFFIXES
    header = header_in(text, ["class", "name"]) or header_in(text, ["name"])
    if sum(map(bool, header)) > 1 or (header and is_table):
        others = [column for column in header if column not in ("", "class", "name", "id")]
        return NameFile(list(_row_for_each_name(text, file, "class" in header)), others)
    if is_table and (rows := all_rows(text, str(file))):
        return NameFile(list(_column_for_each_class(_below_title(rows), file)))
    names = listed_names(typed, file)
    first = fold(text.strip().partition("\n")[0]).strip('"')
    if is_table and names and not is_header(first, file):
        warn(f'{file}: read as a list that starts with "{names[0]}". If that is the class, make it the file\'s name.')
    return NameFile([NameRow(str(file), None, name) for name in names])


def _row_for_each_name(text: str, file: Path, has_classes: bool) -> Iterator[NameRow]:
    for line, cells in read_own_text(text, str(file), ["class", "name"][not has_classes :], ["id"]):
        label, name, id = map(fold, cells) if has_classes else (None, *map(fold, cells))
        if name and not (label or "").startswith("#"):
            yield NameRow(f"{file}, line {line}", label, name, id or "")


def _below_title(rows: Sequence[tuple[int, list[str]]]) -> Sequence[tuple[int, list[str]]]:
    """A title fills one cell, or stands above a gap and is narrower than what follows."""
    for place, ((line, cells), (next_line, below)) in enumerate(pairwise(rows)):
        filled = sum(map(bool, cells))
        if filled > 1 and (next_line == line + 1 or filled >= sum(map(bool, below))):
            return rows[place:]
    return rows


def _column_for_each_class(rows: Sequence[tuple[int, list[str]]], file: Path) -> Iterator[NameRow]:
    lines = [line for line, cells in rows if cells != rows[0][1]]
    table = [rows[0][1], *(cells for _, cells in rows if cells != rows[0][1])]
    columns = [list(map(fold, column)) for column in zip_longest(*table, fillvalue="")]
    classes = [column for column in columns if column[0] and class_key(column[0]) not in _NOTE_HEADINGS]
    _check_headings(classes, f"{file}, line {rows[0][0]}")
    for number, (label, *names) in enumerate(columns, 1):
        if class_key(label) in _NOTE_HEADINGS:
            warn(f'{file}: the column "{label}" is taken for notes. If it is a class, rename it.')
        elif label:
            yield NameRow(f"{file}, line {rows[0][0]}", label, "")
            yield from (NameRow(f"{file}, line {line}", label, name) for line, name in zip(lines, names, strict=True))
        elif stray := next((name for name in names if name and not name.isdecimal()), None):  # pandas numbers its rows.
            raise InputError(f'{file}: column {number} has "{stray}" but no heading. Write its class above it.')


def _check_headings(columns: Sequence[Sequence[str]], place: str) -> None:
    """Refuse what may as well be a row for each name under another header or none, or a row for each class."""
    for heading, *cells in columns:
        names = list(filter(None, cells))
        if class_key(heading) in _FIELD_HEADINGS or not any(map(str.isalpha, heading)):
            raise InputError(f'{place}: "{heading}" does not look like the name of a class. {_WAYS_OUT}')
        if heading in names or 0 < len(set(names)) <= 0.75 * len(names):
            raise InputError(f'{place}: cells under "{heading}" repeat, so they may be classes or names. {_WAYS_OUT}')
    starts_with_classes = len(columns) > 1 and all(map(str.islower, filter(None, columns[0])))
    if starts_with_classes and all(column[0][0].isupper() for column in columns[1:]):
        headings = some_of(f'"{column[0]}"' for column in columns)
        raise InputError(f"{place}: {headings} may be classes, or a class and its names. {_WAYS_OUT}")
