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
    entities = np.exp(scores.entities - scores.entities.max(axis=1, keepdims=True))
    entities /= entities.sum(axis=1, keepdims=True)
    (pairs, _, count), by_signature = odds.shape, np.empty(odds.shape)
    messages, moved = np.ones((pairs, 2, entities.shape[1])), np.zeros((_MOST_SWEEPS + 1, len(entities)), np.bool_)
    moved[0] = True
    _propagate(*scores.pairs, odds, *signatures[1:4], entities, by_signature, messages, moved)
    relations = by_signature.reshape(2 * pairs, count) @ np.eye(len(signatures.limits) + 1)[signatures.relation]
    relations[:, -1] = 1 - relations.sum(axis=1)
    return Beliefs(entities, relations.reshape(pairs, 2, relations.shape[1]))


@kernel
def _propagate(
    left: Array, right: Array, odds: Array, head: Array, tail: Array, mirror: Array,
    beliefs: Array, marginals: Array, messages: Array, moved: Array,
) -> None:  # fmt: skip
    """`moved` tells, for each sweep, which entities' beliefs it changed."""
    width = beliefs.shape[1]
    factor, cavity = np.empty((3, width, width)), np.empty((2, width))
    for sweep in range(1, _MOST_SWEEPS + 1):
        for pair in range(len(left)):
            ends = left[pair], right[pair]
            if not (moved[sweep - 1, ends[0]] or moved[sweep - 1, ends[1]]):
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
                    moved[sweep, ends[side]] |= abs(belief - beliefs[ends[side], a]) > _CONVERGED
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
