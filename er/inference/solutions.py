"""Inference on one sentence's scores, wherever they come from, with labels by name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from er.annotations import Relation
from er.errors import InputError
from er.inference.constraints import Constraint
from er.inference.graph import Labels, Pairs, Scores, pairs_of_one_sentence
from er.inference.solver import Solver
from er.kernels import Array, kernel
from er.schema import UNRELATED, Schema

_LARGEST_SCORE = 1e9
_IMPOSSIBLE = 1e6


class Overturned(NamedTuple):
    """A decision that inference changed. `entities` is one entity, or a head and a tail."""

    entities: tuple[int, ...]
    local: str
    final: str


class Solution(NamedTuple):
    types: list[str]
    relations: list[Relation]
    """A symmetric relation stands once, with the earlier entity as its head."""
    objective: float
    is_optimal: bool
    """False if time ran out. The labels are valid all the same."""
    overturned: list[Overturned]


class Inference:
    """The best valid labels under your own scores. Keep one for many sentences, and use one on each thread.

    `entity_scores[entity]` follows `schema.entity_labels`, whose last, "not an entity", may be left out.
    `relation_scores[head, tail]` follows `schema.relation_labels`, whose last is no relation. Where scores depend on
    the arguments' types, give each relation a column for each of its `allowed` pairs. The diagonal is ignored.
    """

    def __init__(self, schema: Schema, time_limit: float | None = None) -> None:
        self.schema, self.solver = schema, Solver(schema, time_limit)

    def solve(
        self, entity_scores: ArrayLike, relation_scores: ArrayLike, constraints: Sequence[Constraint] = ()
    ) -> Solution:
        schema, scores = self.schema, self._scores(entity_scores, relation_scores)
        labels, unproved = self.solver.decide(scores, constraints)
        total, *local = _appraise(*scores.pairs, scores.entities, scores.gains, *labels, *schema.signatures[:3])
        return Solution(
            [schema.entity_labels[type_] for type_ in labels.types.tolist()],
            list(_named_relations(schema, scores.pairs, labels)),
            total + scores.unrelated,
            not unproved,
            list(overturned(schema, scores.pairs, Labels(*local), labels)),
        )

    def lp_text(
        self, entity_scores: ArrayLike, relation_scores: ArrayLike, constraints: Sequence[Constraint] = ()
    ) -> str:
        """The whole integer program, as an `.lp` file holds it."""
        return self.solver.lp_text(self._scores(entity_scores, relation_scores), constraints)

    def _scores(self, entity_scores: ArrayLike, relation_scores: ArrayLike) -> Scores:
        entities, relations = np.array(entity_scores, float, order="C"), np.asarray(relation_scores, float)
        count, types, of_signature = len(entities), len(self.schema.entities), self.schema.signatures.relation
        if not count:
            entities, relations = np.zeros((0, types)), np.zeros((0, 0, len(of_signature) + 1))
        if entities.shape not in ((count, types), (count, types + 1)):
            raise InputError(f"Entity scores have the shape {entities.shape}. Give each entity {types} or {types + 1}.")
        by_label = (count, count, len(self.schema.relation_labels))
        if relations.shape not in (by_label, (count, count, len(of_signature) + 1)):
            raise InputError(f"Relation scores have the shape {relations.shape}, and {by_label} is wanted.")
        pairs = pairs_of_one_sentence(count)
        by_pair = _by_pair(*pairs, relations)
        if not (_made_finite(entities.ravel()) and _made_finite(by_pair.ravel())):
            raise InputError(f"A score is NaN or above {_LARGEST_SCORE:g} in size. Only -inf, for impossible, may be.")
        columns = of_signature if relations.shape == by_label else np.arange(len(of_signature))
        return Scores.of(pairs, entities, by_pair, columns)


def _named_relations(schema: Schema, pairs: Pairs, labels: Labels) -> Iterator[Relation]:
    for pair, direction, head, tail in pairs.directed(labels.relations != UNRELATED):
        relation = schema.relations[labels.relations.item(pair, direction)]
        if not (direction and relation.symmetric):
            yield Relation(head, tail, relation.name)


def overturned(schema: Schema, pairs: Pairs, local: Labels, final: Labels) -> Iterator[Overturned]:
    for entity in (local.types != final.types).nonzero()[0].tolist():
        yield Overturned((entity,), *(schema.entity_labels[labels.types[entity]] for labels in (local, final)))
    for pair, direction, head, tail in pairs.directed(local.relations != final.relations):
        names = (schema.relation_labels[labels.relations[pair, direction]] for labels in (local, final))
        yield Overturned((head, tail), *names)


@kernel
def _by_pair(left: Array, right: Array, relations: Array) -> Array:
    by_pair = np.empty((len(left), 2, relations.shape[2]))
    for pair in range(len(left)):
        for label in range(relations.shape[2]):
            by_pair[pair, 0, label] = relations[left[pair], right[pair], label]
            by_pair[pair, 1, label] = relations[right[pair], left[pair], label]
    return by_pair


@kernel
def _made_finite(scores: Array) -> bool:
    """SCIP takes no infinite score."""
    for n, score in enumerate(scores):
        if score == -np.inf:
            scores[n] = -_IMPOSSIBLE
        elif not abs(score) <= _LARGEST_SCORE:
            return False
    return True


@kernel
def _appraise(
    left: Array, right: Array, entities: Array, gains: Array, types: Array, relations: Array,
    relation: Array, head: Array, tail: Array,
) -> tuple[float, Array, Array]:  # fmt: skip
    """What these labels score above no relations at all, and the labels that each would choose by itself."""
    total, local_types, local_relations = 0.0, types.copy(), np.full(relations.shape, UNRELATED)
    for entity, row in enumerate(entities):
        total += row[types[entity]]
        local_types[entity] = row.argmax()
    for pair in range(len(left)):
        for direction, (one, other) in enumerate(((left[pair], right[pair]), (right[pair], left[pair]))):
            most = 0.0
            for k, gain in enumerate(gains[pair, direction]):
                if relation[k] == relations[pair, direction] and head[k] == types[one] and tail[k] == types[other]:
                    total += gain
                if gain > most:
                    most, local_relations[pair, direction] = gain, relation[k]
    return total, local_types, local_relations
