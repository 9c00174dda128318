"""doccano's exports: spans as lists, or spans as objects with relations between their ids.

{"text": "Ada wrote", "label": [[0, 3, "PER"]]}
{"text": "Ada wrote", "entities": [{"id": 4, "start_offset": 0, "end_offset": 3, "label": "PER"}], "relations": []}
"""

from er.annotations import Relation
from fstpattern.errors import Losses
from fstpattern.formats.document import Document
from fstpattern.formats.offsets import Mark, spans_at
from fstpattern.formats.records import Record

_TEXT_FIELDS = ("text", "data", "column_data")
_SPAN_FIELDS = ("entities", "label", "labels", "column_label")


def recognises(record: Record) -> bool:
    return any(
        isinstance(spans := record.get(key), list) and all(isinstance(span, list | dict) for span in spans)
        for key in _SPAN_FIELDS
    )


def read(record: Record, losses: Losses) -> Document:
    text = record.typed(next((key for key in _TEXT_FIELDS if key in record), "text"), str)
    key = next((key for key in _SPAN_FIELDS if record.get(key)), "label")
    entities = record.children(key, ("start", "end", "label"))
    numbers = {entity.reference("id"): number for number, entity in enumerate(entities) if "id" in entity}

    def number_of(relation: Record, end: str) -> int:
        if (id := relation.reference(end)) not in numbers:
            raise record.error(f'a relation has the "{end}" {id}, which no entity has. Correct it, or remove it.')
        return numbers[id]

    relations = [
        Relation(number_of(each, "from_id"), number_of(each, "to_id"), each.label("type"))
        for each in record.children("relations")
    ]
    return Document(record.id(), text, spans_at(text, list(map(_mark, entities)), losses), relations)


def _mark(entity: Record) -> Mark:
    start, end = ("start", "end") if "start" in entity else ("start_offset", "end_offset")
    return Mark(entity.integer(start), entity.integer(end), entity.label("label"), entity.place)
