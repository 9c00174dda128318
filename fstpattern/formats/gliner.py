"""GLiNER's training data. An entity's end is its last token, and a relation counts entities.

{"tokenized_text": ["Ada", "of", "London"], "ner": [[0, 0, "person"], [2, 2, "city"]], "relations": [[0, 1, "in"]]}
"""

from er.annotations import Entity, Relation
from fstpattern.errors import Losses
from fstpattern.formats.document import Document
from fstpattern.formats.dygie import entity_of
from fstpattern.formats.records import Record


def recognises(record: Record) -> bool:
    return "tokenized_text" in record and "ner" in record


def read(record: Record, losses: Losses) -> Document:
    tokens = record.strings("tokenized_text")
    entities = [entity_of(each, len(tokens)) for each in record.children("ner", ("start", "end", "label"))]
    relations = [_relation(each, entities) for each in record.children("relations", ("head", "tail", "relation_text"))]
    return Document.from_tokens(record.id(), [tokens], entities, relations)


def _relation(record: Record, entities: list[Entity]) -> Relation:
    """GLiREL gives each end as an object, with its first and last token as its position."""
    places = [[entity.start, entity.end - 1] for entity in entities]

    def number_of(end: str) -> int:
        if isinstance(record.get(end), dict) and (position := record.child(end).get("position")) in places:
            return places.index(position)
        if not isinstance(record.get(end), dict) and 0 <= record.integer(end) < len(entities):
            return record.integer(end)
        raise record.error(f"a relation's {end} is none of the {len(entities)} entities. Correct it, or remove it.")

    return Relation(number_of("head"), number_of("tail"), record.label("relation_text"))
