"""Patterns and pairs as a two-sided graph, on which each side judges the other."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from fstpattern.graph.pairs.matching import Matched
from fstpattern.graph.pairs.views import Places
from fstpattern.kernels import Array
from fstpattern.text.keys import numbered


class Paths(NamedTuple):
    """The fields of `Path`, as arrays. A `clan` is a family, or all the families of one loose pattern."""

    family: Array
    clan: Array
    trigger: Array
    """One number for a word in all its families."""
    written: Array
    has_hint: Array
    plainness: Array

    @classmethod
    def of(cls, matched: Matched) -> "Paths":
        families = [path.family for path in matched.paths]
        clans = [(view, *name.split()[:2]) for view, name in families]
        written, has_hint, plainness = np.array([path[2:] for path in matched.paths], float).reshape(-1, 3).T
        triggers = [name[1:] for _, name in families]
        return cls(_numbers(families), _numbers(clans), _numbers(triggers), written, has_hint > 0, plainness)


def _numbers(items: Sequence[Hashable]) -> Array:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items], np.int64)


class Links(NamedTuple):
    """Each distinct path and pair."""

    path: Array
    pair: Array
    gap: Array
    count: Array  # type: ignore[assignment]

    @classmethod
    def of(cls, places: Places, matched: Matched) -> "Links":
        numbers, firsts = numbered(matched.path, places.pairs[matched.place])
        first = matched.place[firsts]
        return cls(matched.path[firsts], places.pairs[first], places.gaps[first], np.bincount(numbers, matched.factor))


class Known(NamedTuple):
    scores: Array
    """By pair, and 1 or more for a seed."""
    trust: Array
    """By pair: how far it counts as known."""
    against: Array
    """By pair: how far it counts as wrong."""
    apart: Array
    """By link: its pair's trust from other wordings, so that no pattern vouches for itself."""
