"""Label Studio's exports. JSON has each task's `data` and the `result` of each annotation, and JSON-MIN is flat.

{"data": {"text": "Ada wrote"}, "annotations": [{"result": [
    {"id": "a", "to_name": "text", "type": "labels", "value": {"start": 0, "end": 3, "labels": ["PER"]}}]}]}
{"text": "Ada wrote", "label": [{"start": 0, "end": 3, "text": "Ada", "labels": ["PER"]}]}
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from er.annotations import Relation
from fstpattern.errors import Losses
from fstpattern.formats.document import UNNAMED_CLASS, UNNAMED_RELATION, Document, Span
from fstpattern.formats.offsets import Mark, could_fit, spans_at
from fstpattern.formats.opening import open_lines
from fstpattern.formats.records import Record, read_records
from fstpattern.text.text_file import TextFile

_ADDRESS = re.compile(r"(?:/|\w+://)\S+|/data/(?:upload|local-files)/.*")
_BOOKKEEPING = ("annotator", "created_at", "updated_at")
_TEXT_FIELDS = ("text", "body", "content")
_BETWEEN_FIELDS = "\n\n"


def recognises(record: Record) -> bool:
    is_full = isinstance(record.get("data"), dict) and "annotations" in record
    return is_full or bool(_span_fields(record)) or ("annotation_id" in record and "annotator" in record.fields)


def read(record: Record, losses: Losses) -> Document | None:
    if not isinstance(record.get("data"), dict):
        marks = [
            (field, mark) for field in _span_fields(record) for each in record.children(field) for mark in _marks(each)
        ]
        losses.add("Left out {} that nobody labelled", "task", record.place, not (marks or "annotation_id" in record))
        return _document(record, record, marks, losses) if marks or "annotation_id" in record else None
    annotations = [each for each in record.children("annotations") if not each.get("was_cancelled")]
    if not annotations:
        losses.add("Left out {} that nobody labelled", "task", record.place)
        return None
    message = "Left out {}, as a task's ground truth or else its first annotation is read"
    losses.add(message, "further annotation", record.place, len(annotations) - 1)
    results = max(annotations, key=lambda each: bool(each.get("ground_truth"))).children("result")
    marks = []
    numbers: dict[str, int] = {}
    for result in results:
        if result.get("type") == "labels":
            numbers.setdefault(result.reference("id") if "id" in result else "", len(marks))
            marks += ((str(result.get("to_name")), mark) for mark in _marks(result.child("value")))
        elif result.get("type") != "relation":
            losses.add("Left out {}, as only spans and relations are read", "other result", record.place)
    document = _document(record, record.child("data"), marks, losses)
    return replace(document, relations=list(_relations(results, numbers, losses)))


def is_further_annotation(record: Record, earlier: Record) -> bool:
    """JSON-MIN has a record for each annotation of a task, one after another."""
    return "annotation_id" in record and "id" in record and record.get("id") == earlier.get("id")


def read_texts(file: TextFile, encoding: str) -> Iterator[Document]:
    """Every task, labelled or not."""
    with open_lines(file, encoding) as opened:
        for record in read_records(opened):
            yield read(record, Losses()) or _document(
                record, record.child("data") if "annotations" in record else record, [], Losses()
            )


def _span_fields(record: Record) -> list[str]:
    """Of JSON-MIN, where each is named after the project's own tag."""
    lists = ((field, value) for field, value in record.fields.items() if isinstance(value, list) and value)
    return [field for field, (first, *_) in lists if isinstance(first, dict) and {"start", "labels"} <= first.keys()]


def _marks(value: Record) -> list[Mark]:
    quote = value.typed("text", str) if "text" in value else None
    start, end = value.integer("start"), value.integer("end")
    return [Mark(start, end, label, value.place, quote) for label in value.strings("labels") or [UNNAMED_CLASS]]


def _document(task: Record, data: Record, marks: Sequence[tuple[str, Mark]], losses: Losses) -> Document:
    """Each mark comes with the name of the tag that it was made in. Fields that were labelled are joined in order."""
    by_tag: defaultdict[str, list[Mark]] = defaultdict(list)
    for tag, mark in marks:
        by_tag[tag].append(mark)
    fields = {tag: _field_of(data, tag, own) for tag, own in (by_tag or {"": []}).items()}
    used = [field for field in data.fields if field in fields.values()]
    text, spans = "", dict[str, Iterator[Span]]()
    for field in used:
        text += _BETWEEN_FIELDS * (field != used[0])
        for tag in (tag for tag in by_tag if fields[tag] == field):
            own = spans_at(data.get(field), by_tag[tag], losses)
            spans[tag] = iter([span._replace(start=span.start + len(text), end=span.end + len(text)) for span in own])
        text += data.get(field)
    return Document(task.id(), text, [next(spans[tag]) for tag, _ in marks])


def _field_of(data: Record, tag: str, marks: Sequence[Mark]) -> str:
    """An export does not say which field a tag showed: one that the spans fit, by its name or else its length."""
    texts = {key: value for key, value in data.fields.items() if isinstance(value, str) and key not in _BOOKKEEPING}
    if not texts:
        raise data.error("no field of the task holds a text. Export the tasks with their texts.")

    def merit(key: str) -> tuple[bool, ...]:
        is_quoted = any(mark.quote for mark in marks)
        return (
            is_quoted and could_fit(texts[key], marks),
            key == tag,
            key in _TEXT_FIELDS,
            not _ADDRESS.fullmatch(texts[key]),
        )

    field = max(texts, key=lambda key: (merit(key), len(texts[key])))
    if _ADDRESS.fullmatch(texts[field]) and not merit(field)[0]:
        raise data.error(
            f'"{field}" holds the address of a file, and not its text. Put each text in the place of its address.'
        )
    return field


def _relations(results: Sequence[Record], numbers: Mapping[str, int], losses: Losses) -> Iterator[Relation]:
    """An arrow that points both ways is two relations."""
    for result in results:
        if result.get("type") != "relation":
            continue
        source, target = numbers.get(result.reference("from_id")), numbers.get(result.reference("to_id"))
        if source is None or target is None:
            losses.add("Left out {} with an end that is no span", "relation", result.place)
            continue
        for label in result.strings("labels") if result.get("labels") else [UNNAMED_RELATION]:
            if result.get("direction") != "left":
                yield Relation(source, target, label)
            if result.get("direction") in ("left", "bi"):
                yield Relation(target, source, label)
