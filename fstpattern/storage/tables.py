"""Tables with a header row, as spreadsheets save and open them."""

import csv
import io
import itertools
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from fstpattern.errors import InputError, some_of
from fstpattern.storage.decoding import BYTE_ORDER_MARK, check_plain_text, read_text

DELIMITERS = "\t,;|"
_MOST_TITLE_LINES = 30
_COMMENT = re.compile(r'(?m)^[ \t]*"?#+(?:\s*?$| .*)')
_FENCE, _RULE = re.compile(r"```\w*\s*"), re.compile(r"[ :]*---[- :]*")
_FORMULA = re.compile(r"'*[-=+@\t\r]")


def read_table(
    lines: Iterable[str],
    name: str,
    columns: Sequence[str],
    optional: Sequence[str] = (),
    advice: str = "",
    first_line: int = 1,
) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line number and its cells under `columns`, then under `optional`.

    The header is the first line that names all of `columns`, in any case; it also settles the delimiter.
    """
    csv.field_size_limit(sys.maxsize)  # A cell may hold a whole document.
    lines = iter(lines)
    header_line, delimiter, is_spaced, header = _find_header(lines, name, columns, advice)
    header_line += first_line - 1
    wanted = [_column_key(column) for column in (*columns, *optional)]
    for column in wanted:
        if header.count(column) > 1:
            raise InputError(f'{name}, line {header_line}: two columns are called "{column}". Rename one.')
    places = [header.index(column) if column in header else len(header) for column in wanted]
    width, longest_heading = len(header), len(wanted[0]) + 4
    for line, cells in _rows(lines, name, delimiter, is_spaced, header_line + 1):
        if len(cells) > width and any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"{name}, line {line}: {len(cells)} cells under a header of {width}. "
                f"Put quotes around a cell that holds {delimiter!r}."
            )
        if (len(cells) == 1 or delimiter == "|") and _is_markdown(cells, delimiter):
            continue
        cells += [""] * (width + 1 - len(cells))
        # Tables that were joined keep their headers. Under a single column, its name may as well be a value.
        first = cells[places[0]]
        may_be_header = len(first) <= longest_heading and wanted[0] in first.casefold() and width > 1
        if may_be_header and list(map(_column_key, cells[:width])) == header:
            continue
        yield line, [cells[place] for place in places]


def all_rows(text: str, name: str) -> list[tuple[int, list[str]]]:
    """For a table whose columns have no known names: the rows that are not empty. Empty if it has only one column."""
    lines = io.StringIO(text).readlines()
    filled = [line for line in lines if line.strip() and not _FENCE.match(line)]
    sample = [re.sub(r'"[^"]*"', "", line) for line in filled[:_MOST_TITLE_LINES]]
    uses = {delimiter: sum(delimiter in line for line in sample) for delimiter in "\t;|,"}
    delimiter = max(uses, key=uses.__getitem__)
    if not sample or (2 * uses[delimiter] <= len(sample) and delimiter not in sample[0]):
        return []
    rows = _rows(iter(lines), name, delimiter, delimiter != "\t", 1)
    stripped = ((line, _unguarded(cells)) for line, cells in rows if not _is_markdown(cells, delimiter))
    return [(line, cells) for line, cells in stripped if any(cells)]


def without_comments(text: str) -> str:
    """Of a table that someone typed. A comment starts with "#" and a space, as no hashtag does."""
    return _COMMENT.sub("", text)


def write_table(file: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]], delimiter: str = "\t") -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    writer.writerow(header)
    for row in rows:
        writer.writerow(f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row)


def save_table(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]], delimiter: str = "\t") -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        write_table(file, header, rows, delimiter)


def read_own_table(
    path: Path, columns: Sequence[str], optional: Sequence[str] = (), encoding: str = "utf-8"
) -> Iterator[tuple[int, list[str]]]:
    """Read back what `write_table` wrote, and a user may since have edited. Empty rows are left out."""
    return read_own_text(read_text(path, encoding), str(path), columns, optional)


def table_text(source: Any, noun: str, encoding: str) -> tuple[str, str]:
    """The text of a file or a DataFrame, and what a message calls it."""
    if isinstance(source, str | os.PathLike):
        return without_comments(read_text(Path(source).expanduser(), encoding)), os.fspath(source)
    if not hasattr(source, "to_csv"):
        raise InputError(f"The {noun} must be a file, a DataFrame or a dict, and not {source!r:.60}.")
    return source.to_csv(index=False), f"The {noun}"


def read_own_text(
    text: str, name: str, columns: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, list[str]]]:
    """`read_own_table`, for a file that has been read."""
    for line, cells in read_table(io.StringIO(text), name, columns, optional):
        if any(cells := _unguarded(cells)):
            yield line, cells


def header_in(text: str, columns: Sequence[str]) -> list[str]:
    """All the columns, in lower case, of the header that names `columns`. Empty if there is none."""
    try:
        return _find_header(io.StringIO(text), "", columns, "")[3]
    except (InputError, csv.Error):
        return []


def _unguarded(cells: Iterable[str]) -> list[str]:
    """Without spaces around them, or the apostrophe that `write_table` puts before a formula."""
    return [cell.removeprefix("'") if _FORMULA.match(cell) else cell for cell in map(str.strip, cells)]


def _column_key(cell: str) -> str:
    return " ".join(cell.lstrip(BYTE_ORDER_MARK).split()).casefold()


def _find_header(
    lines: Iterator[str], name: str, columns: Sequence[str], advice: str
) -> tuple[int, str, bool, list[str]]:
    """The header's line number, its delimiter, whether a space follows that, and its columns."""
    wanted = {_column_key(column) for column in columns}
    widest: list[str] = []
    for number, line in enumerate(itertools.islice(lines, _MOST_TITLE_LINES), 1):
        check_plain_text(line, name)
        # With one column no delimiter shows, and a tab is the least likely to occur in its cells.
        readings = [(next(csv.reader([line], delimiter=d, skipinitialspace=True)), d) for d in DELIMITERS]
        for cells, delimiter in sorted(readings, key=lambda reading: -len(reading[0])):
            header = [_column_key(cell) for cell in cells]
            if wanted <= set(header):
                return number, delimiter, delimiter != "\t" and f"{delimiter} " in line, header
            if len(cells) > 1 >= len(widest) or not widest:
                widest = cells
    names = " and ".join(f'"{column}"' for column in columns)
    found = f"Its columns: {some_of(cell[:30] for cell in widest)}." if widest else "It is empty."
    raise InputError(f"{name}: no header row names {names}. {found} {advice}".strip())


