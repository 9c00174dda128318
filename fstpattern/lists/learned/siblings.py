"""Find the classes that a list would drift into: tight groups among the names that just missed it."""

from itertools import compress

import numpy as np

from fstpattern.kernels import Array
from fstpattern.lists.learned.regression import Regression

RUNNERS_UP, MOST_SIBLINGS, GROUP_SIZE = 200, 12, 13


def find_siblings(
    regression: Regression, runners_up: Array, held_out: Array, is_accepted: Array, everywhere: bool
) -> tuple[list[Array], Array]:
    """Groups of training rows, each with its most central row first, and their `Regression.pulls`.

    `held_out` is each seed's prediction from the other seeds. A group that draws two seeds more than that is
    a part of the class. One such seed could be ambiguous. Accepted names have no say in this, since an earlier
    list chose them, and with them whatever it was drifting towards.
    """
    left = np.sort(regression.places[runners_up[:RUNNERS_UP]])
    groups: list[Array] = []
    while len(groups) < MOST_SIBLINGS and len(left) >= 2 * GROUP_SIZE:
        among = regression.similarity[left][:, left]
        centre = np.sort(among, axis=1)[:, -GROUP_SIZE:].sum(axis=1).argmax()
        members = np.argsort(-among[centre], kind="stable")[:GROUP_SIZE]
        groups.append(regression.rows[left[members]])
        left = np.delete(left, members)
    pulls, seeds = regression.pulls(groups, everywhere), len(held_out)
    is_drawn = (pulls[:seeds] * seeds > held_out[:, None])[~is_accepted | is_accepted.all()]
    is_sibling = np.count_nonzero(is_drawn, axis=0) < max(2, len(is_drawn) / 50)
    return list(compress(groups, is_sibling)), pulls[:, is_sibling]
