"""CoNLL columns: a token and its tags on each line, and a blank line after each sentence.

Ada       B-PER
Lovelace  I-PER
wrote     O
"""

import itertools
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TextIO

from er.annotations import Entity, Sentence
from fstpattern.errors import InputError, Losses, counted, warn
from fstpattern.formats.aligning import entities_in, sentences_of, with_tokens, without_overlaps
from fstpattern.formats.document import Document, offset_of
from fstpattern.formats.escapes import escape, unescape
from fstpattern.formats.opening import Opened, one_file, open_lines, open_output
from fstpattern.formats.schemes import OUTSIDE, entities_of, tags_of
from fstpattern.storage.guard import guarding_inputs
from fstpattern.text.column_layout import DOCUMENT_START, Layout, is_class_name, is_tag
from fstpattern.text.locations import StrPath
from fstpattern.text.text_file import TextFile

Column = int | Callable[[Layout], int | None] | None
"""The column of tags, from 1 or back from -1, or a way to choose it. None is the first that holds entity tags."""

_DOCUMENTS_AHEAD, _CHARACTERS_AHEAD = 1000, 10_000_000
_BLANK_CELL = "_"
_SAVED_QUOTE = '""""'  # The token " after a spreadsheet or pandas has saved it.


@dataclass
class _Section:
    """The lines of one document, blank ones and comments included, and the cells of its tokens."""

    name: str
    layout: Layout
    first_line: int
    starts_document: bool = False
    lines: list[str] = field(default_factory=list)
    sentences: list[list[list[str]]] = field(default_factory=list)
    token_lines: list[int] = field(default_factory=list)
    fillers: dict[int, str] = field(default_factory=dict)
    """What an added column has on the lines that have every column but no token."""

    def document(self, tag_column: int | None = None) -> Document:
        token, pos = self.layout.token, self.layout.pos
        return Document.from_tokens(
            f"{self.name}:{self.first_line if self.starts_document else self.token_lines[0]}",
            [['"' if cells[token] == _SAVED_QUOTE else cells[token] for cells in rows] for rows in self.sentences],
            [] if tag_column is None else self._entities(tag_column),
            pos=None if pos is None else self.cells(pos),
        )

    def cells(self, column: int) -> list[str]:
        return [cells[column] for rows in self.sentences for cells in rows]

    def with_tags(self, tags: Sequence[str]) -> list[str]:
        lines = self.lines.copy()
        for number, tag in itertools.chain(zip(self.token_lines, tags, strict=True), self.fillers.items()):
            line = lines[number - self.first_line]
            content = line.rstrip("\r\n")
            separator = self.layout.delimiter or ("\t" if "\t" in line or self.layout.width == 1 else " ")
            cell = tag if tag == OUTSIDE else escape(tag, keep_spaces=separator != " ")
            if self.layout.delimiter and separator in cell:
                cell = '"{}"'.format(cell.replace('"', '""'))
            lines[number - self.first_line] = f"{content}{separator}{cell}{line[len(content) :]}"
        return lines

    def _entities(self, column: int) -> list[Entity]:
        tags = [tag if tag.isascii() else unicodedata.normalize("NFC", tag) for tag in self.cells(column)]
        if column in self.layout.unprefixed:
            tags = [f"I-{tag}" if is_class_name(tag) else tag for tag in tags]
        if not all(map(_is_one_tag, set(tags))):
            line, tag = next(
                (line, tag) for line, tag in zip(self.token_lines, tags, strict=True) if not _is_one_tag(tag)
            )
            raise InputError(
                f'{self.name}, line {line}: "{tag:.40}" in column {column + 1} is no tag. '
                "Write O, or a class after B-, I-, E-, S-, L- or U-."
            )
        bounds = itertools.pairwise(itertools.accumulate(map(len, self.sentences), initial=0))
        entities = (entity for start, end in bounds for entity in entities_of(tags[start:end], start))
        return [each._replace(label=unescape(each.label)) if "%" in each.label else each for each in entities]


def read(opened: Opened, losses: Losses, column: Column = None) -> Iterator[Document]:
    layout = Layout.of(opened.head)
    column = column(layout) if callable(column) else column
    chosen = _tag_column(layout, column, opened.name)
    others = [other for other in layout.tags if other != chosen and column is None]
    for section in _sections(opened, layout):
        if section.sentences:
            yield section.document(chosen)
        for other in others:
            tags = zip(section.token_lines, section.cells(other), strict=True)
            if lines := [line for line, tag in tags if tag != OUTSIDE]:
                message = f"Read column {chosen + 1}, and left out {{}} in column {other + 1} (choose with --column)"
                losses.add(message, "tag", f"{opened.name}, line {lines[0]}", len(lines))


