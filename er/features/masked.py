"""Sentences with each entity replaced by its likeliest type: `PERSON , born in CITY`."""

import numpy as np

from er.features.batch import Batch
from er.features.keys import both, sequence, spans
from er.kernels import Array

MOST_BETWEEN = 40
LONGEST_PATH = 8


class Masked:
    """Positions count over these shorter sentences, and `left` and `right` are by pair."""

    def __init__(self, batch: Batch, probabilities: Array) -> None:
        self.batch, self.probabilities, self.types = batch, probabilities, probabilities.argmax(axis=1)
        is_kept = np.ones(len(batch.tokens), bool)
        is_kept[spans(batch.starts, batch.ends)[0]] = False
        is_kept[batch.starts] = True
        self._kept, place = np.flatnonzero(is_kept), np.cumsum(is_kept) - 1
        self._entities = place[batch.starts]
        self.left, self.right = (self._entities[side] for side in batch.pairs)
        self.first, self.end = (place[at[batch.pairs.left]] for at in (batch.sentence_starts, batch.sentence_ends))
        self.gap = self.left + 1, np.minimum(self.right, self.left + 1 + MOST_BETWEEN)
        self.words, self.stems = self.mask(batch.spelling.lower), self.mask(batch.spelling.stem)
        self.bigrams = with_previous(self.words)

    def mask(self, values: Array, of_entities: Array | int | None = None) -> Array:
        masked: Array = values[self._kept]
        masked[self._entities] = self.types if of_entities is None else of_entities
        return masked

    def path(self, values: Array) -> Array:
        return sequence(values, self.left + 1, np.minimum(self.right, self.left + 1 + LONGEST_PATH))


def with_previous(values: Array) -> Array:
    return both(np.roll(values, 1), values)
