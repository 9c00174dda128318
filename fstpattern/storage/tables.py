"""The one reader of tables, and their writer. docs/text.md states the rules.

No row that could be data is dropped: a table that can be read in two ways is refused.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from fstpattern.errors import InputError, some_of, warn
from fstpattern.storage.decoding import BYTE_ORDER_MARK, check_plain_text
from fstpattern.storage.delimited import DELIMITERS, Dialect, Row, is_comment, usual_dialect

MOST_TITLE_LINES = 30
"""In a table that is streamed. Any other is searched whole."""

_RULE = re.compile(r"\s*\|?(?: *:?-{3,}:? *\|)+(?: *:?-{3,}:?)?\s*")  # Below the header of a Markdown table.
_SEPARATOR_HINT = re.compile(r'(?i)"?sep=.')
_TO_GUARD = re.compile(r"'*(?:[-=+@\t\r]|#+(?:\s|$)|```)")

Record = tuple[int, dict[str, str]]
"""A row's line number, and its cells by heading."""


class Header(NamedTuple):
    line: int
    """0 for a table that has no header, and is known by the order of its columns."""
    dialect: Dialect
    headings: list[str]
    """As `column_key` gives them. One may be empty."""

    @property
    def named(self) -> list[str]:
        return list(filter(None, self.headings))


def column_key(heading: str) -> str:
    return " ".join(heading.lstrip(BYTE_ORDER_MARK).split()).casefold()


def find_header(lines: Iterable[str], columns: Sequence[str]) -> Header | None:
    """The first line that names all of `columns`, in any case. It also settles the delimiter."""
    wanted = set(map(column_key, columns))
    word = "".join(column_key(columns[0]).split()[:1])
    for number, line in enumerate(lines, 1):
        if word in line.casefold() and not (is_comment(line) and line[1:2] == " "):
            headers = (_as_header(number, line, delimiter) for delimiter in DELIMITERS)
            if fitting := [header for header in headers if wanted <= set(header.headings)]:
                return max(fitting, key=lambda header: len(header.headings))
    return None


def no_header(lines: Sequence[str], name: str, columns: Sequence[str], advice: str = "") -> InputError:
    first = [line for line in lines[:MOST_TITLE_LINES] if line.strip()]
    dialect = usual_dialect(first) or Dialect("\t")
    widest = max((dialect.cells(line) or [] for line in first), key=lambda cells: sum(map(bool, cells)) > 1, default=[])
    names = " and ".join(f'"{column}"' for column in columns)
    found = f"Its columns: {some_of(cell[:30] for cell in widest)}." if widest else "It is empty."
    return InputError(f"{name}: no header row names {names}. {found} {advice}".strip())


def read_names_table(
    lines: Sequence[str], name: str, columns: Sequence[str], header: Header | None = None, optional: Sequence[str] = ()
) -> Iterator[Record]:
    """A table whose cells are names and numbers, without the spaces around them or the guards of `write_table`.

    A data row has a cell under each of `columns`. Without a `header`, the one that names them is looked for.
    `optional` are the other columns that the caller reads.
    """
    if not (header := header or find_header(lines, columns)):
        raise no_header(lines, name, columns)
    _check_unique(header, optional, name)
    for line, cells in _records(lines, name, header, columns, has_text=False):
        for column in (*columns, *optional):
            check_one_line(cells.get(column, ""), f"{name}, line {line}")
        yield line, {heading: unguarded(cell) for heading, cell in cells.items()}


def read_text_table(lines: Iterator[str], name: str, columns: Sequence[str], advice: str) -> Iterator[Record]:
    """A table of any size, whose first of `columns` holds documents. Cells are exact."""
    head = list(islice(lines, MOST_TITLE_LINES))
    check_plain_text("".join(head[:1]), name)
    if not (header := find_header(head, columns)):
        raise no_header(head, name, columns, advice)
    return _records(chain(head, lines), name, header, [column_key(column) for column in columns], has_text=True)


