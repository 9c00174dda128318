"""Find many phrases at once, in time that does not depend on how many."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array, kernel
from fstpattern.text.keys import FACTORS, MISSING, KeyTable, key_table, number_keys, number_of
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import Phrase


class Occurrences(NamedTuple):
    """In the order of the text, and shortest first where several start together."""

    start: Array
    end: Array
    phrase: Array
    """An index into the finder's phrases."""

    def where(self, chosen: Array) -> "Occurrences":
        return Occurrences(*(column[chosen] for column in self))


class Trie:
    """Distinct phrases, each a row of labels from 1 to under `label_count`, padded with zeros."""

    def __init__(self, phrases: Array, label_count: int) -> None:
        rows, places = np.nonzero(phrases)
        prefixes = np.cumsum(phrases.astype(np.uint64) * FACTORS[: phrases.shape[1]], axis=1)[rows, places]
        nodes, firsts = number_keys(prefixes)
        is_last = np.diff(rows, append=len(phrases)) > 0
        self._nodes = key_table(prefixes[firsts])
        self._phrase_at, self._goes_on = np.full(len(firsts), MISSING, np.int32), np.zeros(len(firsts), np.bool_)
        self._phrase_at[nodes[is_last]], self._goes_on[nodes[~is_last]] = rows[is_last], True
        self._is_first = np.zeros(label_count, np.bool_)
        self._is_first[phrases[rows, 0]] = True

    def find(self, tokens: Array, label_of: Array) -> Occurrences:
        """Every occurrence, overlapping ones too. The last token must be in no phrase, as `</s>` is not."""
        return self.find_at(positions_of(tokens, self._is_first[label_of]), tokens, label_of)

    def find_at(self, starts: Array, tokens: Array, label_of: Array) -> Occurrences:
        room = len(starts)
        while True:
            found = Occurrences(*np.empty((3, room), np.int32))
            count = _walk(self._nodes, self._phrase_at, self._goes_on, starts, tokens, label_of, found)
            if count <= room:
                return Occurrences(*(column[:count] for column in found))
            room = count


class PhraseFinder:
    """A trie of phrases that are given as words."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self.phrases = sorted(set(filter(None, phrases)))
        words = dict.fromkeys(chain.from_iterable(self.phrases))
        self._labels = {word: label for label, word in enumerate(words, 1)}
        self._trie = Trie(padded([[self._labels[word] for word in phrase] for phrase in self.phrases]), len(words) + 1)

    def find(self, text: Tokenized) -> Occurrences:
        found = self._trie.find(text.tokens, text.look_up(self._labels, 0))
        return Occurrences(*(column.astype(np.int64) for column in found))


def padded(rows: Sequence[Sequence[int]], least_width: int = 1) -> Array:
    """The rows as one array, each filled up with zeros."""
    sizes = np.fromiter(map(len, rows), np.int64, len(rows))
    array = np.zeros((len(rows), sizes.max(initial=least_width)), np.int32)
    array[np.arange(array.shape[1]) < sizes[:, None]] = np.fromiter(chain.from_iterable(rows), np.int32)
    return array


def positions_of(tokens: Array, is_wanted: Array) -> Array:
    """Where the words that are wanted stand."""
    positions = np.empty(len(tokens) + 1, np.int32)
    return positions[: _collect(tokens, is_wanted, positions)]


@kernel
def _collect(tokens: Array, is_wanted: Array, positions: Array) -> int:
    count = 0
    for position in range(len(tokens)):  # No branch, because none could be predicted.
        positions[np.uint64(count)] = position
        count += is_wanted[np.uint32(tokens[position])]
    return count


@kernel
def _walk(
    nodes: KeyTable, phrase_at: Array, goes_on: Array, starts: Array, tokens: Array, label_of: Array, found: Occurrences
) -> int:
    """Counts all occurrences, and writes those that fit."""
    count = 0
    for start in starts:
        key = np.uint64(0)
        for size in range(len(FACTORS)):
            label = label_of[np.uint32(tokens[np.uint64(start + size)])]
            key += np.uint64(label) * FACTORS[size]
            node = number_of(nodes, key) if label else MISSING
            if node == MISSING:
                break
            if phrase_at[node] != MISSING:
                if count < len(found.start):
                    found.start[count], found.end[count], found.phrase[count] = start, start + size + 1, phrase_at[node]
                count += 1
            if not goes_on[node]:
                break
    return count
