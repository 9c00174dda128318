"""Passages from a file of any format. Its name settles the format, or else its start does."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TextIO

from fstpattern.errors import InputError, reported_losses, some_of, warn
from fstpattern.storage.decoding import BinaryFile, check_plain_text, decoded, decoded_bytes, first_lines, whole_lines
from fstpattern.storage.sheets import ParquetTable, workbook_tabs
from fstpattern.storage.tables import MOST_TITLE_LINES, column_key, find_header, no_header, read_text_table
from fstpattern.text.column_layout import DOCUMENT_START, Layout, shows_tagged_tokens
from fstpattern.text.documents import PASSAGE_CHARACTERS, Passage, text_passages, token_passages
from fstpattern.text.fields import ReadOptions, column_among, record_passages
from fstpattern.text.json_objects import JSON_START, json_objects
from fstpattern.text.mail import MAILBOX_START, MESSAGE_START, Mail
from fstpattern.text.markup import NoText, page_text, pdf_text, word_text
from fstpattern.text.pubmed import (
    MEDLINE_START,
    PUBTATOR_START,
    XML_START,
    Article,
    medline_articles,
    pubtator_articles,
    xml_articles,
)
from fstpattern.text.text_file import TextFile

_START_LINES, _START_CHARACTERS, _LAYOUT_LINES = 10, 1000, 2000
_TELLING_BYTES = 1 << 14
_BLANK_LINE = re.compile(r"\n(?:[^\S\n]*\n|\s+$)")
_RANGE = re.compile(r"\d+-\d+")  # CoNLL-U gives a contraction a row above those of its words.
_STARTS = {
    "pdf": re.compile(rb"%PDF-\d"),
    "parquet": re.compile(rb"PAR1\x15"),
    "html": re.compile(rb"(?is)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*<(?:!doctype html|html)\b"),
}
_STARTS_WITHOUT_ENDING = {**_STARTS, "mailbox": MAILBOX_START, "message": MESSAGE_START}
_HAVE_NO_FIELDS = ("columns", "medline", "pubtator", "pdf", "word", "html")
_CHOOSE = "Choose with --text-field or --id-field."


def read_file(file: TextFile, options: ReadOptions, content: bytes | None = None) -> Iterator[Passage]:
    """A document's id is its `id_field`, or else the file's name and the line, row or message at which it starts.

    `content` is all the file's bytes, if the caller has them.
    """
    is_plain = file.format == "text" and options == _DEFAULTS
    if is_plain and content and (paragraph := _one_paragraph(content)):
        yield Passage(f"{file.name}:1", 0, paragraph)
        return
    has_begun = False
    try:
        for passage in _passages(file, options, content):
            has_begun = True
            yield passage
    except (BinaryFile, NoText) as error:
        if file.is_named or has_begun:
            raise
        warn(f"Skipped {error}")


def is_document(file: TextFile) -> bool:
    """Whether it is a PDF, a message or the like, whose lines say nothing of its text."""
    return _format_by_start(file, file.head(_TELLING_BYTES) if file.format in (None, "text") else b"") in _WHOLE_READERS


def check_id_field(files: Sequence[TextFile], options: ReadOptions) -> None:
    """Refuse an option that would be ignored."""
    if options.id_field and all(_lacks_fields(file, options) for file in files):
        raise InputError(f'{files[0].name}: this has no fields, so no "{options.id_field}". Drop --id-field.')


def _lacks_fields(file: TextFile, options: ReadOptions) -> bool:
    if file.format != "text" or file.is_stream:
        return file.format in _HAVE_NO_FIELDS
    with file.open_text(options.encoding) as text:
        return _format_of(first_lines(text), file, options) not in ("json", "table")


def _passages(file: TextFile, options: ReadOptions, content: bytes | None) -> Iterator[Passage]:
    # A cell keeps its own line ends, so that offsets fit the text that any other reader of the table sees.
    newline = "" if file.format == "table" or (options.text_field and not file.format) else None
    if content is not None and _format_by_start(file, content) not in _WHOLE_READERS:
        yield from _read(
            decoded_bytes(content, file.name, file.codec(options.encoding, content), newline), file, options
        )
        return
    with file.open() as stream:
        if (format := _format_by_start(file, head := stream.peek())) in _WHOLE_READERS:
            with file.on_disk(stream) as path:
                yield from _WHOLE_READERS[format](path, file, options)
        else:
            with decoded(stream, file.name, file.codec(options.encoding, head), newline) as text:
                yield from _read(text, file, options)


def _format_by_start(file: TextFile, head: bytes) -> str:
    """A download or a saved message often has no ending, or that of plain text."""
    if file.format not in (None, "text"):
        return file.format
    starts = _STARTS if file.format else _STARTS_WITHOUT_ENDING
    return next((format for format, pattern in starts.items() if pattern.match(head, 0, _TELLING_BYTES)), "")


def _one_paragraph(content: bytes) -> str | None:
    """Most tiny files are one, and for those, to go line by line takes longer than to tokenise."""
    if not content[:1].isalnum() or b"\r" in content or b"\0" in content:
        return None
    text = content.decode(errors="replace")
    is_other = "\ufffd" in text or _BLANK_LINE.search(text) or MEDLINE_START.match(text) or PUBTATOR_START.match(text)
    return None if is_other else text


def _read(text: TextIO, file: TextFile, options: ReadOptions) -> Iterable[Passage]:
    head = [text.readline(PASSAGE_CHARACTERS)]
    check_plain_text(head[0], file.name)
    format = file.format
    if not format or format == "text":
        if not format or head[0].isspace() or options != _DEFAULTS or head[0].startswith(("{", "[")):
            head = first_lines(text, head[0])
        format = _format_of(head, file, options)
    if format in ("text", "xml"):
        rest: Iterator[str] = iter(partial(text.readline, PASSAGE_CHARACTERS), "")
    else:
        rest = whole_lines(text, file.name)
        if head and not head[-1].endswith(("\n", "\r")):
            head[-1] += next(rest, "")
    lines: Iterator[str] = itertools.chain(head, rest)
    if format == "text" and head and head[0].endswith("\r\r\n"):
        lines = (line.replace("\r\r\n", "\n") for line in lines)
    return _READERS[format](lines, file.name, options) if any(head) else ()


def _format_of(head: Sequence[str], file: TextFile, options: ReadOptions) -> str:
    """For a file with no known ending, or that of plain text, which PubMed and Excel also give their exports."""
    start = "".join(line[:_START_CHARACTERS] for line in head[:_START_LINES])
    if MEDLINE_START.match(start):
        return "medline"
    if PUBTATOR_START.match(start):
        return "pubtator"
    has_fields = bool(options.text_field or options.id_field)
    if JSON_START.match(start) and (has_fields or not file.format):
        return "json"
    if file.format:
        header = find_header(head[:MOST_TITLE_LINES], options.fields) if has_fields else None
        return "table" if header and header.line == 1 else "text"
    if XML_START.match(start):
        return "xml"
    if has_fields:
        return "table"
    if start.lstrip().startswith("<?xml"):
        raise InputError(f"{file.name}: XML, whose tags would be read as words. Take the text out of it first.")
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
    objects = json_objects(lines, name, options.fields[0])
    return record_passages(((f"{name}:{number}", place, each) for number, place, each in objects), name, options)


def _read_articles(
    read: Callable[[Iterable[str], str], Iterator[Article]], lines: Iterator[str], name: str, options: ReadOptions
) -> Iterator[Passage]:
    return (passage for article in read(lines, name) for passage in text_passages(article.pmid, [article.text]))


def _read_rows(lines: Iterator[str], name: str, options: ReadOptions) -> Iterator[Passage]:
    rows = read_text_table(lines, name, options.fields, _CHOOSE)
    by_key = ReadOptions(column_key(options.text_field or "") or None, column_key(options.id_field or "") or None)
    return record_passages(((f"{name}:{line}", f"{name}, line {line}", cells) for line, cells in rows), name, by_key)


def _read_columns(lines: Iterator[str], name: str, options: ReadOptions) -> Iterator[Passage]:
    """A token on each line, a blank line after each sentence, and -DOCSTART- before a document."""
    head = list(itertools.islice(lines, _LAYOUT_LINES))
    layout, first_line = Layout.of(head), 1
    layout.check(name)

    def document_of(numbered: tuple[int, str]) -> int:
        nonlocal first_line
        if DOCUMENT_START in numbered[1] and layout.starts_document(layout.cells(numbered[1])):
            first_line = numbered[0]
        return first_line

    body = itertools.islice(enumerate(itertools.chain(head, lines), 1), layout.header_lines, None)
    for line, numbered in itertools.groupby(body, document_of):
        yield from token_passages(f"{name}:{line}", _sentences((layout.cells(text) for _, text in numbered), layout))


def _sentences(rows: Iterable[list[str]], layout: Layout) -> Iterator[list[str]]:
    tokens: list[str] = []
    sentence: Sequence[str] = ()
    for cells in rows:
        is_token = len(cells) > 0 and not layout.starts_document(cells)
        if is_token and layout.is_comment(cells, bool(tokens)):
            continue
        if tokens and (not is_token or layout.sentence_of(cells, sentence) != sentence):
            yield tokens
            tokens = []
        if is_token and not (layout.token and _RANGE.fullmatch(cells[0])):
            sentence = layout.sentence_of(cells, sentence)
            tokens += cells[layout.token : layout.token + 1]
    yield tokens


def _read_workbook(path: Path, file: TextFile, options: ReadOptions) -> Iterator[Passage]:
    """Each sheet that has the text's column is a table. Any after the first has its name in its documents' ids."""
    others: dict[str, list[str]] = {}
    name = file.name
    with path.open("rb") as stream:
        for tab, lines in workbook_tabs(stream, file.name):
            head = list(itertools.islice(lines, MOST_TITLE_LINES))
            if find_header(head, options.fields[:1]):
                yield from _read_rows(itertools.chain(head, lines), name or f"{file.name}/{tab}", options)
                name = ""
            else:
                others[tab] = head
    if name:
        raise no_header(next(iter(others.values()), []), name, options.fields[:1], _CHOOSE)
    if others:
        warn(f'{file.name}: left out the sheets with no column "{options.fields[0]}": {some_of(others)}.')


def _read_parquet(path: Path, file: TextFile, options: ReadOptions) -> Iterator[Passage]:
    with path.open("rb") as stream:
        table, name = ParquetTable(stream, file.name), file.name
        flags = ("--text-field", "--id-field")
        columns = [column_among(table.columns, *each) for each in zip(options.fields, itertools.repeat(name), flags)]
        rows = enumerate(table.rows(list(dict.fromkeys(columns))), 1)
        yield from record_passages(((f"{name}:{n}", f"{name}, row {n}", cells) for n, cells in rows), name, options)


def _read_mail(is_mailbox: bool, path: Path, file: TextFile, options: ReadOptions) -> Iterator[Passage]:
    """A header, such as Message-ID, can be the id."""
    with reported_losses() as losses:
        mail = Mail(file.name, file.given, options.encoding, losses)
        for number, message in enumerate(mail.messages(path) if is_mailbox else [mail.message(path.read_bytes())], 1):
            place = f"{file.name}, message {number}" if is_mailbox else file.name
            document = str(message.get(options.id_field, "")).strip() if options.id_field else f"{file.name}:{number}"
            if not document:
                raise InputError(f'{place}: no header "{options.id_field}". Drop --id-field.')
            yield from text_passages(document, [mail.text_of(message, place)])


def _read_page(path: Path, file: TextFile, options: ReadOptions) -> Iterator[Passage]:
    data = path.read_bytes()
    return text_passages(f"{file.name}:1", [page_text(data, file.name, file.codec(options.encoding, data))])


def _read_document(
    text_of: Callable[[Path, str], str], path: Path, file: TextFile, options: ReadOptions
) -> Iterator[Passage]:
    return text_passages(f"{file.name}:1", [text_of(path, file.name)])


_DEFAULTS = ReadOptions()
_WHOLE_READERS: dict[str, Callable[[Path, TextFile, ReadOptions], Iterator[Passage]]] = {
    "pdf": partial(_read_document, pdf_text),
    "word": partial(_read_document, word_text),
    "html": _read_page,
    "message": partial(_read_mail, False),
    "mailbox": partial(_read_mail, True),
    "workbook": _read_workbook,
    "parquet": _read_parquet,
}
_READERS: dict[str, Callable[[Iterator[str], str, ReadOptions], Iterator[Passage]]] = {
    "text": _read_text,
    "json": _read_json,
    "medline": partial(_read_articles, medline_articles),
    "pubtator": partial(_read_articles, pubtator_articles),
    "xml": partial(_read_articles, xml_articles),
    "table": _read_rows,
    "columns": _read_columns,
}