def filled_rows(lines: Iterable[str], name: str, dialect: Dialect) -> list[Row]:
    """For a table with no known headings: all but its comments and empty rows, with cells as in a table of names."""
    rows = (row for row in dialect.rows(lines, name) if row.filled and not _is_remark(row))
    return [row._replace(cells=list(map(unguarded, row.cells))) for row in rows]


def check_title(
    rows: Sequence[Row], header: Header, name: str, could_be_data: Callable[[list[str]], bool], advice: str = ""
) -> None:
    """Pass over what stands above a header, or refuse it. Sorting a table leaves its header among its rows.

    A line that could be a row is a title only above an empty row, and then only if it is one cell, or prose.
    """
    gap = max((row.line for row in rows if not row.filled), default=0)
    title = [row for row in rows if row.filled and not _is_remark(row) and not _SEPARATOR_HINT.match(row.source[0])]
    for row in title:
        typed, place = row.source[0].strip(), f"{name}, line {row.line}"
        parted = (Dialect(each).cells(typed) or [] for each in DELIMITERS if f"{each} " not in typed)
        if not any(map(could_be_data, [row.cells, *(cells for cells in parted if len(cells) > 1)])):
            continue
        is_prose = ", " in typed and header.dialect == Dialect(",")
        if row.line > gap or not (is_prose or row.filled == 1):
            raise InputError(
                f'{place}: "{typed:.50}" stands above the header on line {header.line}, and could be a row. '
                f'Move the header to the top. If this is a title, start it with "# ". {advice}'.strip()
            )
        warn(f'{place}: "{typed:.50}" is taken for a title. If it is a row, move it below the header.')


def check_one_line(cell: str, place: str) -> None:
    if len(lines := cell.strip().splitlines()) > 1:
        raise InputError(
            f'{place}: the cell that starts "{lines[0]:.40}" has several lines. Give each name a row, on one line.'
        )


def unguarded(cell: str) -> str:
    """Without the spaces around it, or the apostrophe that `write_table` puts before a formula."""
    cell = cell.strip()
    return cell[1:] if cell[:1] == "'" and _TO_GUARD.match(cell) else cell


def write_table(file: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]], delimiter: str = "\t") -> None:
    """Text that a spreadsheet would run as a formula, or that we would take for a comment, gets an apostrophe."""
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(map(guarded, chain([header], rows)))


def guarded(cells: Iterable[object]) -> list[object]:
    return [f"'{cell}" if isinstance(cell, str) and _TO_GUARD.match(cell) else cell for cell in cells]


def save_table(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]], delimiter: str = "\t") -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        write_table(file, header, rows, delimiter)


def _as_header(number: int, line: str, delimiter: str) -> Header:
    dialect = Dialect.of(line, delimiter)
    return Header(number, dialect, [column_key(unguarded(cell)) for cell in dialect.cells(line) or ()])


def _records(
    lines: Iterable[str], name: str, header: Header, columns: Sequence[str], has_text: bool
) -> Iterator[Record]:
    rest, dialect = iter(lines), header.dialect
    needed = [header.headings.index(column) for column in columns[: 1 if has_text else None]]
    above = list(dialect.rows(islice(rest, max(header.line - 1, 0)), name))
    if has_text and needed == [0] and len(header.headings) > 1:
        above = [_as_document(row, header) for row in above]
    advice = "If it is the header, choose its column with --text-field." * has_text
    check_title(above, header, name, lambda cells: all("".join(cells[at : at + 1]).strip() for at in needed), advice)

    keys, longest = _keys(header, columns, name), len(columns[0]) + 4
    key_place = needed[0]
    for row in dialect.rows(islice(rest, min(header.line, 1), None), name, header.line + 1, not has_text):
        line, cells, source = row
        is_whole = len(cells) >= len(keys)
        if not (is_whole and cells[key_place].strip()) and not row.filled:
            continue
        if not (has_text and is_whole and dialect.delimiter != "|") and _is_remark(row, has_text and is_whole):
            continue
        if len(keys) > 1 and any(len(cell) <= longest and columns[0] in cell.casefold() for cell in cells):
            again = _as_header(line, source[0], dialect.delimiter)  # Tables that were joined keep their headers.
            if {*(header.named if has_text or len(columns) == 1 else columns)} <= {*again.named}:
                keys, key_place = _keys(again, columns, name), again.headings.index(columns[0])
                continue
        if len(source) > 1:
            _check_not_merged(row, dialect, len(keys), name, has_text)
        if len(cells) != len(keys):
            _check_width(row, dialect, len(keys), key_place if has_text else 0, name)
            cells += [""] * (len(keys) - len(cells))
        yield line, dict(zip(keys, cells, strict=False))


