"""Find the classes that a list would drift into: tight groups among the names that just missed it."""

import numpy as np

from fstpattern.kernels import Array
from fstpattern.lists.learned.regression import Regression

RUNNERS_UP, MOST_SIBLINGS, GROUP_SIZE = 200, 12, 13


def find_siblings(regression: Regression, runners_up: Array) -> list[Array]:
    """Groups of training rows, tightest first, each with its most central row first. No row is in two."""
    left = np.flatnonzero(np.isin(regression.rows, runners_up[:RUNNERS_UP]))
    groups: list[Array] = []
    while len(groups) < MOST_SIBLINGS and len(left) >= 2 * GROUP_SIZE:
        among = regression.similarity[np.ix_(left, left)]
        centre = np.sort(among, axis=1)[:, -GROUP_SIZE:].sum(axis=1).argmax()
        members = np.argsort(-among[centre], kind="stable")[:GROUP_SIZE]
        groups.append(regression.rows[left[members]])
        left = np.delete(left, members)
    return groups
