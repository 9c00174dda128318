"""Stretches of tokens: runs of capitals, and the phrases of a list."""

from typing import NamedTuple

import numpy as np

from fstpattern.corpus.phrases import Trie
from fstpattern.kernels import Array
from fstpattern.lists.overlaps import keep_disjoint
from fstpattern.text.tokenized import positions_in

BEGIN, INSIDE, END, SINGLE = range(4)


class Stretches(NamedTuple):
    """They are in order, and do not overlap."""

    starts: Array
    ends: Array

    @classmethod
    def where(cls, is_inside: Array) -> "Stretches":
        """The longest runs of True. The first and last items are False, as sentence markers are."""
        edges = np.flatnonzero(is_inside[1:] != is_inside[:-1]) + 1
        return cls(edges[::2], edges[1::2])

    def only(self, chosen: Array) -> "Stretches":
        return Stretches(self.starts[chosen], self.ends[chosen])

    def cover(self, size: int) -> Array:
        """Whether each of `size` positions is inside."""
        is_inside = np.zeros(size, np.bool_)
        is_inside[positions_in(self.starts, self.ends)] = True
        return is_inside

    def spread(self) -> tuple[Array, Array, Array]:
        """For each token inside: its position, the number of its stretch, and its part in that, such as `BEGIN`."""
        sizes = self.ends - self.starts
        lasts = np.cumsum(sizes) - 1
        positions = positions_in(self.starts, self.ends)
        parts = np.full(len(positions), INSIDE)
        parts[lasts - sizes + 1] = BEGIN
        parts[lasts] = np.where(sizes == 1, SINGLE, END)
        return positions, np.repeat(np.arange(len(sizes)), sizes), parts


def longest_matches(trie: Trie, labels: Array) -> tuple[Stretches, Array]:
    """The phrases in a text, and which they are. Of two that overlap, the longer stays, or else the later."""
    found = trie.find(np.arange(len(labels), dtype=np.int32), labels)
    kept = np.flatnonzero(keep_disjoint(found.start, found.end, np.arange(len(found.start))[::-1].copy()))
    start, end, phrase = found.where(kept[np.argsort(found.start[kept], kind="stable")])
    return Stretches(start.astype(np.int64), end.astype(np.int64)), phrase
