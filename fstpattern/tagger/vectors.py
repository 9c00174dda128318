"""From the contexts of mentions to short vectors, and from those to clusters."""

import numpy as np
from scipy import sparse

from fstpattern.algebra import eigen, exact_product, on_grid
from fstpattern.kernels import Array
from fstpattern.tagger.word_classes import unit_rows

NO_CONTEXT = 0
_SMOOTHING = 0.75
_POWER_STEPS, _SPARE_DIMENSIONS = 2, 16
_CLUSTER_STEPS, _BLOCK = 8, 2048


def context_weights(owners: Array, contexts: Array, size: int) -> sparse.csr_array:
    """A unit-length row of positive pointwise mutual information for each of `size` words or names.

    Each mention has an owner and a row of contexts, in which `NO_CONTEXT` fills the gaps.
    """
    places = owners, np.arange(len(owners), dtype=np.int32)
    mentions = sparse.csr_array((np.ones(len(owners), np.float32), places), (size, len(owners)))
    columns = int(contexts.max(initial=0)) + 1
    parts = (mentions[first : first + _BLOCK] for first in range(0, size, _BLOCK))
    counts = sparse.vstack([_count(part, contexts, columns) for part in parts], "csr")
    expected = (counts.sum(axis=0) + 1.0).astype(np.float64) ** _SMOOTHING
    counts.data /= np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    counts.data = np.log(counts.data * (expected.sum() / expected)[counts.indices]).clip(0).astype(np.float32)
    counts.eliminate_zeros()
    squares = sparse.csr_array((counts.data**2, counts.indices, counts.indptr), counts.shape).sum(axis=1)
    counts.data /= np.repeat(np.sqrt(squares), np.diff(counts.indptr))
    return counts


def reduce(weights: sparse.csr_array, sample: Array, dimensions: int) -> Array:
    """Unit-length rows on the main axes of the rows in `sample`, strongest first, by a randomised SVD."""
    rows = weights[sample]
    axes = np.random.default_rng(0).standard_normal((rows.shape[1], dimensions + _SPARE_DIMENSIONS), np.float32)
    for _ in range(_POWER_STEPS + 1):
        axes = rows.T @ (rows @ axes)
        axes = _turned(axes, axes, 0.5)
    # Halfway to whitening, or the first few axes would drown out the rest.
    return unit_rows(weights @ _turned(axes, rows @ axes, 0.25)[:, :dimensions])


def cluster(vectors: Array, sample: Array, count: int) -> Array:
    """The cluster of each vector, by spherical k-means on those in `sample`. The vectors are `on_grid`."""
    chosen = vectors[sample]
    centres = chosen[np.random.default_rng(count).permutation(len(chosen))[:count]]
    for _ in range(_CLUSTER_STEPS):
        places = _nearest(chosen, centres), np.arange(len(chosen))
        members = sparse.csr_array((np.ones(len(chosen), np.float32), places), (len(centres), len(chosen)))
        centres = on_grid(unit_rows(members @ chosen))
    return _nearest(vectors, centres).astype(np.int16)


def _count(mentions: sparse.csr_array, contexts: Array, columns: int) -> sparse.csr_array:
    """The sum of the contexts of each row's mentions."""
    own, width = contexts[mentions.indices].ravel().astype(np.int32), contexts.shape[1]
    numbers = np.arange(mentions.nnz + 1, dtype=np.int32)
    by_mention = sparse.csr_array(
        ((own != NO_CONTEXT).astype(np.float32), own, numbers * width), (mentions.nnz, columns)
    )
    return (
        sparse.csr_array((mentions.data, numbers[:-1], mentions.indptr), (mentions.shape[0], mentions.nnz)) @ by_mention
    )


def _turned(axes: Array, points: Array, power: float) -> Array:
    """`axes` turned to the main axes of `points`, over their variance to this power. A half makes them orthonormal."""
    columns = on_grid(points.T.astype(np.float64))
    variances, main = eigen(columns @ columns.T)
    is_real = variances > 1e-6 * variances[0]  # A tiny text has fewer axes than we ask for.
    return exact_product(axes, main * is_real * np.where(is_real, variances, 1) ** -power).astype(np.float32)


def _nearest(vectors: Array, centres: Array) -> Array:
    """The first of equals. Both are `on_grid`."""
    blocks = (vectors[first : first + _BLOCK] for first in range(0, len(vectors), _BLOCK))
    return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])
