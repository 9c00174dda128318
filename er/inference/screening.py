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
    found = _screen(*scores.pairs, scores.entities, scores.gains, is_named, *signatures)
    return Screened(Labels(*found[:2]), *found[2:])


@kernel
def _screen(
    left: Array, right: Array, entities: Array, given: Array, is_named: Array,
    relation: Array, head: Array, tail: Array, mirror: Array, limits: Array,
) -> tuple[Array, Array, Array, Array, bool]:  # fmt: skip
    types = np.array([row.argmax() for row in entities], np.int64)
    gains = _positive_gains(given, mirror)
    _drop_dominated(left, right, entities, types, gains, is_named, head, tail)
    relations = np.full((len(left), 2), UNRELATED)
    uses = np.zeros((len(entities), len(limits), 2), np.int64)
    parents, in_conflict = np.arange(len(entities)), is_named.copy()
    for pair in range(len(left)):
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
    return types, relations, gains, _disputed_components(parents, in_conflict, is_named), bool(in_conflict.any())


@kernel
def _positive_gains(given: Array, mirror: Array) -> Array:
    gains = np.zeros(given.shape)
    for pair in range(len(given)):
        for signature, turned in enumerate(mirror):
            if turned >= 0:
                gains[pair, 0, signature] = max(given[pair, 0, signature] + given[pair, 1, turned], 0.0)
            else:
                gains[pair, 0, signature] = max(given[pair, 0, signature], 0.0)
                gains[pair, 1, signature] = max(given[pair, 1, signature], 0.0)
    return gains


@kernel
def _drop_dominated(
    left: Array, right: Array, entities: Array, types: Array, gains: Array, is_named: Array, head: Array, tail: Array
) -> None:
    """An entity never takes a type that costs more than all the relations that it would allow could gain."""
    pairs, directions, signatures = np.nonzero(gains)
    heads = np.where(directions == 0, left[pairs], right[pairs])
    tails = left[pairs] + right[pairs] - heads
    at_best = entities.copy()
    for n in range(len(pairs)):
        at_best[heads[n], head[signatures[n]]] += gains[pairs[n], directions[n], signatures[n]]
        at_best[tails[n], tail[signatures[n]]] += gains[pairs[n], directions[n], signatures[n]]
    for n in range(len(pairs)):
        for entity, needed in ((heads[n], head[signatures[n]]), (tails[n], tail[signatures[n]])):
            if at_best[entity, needed] < entities[entity, types[entity]] and not is_named[entity]:
                gains[pairs[n], directions[n], signatures[n]] = 0


@kernel
def _disputed_components(parents: Array, in_conflict: Array, is_named: Array) -> Array:
    named = np.flatnonzero(is_named)
    for entity in named:
        parents[_root(parents, entity)] = _root(parents, named[0])
    of_root = np.full(len(parents), SETTLED)
    for entity in np.flatnonzero(in_conflict):
        of_root[_root(parents, entity)] = _root(parents, entity)
    return np.array([of_root[_root(parents, entity)] for entity in range(len(parents))], np.int64)


@kernel
def _root(parents: Array, entity: int | np.intp) -> int:
    while parents[entity] != entity:
        parents[entity] = parents[parents[entity]]
        entity = parents[entity]
    return int(entity)