def _rows(
    lines: Iterator[str], name: str, delimiter: str, is_spaced: bool, line: int
) -> Iterator[tuple[int, list[str]]]:
    while True:
        lines, unread = itertools.tee(lines)
        reader, taken = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=is_spaced), 0
        try:
            for cells in reader:
                yield line + taken, cells
                while taken < reader.line_num:
                    next(unread)
                    taken += 1
            return
        except csv.Error:
            line += taken
            yield line, _loose_cells(next(unread), f"{name}, line {line}", delimiter, is_spaced)
            lines, line = unread, line + 1


def _loose_cells(text: str, place: str, delimiter: str, is_spaced: bool) -> list[str]:
    """Of a line whose quotes break the rules."""
    closed_up = re.sub(rf'" +(?=[{delimiter}\r\n]|$)', '"', text)
    with suppress(csv.Error):
        return next(csv.reader([closed_up], delimiter=delimiter, strict=True, skipinitialspace=is_spaced))
    if delimiter != "\t":
        raise InputError(f"{place}: a quoted cell does not close properly. Double each quote inside it.")
    return text.rstrip("\r\n").split("\t")  # Spreadsheets quote tab-separated cells, but most programs do not.


def _is_markdown(cells: Sequence[str], delimiter: str) -> bool:
    """A code fence, or the rule below a table's header."""
    is_rule = delimiter == "|" and len(cells) > 1 and _RULE.fullmatch("".join(cells))
    return bool(is_rule or (len(cells) == 1 and _FENCE.fullmatch(cells[0])))
