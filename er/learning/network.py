"""A classifier with one hidden layer over sparse features and real numbers, trained for likelihood by AdaGrad."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from er.features.columns import Rows
from er.kernels import Array
from er.learning.descent import Dropout, add_kept, descend, descend_kept
from er.learning.opinions import softmax

_BATCH, _IN_CACHE = 64, 1024
_LEAST_STEPS, _MOST_STEPS = 200, 12_000
MARKED_SHARE = 0.5
"""In partial labels, how many true relations are taken to be marked. An unknown pair may be one of the others."""
_FIRST_SQUARES = 0.1
_NUMBER_DROPOUT, _HIDDEN_DROPOUT = 0.2, 0.3


class Inputs(NamedTuple):
    rows: Rows
    numbers: Array


class Aims(NamedTuple):
    """Each row of the inputs takes a few decisions, each among the same labels."""

    gold: Array
    """For each row and decision."""
    priors: Array
    """For each row, decision and label: what is added to the network's score before the softmax."""
    basis: Array
    """The network learns a weight for each row of this matrix. Labels that share a row then share what is learned."""
    is_unknown: Array | None = None
    """For each row and decision: whether it has the last label only because nobody marked it."""


class Task(NamedTuple):
    inputs: Inputs
    features: int
    aims: Aims


class Recipe(NamedTuple):
    hidden: int
    epochs: int
    rate: float
    feature_dropout: float
    smoothing: float


class Network(NamedTuple):
    sparse: Array
    dense: Array
    output: Array
    bias: Array

    @classmethod
    def mean_of(cls, members: Sequence["Network"]) -> "Network":
        """Side by side, they make one wide network whose scores are the mean of theirs."""
        sparse, dense, output, bias = zip(*members, strict=True)
        parts = np.hstack(sparse), np.hstack(dense), np.vstack(output) / len(members), np.mean(bias, axis=0)
        return cls.of_arrays(cls(*parts).arrays("mean"), "mean")  # Rounded now, so that saving changes nothing.

    @classmethod
    def of_arrays(cls, arrays: Mapping[str, Array], name: str) -> "Network":
        return cls(*(arrays[f"{name}_{part}"].astype(np.float32) for part in cls._fields))

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}_{part}": array.astype(np.float16) for part, array in self._asdict().items()}

    def first_of(self, members: int) -> "Network":
        """One of those that this is the mean of."""
        width = len(self.output) // members
        return Network(
            self.sparse[:, :width].copy(), self.dense[:, :width].copy(), self.output[:width] * members, self.bias
        )

    def scores(self, inputs: Inputs, rows: Array | None = None) -> Array:
        """Of these rows, or of all."""
        rows = np.arange(len(inputs.numbers)) if rows is None else rows
        scores = np.empty((len(rows), len(self.bias)), np.float32)
        for first in range(0, len(rows), _IN_CACHE):
            some = rows[first : first + _IN_CACHE]
            hidden = inputs.rows.times(self.sparse, some)
            hidden += inputs.numbers[some] @ self.dense
            scores[first : first + _IN_CACHE] = np.maximum(hidden, 0, out=hidden) @ self.output + self.bias
        return scores


def train_network(task: Task, examples: Array, recipe: Recipe, random: np.random.Generator) -> Network:
    (rows, numbers), (gold, priors, basis, is_unknown), labels = task.inputs, task.aims, task.aims.priors.shape[2]
    sparse = random.standard_normal((task.features, recipe.hidden), np.float32) * 0.003
    dense = random.standard_normal((numbers.shape[1], recipe.hidden), np.float32) * 0.05
    output = random.standard_normal((recipe.hidden, len(basis)), np.float32) * 0.2
    bias = np.zeros((1, basis.shape[1]), np.float32)
    squares = [np.full(len(weights), _FIRST_SQUARES, np.float32) for weights in (sparse, dense, output, bias)]
    on_features, on_numbers, on_hidden = (
        Dropout(share, random) for share in (recipe.feature_dropout, _NUMBER_DROPOUT, _HIDDEN_DROPOUT)
    )
    targets = np.eye(labels, dtype=np.float32) * (1 - recipe.smoothing) + recipe.smoothing / labels
    if_unmarked = np.log([*[1 - MARKED_SHARE] * (labels - 1), 1], dtype=np.float32)
    batches, sizes = _batches(examples, recipe.epochs, random), np.diff(rows.starts)
    for step, batch in enumerate(batches):
        rate = recipe.rate * min(1, 2 * (1 - step / len(batches)))
        kept, given = on_features.mask(sizes[batch].sum()), on_numbers.apply(numbers[batch])
        hidden = given @ dense
        add_kept(*rows, batch, kept, sparse, hidden)
        gates = on_hidden.apply(hidden > 0)
        hidden *= gates
        scores = (hidden @ output @ basis + bias).reshape(len(batch), -1, labels) + priors[batch]
        wanted = targets[gold[batch]]
        if is_unknown is not None:
            wanted = np.where(is_unknown[batch, :, None], softmax(scores + if_unmarked), wanted)
        errors = (softmax(scores) - wanted).reshape(len(batch), -1)
        output_errors = errors @ basis.T
        hidden_errors = output_errors @ output.T * gates
        descend_kept(*rows, batch, kept, hidden_errors, sparse, squares[0], rate)
        descend(given.T @ hidden_errors, dense, squares[1], rate)
        descend(hidden.T @ output_errors, output, squares[2], rate)
        descend(errors.sum(axis=0, keepdims=True), bias, squares[3], rate)
    return Network(sparse, dense, output @ basis, bias[0])


def _batches(examples: Array, epochs: int, random: np.random.Generator) -> list[Array]:
    """Few examples get more epochs, and very many get fewer."""
    if not len(examples):
        return []
    steps = -(-len(examples) // _BATCH)
    epochs = max(min(epochs, -(-_MOST_STEPS // steps)), _LEAST_STEPS // steps)
    return [batch for _ in range(epochs) for batch in np.array_split(random.permutation(examples), steps)]
