"""SpERT's JSON: a list of sentences. An entity's `end` is exclusive, and a relation counts entities.

{"tokens": ["Ada", "of", "London"], "relations": [{"type": "Live_In", "head": 0, "tail": 1}],
 "entities": [{"type": "Peop", "start": 0, "end": 1}, {"type": "Loc", "start": 2, "end": 3}]}
"""

from collections.abc import Iterable
from typing import Any, TextIO

from er.annotations import Entity, Relation, Sentence
from fstpattern.errors import Losses
from fstpattern.formats.aligning import sentences_of, with_tokens
from fstpattern.formats.document import UNNAMED_CLASS, Document
from fstpattern.formats.records import Record, present, to_json


def recognises(record: Record) -> bool:
    return "tokens" in record and "entities" in record


def read(record: Record, losses: Losses) -> Document:
    tokens = record.strings("tokens")
    entities = [_entity(each, len(tokens), losses) for each in record.children("entities")]
    relations = [_relation(each, len(entities)) for each in record.children("relations")]
    pos = record.strings("pos") if "pos" in record else None
    if pos is not None and len(pos) != len(tokens):
        raise record.error(f'"pos" has {len(pos)} tags for {len(tokens)} tokens. Give one for each.')
    return Document.from_tokens(record.id("orig_id"), [tokens], entities, relations, pos)


def write(documents: Iterable[Document], file: TextIO) -> None:
    """One sentence on each line of the list."""
    file.write("[")
    sentences = (sentence for document in with_tokens(documents) for sentence in sentences_of(document))
    for number, sentence in enumerate(sentences):
        file.write(f"{',' if number else ''}\n{to_json(_fields(sentence))}")
    file.write("\n]\n")


def _entity(record: Record, length: int, losses: Losses) -> Entity:
    start, end = record.integer("start"), record.integer("end")
    if not 0 <= start < end <= length:
        raise record.error(f'the entity {start}:{end} is not within the {length} tokens. "end" is the token after it.')
    has_label = record.get("type") not in (None, "")
    losses.add(f'Gave the class {UNNAMED_CLASS} to {{}} with no "type"', "span", record.place, not has_label)
    return Entity(start, end, record.label("type") if has_label else UNNAMED_CLASS, record.confidence())


def _relation(record: Record, count: int) -> Relation:
    head, tail = record.integer("head"), record.integer("tail")
    if not (0 <= head < count and 0 <= tail < count):
        raise record.error(f"a relation joins entities {head} and {tail}, but there are {count}. They count from 0.")
    return Relation(head, tail, record.label("type"), record.confidence())


def _fields(sentence: Sentence) -> dict[str, Any]:
    return present(
        tokens=sentence.tokens,
        pos=sentence.pos,
        entities=[
            present(type=label, start=start, end=end, confidence=confidence)
            for start, end, label, confidence in sentence.entities
        ],
        relations=[
            present(type=label, head=head, tail=tail, confidence=confidence)
            for head, tail, label, confidence in sentence.relations
        ],
        orig_id=sentence.id,
    )
