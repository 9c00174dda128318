"""brat's standoff files: `name.txt` holds a text, and `name.ann` what is marked in it.

T1  PER 0 3  Ada
T2  LOC 7 13  London
R1  Live_In Arg1:T1 Arg2:T2
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path, PurePosixPath

from er.annotations import Relation
from fstpattern.errors import InputError, Losses
from fstpattern.formats.document import Document, Span
from fstpattern.formats.escapes import escape, unescape
from fstpattern.formats.offsets import Mark, spans_at
from fstpattern.formats.opening import Opened, open_lines, open_output
from fstpattern.storage.atomic import new_folder
from fstpattern.storage.decoding import BYTE_ORDER_MARK
from fstpattern.storage.filenames import file_stems
from fstpattern.storage.manifest import BRAT, Manifest
from fstpattern.text.documents import encode
from fstpattern.text.files import note_files
from fstpattern.text.text_file import TextFile
from fstpattern.text.urls import is_on_web

_SPAN = re.compile(r"(T\S*)\s+(\S+)\s+(\d{1,18}\s+\d{1,18}(?: *; *\d{1,18}\s+\d{1,18})*)(?:\s(.*))?")
_RELATION = re.compile(r"R\S*\s+(\S+)\s+(\S+):(\S+)\s+(\S+):(\S+)(?:\s.*)?")
_OTHER_LINES = {"E": "event", "A": "attribute", "M": "attribute", "N": "normalisation", "#": "note", "*": "equivalence"}
_OTHER = re.compile(r"(?:[EAMN]\d\S*|#\S*|\*)(?:\s.*)?")
_ONE_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def annotations_of(file: TextFile) -> TextFile | None:
    """The `.ann` beside a `.txt`."""
    return _beside(file, ".ann") if file.suffix == ".txt" else None


def is_setting(file: TextFile) -> bool:
    return file.suffix == ".conf" or PurePosixPath(file.path).name == BRAT.filename


def order_of(file: TextFile) -> list[str]:
    """2 comes before 10, so that numbered documents return from a folder in their order."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", file.path)]


def read(opened: Opened, losses: Losses, encoding: str) -> Document:
    """The document's id is the name of its files."""
    if not (source := _beside(opened.file, ".txt")):
        raise InputError(f"{opened.name}: its text is missing. Put the .txt file of the same name beside it.")
    with open_lines(source, encoding) as text_file:
        text = "".join(text_file.lines)
    pieces: dict[str, list[Mark]] = {}
    links = []
    for number, line in enumerate((line.lstrip(BYTE_ORDER_MARK).strip() for line in opened.lines), 1):
        place = f"{opened.name}, line {number}"
        if match := _SPAN.fullmatch(line):
            if match[1] in pieces:
                raise InputError(f"{place}: {match[1]} is the id of an earlier span too. Give each its own.")
            pieces[match[1]] = _pieces(unescape(match[2]), match[3], match[4], place)
        elif match := _RELATION.fullmatch(line):
            links.append((match, place))
        elif _OTHER.fullmatch(line):
            losses.add("Left out {}, as only spans and relations are read", _OTHER_LINES[line[0]], place)
        elif line:
            raise InputError(f'{place}: "{line:.40}" is no brat annotation. A span reads like "T1 PER 0 3 Ada".')
    marks = [mark for each in pieces.values() for mark in each]
    placed = iter(spans_at(text, marks, losses))
    spans = [_covering(text, [next(placed) for _ in each], losses, each[0].place) for each in pieces.values()]
    relations = list(_relations(links, list(pieces), losses))
    return Document(PurePosixPath(_last_name(opened.file)).stem, text, spans, relations)


def write_folder(documents: Iterable[Document], folder: Path) -> None:
    """Two files for each document, named after its id, and the `annotation.conf` that brat needs."""
    uses: Counter[str] = Counter()
    classes: set[str] = set()
    relations: set[str] = set()
    with new_folder(folder, BRAT) as draft:
        for document in documents:
            (stem,) = file_stems([encode(str(document.id)).decode() or "_"]).values()
            uses[key := stem.casefold()] += 1
            stem += f"~{uses[key]}" if uses[key] > 1 else ""
            (draft / f"{stem}.txt").write_bytes(encode(document.text))
            (draft / f"{stem}.ann").write_bytes(encode("".join(_lines(document))))
            classes.update(span.label for span in document.spans)
            relations.update(relation.label for relation in document.relations)
        (draft / "annotation.conf").write_bytes(encode(_configuration(classes, relations)))
        Manifest.seal(draft, BRAT)


