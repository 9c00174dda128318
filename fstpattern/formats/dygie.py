"""DyGIE's documents. Tokens count from the start of the document, and an end is inclusive.

{"doc_key": "a", "sentences": [["Ada", "of", "London"]], "ner": [[[0, 0, "Peop"], [2, 2, "Loc"]]],
 "relations": [[[0, 0, 2, 2, "Live_In"]]]}
"""

from er.annotations import Entity, Relation
from fstpattern.errors import Losses
from fstpattern.formats.document import Document
from fstpattern.formats.records import Record


def recognises(record: Record) -> bool:
    return "sentences" in record and "ner" in record


def read(record: Record, losses: Losses) -> Document:
    sentences = [each.strings("sentences") for each in _by_sentence(record, "sentences")]
    length = sum(map(len, sentences))
    entities = [entity_of(each, length) for each in _items(record, "ner", ("start", "end", "label"))]
    numbers = {(entity.start, entity.end - 1): number for number, entity in enumerate(entities)}
    relations = []
    for each in _items(record, "relations", ("head start", "head end", "tail start", "tail end", "label")):
        head, tail = (
            numbers.get((each.integer(f"{end} start"), each.integer(f"{end} end"))) for end in ("head", "tail")
        )
        if head is None or tail is None:
            losses.add("Left out {} with an end that is no entity", "relation", record.place)
        else:
            relations.append(Relation(head, tail, each.label("label")))
    clusters = record.typed("clusters", list) if "clusters" in record else []
    losses.add("Left out {}, as only spans and relations are read", "coreference cluster", record.place, len(clusters))
    losses.add(
        "Left out {}, as only spans and relations are read",
        "event",
        record.place,
        len(_items(record, "events", ("trigger",))),
    )
    return Document.from_tokens(record.id("doc_key"), sentences, entities, relations)


def _by_sentence(record: Record, key: str) -> list[Record]:
    """For each sentence, a record that has only that sentence's part of the field."""
    return [record.inner({key: part}) for part in record.typed(key, list)]


def _items(record: Record, key: str, names: tuple[str, ...]) -> list[Record]:
    sentences = _by_sentence(record, key) if key in record else []
    return [item for sentence in sentences for item in sentence.children(key, names)]


def entity_of(record: Record, length: int) -> Entity:
    start, end = record.integer("start"), record.integer("end")
    if not 0 <= start <= end < length:
        raise record.error(f"the entity [{start}, {end}] is not within the {length} tokens. Its end is its last token.")
    return Entity(start, end + 1, record.label("label"))
