"""Choose among spans that overlap."""

import numpy as np

from fstpattern.kernels import Array, kernel


def keep_disjoint(starts: Array, ends: Array, order: Array) -> Array:
    """Take spans in `order`, passing over any that overlaps one already taken. Returns a mask."""
    kept, taken = np.zeros(len(starts), np.bool_), np.zeros(ends.max(initial=0), np.bool_)
    _take(starts, ends, order, taken, kept)
    return kept


@kernel
def _take(starts: Array, ends: Array, order: Array, taken: Array, kept: Array) -> None:
    for span in order:
        kept[span] = True
        for position in range(starts[span], ends[span]):
            kept[span] &= not taken[position]
        for position in range(starts[span], ends[span]):
            taken[position] |= kept[span]
