"""Labelled documents from whatever a caller names. A file's name and content settle its format."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from fstpattern.errors import InputError, Losses, counted, holding_warnings, reported_losses, some_of, warn
from fstpattern.formats import (
    brat,
    columns,
    corp,
    doccano,
    dygie,
    gliner,
    huggingface,
    label_studio,
    prodigy,
    pubtator,
    spert,
    webanno,
)
from fstpattern.formats.columns import Column
from fstpattern.formats.document import Document, Relation, Span
from fstpattern.formats.labels import LabelSpellings
from fstpattern.formats.opening import Opened, open_lines
from fstpattern.formats.records import Record, read_records
from fstpattern.storage.decoding import BinaryFile
from fstpattern.storage.sheets import ParquetTable
from fstpattern.text.column_layout import COLUMN_SUFFIXES, Layout, cells_of
from fstpattern.text.files import find_files, is_any_text
from fstpattern.text.json_objects import JSON_START
from fstpattern.text.locations import StrPath
from fstpattern.text.pubmed import PUBTATOR_START
from fstpattern.text.readers import is_document
from fstpattern.text.text_file import TextFile

Labelled = StrPath | Iterable[StrPath] | Document | Iterable[Document]
"""A file, folder or glob, several of those, or documents that are in memory."""


class _JsonFormat(NamedTuple):
    recognises: Callable[[Record], bool]
    read: Callable[[Record, Losses], Document | None]


# In the order in which they are tried on a record.
_JSON_FORMATS = {
    "label-studio": _JsonFormat(label_studio.recognises, label_studio.read),
    "dygie": _JsonFormat(dygie.recognises, dygie.read),
    "gliner": _JsonFormat(gliner.recognises, gliner.read),
    "huggingface": _JsonFormat(huggingface.recognises, huggingface.read),
    "prodigy": _JsonFormat(prodigy.recognises, prodigy.read),
    "spert": _JsonFormat(spert.recognises, spert.read),
    "doccano": _JsonFormat(doccano.recognises, doccano.read),
}
_RECORDS_AHEAD = 1000


class Reading(Iterator[Document]):
    """Documents as they are read. It knows where from, so that a writer can refuse to write there."""

    def __init__(self, documents: Iterator[Document], files: Sequence[TextFile]) -> None:
        self._documents, self.files = documents, files

    def __next__(self) -> Document:
        return next(self._documents)


class _NotLabelled(InputError):
    """A file of another kind. In a folder it is skipped."""


def read_labelled(source: Labelled, encoding: str = "utf-8", *, column: Column = None) -> Reading:
    """Yield the documents of `source`. Paths are checked now, and files are read as documents are taken.

    `column` is the column of tags in a column file, from 1 or back from -1. Whatever a `Document` cannot hold
    is counted in an `InputWarning` at the end.
    """
    if isinstance(source, Reading):
        return source
    items = items_of(source)
    ahead = list(itertools.islice(items, 1))
    if not ahead or isinstance(ahead[0], Document):
        return Reading(map(_checked, itertools.chain(ahead, items)), [])
    locations = [_location(item) for item in itertools.chain(ahead, items)]
    files = labelled_files(locations)
    return Reading(read_files(files, encoding, column, some_of(locations)), files)


def items_of(source: Any) -> Iterator[Any]:
    """One path or document stands for a list of one."""
    if hasattr(source, "columns"):
        raise InputError("A DataFrame is no labelled data. Make a Document of each row, with its text and Spans.")
    return iter(source if isinstance(source, Iterable) and not isinstance(source, str) else [source])


def format_of(path: StrPath, encoding: str = "utf-8") -> str | None:
    """Such as "columns", "brat" or "prodigy", or None for raw text.

    A folder or a glob has the format of its first labelled file. A pipe cannot be looked at, and gives None.
    """
    return _first_labelled(path, encoding)[0]


def is_brat(path: StrPath) -> bool:
    """Whether any file at `path` is brat's. Names tell that, so this is quicker than `format_of`."""
    with holding_warnings():  # Reading the files will give the same warnings.
        return any(file.suffix == ".ann" for file in labelled_files([os.fspath(path)]))


