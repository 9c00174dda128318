"""What a trained method thinks of a batch, before the solver has its say."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

import numpy as np

from er.features.batch import Batch
from er.inference.graph import Labels
from er.kernels import Array, kernel

LEAST_PROBABILITY = 1e-30


class ByLabel(NamedTuple):
    entities: Array
    """For each entity and type."""
    relations: Array
    """For each pair, direction and relation, and last for no relation."""

    @property
    def best(self) -> Labels:
        """A tie goes to no relation."""
        best = self.relations.argmax(axis=2)
        return Labels(self.entities.argmax(axis=1), np.where(self.relations.max(2) > self.relations[..., -1], best, -1))


class Opinions(NamedTuple):
    objective: ByLabel
    confidence: ByLabel
    local: Labels
    """What each classifier would decide by itself."""


class Outside(NamedTuple):
    """Another source's view of the entities, such as a tagger's."""

    probabilities: Array | None = None
    """For each entity and type, and last for "not an entity"."""
    weight: float = 0.5
    pins: Mapping[int, int] = {}
    """The types that a user has fixed."""
    is_hasty: bool = False
    """Whether one member of an ensemble is enough for a case that is all but settled."""

    def blend(self, own: Callable[[], Array]) -> Array:
        """A weighted geometric mean over the types. Whether a span is an entity at all is for the outside to say."""
        if self.probabilities is None:
            return own()
        types, not_an_entity = self.probabilities[:, :-1], self.probabilities[:, -1:]
        if self.weight < 1:
            types = softmax(self.weight * log(types) + (1 - self.weight) * log(own())) * (1 - not_an_entity)
        return np.concatenate([types, not_an_entity], axis=1)

    def pinned(self, probabilities: Array) -> Array:
        certain = probabilities.copy()
        for entity, type_ in self.pins.items():
            certain[entity] = np.arange(certain.shape[1]) == type_
        return certain


class Scorer(Protocol):
    def opinions(self, batch: Batch, outside: Outside) -> Opinions: ...

    def arrays(self) -> dict[str, Array]:
        """All that was learned."""


def log(probabilities: Array) -> Array:
    logs: Array = np.log(np.maximum(probabilities, LEAST_PROBABILITY))
    return logs


def softmax(scores: Array) -> Array:
    """Over the last axis."""
    return _softmax(scores.reshape(-1, scores.shape[-1])).reshape(scores.shape)


@kernel
def _softmax(scores: Array) -> Array:
    probabilities = np.empty(scores.shape, scores.dtype)
    for row in range(len(scores)):
        most, total = scores[row, 0], 0.0
        for score in scores[row]:  # `max` of an array would make every process that predicts import scipy.
            most = max(most, score)
        for label in range(scores.shape[1]):
            probabilities[row, label] = np.exp(scores[row, label] - most)
            total += probabilities[row, label]
        for label in range(scores.shape[1]):
            probabilities[row, label] /= total
    return probabilities
