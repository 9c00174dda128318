"""Ridge regression in its dual form, which predicts each name from all the others."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

from fstpattern.kernels import Array
from fstpattern.lists.learned.rows import inner_products

RIDGE = 20


class Regression:
    """Trained on these `rows` of `features`. One inversion serves any targets, and every leave-one-out prediction.

    Targets are by row of `features`, and may have several columns. BLAS works in double precision and its results
    are rounded to single, which drops the bits that depend on the processor and the number of threads.
    """

    def __init__(self, features: csr_array, rows: Array) -> None:
        self.rows, self._training = rows, features[rows]
        self.places = np.full(features.shape[0], -1)
        """Where each row is among the training rows."""
        self.places[rows] = np.arange(len(rows))
        self._others = np.flatnonzero(self.places < 0)
        self._rest = features[self._others]
        self.similarity = inner_products(self._training)
        """Between the training rows."""
        factor, _ = lapack.dpotrf(self.similarity + np.diag(np.full(len(rows), float(RIDGE))), overwrite_a=True)
        half = lapack.dpotri(factor, overwrite_c=True)[0].astype(np.float32)
        self._diagonal = half.diagonal().copy()
        np.fill_diagonal(half, 0)
        self._off_diagonal = (half + half.T).astype(np.float64)
        spread = np.linalg.norm(self._off_diagonal, axis=1) / self._diagonal + 1e-6
        self.spread = np.full(features.shape[0], np.median(spread))
        """How far each row's prediction would move under random targets. It is large in a tight cluster."""
        self.spread[rows] = spread

    def coefficients(self, targets: Array) -> Array:
        """How much of each training row's features goes into the weights."""
        own = targets[self.rows].astype(np.float32)
        return np.asarray(self._from_others(own) + (own.T * self._diagonal).T)

    def weights(self, targets: Array) -> Array:
        """The weight of each feature."""
        return np.asarray(self._training.T @ self.coefficients(targets))

    def predict(self, targets: Array, everywhere: bool = True) -> Array:
        """A training row is predicted as if it had been left out. The others take far longer, and may be left at 0."""
        predicted = np.zeros(targets.shape)
        if everywhere:
            predicted[self._others] = self._rest @ self.weights(targets)
        predicted[self.rows] = -(self._from_others(targets[self.rows]).T / self._diagonal).T
        return predicted

    def pulls(self, groups: Sequence[Array], everywhere: bool = True) -> Array:
        """A column for each group of training rows: the predictions if they shared one seed's target among them."""
        targets = np.zeros((len(self.places), len(groups)), np.float32)
        for column, rows in enumerate(groups):
            targets[rows, column] = 1 / len(rows)
        return self.predict(targets, everywhere and bool(groups))

    def _from_others(self, targets: Array) -> Array:
        return np.asarray(self._off_diagonal @ targets, np.float32)
