"""Label Studio's JSON export: tasks, each with its `data` and the `result` of each annotation.

{"data": {"text": "Ada wrote"}, "annotations": [{"result": [
    {"id": "a", "type": "labels", "value": {"start": 0, "end": 3, "text": "Ada", "labels": ["PER"]}}]}]}
"""

from collections.abc import Iterator, Mapping, Sequence

from er.annotations import Relation
from fstpattern.formats.document import UNNAMED_CLASS, UNNAMED_RELATION, Document
from fstpattern.formats.losses import Losses
from fstpattern.formats.offsets import Mark, from_utf16, spans_at
from fstpattern.formats.opening import open_lines
from fstpattern.formats.records import Record, read_records
from fstpattern.text.text_file import TextFile


def recognises(record: Record) -> bool:
    return isinstance(record.get("data"), dict) and "annotations" in record


def read(record: Record, losses: Losses) -> Document | None:
    annotations = [each for each in record.children("annotations") if not each.get("was_cancelled")]
    if not annotations:
        losses.add("Left out {} that nobody labelled", "task", record.place)
        return None
    message = "Left out {}, as a task's ground truth or else its first annotation is read"
    losses.add(message, "further annotation", record.place, len(annotations) - 1)
    results = max(annotations, key=lambda each: bool(each.get("ground_truth"))).children("result")
    marks: list[Mark] = []
    numbers: dict[str, int] = {}
    for result in results:
        if result.get("type") == "labels":
            numbers.setdefault(result.reference("id") if "id" in result else "", len(marks))
            marks += _marks(result.child("value"))
        elif result.get("type") != "relation":
            losses.add("Left out {}, as only spans and relations are read", "other result", record.place)
    text = _text(record.child("data"), marks)
    return Document(record.id(), text, spans_at(text, marks, losses), list(_relations(results, numbers, losses)))


def read_texts(file: TextFile, encoding: str) -> Iterator[Document]:
    """Every task, labelled or not."""
    with open_lines(file, encoding) as opened:
        for record in read_records(opened):
            yield read(record, Losses()) or Document(record.id(), _text(record.child("data"), []))


def _marks(value: Record) -> list[Mark]:
    quote = value.typed("text", str) if "text" in value else None
    start, end = value.integer("start"), value.integer("end")
    return [Mark(start, end, label, value.place, quote) for label in value.strings("labels") or [UNNAMED_CLASS]]


def _text(data: Record, marks: Sequence[Mark]) -> str:
    """An export does not say which field was labelled: it is "text", or else the longest that the spans fit."""
    texts = {key: value for key, value in data.fields.items() if isinstance(value, str)}
    if not texts:
        raise data.error('no field of "data" holds a text. Export the tasks with their texts.')

    def merit(key: str) -> tuple[bool, bool, int]:
        text = texts[key]
        fits = any(all(mark.fits(text) for mark in reading) for reading in (marks, from_utf16(text, marks)))
        return fits, key == "text", len(text)

    return texts[max(texts, key=merit)]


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
