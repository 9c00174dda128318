"""Sentences and the spans of their entities, as flat arrays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from er.annotations import Sentence
from er.kernels import Array


class Packed(NamedTuple):
    words: Sequence[str]
    """Distinct, and the first is empty."""
    tokens: Array
    """The number of each token's word, sentence after sentence."""
    lengths: Array
    """The tokens in each sentence."""
    sizes: Array
    """The entities in each sentence."""
    starts: Array
    ends: Array
    """Of each entity. They count the tokens of its sentence."""

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Packed":
        counts = np.array([(len(each.tokens), len(each.entities)) for each in sentences], np.int64).reshape(-1, 2)
        edges = np.array([entity[:2] for each in sentences for entity in each.entities], np.int64).reshape(-1, 2)
        return cls(*numbered(each.tokens for each in sentences), *counts.T.copy(), *edges.T)


def numbered(sentences: Iterable[Sequence[str]]) -> tuple[list[str], Array]:
    """The distinct strings, of which the first is empty, and the number of each one in turn."""
    numbers: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
    found = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sentences)), np.int64)
    return list(numbers), found
