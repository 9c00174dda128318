"""Patterns and pairs as a two-sided graph, on which each side judges the other."""

from typing import NamedTuple

import numpy as np

from fstpattern.graph.pairs.matching import Matched
from fstpattern.graph.pairs.views import Places
from fstpattern.kernels import Array
from fstpattern.text.keys import numbered


class Paths(NamedTuple):
    """The fields of `Path`, as arrays. `trigger` is one number for a word in all its families."""

    family: Array
    trigger: Array
    written: Array
    has_hint: Array
    plainness: Array

    @classmethod
    def of(cls, matched: Matched) -> "Paths":
        families: dict[tuple[int, str], int] = {}
        triggers: dict[str, int] = {}
        rows = [
            (families.setdefault(family, len(families)), triggers.setdefault(family[1][1:], len(triggers)), *rest)
            for _, family, *rest in matched.paths
        ]
        family, trigger, written, has_hint, plainness = np.array(rows, float).reshape(-1, 5).T
        return cls(family.astype(np.int64), trigger.astype(np.int64), written, has_hint > 0, plainness)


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