def read_tokens(file: TextFile, encoding: str) -> Iterator[Document]:
    """The documents without their tags, if they have any."""
    return (section.document() for section in _read_sections(file, encoding) if section.sentences)


def read_gold_and_predicted(
    path: StrPath, encoding: str, gold_column: int | None, predicted_column: int | None
) -> tuple[list[Document], list[Document]]:
    """Two readings of one file. By default its first column of entity tags is the gold one, and its last the other."""
    with open_lines(one_file(path), encoding) as opened:
        name, layout = opened.name, Layout.of(opened.head)
        gold = _tag_column(layout, gold_column, name)
        last = -1 if layout.predicted is None else layout.predicted + 1
        predicted = _tag_column(layout, last if predicted_column is None else predicted_column, name)
        if gold == predicted:
            raise InputError(f"{name}: column {gold + 1} would be both gold and predicted. Give the predictions too.")
        if gold_column is None and len(set(layout.tags) - {predicted}) > 1:
            warn(f"{name}: several columns could be the gold one. Took column {gold + 1} (choose with --column).")
        pairs = [
            (each.document(gold), each.document(predicted)) for each in _sections(opened, layout) if each.sentences
        ]
    return [truth for truth, _ in pairs], [guess for _, guess in pairs]


def write(documents: Iterable[Document], file: TextIO, losses: Losses, scheme: str) -> None:
    """Tabs part the token, its part of speech if the data has them, and its tag."""
    documents = as_tagged(documents, losses)
    ahead = _first_documents(documents)
    has_pos = bool(ahead) and all(document.tokens and document.tokens.pos is not None for document in ahead)
    marks_documents = any(document.tokens and len(document.tokens.sentence_ends) > 1 for document in ahead)
    for document in itertools.chain(ahead, documents):
        sentences = [sentence for sentence in sentences_of(document) if sentence.tokens]
        place = f"document {document.id}"
        losses.add("Left out {} without tokens", "document", place, not sentences)
        marks_documents |= len(sentences) > 1
        if marks_documents and sentences and not offset_of(document):
            file.write("\t".join([DOCUMENT_START, *["-X-"] * has_pos, OUTSIDE]) + "\n\n")
        for sentence in sentences:
            columns = [_cells(sentence.tokens, losses, place), written_tags(sentence, scheme, losses, place)]
            if has_pos:
                columns.insert(1, _cells(sentence.pos or [_BLANK_CELL] * len(sentence.tokens), losses, place))
            file.write("\n".join(map("\t".join, zip(*columns, strict=True))) + "\n\n")


def as_tagged(documents: Iterable[Document], losses: Losses) -> Iterator[Document]:
    """With tokens, and with only what one tag for each can hold."""
    return without_overlaps(with_tokens(_without_relations(documents, losses)))


def _first_documents(documents: Iterator[Document]) -> list[Document]:
    first, size = [], 0
    for document in itertools.islice(documents, _DOCUMENTS_AHEAD):
        first.append(document)
        if (size := size + len(document.text)) > _CHARACTERS_AHEAD:
            break
    return first


@guarding_inputs()
def add_column(
    path: StrPath, output: StrPath, tag: Callable[[Iterable[Document]], Iterable[Document]], encoding: str = "utf-8"
) -> int:
    """Copy a column file, with the spans that `tag` gives its documents as one more column, in IOB2.

    Tags that the file has are not read. The copy keeps the file's encoding. Returns the number of spans.
    """
    file, count = one_file(path), 0
    sections, ahead = itertools.tee(_read_sections(file, encoding))
    tagged = iter(tag(section.document() for section in ahead if section.sentences))
    with file.open() as stream:
        codec = file.codec(encoding, stream.peek())
    with open_output(output, codec) as copy:
        for section in sections:
            entities = entities_in(next(tagged)) if section.sentences else []
            copy.writelines(section.with_tags(tags_of(entities, len(section.token_lines))))
            count += len(entities)
        if next(tagged, None):  # This also lets `tag` finish, and give its warnings.
            raise ValueError("`tag` gave more documents than it was given.")
    return count


def _read_sections(file: TextFile, encoding: str) -> Iterator[_Section]:
    with open_lines(file, encoding) as opened:
        yield from _sections(opened, Layout.of(opened.head))


