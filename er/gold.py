"""Annotations, checked and turned into a schema's numbers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from er.annotations import Sentence
from er.errors import InputError, counted, some_of, warn
from er.features.batch import Batch
from er.inference.graph import Labels
from er.schema import NOT_AN_ENTITY, UNRELATED, Schema

MOST_ENTITIES = 300
"""In one sentence. Work grows with the square of their number."""
_TOKENS_QUOTED = 6

Related = dict[tuple[int, int], int]
"""The relation of each related head and tail. A symmetric one stands in both directions."""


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


def check_annotations(sentences: Sequence[Sentence]) -> None:
    """All that can be checked without a schema."""
    if not any(sentence.entities or sentence.relations for sentence in sentences):
        raise InputError("The labelled data has no entities, so there is nothing to learn from.")
    for number, sentence in enumerate(sentences):
        with about(sentence, number):
            check_spans(sentence)
            count = len(sentence.entities)
            for head, tail, label, _ in sentence.relations:
                for missing in (entity for entity in (head, tail) if entity not in range(count)):
                    raise InputError(f'"{label}" names entity {missing}, but there are {count}, counted from 0.')


def gold_labels(batch: Batch) -> Labels:
    """In the order of the batch's entities and pairs."""
    types: list[int] = []
    related: Related = {}
    passed_over = []
    for number, sentence in enumerate(batch.sentences):
        with about(sentence, number):
            own, has_extra = related_pairs(sentence, batch.schema)
            related |= {(head + len(types), tail + len(types)): label for (head, tail), label in own.items()}
            types += [batch.schema.entity_number(entity.label) for entity in sentence.entities]
        passed_over += [_name(sentence, number)] if has_extra else []
    if passed_over:
        warn(
            "A pair takes one relation in each direction, and no entity relates to itself. Others were passed over in "
            f"{counted(len(passed_over), 'sentence')}: {some_of(passed_over, 3)}."
        )
    ends = zip(*(batch.order[side].ravel().tolist() for side in (batch.pairs.heads, batch.pairs.tails)), strict=True)
    relations = np.array([related.get(pair, UNRELATED) for pair in ends], np.int64).reshape(-1, 2)
    return Labels(np.array(types, np.int64)[batch.order], relations)


def related_pairs(sentence: Sentence, schema: Schema) -> tuple[Related, bool]:
    """Raises an error if they break the schema. Also tells whether a second label or a loop was passed over."""
    types = [schema.entity_labels[schema.entity_number(entity.label)] for entity in sentence.entities]
    if NOT_AN_ENTITY in types:
        raise InputError(f'"{NOT_AN_ENTITY}" is no type to learn. Remove the span, or rename its label.')
    related: Related = {}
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
        ends = [(head, tail), (tail, head)][: 1 + relation.symmetric]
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
    return related, has_extra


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