def write_pair(documents: Iterable[Document], path: Path) -> None:
    """Write one document to `path` and to the `.txt` beside it. Another text that is there stays."""
    documents = iter(documents)
    document, source = next(documents, None), path.with_suffix(".txt")
    if document is None or next(documents, None):
        raise InputError(f"{path}: an .ann file holds exactly one document. Name a folder to write.")
    if source.is_file() and source.read_bytes() != encode(document.text):
        raise InputError(f"{source}: holds another text than the one to write. Name another .ann file.")
    with open_output(path) as annotations, open_output(source) as text:
        annotations.writelines(_lines(document))
        text.write(document.text)


def _beside(file: TextFile, suffix: str) -> TextFile | None:
    if file.filesystem is None:
        return None
    old = _last_name(file)
    for new in (old.rpartition(".")[0] + ending for ending in (suffix, suffix.upper())):
        name, path, url, given = (
            new.join(each.rsplit(old, 1)) for each in (file.name, file.path, file.url or "", file.given)
        )
        if file.filesystem.isfile(path):
            note_files([found := replace(file, name=name, path=path, url=url or None, given=given)])
            return found
    return None


def _last_name(file: TextFile) -> str:
    return (file.path.partition("?")[0] if is_on_web(file.path) else file.path).rpartition("/")[2]


def _pieces(label: str, offsets: str, quote: str | None, place: str) -> list[Mark]:
    """The quote of a span in several pieces has a space between each two."""
    ranges = [tuple(map(int, piece.split())) for piece in offsets.split(";")]
    if len(ranges) == 1:
        return [Mark(ranges[0][0], ranges[0][1], label, place, quote)]
    is_exact = quote and len(quote) == sum(end - start + 1 for start, end in ranges) - 1
    marks, position = [], 0
    for start, end in ranges:
        marks.append(
            Mark(start, end, label, place, quote[position : position + end - start] if quote and is_exact else None)
        )
        position += end - start + 1
    return marks


def _covering(text: str, pieces: list[Span], losses: Losses, place: str) -> Span:
    pieces = sorted(pieces)
    has_gap = any(text[before.end : after.start].strip() for before, after in pairwise(pieces))
    losses.add("Read {} as running from its first piece to its last", "discontinuous span", place, has_gap)
    start, end = pieces[0].start, max(piece.end for piece in pieces)
    return Span(start, end, pieces[0].label, text[start:end])


def _relations(links: Sequence[tuple[re.Match[str], str]], ids: Sequence[str], losses: Losses) -> Iterator[Relation]:
    numbers = {id: number for number, id in enumerate(ids)}
    for match, place in links:
        label, role, head, _, tail = match.groups()
        if role == "Arg2":
            head, tail = tail, head
        if head in numbers and tail in numbers:
            yield Relation(numbers[head], numbers[tail], unescape(label))
        elif missing := [id for id in (head, tail) if id.startswith("T") and id not in numbers]:
            raise InputError(f"{place}: no span has the id {missing[0]}. Correct the relation, or remove it.")
        else:
            losses.add("Left out {} with an end that is no span", "relation", place)


def _lines(document: Document) -> Iterator[str]:
    """brat cannot quote a line break, so a span that holds one is written in pieces."""
    for number, span in enumerate(document.spans, 1):
        pieces = list(_ONE_LINE.finditer(document.text, span.start, span.end))
        offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces) or f"{span.start} {span.end}"
        yield f"T{number}\t{escape(span.label)} {offsets}\t{' '.join(piece[0] for piece in pieces)}\n"
    for number, relation in enumerate(document.relations, 1):
        yield f"R{number}\t{escape(relation.label)} Arg1:T{relation.head + 1} Arg2:T{relation.tail + 1}\n"


def _configuration(classes: set[str], relations: set[str]) -> str:
    entities = [escape(label) for label in sorted(classes)]
    links = [f"{escape(label)}\tArg1:<ENTITY>, Arg2:<ENTITY>" for label in sorted(relations)]
    overlaps = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
    return "\n".join(["[entities]", *entities, "[relations]", *links, overlaps, "[events]", "[attributes]", ""])
