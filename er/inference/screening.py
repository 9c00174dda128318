"""The part of inference that needs no solver, which for most sentences is all of it."""

from typing import NamedTuple

import numpy as np

from er.inference.graph import Labels, Scores
from er.kernels import Array, kernel
from er.schema import UNRELATED, Signatures

SETTLED = -1


class Screened(NamedTuple):
    labels: Labels
    """The best labels, except in disputed components."""
    gains: Array
    """As in the scores, but 0 where a relation is dominated. A symmetric one has both its gains in direction 0."""
    components: Array
    """For each entity, one number for its whole component if that is disputed, or else `SETTLED`."""
    is_disputed: bool


def screen(scores: Scores, signatures: Signatures, is_named: Array) -> Screened:
    """Drop dominated relations, and split what is left into connected components.

    Where each entity and pair of a component can have its own best label, that is the optimum. The others are
    disputed. So are the entities that users' constraints name, which make one component.
    """
    pairs, entities = scores.pairs, scores.entities
    relation, head, tail, mirror, limits = signatures
    labels = Labels(entities.argmax(axis=1), np.empty((len(pairs.left), 2), np.int64))
    gains = _positive_gains(scores.gains, mirror)
    _drop_dominated(*pairs, entities, labels.types, gains, is_named, head, tail, entities.copy())
    parents, in_conflict = np.arange(len(entities)), is_named.copy()
    uses = np.zeros((len(entities), len(limits), 2), np.int64)
    _choose(*pairs, gains, *labels, uses, parents, in_conflict, relation, head, tail, mirror, limits)
    components = np.empty(len(entities), np.int64)
    return Screened(labels, gains, components, _mark_disputed(parents, in_conflict, is_named, components))


@kernel
def _choose(
    left: Array, right: Array, gains: Array, types: Array, relations: Array,
    uses: Array, parents: Array, in_conflict: Array,
    relation: Array, head: Array, tail: Array, mirror: Array, limits: Array,
) -> None:  # fmt: skip
    """Give each pair its best relations, join their entities in `parents`, and mark those that break the schema."""
    for pair in range(len(left)):
        relations[pair, 0] = relations[pair, 1] = UNRELATED
        for direction in range(2):
            one, other = (right[pair], left[pair]) if direction else (left[pair], right[pair])
            best, most = 0, 0.0
            for k in range(len(relation)):
                gain = gains[pair, direction, k]
                if gain > most or (gain == most and types[one] == head[k] and types[other] == tail[k]):
                    best, most = k, gain
            if most == 0:
                continue
            parents[_root(parents, one)] = _root(parents, other)
            fits = types[one] == head[best] and types[other] == tail[best] and relations[pair, direction] == UNRELATED
            for turn in range(2 if mirror[best] >= 0 else 1):
                relations[pair, direction + turn] = relation[best]
                for side, entity in enumerate((other, one) if turn else (one, other)):
                    uses[entity, relation[best], side] += 1
                    fits &= uses[entity, relation[best], side] <= limits[relation[best], side]
            in_conflict[one] |= not fits


@kernel
def _positive_gains(given: Array, mirror: Array) -> Array:
    gains = np.empty(given.shape)
    for pair in range(len(given)):
        for signature, turned in enumerate(mirror):
            if turned >= 0:
                gains[pair, 0, signature] = max(given[pair, 0, signature] + given[pair, 1, turned], 0.0)
                gains[pair, 1, signature] = 0
            else:
                gains[pair, 0, signature] = max(given[pair, 0, signature], 0.0)
                gains[pair, 1, signature] = max(given[pair, 1, signature], 0.0)
    return gains


@kernel
def _drop_dominated(
    left: Array, right: Array, entities: Array, types: Array, gains: Array, is_named: Array, head: Array, tail: Array,
    at_best: Array,
) -> None:  # fmt: skip
    """An entity never takes a type that costs more than all the relations that it would allow could gain."""
    for is_summed in range(2):
        for pair in range(len(left)):
            for direction in range(2):
                one, other = (right[pair], left[pair]) if direction else (left[pair], right[pair])
                for k in range(len(head)):
                    for entity, needed in ((one, head[k]), (other, tail[k])):
                        if not is_summed:
                            at_best[entity, needed] += gains[pair, direction, k]
                        elif at_best[entity, needed] < entities[entity, types[entity]] and not is_named[entity]:
                            gains[pair, direction, k] = 0


@kernel
def _mark_disputed(parents: Array, in_conflict: Array, is_named: Array, components: Array) -> bool:
    """Fill in `components`, and tell whether any is disputed."""
    first_named, is_disputed = -1, False
    for entity in range(len(parents)):
        if is_named[entity]:
            first_named = entity if first_named < 0 else first_named
            parents[_root(parents, entity)] = _root(parents, first_named)
    for entity in range(len(parents)):
        in_conflict[_root(parents, entity)] |= in_conflict[entity]
        is_disputed |= in_conflict[entity]
    for entity in range(len(parents)):
        root = _root(parents, entity)
        components[entity] = root if in_conflict[root] else SETTLED
    return is_disputed


@kernel
def _root(parents: Array, entity: int | np.intp) -> int:
    while parents[entity] != entity:
        parents[entity] = parents[parents[entity]]
        entity = parents[entity]
    return int(entity)
