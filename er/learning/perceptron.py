"""Averaged perceptrons over sparse rows."""

import numpy as np

from er.features.columns import Rows, add_rows
from er.kernels import Array, kernel

LEARNING_RATE = 0.1
"""It changes no local decision, but sets how sharp the softmax is."""


class Perceptrons:
    """One for each label of each of a row's decisions: an entity has one decision, and a pair one in each direction."""

    def __init__(self, rows: Rows, gold: Array, features: int, labels: int) -> None:
        self._rows, self._gold, self._labels = rows, gold % labels, labels
        self._weights = np.zeros((features, gold.shape[1] * labels))
        self._lag = np.zeros_like(self._weights)
        """Each update times the step at which it came, from which the average follows."""
        self._steps = 0

    def train_one_versus_all(self, order: Array) -> None:
        """Each label's perceptron learns from its own mistakes alone."""
        _one_versus_all(*self._rows, self._gold, order, self._weights, self._lag, self._steps)
        self._steps += len(order)

    def activations(self, start: int, end: int) -> Array:
        """For each of these rows, decision and label, under the current weights."""
        sums = np.zeros((end - start, self._weights.shape[1]))
        add_rows(self._rows.starts[start : end + 1], self._rows.columns, self._weights, sums)
        return sums.reshape(-1, self._gold.shape[1], self._labels)

    def correct(self, start: int, predicted: Array) -> None:
        """Promote the gold label and demote the predicted one wherever they differ, in the rows from `start` on."""
        _correct(*self._rows, self._gold, start, predicted, self._weights, self._lag, self._steps)
        self._steps += 1

    @property
    def averaged(self) -> Array:
        return (self._weights - self._lag / max(self._steps, 1)).astype(np.float32)


@kernel
def _one_versus_all(
    starts: Array, columns: Array, gold: Array, order: Array, weights: Array, lag: Array, step: int
) -> None:
    labels = weights.shape[1] // gold.shape[1]
    sums = np.empty((1, weights.shape[1]))
    for row in order:
        sums[:] = 0
        add_rows(starts[row : row + 2], columns, weights, sums)
        for output in range(weights.shape[1]):
            sign = 1.0 if gold[row, output // labels] == output % labels else -1.0
            if sign * sums[0, output] <= 0:
                _update(columns[starts[row] : starts[row + 1]], output, sign, weights, lag, step)
        step += 1


@kernel
def _correct(
    starts: Array, columns: Array, gold: Array, start: int, predicted: Array, weights: Array, lag: Array, step: int
) -> None:
    labels = weights.shape[1] // gold.shape[1]
    for row in range(start, start + len(predicted)):
        for decision in range(gold.shape[1]):
            right, chosen = gold[row, decision], predicted[row - start, decision] % labels
            if chosen != right:
                _update(columns[starts[row] : starts[row + 1]], decision * labels + right, 1.0, weights, lag, step)
                _update(columns[starts[row] : starts[row + 1]], decision * labels + chosen, -1.0, weights, lag, step)


@kernel
def _update(features: Array, output: int, sign: float, weights: Array, lag: Array, step: int) -> None:
    for feature in features:
        weights[feature, output] += sign * LEARNING_RATE
        lag[feature, output] += sign * LEARNING_RATE * step
