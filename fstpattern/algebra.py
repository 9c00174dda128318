"""Linear algebra whose every bit is the same on any processor and any number of threads.

BLAS adds in an order of its own, and LAPACK picks the sign of an axis, and the axes of a repeated eigenvalue, by the
last bits of those sums. A nearest neighbour among equals, and so a cluster and a tag, would follow suit.
"""

import numpy as np

from fstpattern.kernels import Array, kernel

_MOST_SWEEPS, _NEGLIGIBLE = 30, 1e-15


def on_grid(rows: Array) -> Array:
    """Round each row to half the bits of its type. Every sum in `on_grid(a) @ on_grid(b).T` is then exact.

    A row becomes integers times one power of two. By Cauchy-Schwarz, no partial sum outgrows the mantissa.
    """
    bits = (np.finfo(rows.dtype).nmant - 1) // 2
    _, exponents = np.frexp(np.sqrt(np.einsum("ij,ij->i", rows, rows)))
    steps = np.ldexp(np.ones(1, rows.dtype), exponents - bits)[:, None]
    rounded: Array = np.round(rows / steps)
    rounded *= steps
    return rounded


def exact_product(left: Array, right: Array) -> Array:
    """`left @ right`, about as precise as in single precision."""
    return np.asarray(on_grid(left.astype(np.float64)) @ on_grid(right.T.astype(np.float64)).T)


def eigen(symmetric: Array) -> tuple[Array, Array]:
    """The eigenvalues from the largest down, and their vectors as columns, by Jacobi's rotations."""
    matrix, vectors = np.array(symmetric, np.float64, order="C"), np.eye(len(symmetric))
    _rotate(matrix, vectors, _NEGLIGIBLE * np.abs(matrix).max(initial=0))
    order = np.argsort(-matrix.diagonal(), kind="stable")
    return matrix.diagonal()[order], vectors[order].T


@kernel
def _rotate(matrix: Array, vectors: Array, negligible: float) -> None:
    """Until `matrix` is diagonal. Each rotation clears one entry, and turns two rows of `vectors` with it."""
    size = len(matrix)
    for _ in range(_MOST_SWEEPS):
        for p in range(size):
            for q in range(p + 1, size):
                if abs(matrix[p, q]) <= negligible:
                    continue
                ratio = (matrix[q, q] - matrix[p, p]) / (2 * matrix[p, q])
                tangent = (1.0 if ratio >= 0 else -1.0) / (abs(ratio) + np.sqrt(ratio * ratio + 1))
                cosine = 1 / np.sqrt(tangent * tangent + 1)
                for rows in (matrix, vectors):
                    for k in range(size):
                        one, other = rows[p, k], rows[q, k]
                        rows[p, k], rows[q, k] = cosine * (one - tangent * other), cosine * (other + tangent * one)
                for k in range(size):
                    one, other = matrix[k, p], matrix[k, q]
                    matrix[k, p], matrix[k, q] = cosine * (one - tangent * other), cosine * (other + tangent * one)
