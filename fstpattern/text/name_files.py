"""Seeds, rejections or words: a list, or a table with a row for each name or a column for each class."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from fstpattern.errors import InputError, counted, some_of, warn
from fstpattern.storage.delimited import Dialect, Row, usual_dialect
from fstpattern.storage.filenames import is_hidden
from fstpattern.storage.sheets import LIST_SUFFIXES, Sheet, open_sheets, without_notes
from fstpattern.storage.tables import Header, check_one_line, check_title, filled_rows, find_header, read_names_table
from fstpattern.text.name_lists import Line, class_key, is_heading, listed_names
from fstpattern.text.words import fold

_FIELD_HEADINGS = frozenset(
    ("class", "classes", "type", "category", "kind", "id", "decision", "label", "entity", "term")
)
_NOTE_HEADINGS = frozenset(("note", "notes", "comment", "comments", "remarks"))
_WAYS_OUT = (
    'Add a header row: "class" and "name", or "name" alone above one column. '
    'If each column is a class, end its heading with a colon, as in "country:".'
)
_LONGEST_ACRONYM = 4
_FEW_NAMES = 5
"""So few could each have a class of their own, or be unlike the first by chance."""


class NameRow(NamedTuple):
    place: str
    label: str | None
    """None where the file has no place for a class."""
    name: str
    id: str = ""
    others: Mapping[str, str] = {}
    """Its cells under headings that say nothing to us."""


def name_sheets(source: object, noun: str, encoding: str) -> list[Sheet]:
    """Those of a DataFrame, of a file, or of the lists and tables in a folder."""
    if not isinstance(source, str | os.PathLike) or not (folder := Path(source).expanduser()).is_dir():
        return _sheets_of(source, noun, encoding)
    visible = sorted(file.name for file in folder.iterdir() if not is_hidden(file.name))
    files = [name for name in visible if name.lower().endswith(LIST_SUFFIXES) and not (folder / name).is_dir()]
    if not files:
        raise InputError(f"{source}: holds no lists of names. Add a <class>.txt, with one name on each line.")
    if others := [name for name in visible if name not in files]:
        warn(f"{source}: skipped {counted(len(others), 'item')} as no list or table: {some_of(others, 5)}.")
    return [sheet for name in files for sheet in _sheets_of(Path(source, name), noun, encoding)]


def read_names(sheet: Sheet, may_hold_class: bool = True) -> list[NameRow]:
    """Classes and names are folded. A class that is named but has no names has a row with an empty one.

    Without `may_hold_class`, a list's first line that repeats its class is a heading.
    """
    header = _name_header(sheet)
    if header and len(header.named) > 1:
        return list(_row_for_each_name(sheet, header))
    lines = [Line.of(number, text) for number, text in enumerate(sheet.lines, 1)]
    if header and len(header.headings) > 1:  # Beside empty columns, or the row numbers of pandas.
        return list(_row_for_each_name(sheet, header))
    if header and (sheet.is_table or header.line == 1):
        above = header.dialect.rows(sheet.lines[: header.line - 1], sheet.name)
        check_title(list(above), header, sheet.name, any)
        lines = lines[header.line - 1 :]
    elif sheet.has_header:
        return list(_column_for_each_class(sheet, Dialect(",")))
    elif sheet.is_table and (dialect := _dialect_of(sheet, lines)):
        rows = filled_rows(sheet.lines, sheet.name, dialect)
        if len({place for row in rows for place, cell in enumerate(row.cells) if cell}) > 1:
            return list(_column_for_each_class(sheet, dialect))
        lines = [Line(row.line, "".join(row.cells), is_quoted=True) for row in rows]
    names = listed_names(lines, sheet, may_hold_class)
    if sheet.is_table and not header and len(names) > 2 and stands_out(names[0].text, [n.text for n in names[1:]]):
        doubt = f'{sheet.name}, line {names[0].number}: "{names[0].text}" may be a class or a name.'
        advice = 'If it is the class, make it the file\'s name. Otherwise write "name" above it.'
        if is_heading(sheet.stem, sheet._replace(stem="")):  # Such as seeds.csv, which names no class.
            raise InputError(f"{doubt} {advice}")
        warn(f"{doubt} {advice}")
    return [NameRow(f"{sheet.name}, line {name.number}", None, name.text) for name in names]


def stands_out(heading: str, names: Iterable[str]) -> bool:
    """Whether it could not be one more of these names, as "country" could not among France and Peru."""
    return heading.islower() and all(name[0].isupper() for name in names if name)


def _sheets_of(source: object, noun: str, encoding: str) -> list[Sheet]:
    return without_notes(open_sheets(source, noun, encoding), ["class", "name"])


def _name_header(sheet: Sheet) -> Header | None:
    return find_header(sheet.lines, ["class", "name"]) or find_header(sheet.lines, ["name"])


def _dialect_of(sheet: Sheet, lines: Sequence[Line]) -> Dialect | None:
    """Under a heading of one cell that says so, commas are part of the names."""
    first = next((line for line in lines if line.text), None)
    dialect = usual_dialect(sheet.lines)
    is_list = first and dialect and dialect.delimiter not in sheet.lines[first.number - 1]
    return None if first and is_list and is_heading(first.text, sheet) and lines[first.number].text else dialect


def _row_for_each_name(sheet: Sheet, header: Header) -> Iterator[NameRow]:
    has_classes = "class" in header.headings
    unknown = [heading for heading in header.named if heading not in ("class", "name", "id", *_NOTE_HEADINGS)]
    for line, cells in read_names_table(sheet.lines, sheet.name, ["class", "name"][not has_classes :], header, ["id"]):
        others = {heading: cells.get(heading, "") for heading in unknown}
        label = fold(cells["class"]) if has_classes else None
        yield NameRow(f"{sheet.name}, line {line}", label, fold(cells["name"]), fold(cells.get("id", "")), others)


def _column_for_each_class(sheet: Sheet, dialect: Dialect) -> Iterator[NameRow]:
    every = list(dialect.rows(sheet.lines, sheet.name))
    if not (rows := filled_rows(sheet.lines, sheet.name, dialect)):
        return
    top = rows[0] if sheet.has_header else _top_row(rows, every)
    above = [row for row in every if row.line < top.line]
    check_title(above, Header(top.line, Dialect.of(top.source[0], dialect.delimiter), []), sheet.name, any)
    body = [row for row in rows if row.line > top.line and row.cells != top.cells]
    columns = list(zip_longest(top.cells, *(row.cells for row in body), fillvalue=""))
    classes = [column for column in columns if column[0] and class_key(column[0]) not in _NOTE_HEADINGS]
    is_numbered = not columns[0][0] and all(cell.isdecimal() for cell in columns[0][1:]) and any(columns[0])
    if not all(column[0].endswith(":") for column in classes):
        _check_headings(classes, f"{sheet.name}, line {top.line}", is_certain=sheet.has_header or is_numbered)
    for number, (heading, *names) in enumerate(columns[is_numbered:], 1 + is_numbered):
        if class_key(label := fold(heading).removesuffix(":").strip()) in _NOTE_HEADINGS:
            warn(f'{sheet.name}: the column "{label}" is taken for notes. If it is a class, rename it.')
        elif label:
            yield NameRow(f"{sheet.name}, line {top.line}", label, "")
            for row, name in zip(body, names, strict=True):
                check_one_line(name, place := f"{sheet.name}, line {row.line}")
                yield NameRow(place, label, fold(name))
        elif stray := next(filter(None, names), None):
            raise InputError(f'{sheet.name}: column {number} has "{stray}" but no heading. {_WAYS_OUT}')


def _top_row(rows: Sequence[Row], every: Sequence[Row]) -> Row:
    """The first of several cells, unless it stands above an empty row and a wider one."""
    empty = {row.line for row in every if not row.filled}
    widest = max(row.filled for row in rows)
    if not rows[0].cells[0] and all(row.cells[0].isdecimal() for row in rows[1:]):  # As pandas numbers its rows.
        return rows[0]
    wide = (row for row in rows if row.filled > 1 and not (row.line + 1 in empty and row.filled < widest))
    return next(wide, rows[0])


def _check_headings(columns: Sequence[Sequence[str]], place: str, is_certain: bool) -> None:
    """The first row holds classes only if it could not be a row of names, nor a name and its class."""
    for heading, *cells in columns:
        names = list(filter(None, cells))
        if class_key(heading) in _FIELD_HEADINGS or not any(map(str.isalpha, heading)):
            raise InputError(f'{place}: "{heading}" does not look like the name of a class. {_WAYS_OUT}')
        if heading in names or 0 < len(set(names)) <= 0.75 * len(names):
            raise InputError(f'{place}: cells under "{heading}" repeat, so they may be classes or names. {_WAYS_OUT}')
    is_long = max((sum(map(bool, column[1:])) for column in columns), default=0) > _FEW_NAMES
    are_codes = all(top.isupper() and not any(cell[:2].isupper() for cell in cells) for top, *cells in columns)
    unlike = sum(stands_out(top, cells) and any(cells) for top, *cells in columns)
    are_words = are_codes and any(len(column[0]) > _LONGEST_ACRONYM for column in columns)
    if not (is_certain or are_words or 2 * unlike > len(columns) or (is_long and (unlike or are_codes))):
        headings = some_of(f'"{column[0]}"' for column in columns)
        raise InputError(f"{place}: {headings} may be classes, or a row of names. {_WAYS_OUT}")
