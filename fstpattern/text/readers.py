"""Passages from a file of plain text, JSON Lines, a table or bare tokens."""

import itertools
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TextIO

from fstpattern.errors import InputError, some_of
from fstpattern.storage.decoding import check_not_binary, decoded, decoded_bytes
from fstpattern.storage.tables import read_table
from fstpattern.text.documents import PASSAGE_CHARACTERS, DocumentId, Passage, text_passages, token_passages
from fstpattern.text.files import TextFile

DEFAULT_TEXT_FIELD = "text"
DOCUMENT_START = "-DOCSTART-"


@dataclass(frozen=True)
class ReadOptions:
    text_field: str | None = None
    id_field: str | None = None
    encoding: str = "utf-8"


def read_file(file: TextFile, options: ReadOptions, content: bytes | None = None) -> Iterator[Passage]:
    """A document's id is its `id_field`, or else the file's name and the line on which it starts.

    `content` is all the file's bytes, if the caller has them.
    """
    format = file.format
    # A cell keeps its own line ends, so that offsets fit the text that any other reader of the table sees.
    newline = "" if format == "table" or (options.text_field and not format) else None
    if content is not None:
        yield from _read(decoded_bytes(content, file.name, options.encoding, newline), file.name, format, options)
        return
    with file.open() as stream, decoded(stream, file.name, options.encoding, newline) as text:
        yield from _read(text, file.name, format, options)


def _read(text: TextIO, name: str, format: str | None, options: ReadOptions) -> Iterable[Passage]:
    first = text.readline(PASSAGE_CHARACTERS)
    check_not_binary(first, name)
    format = format or ("json" if first.startswith('{"') else "table" if options.text_field else "text")
    if format == "text":
        rest: Iterator[str] = iter(partial(text.readline, PASSAGE_CHARACTERS), "")
    else:
        first, rest = first if first.endswith(("\n", "\r")) else first + text.readline(), text
    return _READERS[format](itertools.chain([first], rest), name, options) if first else ()


def _read_text(pieces: Iterator[str], name: str, options: ReadOptions) -> Iterator[Passage]:
    """Blank lines part documents. A piece is a line, or a part of a very long one."""
    line, is_line_start = 0, True

    def is_blank(piece: str) -> bool:
        nonlocal line, is_line_start
        line += is_line_start
        blank = is_line_start and piece.isspace()
        is_line_start = piece[-1] == "\n"
        return blank

    for blank, document in itertools.groupby(pieces, is_blank):
        if not blank:
            yield from text_passages(f"{name}:{line}", document)


def _read_json_lines(lines: Iterator[str], name: str, options: ReadOptions) -> Iterator[Passage]:
    field = options.text_field or DEFAULT_TEXT_FIELD
    has_field, other_fields = False, {}
    for number, line in enumerate(lines, 1):
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        place = f"{name}, line {number}"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(f"{place}: not a JSON object. JSON Lines has one whole object on each line.")
        if field in record:
            has_field = True
        else:
            other_fields = record
        given = record.get(options.id_field)
        document = _document_id(given, bool(record.get(field)), name, number, options)
        yield from cell_passages(document, record.get(field), place)
    if other_fields and not has_field:
        raise InputError(f'{name}: no field "{field}". Give --text-field one of: {some_of(other_fields)}.')


def _read_rows(lines: Iterator[str], name: str, options: ReadOptions) -> Iterator[Passage]:
    columns = [options.text_field or DEFAULT_TEXT_FIELD, *filter(None, [options.id_field])]
    for line, (text, *given) in read_table(lines, name, columns, advice="Choose with --text-field or --id-field."):
        document = _document_id("".join(given).strip(), bool(text.strip()), name, line, options)
        yield from text_passages(document, [text])


def _read_columns(lines: Iterator[str], name: str, options: ReadOptions) -> Iterator[Passage]:
    """A token in the first column, a blank line after each sentence, and -DOCSTART- before a document."""
    first_line = 1

    def document_of(numbered: tuple[int, str]) -> int:
        nonlocal first_line
        if numbered[1].startswith(DOCUMENT_START):
            first_line = numbered[0]
        return first_line

    def token_of(line: str) -> str:
        return "".join(cells_of(line)[:1]).removeprefix(DOCUMENT_START)

    for line, numbered in itertools.groupby(enumerate(lines, 1), document_of):
        tokens = (token_of(text) for _, text in numbered)
        sentences = (list(group) for is_token, group in itertools.groupby(tokens, bool) if is_token)
        yield from token_passages(f"{name}:{line}", sentences)


def cells_of(line: str) -> list[str]:
    """The cells of a line of a column file. Tabs part them, or spaces where the line has no tab."""
    if "\t" in line:
        return list(filter(None, map(str.strip, line.split("\t"))))
    cells = line.strip().split(" ")
    return list(filter(None, cells)) if "" in cells else cells


def cell_passages(document: DocumentId, cell: object, place: str) -> Iterator[Passage]:
    """A cell holds a string, a list of tokens, a list of such sentences, a number, or nothing."""
    if isinstance(cell, str):
        return text_passages(document, [cell])
    if cell is None or isinstance(cell, int | float):
        is_missing = cell is None or cell != cell  # NaN
        return text_passages(document, [] if is_missing else [str(cell)])
    if isinstance(cell, list | tuple):
        sentences = cell if cell and all(map(isinstance, cell, itertools.repeat((list, tuple)))) else [cell]
        with suppress(TypeError):  # Joining the tokens is the quickest check that they are strings.
            return iter(list(token_passages(document, sentences)))
    raise InputError(f"{place}: expected a string or a list of tokens, but found {cell!r:.60}.")


def _document_id(given: object, has_text: bool, name: str, line: int, options: ReadOptions) -> DocumentId:
    if options.id_field and given not in (None, ""):
        return given if isinstance(given, int) else str(given)
    if options.id_field and has_text:
        raise InputError(f'{name}, line {line}: no "{options.id_field}". Fill it in, or drop --id-field.')
    return f"{name}:{line}"


_READERS: dict[str, Callable[[Iterator[str], str, ReadOptions], Iterator[Passage]]] = {
    "text": _read_text,
    "json": _read_json_lines,
    "table": _read_rows,
    "columns": _read_columns,
}
