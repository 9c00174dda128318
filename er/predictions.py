"""Predicted sentences, from a batch's decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from er.annotations import Entity, Relation, Sentence
from er.features.batch import Batch
from er.inference.graph import Labels, Pairs, offsets
from er.inference.solutions import Overturned, overturned
from er.inference.solver import Decision
from er.kernels import Array
from er.learning.opinions import ByLabel, Opinions
from er.schema import UNRELATED, Schema


@dataclass(frozen=True)
class Prediction(Sentence):
    """The given tokens and spans in their order, with predicted types and relations, each with a confidence."""

    overturned: Sequence[Overturned] = ()
    is_optimal: bool = True
    """False if the solver's time ran out. The labels are valid all the same."""


class Decided(NamedTuple):
    """Numbers in the schema and in the batch. A symmetric relation stands once."""

    types: Array
    type_confidences: Array
    heads: Array
    tails: Array
    relations: Array
    confidences: Array


def decided(schema: Schema, pairs: Pairs, opinions: Opinions, decision: Decision) -> Decided:
    (types, relations), confidence = decision.labels, opinions.confidence
    is_stated = relations != UNRELATED
    is_stated[:, 1] &= ~np.isin(relations[:, 1], schema.signatures.relation[schema.signatures.mirror >= 0])
    stated = is_stated.nonzero()
    of_types = confidence.entities[np.arange(len(types)), types]
    of_relations = confidence.relations[*stated, relations[stated]]
    return Decided(
        types, of_types.clip(0, 1), pairs.heads[stated], pairs.tails[stated], relations[stated], of_relations.clip(0, 1)
    )


def in_given_order(batch: Batch, opinions: Opinions) -> tuple[Pairs, Opinions]:
    """Number the entities as the sentences do, and no longer by their place in the text."""
    place = np.argsort(batch.order)
    objective, confidence = (ByLabel(each.entities[place], each.relations) for each in opinions[:2])
    local = Labels(opinions.local.types[place], opinions.local.relations)
    return Pairs(*(batch.order[side] for side in batch.pairs)), Opinions(objective, confidence, local)


def predictions(batch: Batch, pairs: Pairs, opinions: Opinions, decision: Decision) -> list[Prediction]:
    schema, labels = batch.schema, decision.labels
    types, beliefs, *stated = (column.tolist() for column in decided(schema, pairs, opinions, decision))
    sentence_of, firsts = batch.sentence.tolist(), offsets(batch.sizes).tolist()
    relations: list[list[Relation]] = [[] for _ in batch.sentences]
    for head, tail, relation, belief in zip(*stated, strict=True):
        first, label = firsts[sentence_of[head]], schema.relation_labels[relation]
        relations[sentence_of[head]].append(Relation(head - first, tail - first, label, belief))
    changes: list[list[Overturned]] = [[] for _ in batch.sentences]
    for entities, local, final in overturned(schema, pairs, opinions.local, labels):
        number = sentence_of[entities[0]]
        changes[number].append(Overturned(tuple(entity - firsts[number] for entity in entities), local, final))
    typed = zip(map(schema.entity_labels.__getitem__, types), beliefs, strict=True)
    unproved = {sentence_of[entity] for entity in decision.unproved}
    return [
        Prediction(
            given.tokens,
            [Entity(entity[0], entity[1], *next(typed)) for entity in given.entities],
            sorted(relations[number]),
            given.pos,
            given.id,
            changes[number],
            number not in unproved,
        )
        for number, given in enumerate(batch.sentences)
    ]
