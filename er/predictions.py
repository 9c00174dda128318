"""Predicted sentences, from a batch's decision."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from er.annotations import Entity, Relation, Sentence
from er.features.batch import Batch
from er.inference.graph import Labels, Pairs, offsets
from er.inference.solutions import Overturned, named_relations, overturned
from er.inference.solver import Decision
from er.learning.opinions import ByLabel, Opinions


@dataclass(frozen=True)
class Prediction(Sentence):
    """The given tokens and spans in their order, with predicted types and relations, each with a confidence."""

    overturned: Sequence[Overturned] = ()
    is_optimal: bool = True
    """False if the solver's time ran out. The labels are valid all the same."""


def in_given_order(batch: Batch, opinions: Opinions) -> tuple[Pairs, Opinions]:
    """Number the entities as the sentences do, and no longer by their place in the text."""
    place = np.argsort(batch.order)
    objective, confidence = (ByLabel(each.entities[place], each.relations) for each in opinions[:2])
    local = Labels(opinions.local.types[place], opinions.local.relations)
    return Pairs(*(batch.order[side] for side in batch.pairs)), Opinions(objective, confidence, local)


def predictions(batch: Batch, pairs: Pairs, opinions: Opinions, decision: Decision) -> list[Prediction]:
    schema, labels, confidence = batch.schema, decision.labels, opinions.confidence
    sentence_of, firsts = batch.sentence.tolist(), offsets(batch.sizes).tolist()
    relations: list[list[Relation]] = [[] for _ in batch.sentences]
    for pair, direction, (head, tail, label, _) in named_relations(schema, pairs, labels):
        first = firsts[sentence_of[head]]
        belief = confidence.relations.item(pair, direction, labels.relations.item(pair, direction))
        relations[sentence_of[head]].append(Relation(head - first, tail - first, label, min(belief, 1.0)))
    changes: list[list[Overturned]] = [[] for _ in batch.sentences]
    for entities, local, final in overturned(schema, pairs, opinions.local, labels):
        number = sentence_of[entities[0]]
        changes[number].append(Overturned(tuple(entity - firsts[number] for entity in entities), local, final))
    beliefs = confidence.entities[np.arange(len(labels.types)), labels.types].clip(0, 1).tolist()
    typed = zip(map(schema.entity_labels.__getitem__, labels.types.tolist()), beliefs, strict=True)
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
