"""Prodigy-style JSON Lines: a text on each line, with spans of its characters.

{"id": 1, "text": "Ada wrote", "spans": [{"start": 0, "end": 3, "label": "PER", "text": "Ada"}]}
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, TextIO

import numpy as np

from er.annotations import Relation
from fstpattern.errors import Losses
from fstpattern.formats.aligning import entities_in, fitted
from fstpattern.formats.document import Document, Span, Tokens, offset_of, with_continuations
from fstpattern.formats.offsets import Mark, spans_at
from fstpattern.formats.records import Record, present, to_json
from fstpattern.storage.scratch import Spool
from fstpattern.text.documents import DocumentId, encode

_REFUSALS = ("reject", "ignore")


def recognises(record: Record) -> bool:
    return "spans" in record or ("text" in record and "answer" in record and "_input_hash" in record)


def read(record: Record, losses: Losses) -> Document | None:
    if record.get("answer") in _REFUSALS:
        losses.add('Left out {} with the answer "reject" or "ignore"', "text", record.place)
        return None
    text, given = record.typed("text", str), record.children("spans")
    marks = [_mark(each) for each in given if each.get("answer") not in _REFUSALS]
    losses.add('Left out {} with the answer "reject" or "ignore"', "span", record.place, len(given) - len(marks))
    spans = spans_at(text, marks, losses)
    return Document(record.id(), text, spans, list(_relations(record, marks, losses)), _tokens(record, text, losses))


def text_key(record: Record) -> str | None:
    """Prodigy saves a record for each pass over a text, and they share this."""
    return str(record.get("_input_hash")) if "_input_hash" in record else None


def merged(first: Document, second: Document) -> Document:
    """Two passes over one text, as one document with the spans and relations of both."""
    spans = sorted({span[:3]: span for span in (*second.spans, *first.spans)}.values(), key=lambda span: span[:3])
    numbers = {span[:3]: number for number, span in enumerate(spans)}
    relations = {
        each._replace(head=numbers[own.spans[each.head][:3]], tail=numbers[own.spans[each.tail][:3]]): None
        for own in (first, second)
        for each in own.relations
    }
    return Document(first.id, first.text, spans, list(relations), first.tokens or second.tokens)


def write(documents: Iterable[Document], file: TextIO, losses: Losses, keep_tokens: bool) -> None:
    for document, continuations in with_continuations(documents):
        if continuations:
            _write_long(chain([document], continuations), document.id, file)
        elif keep_tokens and document.tokens is not None:
            file.write(f"{to_json(_fields_with_tokens(fitted(document, losses)))}\n")
        else:
            file.write(f"{to_json(_fields(document))}\n")


def _write_long(sections: Iterable[Document], id: DocumentId, file: TextIO) -> None:
    """One line, as for any document. Its spans and relations wait on disk until its text has been written."""
    spool = Spool()
    places: dict[str, list[slice]] = {"spans": [], "relations": []}
    file.write(f'{{"id": {to_json(id)}, "text": "')
    for section in sections:
        fields = _fields(section)
        file.write(to_json(section.text)[1:-1])
        for name in filter(fields.get, places):
            places[name].append(spool.add(encode(to_json(fields[name])[1:-1])))
    file.write('"')
    for name, own in places.items():
        if own or name == "spans":
            file.write(f', "{name}": [')
            file.writelines(", " * (place is not own[0]) + spool.read(place).decode() for place in own)
            file.write("]")
    file.write("}\n")


def _mark(record: Record) -> Mark:
    quote = record.typed("text", str) if "text" in record else None
    start, end = record.integer("start"), record.integer("end")
    return Mark(start, end, record.label("label"), record.place, quote, record.confidence())


def _relations(record: Record, marks: Sequence[Mark], losses: Losses) -> Iterator[Relation]:
    numbers = {(mark.start, mark.end, label): n for n, mark in enumerate(marks) for label in (mark.label, None)}

    def number_of(span: Record) -> int | None:
        return numbers.get(
            (span.integer("start"), span.integer("end"), span.label("label") if span.get("label") else None)
        )

    for each in record.children("relations"):
        head, tail = number_of(each.child("head_span")), number_of(each.child("child_span"))
        if head is None or tail is None:
            losses.add("Left out {} with an end that is no span", "relation", record.place)
        else:
            yield Relation(head, tail, each.label("label"), each.confidence())


def _tokens(record: Record, text: str, losses: Losses) -> Tokens | None:
    """Prodigy marks no sentences, so the text is one, unless tokens have "is_sent_start"."""
    if not record.get("tokens"):
        return None
    if not all(isinstance(token, dict) for token in record.typed("tokens", list)):
        losses.add("Left out the tokens of {}, as they have no offsets", "text", record.place)
        return None
    given = [token for token in record.children("tokens") if token.typed("text", str).strip()]
    marks = [Mark(each.integer("start"), each.integer("end"), "", record.place, each.get("text")) for each in given]
    if not all(mark.fits(text) for mark in marks) or any(one.end > other.start for one, other in pairwise(marks)):
        losses.add("Left out the tokens of {}, as their offsets do not fit", "text", record.place)
        return None
    starts, ends = np.array([mark[:2] for mark in marks], np.int64).reshape(-1, 2).T
    breaks = [number for number, token in enumerate(given) if number and token.get("is_sent_start")]
    pos = [token.typed("pos", str) for token in given] if given and all("pos" in token for token in given) else None
    return Tokens(starts, ends, np.array([*breaks, len(given)]), pos)


def _fields(document: Document) -> dict[str, Any]:
    offset = offset_of(document)
    spans = [_span_fields(span, offset) for span in document.spans]
    fields = {"id": document.id, "text": document.text, "spans": spans}
    if document.relations:
        fields["relations"] = [
            present(label=label, head_span=spans[head], child_span=spans[tail], confidence=confidence)
            for head, tail, label, confidence in document.relations
        ]
    return fields


def _span_fields(span: Span, offset: int) -> dict[str, Any]:
    fields = {"start": offset + span.start, "end": offset + span.end, "label": span.label, "text": span.text}
    if span.confidence is not None:
        fields["confidence"] = span.confidence
    return fields


def _fields_with_tokens(document: Document) -> dict[str, Any]:
    """Prodigy wants the numbers of a span's first and last token, and of the last token at each end of a relation."""
    assert document.tokens is not None
    starts, ends, sentence_ends, pos = document.tokens
    fields, firsts = _fields(document), {0, *sentence_ends.tolist()}
    for span, entity in zip(fields["spans"], entities_in(document), strict=True):
        span.update(token_start=entity.start, token_end=entity.end - 1)
    for relation in fields.get("relations", ()):
        relation.update(head=relation["head_span"]["token_end"], child=relation["child_span"]["token_end"])
    fields["tokens"] = [
        present(
            text=document.text[start:end],
            start=start,
            end=end,
            id=number,
            ws=document.text[end : end + 1].isspace(),
            pos=pos[number] if pos else None,
            is_sent_start=number in firsts or None,
        )
        for number, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True))
    ]
    return fields
