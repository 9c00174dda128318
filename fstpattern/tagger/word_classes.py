"""What unlabelled text tells of each word, and of each name that is written in capitals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fstpattern.corpus.phrases import Trie
from fstpattern.kernels import Array
from fstpattern.tagger.matches import Stretches, longest_matches
from fstpattern.tagger.spelling import Spelling
from fstpattern.text.keys import KeyTable, key_table, look_up

UNKNOWN = 0
"""The row of a word that the text lacks. It is all zeros."""
CLUSTER_COUNTS, TOPIC_COUNTS = (30, 100, 300, 1000), (50, 400)
BYTE_SCALE = 127
"""Vectors have at most unit length, and are stored as bytes, times this."""


@dataclass(frozen=True, eq=False)
class WordClasses:
    """Words are in rows, commonest first, and so are names. Words and names share their axes and clusters."""

    keys: Array
    counts: Array
    capitals: Array
    """How much commoner the word is with a capital than without, inside sentences, in steps of 4.5 times."""
    contexts: Array
    clusters: Array
    """A column for each of `CLUSTER_COUNTS`, numbered from 1."""
    topics: Array
    topic_clusters: Array
    names: Array
    """Runs of capitalised words, as the rows of those words, padded with zeros."""
    name_counts: Array
    name_contexts: Array
    """The patterns in which the whole run stands."""
    name_clusters: Array

    def rows_of(self, spelling: Spelling) -> Array:
        """The row of each word as it is written, or else with one capital, or else with none."""
        rows = np.full(len(spelling.exact), UNKNOWN, np.int32)
        for keys in (spelling.exact, spelling.title, spelling.lower):
            waiting = np.flatnonzero(rows == UNKNOWN)
            rows[waiting] = look_up(self._table, keys[waiting]).clip(UNKNOWN)
        return rows

    def find_names(self, rows: Array) -> tuple[Stretches, Array]:
        """The known names in a text, and their rows. A token's row is `UNKNOWN` where no name can be."""
        return longest_matches(self._trie, rows)

    @cached_property
    def _table(self) -> KeyTable:
        return key_table(self.keys)

    @cached_property
    def _trie(self) -> Trie:
        return Trie(self.names, len(self.keys))


def unit_rows(vectors: Array) -> Array:
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-9
    return vectors
