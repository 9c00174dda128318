"""BIOES tags as numbers: 0 is outside, and each class has four, in the order of `BEGIN` to `SINGLE`."""

import numpy as np

from fstpattern.kernels import Array
from fstpattern.tagger.matches import BEGIN, END, INSIDE, SINGLE, Stretches

OUTSIDE = 0
UNKNOWN_TAG = -1
"""The tag of a token that training passes over."""
PARTS = 4


def tag_count(classes: int) -> int:
    return 1 + PARTS * classes


def set_tags(tags: Array, names: Stretches, classes: Array) -> None:
    positions, owners, parts = names.spread()
    tags[positions] = 1 + PARTS * classes[owners] + parts


def names_in(tags: Array) -> tuple[Stretches, Array]:
    """The names in a valid sequence of tags, and their classes."""
    positions = np.flatnonzero(tags > OUTSIDE)
    classes, parts = np.divmod(tags[positions] - 1, PARTS)
    is_first = (parts == BEGIN) | (parts == SINGLE)
    return Stretches(positions[is_first], positions[parts >= END] + 1), classes[is_first]


def valid_transitions(count: int) -> Array:
    """Whether the tag of a column can follow that of a row. A sentence starts and ends as if beside `OUTSIDE`."""
    classes, parts = np.divmod(np.arange(count) - 1, PARTS)
    is_open, continues = np.isin(parts, (BEGIN, INSIDE)), np.isin(parts, (INSIDE, END))
    return np.where(is_open[:, None], continues & (classes[:, None] == classes), ~continues)
