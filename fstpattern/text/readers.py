"""Passages from a file of plain text, JSON, a table, tokens or PubMed articles."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TextIO

from fstpattern.errors import InputError, some_of, warn
from fstpattern.storage.decoding import BinaryFile, check_plain_text, decoded_bytes, first_lines, whole_lines
from fstpattern.storage.tables import read_table
from fstpattern.text.column_layout import DOCUMENT_START, Layout, shows_tagged_tokens
from fstpattern.text.documents import PASSAGE_CHARACTERS, DocumentId, Passage, text_passages, token_passages
from fstpattern.text.json_objects import JSON_START, json_objects
from fstpattern.text.pubmed import MEDLINE_START, XML_START, Article, medline_articles, xml_articles
from fstpattern.text.text_file import TextFile

DEFAULT_TEXT_FIELD = "text"

_START_LINES, _START_CHARACTERS, _LAYOUT_LINES = 10, 1000, 2000
_BLANK_LINE = re.compile(r"\n(?:[^\S\n]*\n|\s+$)")
_MARKUP_START = re.compile(r"(?i)\s*<(?:\?xml|!doctype|html)")
_RANGE = re.compile(r"\d+-\d+")  # CoNLL-U gives a contraction a row above those of its words.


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
    if format == "text" and content and (paragraph := _one_paragraph(content, options.encoding)):
        yield Passage(f"{file.name}:1", 0, paragraph)
        return
    # A cell keeps its own line ends, so that offsets fit the text that any other reader of the table sees.
    newline = "" if format == "table" or (options.text_field and not format) else None
    has_begun = False
    try:
        with _opened(file, options.encoding, newline, content) as text:
            passages = _read(text, file, options)
            has_begun = True
            yield from passages
    except BinaryFile as error:
        if file.is_named or has_begun:
            raise
        warn(f"Skipped {error}")


def _one_paragraph(content: bytes, encoding: str) -> str | None:
    """Most tiny files are one, and for those, to go line by line takes longer than to tokenise."""
    if encoding != "utf-8" or not content[:1].isalnum() or b"\r" in content or b"\0" in content:
        return None
    text = content.decode(errors="replace")
    return None if "\ufffd" in text or _BLANK_LINE.search(text) or MEDLINE_START.match(text) else text


def _opened(
    file: TextFile, encoding: str, newline: str | None, content: bytes | None
) -> AbstractContextManager[TextIO]:
    if content is None:
        return file.open_text(encoding, newline)
    return decoded_bytes(content, file.name, encoding, newline)


def _read(text: TextIO, file: TextFile, options: ReadOptions) -> Iterable[Passage]:
    head = [text.readline(PASSAGE_CHARACTERS)]
    check_plain_text(head[0], file.name)
    format = file.format
    if not format or (format == "text" and head[0].isspace()):
        head = first_lines(text, head[0])
    if format in (None, "text") and MEDLINE_START.match("".join(head[:_START_LINES])):
        format = "medline"  # PubMed saves it as .txt.
    format = format or _format_of(head, file.name, options)
    if format in ("text", "xml"):
        rest: Iterator[str] = iter(partial(text.readline, PASSAGE_CHARACTERS), "")
    else:
        rest = whole_lines(text, file.name)
        if head and not head[-1].endswith(("\n", "\r")):
            head[-1] += next(rest, "")
    return _READERS[format](itertools.chain(head, rest), file.name, options) if any(head) else ()


def _format_of(head: Sequence[str], name: str, options: ReadOptions) -> str:
    """For a file whose name does not tell."""
    start = "".join(line[:_START_CHARACTERS] for line in head[:_START_LINES])
    if JSON_START.match(start):
        return "json"
    if XML_START.match(start):
        return "xml"
    if options.text_field:
        return "table"
    if _MARKUP_START.match(start):
        warn(f"{name}: its tags are read as words. Take the text out of the XML or HTML first.")
    return "columns" if shows_tagged_tokens(head) else "text"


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


def _read_json(lines: Iterator[str], name: str, options: ReadOptions) -> Iterator[Passage]:
    field = options.text_field or DEFAULT_TEXT_FIELD
    has_field, other_fields = False, {}
    for number, place, record in json_objects(lines, name):
        if field in record:
            has_field = True
        else:
            other_fields = record
        given = record.get(options.id_field) if options.id_field else None
        document = _document_id(given, bool(record.get(field)), name, number, options)
        yield from cell_passages(document, record.get(field), place)
    if other_fields and not has_field:
        raise InputError(f'{name}: no field "{field}". Give --text-field one of: {some_of(other_fields)}.')


def _read_articles(
    read: Callable[[Iterable[str], str], Iterator[Article]], lines: Iterator[str], name: str, options: ReadOptions
) -> Iterator[Passage]:
    return (passage for article in read(lines, name) for passage in text_passages(article.pmid, [article.text]))


def _read_rows(lines: Iterator[str], name: str, options: ReadOptions) -> Iterator[Passage]:
    columns = [options.text_field or DEFAULT_TEXT_FIELD, *filter(None, [options.id_field])]
    for line, cells in read_table(lines, name, columns, advice="Choose with --text-field or --id-field."):
        text, document = cells[0], f"{name}:{line}" if len(cells) == 1 else cells[1].strip()
        if not document:
            document = str(_document_id(None, bool(text.strip()), name, line, options))
        if len(text) <= PASSAGE_CHARACTERS:
            yield Passage(document, 0, text)
        else:
            yield from text_passages(document, [text])


def _read_columns(lines: Iterator[str], name: str, options: ReadOptions) -> Iterator[Passage]:
    """A token on each line, a blank line after each sentence, and -DOCSTART- before a document."""
    head = list(itertools.islice(lines, _LAYOUT_LINES))
    layout, first_line = Layout.of(head), 1
    layout.check_tokens(name)

    def document_of(numbered: tuple[int, str]) -> int:
        nonlocal first_line
        if numbered[1].startswith(DOCUMENT_START):
            first_line = numbered[0]
        return first_line

    body = itertools.islice(enumerate(itertools.chain(head, lines), 1), layout.header_lines, None)
    for line, numbered in itertools.groupby(body, document_of):
        yield from token_passages(f"{name}:{line}", _sentences((layout.cells(text) for _, text in numbered), layout))


def _sentences(rows: Iterable[list[str]], layout: Layout) -> Iterator[list[str]]:
    tokens: list[str] = []
    number = ""
    for cells in rows:
        is_token = len(cells) > 0 and cells[0] != DOCUMENT_START
        if tokens and (not is_token or (layout.numbers_sentences and cells[0] != number)):
            yield tokens
            tokens = []
        if not is_token or (cells[0][0] == "#" and layout.is_comment(cells, bool(tokens))):
            continue
        number = cells[0]
        if not (layout.token and _RANGE.fullmatch(number)):
            tokens += cells[layout.token : layout.token + 1]
    yield tokens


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
    "json": _read_json,
    "medline": partial(_read_articles, medline_articles),
    "xml": partial(_read_articles, xml_articles),
    "table": _read_rows,
    "columns": _read_columns,
}
