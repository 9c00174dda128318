"""Judge a word or a name by the company that it keeps: which lists hold those that are used like it."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from fstpattern.algebra import on_grid
from fstpattern.kernels import Array
from fstpattern.tagger.word_classes import unit_rows

NO_CLASS = -1
NEIGHBOURS, REFERENCE = 15, 15_000
"""Neighbours come from the commonest rows, since a list that lacks one of those is not likely to have missed it."""
FALL_OFF = 0.07
"""A neighbour whose cosine is less by this counts a third as much."""
_BLOCK, _MOST_SEEDS = 512, 500
_TIE_BREAK = 1e-12


def likeness(vectors: Array, rows: Array, seeds: Sequence[Array]) -> Array:
    """For each of `rows` and each class, the mean cosine to its two nearest seeds."""
    own, cosines = _directions(vectors, rows), np.zeros((len(rows), len(seeds)))
    for label, anchors in enumerate(seeds):
        if len(anchors):
            cosines[:, label] = np.sort(own @ _directions(vectors, anchors[:_MOST_SEEDS]).T)[:, -2:].mean(axis=1)
    return cosines


def least_likeness(counts: Array) -> Array:
    """What a member of a class should reach. A rare name's few contexts say less, so less is asked of it."""
    return np.asarray(0.45 + 0.03 * np.log(counts))


def listed_shares(vectors: Array, rows: Array, class_of_row: Array, class_count: int) -> Array:
    """For each of `rows` and each class, the share of its neighbours that the class lists."""
    wanted, back = np.unique(rows, return_inverse=True)
    reference = _directions(vectors, np.arange(min(REFERENCE, len(vectors))))
    count, shares = min(NEIGHBOURS, len(reference)), np.zeros((len(wanted), class_count))
    rarer = np.arange(len(reference)) * _TIE_BREAK  # Of equal neighbours the commoner is taken, on any processor.
    for first in range(0, len(wanted) if count else 0, _BLOCK):
        distances = -_directions(vectors, wanted[first : first + _BLOCK]) @ reference.T
        nearest = np.sort(np.argpartition(distances + rarer, count - 1, axis=1)[:, :count])
        weights = softmax(-np.take_along_axis(distances, nearest, axis=1) / FALL_OFF, axis=1)
        is_listed = class_of_row[nearest][:, :, None] == np.arange(class_count)
        shares[first : first + _BLOCK] = np.einsum("ij,ijk->ik", weights, is_listed)
    return shares[back]


def _directions(vectors: Array, rows: Array) -> Array:
    return on_grid(unit_rows(vectors[rows].astype(np.float32)))
