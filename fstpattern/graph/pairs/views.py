"""All the places where one relation could be stated, and the pair of names at each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from er.inference.graph import offsets
from er.schema import RelationType
from fstpattern.automata.slots import HEAD, TAIL, Slot, label_key
from fstpattern.automata.symbols import SLOT
from fstpattern.graph.pairs.names import Names
from fstpattern.graph.pairs.windows import SECOND, Masked, Windows
from fstpattern.kernels import Array
from fstpattern.text.keys import MISSING, joint_keys, key_table, look_up, numbered
from fstpattern.text.words import Phrase


class View(NamedTuple):
    """Windows with one pair of types, read in one direction."""

    windows: Windows
    first: Slot
    second: Slot
    types: tuple[str, str]
    """Of the head and the tail."""

    def with_slots(self, words: Phrase) -> Phrase:
        symbols = {SLOT: self.first.symbol, SECOND: self.second.symbol}
        return tuple(map(symbols.get, words, words))

    @property
    def mentions(self) -> tuple[Array, Array]:
        """The head and the tail of each window."""
        windows = self.windows
        return (windows.lefts, windows.rights) if self.first.role == HEAD else (windows.rights, windows.lefts)


class Places:
    """A place is a window of a view, counted over all the views. A pair that is a form of another stands at none."""

    def __init__(self, relation: RelationType, masked: Masked, names: Names) -> None:
        self.views: list[View] = []
        for head, tail in relation.allowed:
            one, other = Slot(label_key(head), HEAD), Slot(label_key(tail), TAIL)
            self.views += [
                View(masked.windows(head, tail), one, other, (head, tail)),
                View(masked.windows(tail, head), other, one, (head, tail)),
            ]
        self.bounds = offsets(np.array([len(view.windows.lefts) for view in self.views], np.int64))
        """The first place of each view, and then the number of places."""
        self.heads, self.tails = (_joined([view.mentions[side] for view in self.views]) for side in (0, 1))
        """The mentions at each place."""
        self.gaps = _joined([view.windows.gaps + first for view, first in zip(self.views, self.bounds, strict=False)])
        """For each place, a number that is the same for the same view and the same words between."""

        as_found, firsts = numbered(names.of_mention[self.heads], names.of_mention[self.tails])
        heads = names.of_mention[self.heads[firsts]]
        tails = names.of_mention[self.tails[firsts]]
        counts = np.bincount(as_found)
        self._table, self._usual = key_table(joint_keys(heads, tails)), names.usual_forms(heads, tails, counts)
        self.pairs = self._usual[as_found]
        """The pair at each place."""
        self.ends = np.column_stack([heads, tails])
        """For each pair, the names of its head and its tail."""
        self.sizes = np.bincount(self.pairs, minlength=len(self.ends))
        self.certainty = np.max([names.chances(self.ends, *each) for each in relation.allowed] or [self.sizes], axis=0)
        """For each pair, the chance that its names have types that fit."""
        self.turned = self.pairs_of(self.ends[:, ::-1])

    def pairs_of(self, ends: Array) -> Array:
        """The pair of each head and tail, or `MISSING` if they never meet."""
        return np.append(self._usual, MISSING)[look_up(self._table, joint_keys(ends[:, 0], ends[:, 1]))]

    def turned_round(self, values: Array) -> Array:
        """For each pair, the value of its tail and its head, or 0."""
        return np.append(values, 0)[self.turned]


def _joined(arrays: Sequence[Array]) -> Array:
    return np.concatenate([np.zeros(0, np.int64), *arrays])
