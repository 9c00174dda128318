"""WebAnno TSV 3, which INCEpTION exports: a header of layers, and then each sentence with a row for each token.

#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value

#Text=Ada Marsh wrote
1-1  0-3  Ada    *[1]  PER[1]
1-2  4-9  Marsh  *[1]  PER[1]
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from er.annotations import Relation
from fstpattern.errors import InputError, Losses
from fstpattern.formats.document import UNNAMED_CLASS, UNNAMED_RELATION, Document, Span, Tokens
from fstpattern.formats.offsets import Mark, from_utf16
from fstpattern.formats.opening import Opened

START = re.compile(r"\s*#FORMAT=WebAnno TSV")

_LAYER = re.compile(r"#T_(SP|RL|CH)=([^|]*)\|?(.*)")
_ROW_START = re.compile(r"(\d+-\d+(\.\d+)?)\t(\d{1,9})-(\d{1,9})\t")
_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_NUMBERED = re.compile(r"(.*?)(?:(?<!\\)\[(\d+)(?:_(\d+))?\])?")
_LABEL = re.compile(r"(?i)value|label|type|class|tag|kind|category")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_BUILT_IN, _NAMES = "de.tudarmstadt.ukp.", ".NamedEntity"
_FIRST_FEATURE = 3
_MOST_GAP = 1 << 16

_Key = tuple[str, str]
"""A span's layer, and then its number if it has one, or else its token."""


class _Layer(NamedTuple):
    kind: str
    type: str
    features: Sequence[str]
    first_column: int

    @property
    def label_column(self) -> int:
        """That of the feature whose name says so, or else of the first."""
        own = [name for name in self.features if not name.startswith(("BT_", "ROLE_"))]
        chosen = min(own, key=lambda name: (not _LABEL.search(name), name == "identifier"), default="")
        return self.first_column + (self.features.index(chosen) if chosen else 0)

    @property
    def marks_names(self) -> bool:
        """The other built-in layers hold parts of speech, lemmas and the like."""
        return self.kind == "SP" and (self.type.endswith(_NAMES) or not self.type.startswith(_BUILT_IN))


class _Row(NamedTuple):
    token: str
    is_whole: bool
    """False for a part of the token above it."""
    mark: Mark
    cells: Sequence[str]


def read(opened: Opened, losses: Losses) -> Document:
    """The document's id is the name of its file."""
    layers, sentences = _parse(opened)
    text = _text_of(sentences)
    rows = [row for _, own in sentences for row in own]
    rows = [
        row._replace(mark=mark) for row, mark in zip(rows, from_utf16(text, [row.mark for row in rows]), strict=True)
    ]
    if odd := next((row.mark for row in rows if not row.mark.fits(text)), None):
        raise InputError(f'{odd.place}: "{odd.quote:.40}" is not at its offsets in the text above. Export it again.')
    spans = _spans(layers, rows, text)
    relations = list(_relations(layers, rows, {key: number for number, key in enumerate(spans)}, losses))
    starts, ends = np.array([row.mark[:2] for row in rows if row.is_whole], np.int64).reshape(-1, 2).T
    sentence_ends = np.array(list(accumulate(sum(row.is_whole for row in own) for _, own in sentences)), np.int64)
    tokens = Tokens(starts, ends, sentence_ends) if rows else None
    return Document(PurePosixPath(opened.name).stem, text, list(spans.values()), relations, tokens)


