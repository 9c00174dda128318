"""Find many phrases at once, in time that does not depend on how many."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import Phrase


class Occurrences(NamedTuple):
    start: Array
    end: Array
    phrase: Array
    """An index into the finder's `phrases`."""


class PhraseFinder:
    """A trie, which all candidate positions walk down together. `fold` applies to the text's words."""

    def __init__(self, phrases: Iterable[Phrase], fold: Callable[[str], str] | None = None) -> None:
        self.phrases = sorted(set(filter(None, phrases)))
        self._fold = fold
        self._labels: dict[str, int] = {}
        edges: dict[int, int] = {}
        ends = {}
        for number, phrase in enumerate(self.phrases):
            node = 0
            for word in phrase:
                label = self._labels.setdefault(word, len(self._labels) + 1)
                node = edges.setdefault(node << 32 | label, len(edges) + 1)
            ends[node] = number
        self._edges = np.array([*sorted(edges), np.iinfo(np.int64).max], np.int64)
        self._children = np.array([edges.get(edge, 0) for edge in self._edges.tolist()], np.int64)
        self._first_nodes = np.array([edges.get(label, 0) for label in range(len(self._labels) + 1)], np.int64)
        self._phrase_at = np.array([ends.get(node, -1) for node in range(len(edges) + 1)], np.int64)

    def find(self, text: Tokenized) -> Occurrences:
        """Every occurrence, overlapping ones too, shortest first."""
        label_of = text.look_up(self._labels, 0, self._fold)
        first_nodes = self._first_nodes[label_of]
        starts = np.flatnonzero((first_nodes > 0).take(text.tokens))
        ends, nodes = starts + 1, first_nodes[text.tokens[starts]]
        found = [(starts[:0], ends[:0], nodes[:0])]
        while len(starts):  # No phrase holds </s>, so each walk stops inside its sentence.
            complete = self._phrase_at[nodes] >= 0
            found.append((starts[complete], ends[complete], self._phrase_at[nodes[complete]]))
            labels = label_of[text.tokens[ends]]
            known = np.flatnonzero(labels)
            edges = nodes[known] << 32 | labels[known]
            places = np.searchsorted(self._edges, edges)
            is_edge = self._edges[places] == edges
            alive = known[is_edge]
            starts, ends, nodes = starts[alive], ends[alive] + 1, self._children[places[is_edge]]
        return Occurrences(*map(np.concatenate, zip(*found, strict=True)))
