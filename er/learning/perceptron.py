"""Averaged perceptrons over sparse rows."""

import numpy as np

from er.features.columns import Rows, add_rows
from er.kernels import Array, kernel

LEARNING_RATE = 0.125
"""It sets how sharp the softmax is. A power of two keeps the sums exact, so ties fall alike on every machine."""
MARGIN = 4.0
"""In training, the gold label has to win by this much."""


class Perceptrons:
    """One for each label. A label of -1 is the last."""

    def __init__(self, rows: Rows, gold: Array, labels: int) -> None:
        self._rows, self._gold = rows, gold % labels
        self._handicaps = np.eye(labels)[gold] * -MARGIN
        self._weights = np.zeros((rows.columns.max(initial=-1) + 1, labels))
        self._lag = np.zeros_like(self._weights)
        """Each update times the step at which it came, from which the average follows."""
        self._steps = 0

    def train_one_versus_all(self, order: Array) -> None:
        """Each label's perceptron learns from its own mistakes alone."""
        _one_versus_all(*self._rows, self._gold, order, self._weights, self._lag, self._steps)
        self._steps += len(order)

    def activations(self, start: int, end: int) -> Array:
        """For each of these rows and each label, under the current weights, less the margin for the gold one."""
        sums = self._handicaps[start:end].copy()
        starts, columns = self._rows
        add_rows(starts[start:end], starts[start + 1 : end + 1], columns, self._weights, sums)
        return sums

    def step(self, start: int, end: int) -> bool:
        """Begin a step of structured training on these rows, and tell whether each gold label wins by the margin."""
        self._steps += 1
        return _gold_wins(*self._rows, self._gold, start, end, self._weights)

    def correct(self, start: int, predicted: Array) -> None:
        """Promote the gold label and demote the predicted one wherever they differ, in the rows from `start` on."""
        _correct(*self._rows, self._gold, start, predicted, self._weights, self._lag, self._steps - 1)

    @property
    def averaged(self) -> Array:
        return (self._weights - self._lag / max(self._steps, 1)).astype(np.float32)


@kernel
def _one_versus_all(
    starts: Array, columns: Array, gold: Array, order: Array, weights: Array, lag: Array, step: int
) -> None:
    sums = np.empty((1, weights.shape[1]))
    for row in order:
        sums[:] = 0
        add_rows(starts[row : row + 1], starts[row + 1 : row + 2], columns, weights, sums)
        for label in range(weights.shape[1]):
            sign = 1.0 if gold[row] == label else -1.0
            if sign * sums[0, label] <= MARGIN / 2:
                _update(columns[starts[row] : starts[row + 1]], label, sign, weights, lag, step)
        step += 1


@kernel
def _gold_wins(starts: Array, columns: Array, gold: Array, start: int, end: int, weights: Array) -> bool:
    sums = np.zeros((end - start, weights.shape[1]))
    add_rows(starts[start:end], starts[start + 1 : end + 1], columns, weights, sums)
    for row, right in enumerate(gold[start:end]):
        for label in range(weights.shape[1]):
            if label != right and sums[row, label] >= sums[row, right] - MARGIN:
                return False
    return True


@kernel
def _correct(
    starts: Array, columns: Array, gold: Array, start: int, predicted: Array, weights: Array, lag: Array, step: int
) -> None:
    for row in range(start, start + len(predicted)):
        chosen = predicted[row - start] % weights.shape[1]
        if chosen != gold[row]:
            _update(columns[starts[row] : starts[row + 1]], gold[row], 1.0, weights, lag, step)
            _update(columns[starts[row] : starts[row + 1]], chosen, -1.0, weights, lag, step)


@kernel
def _update(features: Array, label: int, sign: float, weights: Array, lag: Array, step: int) -> None:
    for feature in features:
        weights[feature, label] += sign * LEARNING_RATE
        lag[feature, label] += sign * LEARNING_RATE * step