def layout_of(source: Labelled, encoding: str = "utf-8") -> Layout | None:
    """The layout of the first labelled file that `source` names, if that is a column file."""
    first = source[0] if isinstance(source, Sequence) and source and not isinstance(source, str) else source
    if not isinstance(first, str | os.PathLike):
        return None
    format, head = _first_labelled(first, encoding)
    return Layout.of(head) if format == "columns" else None


def _first_labelled(path: StrPath, encoding: str) -> tuple[str | None, list[str]]:
    """The format and the first lines of the first file at `path` that is labelled."""
    with holding_warnings():  # Reading the files will give the same warnings.
        files = labelled_files([os.fspath(path)])
    return next((found for file in files if (found := look_at(file, encoding))[0]), (None, []))


def look_at(file: TextFile, encoding: str) -> tuple[str | None, list[str]]:
    """`format_of` one file, and its first lines if it has a format."""
    if file.is_stream or is_document(file):  # What is read from a pipe here would be missing later.
        return None, []
    try:
        with open_lines(file, encoding) as opened:
            if (format := _format_of_lines(opened)) == "json":
                format = _first_format(itertools.islice(read_records(opened, "text"), _RECORDS_AHEAD))
            return format, opened.head if format else []
    except BinaryFile:  # Reading it will skip it or refuse it.
        return None, []


def _location(item: object) -> str:
    if not isinstance(item, str | os.PathLike):
        raise InputError(f"Expected paths or Documents, but found {item!r:.60}.")
    return os.fspath(item)


def _checked(document: object) -> Document:
    if not isinstance(document, Document):
        raise InputError(f"Expected Documents alone, but found {document!r:.60} among them.")
    text, count = document.text, len(document.spans)
    if not all(isinstance(each, Span) for each in document.spans) or not all(
        isinstance(each, Relation) for each in document.relations
    ):
        raise InputError(f"Document {document.id}: spans must be fstpattern.Span, and relations fstpattern.Relation.")
    for span in document.spans:
        if not 0 <= span.start < span.end <= len(text) or text[span.start : span.end] != span.text or not span.label:
            raise InputError(f"Document {document.id}: {span!r:.100} lacks a label, or is not at those offsets.")
    for relation in document.relations:
        if not (0 <= relation.head < count and 0 <= relation.tail < count):
            raise InputError(f"Document {document.id}: {relation!r:.100} needs indexes into its {count} spans.")
    return document


def labelled_files(locations: Sequence[str]) -> list[TextFile]:
    """A brat text stands for its annotations."""
    found = find_files(locations, is_any_text)
    files = (brat.annotations_of(file) or file for file in found if not brat.is_setting(file) or len(found) == 1)
    distinct = {file.key: file for file in files}.values()
    runs = itertools.groupby(distinct, lambda file: file.suffix == ".ann" and not file.is_named)
    return [file for is_brat, run in runs for file in (sorted(run, key=brat.order_of) if is_brat else run)]


def read_files(files: Sequence[TextFile], encoding: str, column: Column = None, shown: str = "") -> Iterator[Document]:
    """`shown` is what a message calls them all."""
    skipped, shown = [], shown or some_of(file.name for file in files)
    spellings = LabelSpellings()
    with reported_losses() as losses:
        for file in files:
            try:
                yield from map(spellings.composed, _read_file(file, losses, encoding, column))
            except (_NotLabelled, BinaryFile):
                if file.is_named or len(files) == 1:
                    raise
                skipped.append(file.name)
    if len(skipped) == len(files):
        raise InputError(f"{shown}: holds no labelled data, only {some_of(skipped, 5) or 'settings'}.")
    if skipped:
        warn(f"Skipped {counted(len(skipped), 'file')} with no labelled data: {some_of(skipped, 5)}.")
    spellings.warn_of_slips(shown)


