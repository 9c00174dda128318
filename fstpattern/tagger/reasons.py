"""Why a span got its class: the features that raise its tags most over their rivals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fstpattern.formats.document import Span
from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.blocks import blocks_of
from fstpattern.tagger.features import Features
from fstpattern.tagger.lexis import Lexis
from fstpattern.tagger.model import Found, Model
from fstpattern.tagger.streaming import Labelled, Pieces, documents_of
from fstpattern.tagger.tags import OUTSIDE, PARTS, set_tags


class Reason(NamedTuple):
    token: str
    feature: str
    weight: float
    """What the feature adds to the score of the token's tag, less the mean for "outside" and the other classes."""


class Explained(NamedTuple):
    span: Span
    reasons: Sequence[Reason]
    """Every feature of its tokens that has a weight, the strongest for it first."""


def explain_pieces(model: Model, pieces: Pieces) -> Iterator[Explained]:
    batch = pieces.as_batch(model.splitting)
    found = model.find(batch)
    parts = documents_of(pieces, batch, Labelled(found.names, model.labels, found.classes, found.confidences), False)
    return map(Explained, (span for _, part in parts for span in part.spans), _reasons(model, batch, found))


def _reasons(model: Model, batch: Batch, found: Found) -> list[list[Reason]]:
    lexis = Lexis(batch.words, model.resources)
    tags = np.full(len(batch.tokens), OUTSIDE)
    set_tags(tags, found.names, found.classes)
    weights: dict[int, Counter[str]] = {position: Counter() for position in np.flatnonzero(tags).tolist()}
    of_words = lexis.features()
    for block in blocks_of(batch, lexis):
        for features, positions, owners in block.groups(of_words):
            is_in_name = tags[positions + block.first] != OUTSIDE
            positions, owners = positions[is_in_name] + block.first, owners[is_in_name]
            for name, alone in _one_by_one(features, owners):
                scores = model.weights.score(alone)
                gains = _over_rivals(scores, tags[positions])
                for position, gain in zip(positions.tolist(), gains.tolist(), strict=True):
                    weights[position][name] += gain

    def of_name(start: int, end: int) -> list[Reason]:
        tokens = {each: batch.text[batch.starts[each] : batch.ends[each]] for each in range(start, end)}
        reasons = (Reason(token, *item) for each, token in tokens.items() for item in weights[each].items() if item[1])
        return sorted(reasons, key=lambda reason: -reason.weight)

    return list(map(of_name, *(ends.tolist() for ends in found.names)))


def _over_rivals(scores: Array, tags: Array) -> Array:
    """A tag's rivals are "outside", and the same part of a name in each other class."""
    rows, same_part = np.arange(len(tags)), scores[:, 1:].reshape(len(tags), scores.shape[1] // PARTS, PARTS)
    own = scores[rows, tags]
    rivals = scores[:, OUTSIDE] + same_part[rows, :, (tags - 1) % PARTS].sum(axis=1) - own
    return np.asarray(own - rivals / same_part.shape[1])


def _one_by_one(features: Features, rows: Array) -> Iterator[tuple[str, Features]]:
    yield from ((name, Features({name: values[rows]})) for name, values in features.indicators.items())
    for name, measure in features.measures.items():
        yield name, Features({name: np.zeros(len(rows), np.uint64)}, {name: measure[rows]})
