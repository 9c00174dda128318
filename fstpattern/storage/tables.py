"""Tables with a header row, as spreadsheets save and open them."""

import csv
import io
import itertools
import os
import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

from fstpattern.errors import InputError, some_of
from fstpattern.storage.decoding import check_not_binary, read_text

DELIMITERS = "\t,;|"
_MOST_TITLE_LINES = 30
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
    places = [header.index(column) if column in header else sys.maxsize for column in wanted]
    for line, cells in _rows(lines, name, delimiter, is_spaced, header_line + 1):
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(
                f"{name}, line {line}: {len(cells)} cells under a header of {len(header)}. "
                f"Put quotes around a cell that holds {delimiter!r}."
            )
        yield line, [cells[place] if place < len(cells) else "" for place in places]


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
        return read_text(Path(source).expanduser(), encoding), os.fspath(source)
    if not hasattr(source, "to_csv"):
        raise InputError(f"The {noun} must be a file, a DataFrame or a dict, and not {source!r:.60}.")
    return source.to_csv(index=False), f"The {noun}"


def read_own_text(
    text: str, name: str, columns: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, list[str]]]:
    """`read_own_table`, for a file that has been read."""
    for line, cells in read_table(io.StringIO(text), name, columns, optional):
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield line, [cell.removeprefix("'") if _FORMULA.match(cell) else cell for cell in cells]


def header_in(text: str, columns: Sequence[str]) -> list[str]:
    """All the columns, in lower case, of the header that names `columns`. Empty if there is none."""
    try:
        return _find_header(io.StringIO(text), "", columns, "")[3]
    except (InputError, csv.Error):
        return []


def _column_key(cell: str) -> str:
    return " ".join(cell.split()).casefold()


def _find_header(
    lines: Iterator[str], name: str, columns: Sequence[str], advice: str
) -> tuple[int, str, bool, list[str]]:
    """The header's line number, its delimiter, whether a space follows that, and its columns."""
    wanted = {_column_key(column) for column in columns}
    widest: list[str] = []
    for number, line in enumerate(itertools.islice(lines, _MOST_TITLE_LINES), 1):
        check_not_binary(line, name)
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
    taken: list[str] = []
    put_back: deque[str] = deque()

    def take() -> str | None:
        text = put_back.popleft() if put_back else next(lines, None)
        if text is not None:
            taken.append(text)
        return text

    while True:
        try:
            reader = csv.reader(iter(take, None), delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
            for cells in reader:
                yield line, cells
                line += len(taken)
                taken.clear()
            return
        except csv.Error:
            if delimiter != "\t":
                raise InputError(
                    f"{name}, line {line}: a quoted cell does not close properly. Double each quote inside it."
                ) from None
            # Spreadsheets quote tab-separated cells but most programs do not, so this quote is plain text.
            yield line, taken[0].rstrip("\r\n").split("\t")
            line += 1
            put_back.extendleft(reversed(taken[1:]))
            taken.clear()