def _as_document(row: Row, header: Header) -> Row:
    """A comment with a cell for each column, and no prose, may be a row whose text starts with a heading."""
    cells = header.dialect.cells(row.source[0]) or []
    is_row = len(cells) == len(header.headings) and not any(cell.startswith(" ") for cell in cells)
    return row._replace(cells=[cells[0].lstrip("# "), *cells[1:]]) if is_row and len(row.source) == 1 else row


def _check_unique(header: Header, columns: Sequence[str], name: str) -> None:
    if twice := next((column for column in columns if header.headings.count(column) > 1), None):
        raise InputError(f'{name}, line {header.line}: two columns are called "{twice}". Rename one.')


def _keys(header: Header, columns: Sequence[str], name: str) -> list[str]:
    """A column with no heading of its own is known by its number. Those that only pad the header are none."""
    _check_unique(header, columns, name)
    headings = header.headings[: max(place for place, heading in enumerate(header.headings, 1) if heading)]
    return [
        heading if heading and headings.index(heading) == place else f"column {place + 1}"
        for place, heading in enumerate(headings)
    ]


def _is_remark(row: Row, could_be_text: bool = False) -> bool:
    """A comment, or a line of Markdown. A document may start as a comment does."""
    is_rule = "---" in row.source[0] and _RULE.fullmatch(row.source[0])
    return bool(is_rule) or (not could_be_text and is_comment(row.cells[0].lstrip(BYTE_ORDER_MARK)))


def _check_not_merged(row: Row, dialect: Dialect, width: int, name: str, has_text: bool) -> None:
    """Where cells are not quoted, one that starts with a quote and a later one that ends with one enclose rows."""
    may_be_unquoted = not has_text or (dialect.delimiter in "\t|" and (width > 1 or ".tsv" in name.lower()))
    widths = [len(dialect.bare_cells(line)) for line in (row.source[0], row.source[-1])]
    if may_be_unquoted and (min(widths) >= width if dialect.delimiter in "\t|" else widths == [width, width]):
        raise InputError(
            f"{name}, lines {row.line} to {row.line + len(row.source) - 1}: these are one row if their quotes enclose "
            "a cell, and several if the quotes are text. Put each row on one line, or double the quotes that are text."
        )


def _check_width(row: Row, dialect: Dialect, width: int, text_place: int, name: str) -> None:
    """Spreadsheets leave out a row's last empty cells. But a line that lacks its text's cell may be text itself."""
    place, cells = f"{name}, line {row.line}", row.cells
    if any(cell.strip() for cell in cells[width:]):
        raise InputError(
            f"{place}: {len(cells)} cells under a header of {width}. "
            f"Put quotes around a cell that holds {dialect.delimiter!r}, or give each column a heading."
        )
    if len(cells) <= text_place and re.search(rf"\S[ {DELIMITERS}]+\S", cells[0]):
        raise InputError(
            f'{place}: "{cells[0]:.40}" has no cell under the text\'s column. Part its cells with '
            f"{dialect.delimiter!r}, or put quotes around a text that runs over several lines."
        )
