"""Find the classes that a list would drift into: tight groups among the names that just missed it."""

from itertools import compress

import numpy as np

from fstpattern.kernels import Array
from fstpattern.lists.learned.regression import Regression

RUNNERS_UP, MOST_SIBLINGS, GROUP_SIZE = 200, 12, 13


def find_siblings(
    regression: Regression, runners_up: Array, held_out: Array, voters: Array, everywhere: bool
) -> tuple[list[Array], Array]:
    """Groups of training rows, each with its most central row first, and their `Regression.pulls`.

    `held_out` is each seed's prediction from the others, if all shared one seed's target. A group that draws two
    `voters` more than that is a part of the class. One such seed could be ambiguous. Accepted names are no voters,
    since an earlier list chose them, and with them whatever it was drifting towards.
    """
    left = np.sort(regression.places[runners_up[:RUNNERS_UP]])
    groups: list[Array] = []
    while len(groups) < MOST_SIBLINGS and len(left) >= 2 * GROUP_SIZE:
        among = regression.similarity[left][:, left]
        centre = np.sort(among, axis=1)[:, -GROUP_SIZE:].sum(axis=1).argmax()
        members = np.argsort(-among[centre], kind="stable")[:GROUP_SIZE]
        groups.append(regression.rows[left[members]])
        left = np.delete(left, members)
    pulls = regression.pulls(groups, everywhere)
    is_sibling = np.count_nonzero(pulls[voters] > held_out[voters, None], axis=0) < max(2, len(voters) / 50)
    return list(compress(groups, is_sibling)), pulls[:, is_sibling]
