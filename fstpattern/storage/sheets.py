"""Whatever holds a table, as lines for the one reader: a text file, a workbook, a Parquet file or a DataFrame."""

import codecs
import datetime
import io
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

from fstpattern.errors import InputError, warn
from fstpattern.storage.decoding import check_plain_text, local_file, read_text
from fstpattern.storage.delimited import Dialect, quoted_line
from fstpattern.storage.libraries import check_not_encrypted, library, refusing_failure
from fstpattern.storage.tables import find_header, no_header

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".parquet", *WORKBOOK_SUFFIXES)
LIST_SUFFIXES = (".txt", *TABLE_SUFFIXES)
WINDOWS_CODEC = "cp1252"

_PANDAS_INDEX = "__index_level_"
_BATCH_BYTES, _MOST_BATCH_ROWS = 4 << 20, 1024


class Sheet(NamedTuple):
    """A table or a list that is small enough to hold."""

    name: str
    """What a message calls it."""
    lines: Sequence[str]
    stem: str = ""
    """Its file's or its tab's own name, which may be that of a class."""
    is_table: bool = True
    """False for a file whose name promises no columns."""
    has_header: bool = False
    """Whether its first line is known to be one."""


def is_frame(source: object) -> bool:
    return hasattr(source, "columns")


def columns_of(frame: Any) -> list[Any]:
    """pyarrow's `columns` are the data."""
    return list(frame.column_names if hasattr(type(frame), "column_names") else frame.columns)


def open_sheets(source: Any, noun: str, encoding: str) -> list[Sheet]:
    """One, unless `source` is a workbook with several that are filled."""
    if is_frame(source):
        columns = _distinct(columns_of(source), noun)
        rows = zip(*(values_of(source[column]) for column in columns), strict=True)
        return [Sheet(f"The {noun}", _lines([columns, *rows], f"The {noun}"), has_header=True)]
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"The {noun} must be a file, a DataFrame or a dict, and not {source!r:.60}.")
    name, suffix = os.fspath(source), Path(source).suffix.lower()
    stem = Path(source).stem
    stem = Path(stem).stem if Path(stem).suffix.lower() in LIST_SUFFIXES else stem  # Windows hides endings.
    if suffix not in (".parquet", *WORKBOOK_SUFFIXES):
        return [Sheet(name, _split(read_text(Path(source), encoding)), stem, suffix in TABLE_SUFFIXES)]
    with local_file(Path(source)).open("rb") as file:
        if suffix == ".parquet":
            table = ParquetTable(file, name)
            named = [column for column in table.columns if not column.startswith(_PANDAS_INDEX)]
            lines = _lines([named, *(row.values() for row in table.rows(named))], name)
            return [Sheet(name, lines, stem, has_header=True)]
        tabs = [(tab, list(lines)) for tab, lines in workbook_tabs(file, name)] or [("", [])]
    if len(tabs) == 1:
        return [Sheet(name, tabs[0][1], stem)]
    return [Sheet(f'{name}, sheet "{tab}"', lines, tab) for tab, lines in tabs]


def without_notes(sheets: list[Sheet], columns: Sequence[str]) -> list[Sheet]:
    """Beside a sheet that has these columns, one whose every row is a single cell holds no rows of that table."""
    if len(sheets) == 1 or not (tables := [sheet for sheet in sheets if find_header(sheet.lines, columns)]):
        return sheets
    for sheet in (sheet for sheet in sheets if sheet not in tables):
        if any(row.filled > 1 for row in Dialect(",").rows(sheet.lines, sheet.name)):
            raise no_header(sheet.lines, sheet.name, columns, "Add one, or hide the sheet.")
        warn(f"{sheet.name}: taken for notes. If it holds names, give it the header that the other sheets have.")
    return tables


def open_edited(path: Path) -> tuple[Sheet, str]:
    """A table that we wrote and a spreadsheet may have saved again, and its codec. No flag could name that.

    The caller must check `WINDOWS_CODEC` against what it wrote, since any bytes decode in it.
    """
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    data = path.read_bytes()
    codec = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        text = data.decode(codec)
    except UnicodeError:
        text = data.decode(codec := WINDOWS_CODEC, "replace")
    check_plain_text(text, str(path))
    return Sheet(str(path), _split(text), path.stem), codec


def workbook_tabs(file: BinaryIO, name: str) -> Iterator[tuple[str, Iterator[str]]]:
    """The name of each visible sheet that holds anything, and a line for each of its rows."""
    calamine = library("python_calamine", name)
    check_not_encrypted(file, name)
    with refusing_failure(name, "spreadsheet"):
        workbook = calamine.CalamineWorkbook.from_filelike(file)
        for tab in workbook.sheets_metadata:
            if tab.visible == calamine.SheetVisibleEnum.Visible and tab.typ == calamine.SheetTypeEnum.WorkSheet:
                rows = workbook.get_sheet_by_name(tab.name, load_merged_cells=False).to_python(skip_empty_area=False)
                if any(cell != "" for row in rows for cell in row):
                    yield tab.name, (quoted_line(map(cell_text, row)) for row in rows)


class ParquetTable:
    """It is read a few megabytes at a time, however large its row groups are."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        parquet, self._name = library("pyarrow.parquet", name), name
        with refusing_failure(name, "Parquet file"):
            self._file = parquet.ParquetFile(
                file, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
            )
            self.columns: list[str] = self._file.schema_arrow.names
            self.metadata: dict[bytes, bytes] = self._file.schema_arrow.metadata or {}

    def rows(self, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
        with refusing_failure(self._name, "Parquet file"):
            for number in range(self._file.num_row_groups):
                group = self._file.metadata.row_group(number)
                size = min(_BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1) + 1, _MOST_BATCH_ROWS)
                for batch in self._file.iter_batches(size, [number], columns, use_threads=False):
                    yield from batch.to_pylist()


def values_of(column: Any) -> Iterable[Any]:
    """With None for each of pandas's kinds of missing value."""
    if hasattr(column, "isna"):
        return (None if missing else value for value, missing in zip(column.tolist(), column.isna(), strict=True))
    return cast(Iterable[Any], column.to_pylist() if hasattr(column, "to_pylist") else column)


def cell_text(value: object) -> str:
    """As a spreadsheet shows it: 3, and not 3.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return "" if value is None or value != value else str(value)


def _distinct(columns: Sequence[object], noun: str) -> Sequence[object]:
    if len(set(columns)) < len(columns):
        raise InputError(f"The {noun}: two columns have one name. Rename one.")
    return columns


def _lines(rows: Sequence[Iterable[object]], name: str) -> list[str]:
    if held := [cell for row in rows for cell in row if isinstance(cell, Collection) and not isinstance(cell, str)]:
        raise InputError(f"{name}: a cell holds several values, {held[0]!r:.40}. Give each a row, as explode() does.")
    return [quoted_line(map(cell_text, row)) for row in rows]


def _split(text: str) -> list[str]:
    return io.StringIO(text.replace("\r\r\n", "\n"), newline=None).readlines()
