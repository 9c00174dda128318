"""The steps of training a network: dropout, and AdaGrad. `kept` is a dropout mask over a batch's sparse features."""

import numpy as np

from er.kernels import Array, kernel


class Dropout:
    """Masks are windows on one long random array, which is far quicker than drawing each afresh."""

    def __init__(self, share: float, random: np.random.Generator) -> None:
        self._share, self._random = share, random
        self._stock: Array = np.zeros(1, np.float32)

    def mask(self, size: int) -> Array:
        if 2 * size > len(self._stock):
            self._stock = (self._random.random(4 * size, np.float32) >= self._share) / np.float32(1 - self._share)
        start = int(self._random.random() * (len(self._stock) - size))
        return self._stock[start : start + size]

    def apply(self, values: Array) -> Array:
        dropped: Array = values * self.mask(values.size).reshape(values.shape)
        return dropped


@kernel
def add_kept(starts: Array, columns: Array, batch: Array, kept: Array, weights: Array, sums: Array) -> None:
    seen = 0
    for place, row in enumerate(batch):
        total = sums[place]
        for column in columns[starts[row] : starts[row + 1]]:
            if kept[seen]:
                own, scale = weights[column], kept[seen]
                for unit in range(len(total)):
                    total[unit] += scale * own[unit]
            seen += 1


@kernel
def descend_kept(
    starts: Array, columns: Array, batch: Array, kept: Array, errors: Array, weights: Array, squares: Array, rate: float
) -> None:
    seen = 0
    for place, row in enumerate(batch):
        gradient, size = errors[place], _mean_square(errors[place])
        for column in columns[starts[row] : starts[row + 1]]:
            if kept[seen] and size > 1e-9:
                _step(gradient, size, weights, squares, column, rate)
            seen += 1


@kernel
def descend(gradients: Array, weights: Array, squares: Array, rate: float) -> None:
    for row in range(len(weights)):
        _step(gradients[row], _mean_square(gradients[row]), weights, squares, row, rate)


@kernel
def _step(gradient: Array, size: float, weights: Array, squares: Array, row: int, rate: float) -> None:
    """AdaGrad with one sum of squares for a whole row of weights."""
    squares[row] += size
    own, scale = weights[row], np.float32(rate / np.sqrt(squares[row]))
    for unit in range(len(own)):
        own[unit] -= scale * gradient[unit]


@kernel
def _mean_square(values: Array) -> float:
    total = np.float32(0)
    for unit in range(len(values)):
        total += values[unit] * values[unit]
    return float(total) / len(values)
