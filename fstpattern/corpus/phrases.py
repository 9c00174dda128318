"""Find many phrases at once, in time that does not depend on how many."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array, inlined, kernel
from fstpattern.text.keys import FACTORS, MISSING, KeyTable, key_table, number_keys, number_of
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import Phrase

_BLOCK = 1 << 19
_ONE = np.uint64(1)


class Occurrences(NamedTuple):
    """Shortest first, and then in the order of the text."""

    start: Array
    end: Array
    phrase: Array
    """An index into the finder's phrases."""

    def where(self, chosen: Array) -> "Occurrences":
        return Occurrences(*(column[chosen] for column in self))


class _Nodes(NamedTuple):
    table: KeyTable
    phrase: Array
    followers: Array
    """One of 64 bits for each label that can come next."""


class Trie:
    """Distinct phrases, each a row of labels from 1 to under `label_count`, padded with zeros."""

    def __init__(self, phrases: Array, label_count: int) -> None:
        rows, places = np.nonzero(phrases)
        labels = phrases[rows, places]
        prefixes = np.cumsum(phrases.astype(np.uint64) * FACTORS[: phrases.shape[1]], axis=1)[rows, places]
        nodes, firsts = number_keys(prefixes)
        is_last = np.diff(rows, append=len(phrases)) > 0
        # The last of each array serves the node `MISSING`.
        self._nodes = _Nodes(
            key_table(prefixes[firsts]),
            np.full(len(firsts) + 1, MISSING, np.int32),
            np.zeros(len(firsts) + 1, np.uint64),
        )
        self._nodes.phrase[nodes[is_last]] = rows[is_last]
        np.bitwise_or.at(self._nodes.followers, nodes[~is_last], _ONE << (labels[places > 0] % 64).astype(np.uint64))
        self._first_nodes = np.full(label_count, MISSING, np.int32)
        self._first_nodes[labels[places == 0]] = nodes[places == 0]

    def find(self, tokens: Array, label_of: Array) -> Occurrences:
        """Every occurrence, overlapping ones too. The last token must be in no phrase, as `</s>` is not."""
        return self.find_at(positions_in_blocks(tokens, self._first_nodes[label_of] != MISSING), tokens, label_of)

    def find_at(self, blocks: Iterable[Array], tokens: Array, label_of: Array) -> Occurrences:
        """All the starts in a block walk down the trie together, a word at a time. The blocks are used up."""
        first_nodes = self._first_nodes[label_of]
        levels: dict[int, list[tuple[Array, Array, Array]]] = defaultdict(list)
        for starts in blocks:
            nodes = np.empty_like(starts)
            for size in itertools.count(1):
                found = np.empty_like(starts), np.empty_like(starts)
                complete, alive = _step(self._nodes, first_nodes, tokens, label_of, size, starts, nodes, *found)
                levels[size].append((found[0][:complete], found[0][:complete] + size, found[1][:complete]))
                if not len(starts := starts[:alive]):
                    break
        return Occurrences(*map(np.concatenate, zip(*itertools.chain(*levels.values()), strict=True)))


class PhraseFinder:
    """A trie of phrases that are given as words."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self.phrases = sorted(set(filter(None, phrases)))
        words = list(itertools.chain.from_iterable(self.phrases))
        self._labels = {word: label for label, word in enumerate(dict.fromkeys(words), 1)}
        self._trie = Trie(padded(list(map(self._labels.__getitem__, words)), self.phrases), len(self._labels) + 1)

    def find(self, text: Tokenized) -> Occurrences:
        found = self._trie.find(text.tokens, text.look_up(self._labels, 0))
        return Occurrences(*(column.astype(np.int64) for column in found))


def padded(items: Array | Sequence[int], rows: Collection[Sized]) -> Array:
    """The items in rows as long as `rows` are, each filled up with zeros."""
    sizes = np.fromiter(map(len, rows), np.int64, len(rows))
    array = np.zeros((len(rows), sizes.max(initial=1)), np.int32)
    array[np.arange(array.shape[1]) < sizes[:, None]] = items
    return array


def stacked(arrays: Sequence[Array]) -> Array:
    """Padded arrays, one below the other."""
    width = max((array.shape[1] for array in arrays), default=1)
    widened = (np.pad(each, ((0, 0), (0, width - each.shape[1]))) if each.shape[1] < width else each for each in arrays)
    return np.concatenate([np.zeros((0, width), np.int32), *widened])


def positions_in_blocks(tokens: Array, is_wanted: Array) -> Iterator[Array]:
    """Where the wanted words stand, a block at a time, so that the work on each stays in the processor's cache."""
    for first in range(0, max(len(tokens), 1), _BLOCK):
        block = tokens[first : first + _BLOCK]
        positions = np.empty(len(block) + 1, np.int32)
        yield positions[: _collect(block, first, is_wanted, positions)]


@inlined
def value_at(tokens: Array, values: Array, position: int) -> int:
    """`values[tokens[position]]`, without the checks for a negative index."""
    value: int = values[np.uint32(tokens[np.uint64(position)])]
    return value


@kernel
def _collect(tokens: Array, first: int, is_wanted: Array, positions: Array) -> int:
    count = 0
    for position in range(len(tokens)):  # No branch, because none could be predicted.
        positions[np.uint64(count)] = first + position
        count += is_wanted[np.uint32(tokens[position])]
    return count


@kernel
def _step(
    trie: _Nodes,
    first_nodes: Array,
    tokens: Array,
    label_of: Array,
    size: int,
    starts: Array,
    nodes: Array,
    found_starts: Array,
    found_phrases: Array,
) -> tuple[int, int]:
    """Read word number `size` from each start. Those that can go on move to the front of `starts` and `nodes`."""
    complete = alive = 0
    for walk in range(len(starts)):
        start = starts[walk]
        token = np.uint32(tokens[np.uint64(start + size - 1)])
        if size == 1:
            node = first_nodes[token]
        else:
            node = number_of(trie.table, trie.table.keys[nodes[walk]] + np.uint64(label_of[token]) * FACTORS[size - 1])
            node = node if label_of[token] else MISSING
        found_starts[np.uint64(complete)], found_phrases[np.uint64(complete)] = start, trie.phrase[node]
        complete += trie.phrase[node] != MISSING
        following = value_at(tokens, label_of, min(start + size, len(tokens) - 1))
        starts[np.uint64(alive)], nodes[np.uint64(alive)] = start, node
        alive += trie.followers[node] >> np.uint64(following & 63) & _ONE > 0
    return complete, alive
