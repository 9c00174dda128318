"""What the default method's two networks learn to tell, and the threshold that goes with them."""

import numpy as np

from er.features.batch import Batch
from er.inference.graph import Labels, Pairs
from er.kernels import Array
from er.learning.network import Aims
from er.learning.opinions import ByLabel, log, softmax
from er.schema import UNKNOWN, UNRELATED, Schema

_TYPE_SHARE = 0.25
_THRESHOLDS = np.linspace(0.1, 0.6, 21)
_F1_NOISE = 0.005
_IF_PARTIAL = 0.25
"""Partial labels cannot tell how often a threshold is wrong."""


def entity_aims(batch: Batch, gold: Labels) -> Aims:
    width = len(batch.schema.entities)
    return Aims(gold.types[:, None], np.zeros((len(gold.types), 1, width), np.float32), np.eye(width, dtype=np.float32))


def pair_aims(batch: Batch, gold: Labels, types: Array) -> Aims:
    """For each direction of a pair, a signature or, last, none. `types` are the entities' probabilities."""
    is_unknown = gold.relations == UNKNOWN
    targets = _targets(batch, gold._replace(relations=gold.relations.clip(UNRELATED)))
    return Aims(targets, pair_priors(batch, types), _basis(batch.schema), is_unknown if is_unknown.any() else None)


def tune_threshold(pairs: Pairs, beliefs: ByLabel, gold: Labels) -> float:
    """The belief above which relations give the best strict F1. Thresholds that are about as good are averaged."""
    if (gold.relations == UNKNOWN).any():
        return _IF_PARTIAL
    if not (wanted := np.count_nonzero(gold.relations != UNRELATED)):
        return 1.0
    types_fit = beliefs.entities.argmax(axis=1) == gold.types
    related = beliefs.relations * (np.arange(beliefs.relations.shape[2]) < beliefs.relations.shape[2] - 1)
    is_right = (related.argmax(axis=2) == gold.relations) & (types_fit[pairs.left] & types_fit[pairs.right])[:, None]
    is_given = related.max(axis=2) > _THRESHOLDS[:, None, None]
    f1 = 2 * (is_given & is_right).sum(axis=(1, 2)) / (is_given.sum(axis=(1, 2)) + wanted)
    return float(softmax(f1 / _F1_NOISE) @ _THRESHOLDS)


def _targets(batch: Batch, gold: Labels) -> Array:
    relation, head, tail, *_ = batch.schema.signatures
    width = len(batch.schema.entities)
    signature_of = np.full((len(batch.schema.relation_labels), width, width), len(relation))
    signature_of[relation, head, tail] = np.arange(len(relation))
    targets: Array = signature_of[gold.relations, gold.types[batch.pairs.heads], gold.types[batch.pairs.tails]]
    return targets


def pair_priors(batch: Batch, types: Array) -> Array:
    """The log-probability that the two entities have a signature's types. No relation allows any."""
    signatures, logs = batch.schema.signatures, log(types)
    priors = logs[:, signatures.head][batch.pairs.heads] + logs[:, signatures.tail][batch.pairs.tails]
    return np.pad(priors, ((0, 0), (0, 0), (0, 1)))


def _basis(schema: Schema) -> Array:
    """A signature's score is the sum of one for its relation, one for each type, and one that all of them share."""
    relation, head, tail, *_ = schema.signatures
    types = np.eye(len(schema.entities)) * _TYPE_SHARE
    parts = [np.eye(len(schema.relations))[relation], types[head], types[tail], np.ones((len(relation), 1))]
    return np.kron(np.eye(2), np.pad(np.hstack(parts).T, ((0, 0), (0, 1)))).astype(np.float32)
