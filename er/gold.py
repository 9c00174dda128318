"""Annotations, checked and turned into a schema's numbers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from er.annotations import Entity, Relation, Sentence
from er.errors import InputError, counted, some_of, warn
from er.features.batch import Batch
from er.inference.graph import Labels, offsets
from er.schema import NOT_AN_ENTITY, UNKNOWN, UNRELATED, RelationType, Schema

MOST_ENTITIES = 300
"""In one sentence. Work grows with the square of their number."""
_TOKENS_QUOTED = 6


def check_spans(sentence: Sentence) -> None:
    """All that prediction needs of a sentence."""
    count = len(sentence.tokens)
    if isinstance(sentence.tokens, str):
        raise InputError("its tokens are one string. Split it into a list.")
    if sentence.pos and len(sentence.pos) != count:
        raise InputError(f"it has {counted(count, 'token')} but {counted(len(sentence.pos), 'part-of-speech tag')}.")
    if len(sentence.entities) > MOST_ENTITIES:
        raise InputError(f"it has {len(sentence.entities):,} entities, and the most is {MOST_ENTITIES}. Split it.")
    for start, end, *_ in sentence.entities:
        if not 0 <= start < end <= count:
            raise InputError(
                f"the span {start}:{end} is empty or outside its {counted(count, 'token')}. "
                "Spans count tokens from 0, and leave out their end."
            )


def canonical(sentences: Sequence[Sentence], schema: Schema | None) -> tuple[list[Sentence], Schema]:
    """As perfect predictions would be: in the schema's names, with no unrelated pair, and a symmetric relation once.

    Without a schema, it is read off the sentences.
    """
    if not any(sentence.entities or sentence.relations for sentence in sentences):
        raise InputError("The labelled data has no entities, so there is nothing to learn from.")
    for number, sentence in enumerate(sentences):
        with about(sentence, number):
            check_spans(sentence)
            _check_arguments(sentence)
    schema = schema or Schema.read_off(sentences)
    checked, passed_over = [], []
    for number, sentence in enumerate(sentences):
        with about(sentence, number):
            entities = [Entity(*e[:2], schema.entity_labels[schema.entity_number(e.label)]) for e in sentence.entities]
            relations, has_extra = _relations(replace(sentence, entities=entities), schema)
        checked.append(Sentence(sentence.tokens, entities, relations, sentence.pos, sentence.id))
        passed_over += [_name(sentence, number)] if has_extra else []
    if passed_over:
        warn(
            "A pair takes one relation in each direction, and no entity relates to itself. Others were passed over in "
            f"{counted(len(passed_over), 'sentence')}: {some_of(passed_over, 3)}."
        )
    return checked, schema


def gold_labels(batch: Batch) -> Labels:
    """Of `canonical` sentences, in the order of the batch's entities and pairs."""
    schema = batch.schema
    related: dict[tuple[int, int], int] = {}
    types: list[int] = []
    for sentence in batch.sentences:
        for head, tail, label, _ in sentence.relations:
            number, first = schema.relation_number(label), len(types)
            related |= dict.fromkeys(_directions(first + head, first + tail, schema.relations[number]), number)
        types += [schema.entity_number(entity.label) for entity in sentence.entities]
    relations = np.array([related.get(pair, UNRELATED) for pair in _ends(batch)], np.int64).reshape(-1, 2)
    return Labels(np.array(types, np.int64)[batch.order], relations)


def partial_labels(batch: Batch, given: Sequence[Sentence]) -> Labels:
    """`gold_labels`, where a pair is `UNKNOWN` unless the sentences as they were given say something of it."""
    firsts = offsets(batch.sizes).tolist()
    marked = {
        (first + each.head, first + each.tail)
        for first, own in zip(firsts, given, strict=False)
        for each in own.relations
    }
    types, relations = gold_labels(batch)
    is_marked = np.array([pair in marked for pair in _ends(batch)], np.bool_).reshape(-1, 2)
    return Labels(types, np.where(is_marked | (relations != UNRELATED), relations, UNKNOWN))


def _ends(batch: Batch) -> Iterator[tuple[int, int]]:
    """The head and the tail of each pair and direction, numbered as they were given."""
    return zip(*(batch.order[side].ravel().tolist() for side in (batch.pairs.heads, batch.pairs.tails)), strict=True)


def _check_arguments(sentence: Sentence) -> None:
    count = len(sentence.entities)
    for head, tail, label, _ in sentence.relations:
        for missing in (entity for entity in (head, tail) if entity not in range(count)):
            raise InputError(f'"{label}" names entity {missing}, but there are {count}, counted from 0.')


def _directions(head: int, tail: int, relation: RelationType) -> list[tuple[int, int]]:
    return [(head, tail), (tail, head)] if relation.symmetric else [(head, tail)]


def _relations(sentence: Sentence, schema: Schema) -> tuple[list[Relation], bool]:
    """Raises an error if they break the schema. Also tells whether a second label or a loop was passed over."""
    types = [entity.label for entity in sentence.entities]
    if NOT_AN_ENTITY in types:
        raise InputError(f'"{NOT_AN_ENTITY}" is no type to learn. Remove the span, or rename its label.')
    related: dict[tuple[int, int], int] = {}
    has_extra = False
    for head, tail, label, _ in sentence.relations:
        if (number := schema.relation_number(label)) == UNRELATED:
            continue
        relation = schema.relations[number]
        if (types[head], types[tail]) not in relation.allowed:
            raise InputError(
                f'"{label}" relates {_quoted(sentence, head)} ({types[head]}) to {_quoted(sentence, tail)} '
                f"({types[tail]}), but the schema allows only {some_of(map(' to '.join, relation.allowed))}. "
                "Correct one or the other."
            )
        ends = _directions(head, tail, relation)
        if head == tail or any(related.get(each, number) != number for each in ends):
            has_extra = True
        else:
            related |= dict.fromkeys(ends, number)
    uses = Counter((number, side, ends[side]) for ends, number in related.items() for side in (0, 1))
    for (number, side, entity), count in uses.items():
        if count > (limit := schema.signatures.limits[number, side]):
            raise InputError(
                f'{_quoted(sentence, entity)} is the {("head", "tail")[side]} of "{schema.relations[number].name}" '
                f"{count} times, but the schema's limit is {limit}. Correct one or the other."
            )
    place = [(start, -end, number) for number, (start, end, *_) in enumerate(sentence.entities)]
    relations = [
        Relation(head, tail, schema.relations[number].name)
        for (head, tail), number in sorted(related.items())
        if place[head] < place[tail] or not schema.relations[number].symmetric
    ]
    return relations, has_extra


@contextmanager
def about(sentence: Sentence, number: int) -> Iterator[None]:
    """Put the sentence in front of any complaint."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Sentence {_name(sentence, number)}: {error}") from None


def _name(sentence: Sentence, number: int) -> str:
    opening = " ".join(sentence.tokens[:_TOKENS_QUOTED]) + " ..." * (len(sentence.tokens) > _TOKENS_QUOTED)
    return f'{number + 1 if sentence.id is None else sentence.id} ("{opening}")'


def _quoted(sentence: Sentence, entity: int) -> str:
    return f'"{" ".join(sentence.tokens[slice(*sentence.entities[entity][:2])])}"'
