"""Loopy belief propagation: how likely each label is, once the schema ties entities to their relations."""

from typing import NamedTuple

import numpy as np

from er.inference.graph import Scores
from er.kernels import Array, kernel
from er.schema import Signatures

_MOST_SWEEPS = 20
_CONVERGED = 1e-4
_MOST_GAIN = 30.0


class Beliefs(NamedTuple):
    entities: Array
    """For each entity and type."""
    relations: Array
    """For each pair, direction and relation, and last for no relation."""


def propagate(scores: Scores, signatures: Signatures) -> Beliefs:
    """The marginals of the distribution in which valid labels weigh e to the power of their total score.

    A pair's two directions make one factor, so they are exact where the pairs that matter form no cycle. Limits are
    left to the solver.
    """
    odds = np.exp(np.minimum(scores.gains, _MOST_GAIN))
    entities, by_signature = _propagate(*scores.pairs, scores.entities, odds, *signatures[1:4])
    pairs, _, count = odds.shape
    relations = by_signature.reshape(2 * pairs, count) @ np.eye(len(signatures.limits) + 1)[signatures.relation]
    relations[:, -1] = 1 - relations.sum(axis=1)
    return Beliefs(entities, relations.reshape(pairs, 2, relations.shape[1]))


@kernel
def _propagate(
    left: Array, right: Array, entities: Array, odds: Array, head: Array, tail: Array, mirror: Array
) -> tuple[Array, Array]:
    width = entities.shape[1]
    beliefs, marginals = np.empty(entities.shape), np.empty(odds.shape)
    for entity, row in enumerate(entities):
        beliefs[entity] = np.exp(row - row.max())
        beliefs[entity] /= beliefs[entity].sum()
    messages, factor, cavity = np.ones((len(left), 2, width)), np.empty((3, width, width)), np.empty((2, width))
    is_moving = np.ones(len(entities), np.bool_)
    for _ in range(_MOST_SWEEPS):
        was_moving, is_moving = is_moving, np.zeros(len(entities), np.bool_)
        for pair in range(len(left)):
            ends = left[pair], right[pair]
            if not (was_moving[ends[0]] or was_moving[ends[1]]):
                continue
            _fill_factor(factor, odds, pair, head, tail, mirror)
            for side in range(2):
                for a in range(width):
                    cavity[side, a] = beliefs[ends[side], a] / messages[pair, side, a]
                    messages[pair, side, a] = 0
            total = 0.0
            for a in range(width):
                for b in range(width):
                    weight = factor[0, a, b] * factor[1, a, b] + factor[2, a, b]
                    messages[pair, 0, a] += weight * cavity[1, b]
                    messages[pair, 1, b] += weight * cavity[0, a]
                    total += weight * cavity[0, a] * cavity[1, b]
            for side in range(2):
                scale = 0.0
                for a in range(width):
                    belief = cavity[side, a] * messages[pair, side, a] / total
                    is_moving[ends[side]] |= abs(belief - beliefs[ends[side], a]) > _CONVERGED
                    beliefs[ends[side], a] = belief
                    scale += messages[pair, side, a]
                for a in range(width):
                    messages[pair, side, a] /= scale
            for k in range(len(head)):
                a, b = head[k], tail[k]
                forward = odds[pair, 1, mirror[k]] if mirror[k] >= 0 else factor[1, a, b]
                backward = odds[pair, 0, mirror[k]] if mirror[k] >= 0 else factor[0, b, a]
                marginals[pair, 0, k] = cavity[0, a] * cavity[1, b] * odds[pair, 0, k] * forward / total
                marginals[pair, 1, k] = cavity[0, b] * cavity[1, a] * odds[pair, 1, k] * backward / total
    return beliefs, marginals


@kernel
def _fill_factor(factor: Array, odds: Array, pair: int, head: Array, tail: Array, mirror: Array) -> None:
    """By the left and right types: the weight of all labels in direction 0, in direction 1, and of symmetric ones."""
    for a in range(factor.shape[1]):
        for b in range(factor.shape[1]):
            factor[0, a, b], factor[1, a, b], factor[2, a, b] = 1.0, 1.0, 0.0
    for k in range(len(head)):
        if mirror[k] >= 0:
            factor[2, head[k], tail[k]] += odds[pair, 0, k] * odds[pair, 1, mirror[k]]
        else:
            factor[0, head[k], tail[k]] += odds[pair, 0, k]
            factor[1, tail[k], head[k]] += odds[pair, 1, k]