def _read_file(file: TextFile, losses: Losses, encoding: str, column: Column) -> Iterator[Document]:
    if file.format == "parquet":
        with file.open() as stream, file.on_disk(stream) as path, path.open("rb") as table:
            records = huggingface.parquet_records(ParquetTable(table, file.name), file.name)
            yield from _read_records(records, file.name, losses)
    else:
        with open_lines(file, encoding) as opened:
            yield from _read_lines(opened, losses, encoding, column)


def _read_lines(opened: Opened, losses: Losses, encoding: str, column: Column) -> Iterable[Document]:
    match _format_of_lines(opened):
        case "brat":
            return [brat.read(opened, losses, encoding)]
        case "corp":
            return corp.read(opened)
        case "json":
            return _read_records(read_records(opened), opened.name, losses)
        case "pubtator":
            return pubtator.read(opened, losses)
        case "webanno":
            return [webanno.read(opened, losses)]
        case "columns":
            return columns.read(opened, losses, column)
    if not any(map(str.strip, opened.head)):
        raise _NotLabelled(f"{opened.name}: the file is empty.")
    raise _NotLabelled(
        f"{opened.name}: plain text, a table or a list of names, with no labels. "
        "Labelled data is JSON, brat files, or a token on each line and then, after a tab, a space or a comma, a tag."
    )


def _format_of_lines(opened: Opened) -> str | None:
    suffix = opened.file.suffix
    if suffix == ".ann":
        return "brat"
    if not (first := next(filter(str.strip, opened.head), None)):
        return None
    if suffix in (".json", ".jsonl", ".ndjson") or JSON_START.match("".join(line[:200] for line in opened.head[:20])):
        return "json"
    if PUBTATOR_START.match(first):
        return "pubtator"
    if webanno.START.match(first):
        return "webanno"
    if suffix == ".corp" or corp.is_row(cells_of(first)):
        return "corp"
    return "columns" if suffix in COLUMN_SUFFIXES or Layout.of(opened.head).is_evident else None


def _read_records(records: Iterator[Record], name: str, losses: Losses) -> Iterator[Document]:
    """A record with no labels is read in the format of those around it.

    From the first that may have a twin further on, documents wait for the end of the file.
    """
    ahead = []
    for record in itertools.islice(records, _RECORDS_AHEAD):
        ahead.append(record)
        if format := _first_format([record]):
            break
    else:
        raise _NotLabelled(f"{name}: {_what_else(ahead[0]) if ahead else 'the list is empty.'}")
    waiting: dict[object, Document] = {}
    for earlier, record in itertools.pairwise(itertools.chain([Record({}, "", "")], ahead, records)):
        if label_studio.is_further_annotation(record, earlier):
            losses.add("Left out {}, as a task's first is read", "further annotation", record.place)
        elif document := _JSON_FORMATS[_first_format([record]) or format].read(record, losses):
            if not all(span.text for span in document.spans):
                raise record.error("an entity covers only an empty token. Remove it, or fill the token in.")
            if (key := prodigy.text_key(record)) is None and not waiting:
                yield document
            elif twin := waiting.get(place := (key or record.place, document.text)):
                waiting[place] = prodigy.merged(twin, document)
            else:
                waiting[place] = document
    yield from waiting.values()


def _first_format(records: Iterable[Record]) -> str | None:
    return next((name for record in records for name, each in _JSON_FORMATS.items() if each.recognises(record)), None)


def _what_else(record: Record) -> str:
    if isinstance(record.get("entities"), dict):
        return "this lists SpERT's types, and has no sentences. Give the data file that goes with it."
    if "pattern" in record and "label" in record:
        return "these are match patterns, and not labelled texts. Give an export of annotations."
    return f'no record has labels, as under "spans", "label" or "ner_tags". The first has: {some_of(record.fields)}.'