def _parse(opened: Opened) -> tuple[list[_Layer], list[tuple[list[str], list[_Row]]]]:
    """The layers, and each sentence's lines of text and rows."""
    layers: list[_Layer] = []
    sentences: list[tuple[list[str], list[_Row]]] = []
    width = _FIRST_FEATURE
    for number, line in enumerate((line.rstrip("\r\n") for line in opened.lines), 1):
        place = f"{opened.name}, line {number}"
        if START.match(line) and (sentences or "TSV 3" not in line):
            raise InputError(f'{place}: export each document to a file of its own, as "WebAnno TSV v3.3".')
        if layer := _LAYER.fullmatch(line.rstrip()):
            layers.append(_Layer(layer[1], layer[2], layer[3].split("|"), width))
            width += len(layers[-1].features)
        elif line.startswith("#Text="):
            if not sentences or sentences[-1][1]:
                sentences.append(([], []))
            sentences[-1][0].append(_unescaped(line.removeprefix("#Text=")))
        elif (row := _ROW_START.match(line)) and sentences and len(cells := line.split("\t")) >= width:
            mark = Mark(int(row[3]), int(row[4]), "", place, _unescaped(cells[2]))
            sentences[-1][1].append(_Row(row[1], not row[2], mark, [cell.strip() for cell in cells]))
        elif line.strip() and not line.startswith("#"):
            raise InputError(f"{place}: a row has a token's number, its offsets, its text and {width - 3} features.")
    return layers, [sentence for sentence in sentences if sentence[1]]


def _text_of(sentences: Sequence[tuple[Sequence[str], Sequence[_Row]]]) -> str:
    """The file leaves out the white space between sentences, but its offsets count that, in UTF-16 units."""
    parts, units = [], 0
    for lines, (first, *_) in sentences:
        if not 0 <= (gap := first.mark.start - units) <= _MOST_GAP:
            raise InputError(f"{first.mark.place}: this sentence does not follow the one above. Export it again.")
        parts.append((" " if gap == 1 else "\n") * gap + "\n".join(lines))
        units += len(parts[-1].encode("utf-16-le", "replace")) // 2
    return "".join(parts)


def _spans(layers: Sequence[_Layer], rows: Sequence[_Row], text: str) -> dict[_Key, Span]:
    marks: dict[_Key, Mark] = {}
    columns = [(layer.type, layer.label_column) for layer in layers if layer.marks_names]
    for row in rows:
        for layer, column in columns:
            for label, number, _ in _values(row.cells[column]):
                first = marks.get(key := (layer, number or row.token), row.mark)
                marks[key] = first._replace(end=row.mark.end, label=label or UNNAMED_CLASS)
    return {key: Span(start, end, label, text[start:end]) for key, (start, end, label, *_) in marks.items()}


def _relations(
    layers: Sequence[_Layer], rows: Sequence[_Row], numbers: dict[_Key, int], losses: Losses
) -> Iterator[Relation]:
    """A relation stands on the row of its tail. Its last cell has the head's token, and both spans' numbers."""
    for layer in layers:
        base = layer.features[-1].removeprefix("BT_")
        if layer.kind != "RL" or not any(each.type == base and each.marks_names for each in layers):
            is_lost = layer.kind == "CH" or (layer.kind == "RL" and not layer.type.startswith(_BUILT_IN))
            losses.add("Left out {}, as only spans and relations are read", "layer", layer.type, is_lost)
            continue
        for row in rows:
            heads = _values(row.cells[layer.first_column + len(layer.features) - 1])
            labels = [label for label, _, _ in _values(row.cells[layer.label_column])] if layer.features[1:] else []
            for (token, head, tail), label in zip(heads, [*labels, *[""] * len(heads)], strict=False):
                ends = numbers.get((base, head or token)), numbers.get((base, tail or row.token))
                if ends[0] is None or ends[1] is None:
                    raise InputError(f"{row.mark.place}: a relation has an end that is no span. Export it again.")
                yield Relation(ends[0], ends[1], label or UNNAMED_RELATION)


def _values(cell: str) -> list[tuple[str, str, str]]:
    """Each annotation's value and up to two numbers, as in "PER[1]|ORG[2]". A "*" is no value, and a 0 no number."""
    found = (match for each in _STACKED.findall(cell) if each != "_" and (match := _NUMBERED.fullmatch(each)))
    return [
        ("" if value == "*" else _unescaped(value), first.lstrip("0"), second.lstrip("0"))
        for value, first, second in (match.groups("") for match in found)
    ]


def _unescaped(text: str) -> str:
    return re.sub(r"\\([][\\|_;*tnrf]|->)", lambda match: _ESCAPES.get(match[1], match[1]), text)