def _sections(opened: Opened, layout: Layout) -> Iterator[_Section]:
    """Up to the first -DOCSTART-, each sentence is a section, unless the file's head has such a line."""
    layout.check(opened.name)
    width, has_documents = layout.width, layout.has_documents
    section = _Section(opened.name, layout, 1)
    rows: list[list[str]] | None = None
    sentence: Sequence[str] = ()
    header = layout.cells(opened.head[layout.header_lines - 1]) if layout.header_lines else None
    for number, line in enumerate(opened.lines, 1):
        cells = layout.cells(line)
        if not cells or number < layout.header_lines:
            rows = rows if layout.numbers_sentences else None
        elif cells == header:  # Files that were joined keep theirs.
            rows = None
            section.fillers[number] = "predicted"
        elif layout.starts_document(cells):
            yield section
            section, rows, has_documents = _Section(opened.name, layout, number, starts_document=True), None, True
            if len(cells) == width:
                section.fillers[number] = OUTSIDE  # conlleval wants as many columns here as on any line.
        elif layout.is_comment(cells, rows is not None):
            pass
        else:
            if len(cells) != width:
                cells = _as_bare_token(line, layout, f"{opened.name}, line {number}")
            if not cells[layout.token]:
                raise InputError(f"{opened.name}, line {number}: no token. pandas reads words such as null as empty.")
            above, sentence = sentence, layout.sentence_of(cells, sentence)
            if rows is None or sentence != above:
                if section.sentences and not has_documents:
                    yield section
                    section = _Section(opened.name, layout, number)
                section.sentences.append(rows := [])
            rows.append(cells)
            section.token_lines.append(number)
        section.lines.append(line)
    yield section


def _is_one_tag(cell: str) -> bool:
    """A class may hold a space, but "B-PER I-PER O" is the tags of a whole sentence."""
    return is_tag(cell) and not any(is_tag(part) and (part == OUTSIDE or "-" in part) for part in cell.split()[1:])


def _as_bare_token(line: str, layout: Layout, place: str) -> list[str]:
    """A line of another width is an error, except for a token with a space in a file of tokens alone."""
    if layout.width == 1 and "\t" not in line:
        return [line.strip()]
    width = len(layout.cells(line))
    too_many = "Remove a tab." if "\t" in line else "If a token holds a space, part the columns by tabs."
    too_many = f"Put quotes around a cell that holds {layout.delimiter!r}." if layout.delimiter else too_many
    advice = "Add what is missing." if width < layout.width else too_many
    raise InputError(f"{place}: {counted(width, 'column')}, where other lines have {layout.width}. {advice}")


def _tag_column(layout: Layout, column: int | None, name: str) -> int:
    if column is None:
        if not layout.tags:
            raise InputError(f"{name}: no column holds tags such as B-PER and O. Give a file that is labelled.")
        return layout.tags[0]
    chosen = column - 1 if column > 0 else layout.width + column
    if chosen == layout.token or not 0 <= chosen < layout.width:
        raise InputError(
            f"{name}: column {column} cannot hold the tags. "
            f"The file has {counted(layout.width, 'column')}, and column {layout.token + 1} holds the tokens."
        )
    return chosen


def _without_relations(documents: Iterable[Document], losses: Losses) -> Iterator[Document]:
    for document in documents:
        message = "Left out {}, which tags cannot hold (.json and .jsonl can)"
        losses.add(message, "relation", f"document {document.id}", len(document.relations))
        yield replace(document, relations=()) if document.relations else document


def _cells(words: Sequence[str], losses: Losses, place: str) -> Sequence[str]:
    """The words, changed where they would break a line or pass for something else."""
    cells = [word if word.isalnum() else _cell(word) for word in words]
    changed = sum(map(str.__ne__, words, cells))
    losses.add("Changed {} that a column cannot hold, such as one with a line break", "token", place, changed)
    return cells


def _cell(word: str) -> str:
    if word in (DOCUMENT_START, _SAVED_QUOTE) or word.startswith("\ufeff"):
        return _BLANK_CELL + word
    return " ".join(word.replace("\t", " ").replace("\0", " ").splitlines()).strip() or _BLANK_CELL


def written_tags(sentence: Sentence, scheme: str, losses: Losses, place: str) -> list[str]:
    entities = [each._replace(label=escape(each.label, keep_spaces=True)) for each in sentence.entities]
    tags = tags_of(entities, len(sentence.tokens), scheme)
    merged = len(entities) - len(entities_of(tags))
    losses.add("Joined {} to the one before, as the IO scheme cannot part them", "span", place, merged)
    return tags
