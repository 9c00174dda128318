"""The labels that each token of a text can take on an automaton's arcs."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array, kernel
from fstpattern.text.keys import numbered

NO_READING = -1


class Readings(NamedTuple):
    """`tokens` holds indexes into the other arrays. A token has its own entry's label, and those of all `earlier`.

    The first entries are the text's words, so a token with just one label keeps its word's id.
    """

    tokens: Array
    words: Array
    labels: Array
    earlier: Array

    def gather(self, bits: Array) -> Array:
        """For each entry, its own `bits` together with those of all earlier ones."""
        gathered = bits.copy()
        _gather(self.earlier, gathered)
        return gathered


def read_tokens(tokens: Array, label_of: Array, further: Iterable[tuple[Array, Array]]) -> Readings:
    """`further` gives distinct positions, and one more label for each."""
    size, own_tokens = len(label_of), tokens
    parts = [(np.arange(size), label_of, np.full(size, NO_READING))]
    for positions, labels in further:
        tokens = tokens.copy() if tokens is own_tokens else tokens
        earlier = tokens[positions]
        numbers, firsts = numbered(earlier, labels)
        parts.append((own_tokens[positions[firsts]], labels[firsts], earlier[firsts]))
        tokens[positions] = size + numbers
        size += len(firsts)
    return Readings(tokens, *(np.concatenate(column, dtype=np.int32) for column in zip(*parts, strict=True)))


@kernel
def _gather(earlier: Array, bits: Array) -> None:
    for entry in range(len(earlier)):
        if earlier[entry] != NO_READING:
            bits[entry] |= bits[earlier[entry]]
