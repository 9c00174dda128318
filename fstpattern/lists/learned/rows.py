"""Sparse matrices with a row for each name."""

import numpy as np
from scipy.sparse import csr_array

from fstpattern.kernels import Array, kernel

_DENSE_FROM = 64


def count_shared(offsets: Array, items: Array, is_wanted: Array, least_rows: int = 2) -> tuple[csr_array, Array]:
    """Count the items in each stretch `items[offsets[n]:offsets[n + 1]]`. Also returns the item of each column.

    Only the wanted items that are in at least `least_rows` stretches get a column.
    """
    seen = np.zeros((len(is_wanted), 2), np.int32)
    _count_rows(offsets, items, seen)
    kept = np.flatnonzero((seen[:, 0] >= least_rows) & is_wanted)
    columns = np.full(len(is_wanted), len(kept), np.int32)
    columns[kept] = np.arange(len(kept))
    size = seen[kept, 0].sum()
    ends, indices, counts = np.zeros(len(offsets), np.int32), np.empty(size + 1, np.int32), np.empty(size, np.float32)
    _count(offsets, items, columns, np.zeros(len(kept) + 1, np.int32), ends, indices, counts)
    return csr_array((counts, indices[:size], ends), (len(offsets) - 1, len(kept))), kept


def along_rows(matrix: csr_array, values: Array) -> Array:
    """The value of each entry's row."""
    return np.repeat(values.astype(np.float32), np.diff(matrix.indptr))


def with_entries(matrix: csr_array, entries: Array) -> csr_array:
    return csr_array((entries.astype(np.float32, copy=False), matrix.indices, matrix.indptr), matrix.shape)


def unit_rows(matrix: csr_array, unseen: Array | float = 0) -> csr_array:
    """`unseen` is the part of each row's squared length that lies in columns which were left out."""
    lengths = np.sqrt(with_entries(matrix, matrix.data**2) @ np.ones(matrix.shape[1], np.float32) + unseen)
    return with_entries(matrix, matrix.data / along_rows(matrix, np.maximum(lengths, 1e-9)))


def inner_products(matrix: csr_array) -> Array:
    """`matrix @ matrix.T`, dense. Only the columns that many rows have are worth a dense product."""
    by_column = matrix.tocsc()
    is_dense = np.diff(by_column.indptr) >= _DENSE_FROM
    dense = by_column[:, is_dense].astype(np.float64).toarray()
    upper = np.zeros((matrix.shape[0],) * 2, np.float32)
    _add_pairs(by_column.indptr, by_column.indices, by_column.data, np.flatnonzero(~is_dense), upper)
    products: Array = (dense @ dense.T).astype(np.float32)  # Rounding drops the bits that differ with the BLAS.
    products += upper
    products += upper.T
    return products


@kernel
def _count_rows(offsets: Array, items: Array, seen: Array) -> None:
    """For each item: how many rows have it, and the last that did, from 1."""
    for row in range(1, len(offsets)):
        for item in items[offsets[row - 1] : offsets[row]]:
            seen[np.uint32(item), 0] += seen[np.uint32(item), 1] != row
            seen[np.uint32(item), 1] = row


@kernel
def _count(
    offsets: Array, items: Array, columns: Array, tally: Array, ends: Array, indices: Array, counts: Array
) -> None:
    """Unwanted items go to the last place of `tally`, which never looks new. That spares the loop a branch."""
    end = 0
    for row in range(len(offsets) - 1):
        tally[-1] = 1
        for item in items[offsets[row] : offsets[row + 1]]:
            column = np.uint32(columns[np.uint32(item)])
            indices[np.uint64(end)] = column
            end += tally[column] == 0
            tally[column] += 1
        for entry in range(ends[row], end):
            counts[entry], tally[indices[entry]] = tally[indices[entry]], 0
        ends[row + 1] = end


@kernel
def _add_pairs(offsets: Array, rows: Array, values: Array, columns: Array, upper: Array) -> None:
    """The diagonal gets half, because the caller adds the transpose."""
    for column in columns:
        for first in range(offsets[column], offsets[column + 1]):
            row, value = np.uint32(rows[first]), values[first]
            upper[row, row] += value * value / 2
            for second in range(np.uint32(first + 1), np.uint32(offsets[column + 1])):
                upper[row, np.uint32(rows[second])] += value * values[second]
