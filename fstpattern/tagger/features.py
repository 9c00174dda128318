"""Features as arrays of keys, so that no string is built to tag a token. A model stores the keys."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array
from fstpattern.text.word_table import word_keys

ABSENT = 0
MEASURE_SCALE = 1 / 64
"""The value of one step of a measure. A larger one would be held back less by the penalty on weights."""
MIX = np.uint64(0xD6E8FEB86659FD93)


class Features(NamedTuple):
    """Each array has a row for each of the things described, such as distinct words or runs of capitals."""

    indicators: Mapping[str, Array]
    """An integer value for each, or `ABSENT`."""
    measures: Mapping[str, Array] = {}
    """A vector for each, in steps that fit a byte."""

    @property
    def size(self) -> int:
        return len(next(iter(self.indicators.values())))


class Group(NamedTuple):
    """The token at `positions[n]` has the features in row `owners[n]`. A position may come more than once."""

    features: Features
    positions: Array
    owners: Array

    @classmethod
    def each(cls, features: Features, positions: Array) -> "Group":
        """With a row for each position."""
        return cls(features, positions, np.arange(len(positions)))


def jointly(first: Array, *others: Array) -> Array:
    """One value for each combination of values. It is never `ABSENT`."""
    joint = first.astype(np.uint64)
    for other in others:
        joint += MIX
        joint *= MIX
        joint += other.astype(np.uint64, copy=False)
    return joint


@cache
def salt_of(name: str) -> np.uint64:
    """The key of a feature with a value is `value * MIX + salt`. A measure's values are its dimensions, from 1."""
    return np.uint64(word_keys([name.replace("\n", " ")])[0])


def keys_of(name: str, values: Array) -> Array:
    return values.astype(np.uint64) * MIX + salt_of(name)
