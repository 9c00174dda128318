"""A context: up to three words before a name and two after it, inside one sentence."""

from typing import NamedTuple

import numpy as np

from fstpattern.automata.symbols import SLOT
from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array, inlined, kernel
from fstpattern.lists.learned.mentions import AFTER
from fstpattern.text.keys import FACTORS
from fstpattern.text.words import END_ID, START_ID, Phrase

LEFT, RIGHT = 3, 2
SHAPES = np.array([(1, 0), (2, 0), (3, 0), (0, 1), (0, 2), (1, 1), (2, 1), (1, 2)])
"""How many words a context takes on each side. Each mention has one context of each shape that fits its sentence."""
_OFFSETS = np.arange(-LEFT, RIGHT)
COVERS = (-SHAPES[:, :1] <= _OFFSETS) & (SHAPES[:, 1:] > _OFFSETS)
"""For each shape, which of the five places it takes."""
NO_CONTEXT = 0
_FACTORS = COVERS * FACTORS[: LEFT + RIGHT]


class Contexts(NamedTuple):
    """Each has a shape, the ids in all five places (of which only those that it covers count), and a key."""

    shape: Array
    words: Array
    key: Array

    @classmethod
    def at(cls, places: Array, windows: Array, keys: Array) -> "Contexts":
        """These places of `context_keys(windows)`, flattened."""
        rows, shapes = np.divmod(places, len(SHAPES))
        return cls(shapes, windows[rows, AFTER - LEFT : AFTER + RIGHT], keys[rows, shapes])

    def where(self, chosen: Array) -> "Contexts":
        return Contexts(*(column[chosen] for column in self))

    def paths(self, vocabulary: Vocabulary) -> list[Phrase]:
        """As words around `<ENT>`."""
        word = vocabulary.words.__getitem__
        return [
            (*map(word, row[LEFT - left : LEFT]), SLOT, *map(word, row[LEFT : LEFT + right]))
            for (left, right), row in zip(SHAPES[self.shape].tolist(), self.words.tolist(), strict=True)
        ]


def context_keys(windows: Array) -> Array:
    """A row for each window, with a key for each shape, or `NO_CONTEXT` where that would leave the sentence."""
    keys = np.empty((len(windows), len(SHAPES)), np.uint64)
    _fill(windows, keys)
    return keys


@inlined
def context_key(shape: int, words: tuple[int, int, int, int, int]) -> np.uint64:
    key = np.uint64(0)
    for place in range(LEFT + RIGHT):
        key += np.uint64(words[place] + 1) * _FACTORS[shape, place]
    return key


@kernel
def _fill(windows: Array, keys: Array) -> None:
    for row in range(len(windows)):
        near = windows[row, AFTER - LEFT :]
        words = near[0], near[1], near[2], near[3], near[4]
        left = 1 if words[2] == START_ID else 2 if words[1] == START_ID else LEFT
        right = 1 if words[3] == END_ID else RIGHT
        for shape in range(len(SHAPES)):
            fits = (SHAPES[shape, 0] <= left) & (SHAPES[shape, 1] <= right)
            keys[row, shape] = context_key(shape, words) if fits else np.uint64(NO_CONTEXT)
