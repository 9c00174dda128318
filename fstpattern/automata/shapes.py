"""What a name looks like, on two levels: characters to K, D or neither, and an acceptor over K and D."""

from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np
import pynini

from fstpattern.kernels import Array, kernel
from fstpattern.text.characters import CASELESS, DIGIT, LOWER, OTHER, UPPER, kind_of, table_by_code_point
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.word_table import Letters, Words, WordTable
from fstpattern.text.words import Phrase

NEITHER, K, D = range(3)

_KINDS = (LOWER, UPPER, CASELESS, DIGIT, OTHER)
_BUILT_IN_RULES = {
    "lower": [LOWER],
    "upper": [UPPER],
    "caseless": [CASELESS],
    "letter": [LOWER, UPPER, CASELESS],
    "digit": [DIGIT],
    "any": _KINDS,
}
_DEAD, _START = 0, 1
_ONE = pynini.Weight.one("tropical")


class Alphabet:
    """Labels for all of Unicode: one for each character that a grammar uses, and one for each other kind."""

    def __init__(self, used: str) -> None:
        characters = sorted({*used, *used.upper()})
        self._labels = {character: label for label, character in enumerate(characters, len(_KINDS) + 1)}
        self._kinds = [*_KINDS, *map(_kind, characters)]

    def __len__(self) -> int:
        return len(self._kinds) + 1

    def label(self, character: str) -> int:
        return self._labels.get(character) or _KINDS.index(_kind(character)) + 1

    def spell(self, word: str) -> pynini.Fst:
        fst = pynini.Fst()
        fst.add_states(len(word) + 1)
        for state, character in enumerate(word):
            label = self.label(character)
            fst.add_arc(state, pynini.Arc(label, label, _ONE, state + 1))
        return fst.set_start(0).set_final(len(word))

    def built_in_rules(self) -> dict[str, pynini.Fst]:
        return {
            name: label_acceptor(label for label, kind in enumerate(self._kinds, 1) if kind in kinds)
            for name, kinds in _BUILT_IN_RULES.items()
        }


class SlotFiller(Protocol):
    """Says what a pattern's slot can hold. See `Shape`."""

    def classes_in(self, text: Tokenized) -> Array: ...

    def names_in_slots(self, text: Tokenized, starts: Array, ends: Array) -> tuple[Array, Array, Array]: ...


class Shape:
    """`keep` and `join` accept the spellings of K and D words; `acceptor` accepts a name's classes.

    All three are deterministic and unweighted. A name starts and ends with K. A word that is both counts as D.
    """

    def __init__(self, name: str, alphabet: Alphabet, keep: pynini.Fst, join: pynini.Fst, acceptor: pynini.Fst) -> None:
        self.name, self.acceptor, self._alphabet = name, acceptor, alphabet
        self._keep, self._join = _transitions(keep, len(alphabet)), _transitions(join, len(alphabet))
        self._names = _transitions(acceptor, D + 1)

    def classify(self, words: Sequence[str]) -> Array:
        """K, D or NEITHER for each word."""
        return self._classify(Words(words).letters)

    def classes_in(self, text: WordTable) -> Array:
        """`classify(text.words)`, worked out once for all the classes that share this shape."""
        return text.remember(self, lambda: self._classify(text.letters))

    def _classify(self, letters: Letters) -> Array:
        points, starts, ends = letters
        spans = points, table_by_code_point(points, self._alphabet.label), starts, ends
        classes = np.where(_accepts(self._join, *spans), D, _accepts(self._keep, *spans) * K).astype(np.int32)
        classes[points[starts] == ord("<")] = NEITHER  # <s> and </s>
        return classes

    def names_in_slots(self, text: Tokenized, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
        """Drop the D words at each slot's edges. Returns where the rest starts and ends, and if it is a name."""
        return self.names_among(text.tokens, self.classes_in(text), starts, ends)

    def names_among(self, tokens: Array, class_of: Array, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
        """`names_in_slots`, for words of these classes."""
        starts, ends = starts.astype(np.int64), ends.astype(np.int64)
        _trim(tokens, class_of, starts, ends)
        return starts, ends, _accepts(self._names, tokens, class_of, starts, ends)

    def fits(self, phrases: Sequence[Phrase]) -> list[bool]:
        """Whether each phrase, whole, is a name of this shape."""
        classes = self.classify([word for phrase in phrases for word in phrase])
        sizes = np.array([len(phrase) for phrase in phrases], np.int64)
        tokens, ends = np.arange(len(classes), dtype=np.int32), np.cumsum(sizes)
        starts, ends, is_name = self.names_among(tokens, classes, ends - sizes, ends)
        fits: list[bool] = (is_name & (ends - starts == sizes)).tolist()
        return fits


def label_acceptor(labels: Iterable[int]) -> pynini.Fst:
    """An acceptor of any one of these labels."""
    fst = pynini.Fst()
    fst.add_states(2)
    for label in labels:
        fst.add_arc(0, pynini.Arc(label, label, _ONE, 1))
    return fst.set_start(0).set_final(1)


def _kind(character: str) -> int:
    return kind if (kind := kind_of(character)) in _KINDS else OTHER


def _transitions(fst: pynini.Fst, label_count: int) -> Array:
    """A row of next states for each state, by label. Epsilon's column says whether the state is final."""
    table = np.zeros((max(fst.num_states(), 1) + 1, label_count), np.int32)
    order = sorted(fst.states(), key=lambda state: state != fst.start())
    rows = {state: row for row, state in enumerate(order, _START)}
    for state, row in rows.items():
        table[row, 0] = fst.final(state) == _ONE
        for arc in fst.arcs(state):
            table[row, arc.ilabel] = rows[arc.nextstate]
    return table


def _accepts(table: Array, items: Array, label_of: Array, starts: Array, ends: Array) -> Array:
    """Whether `table` accepts the labels of each span of `items`: characters of a word, or words of a name."""
    accepted = np.empty(len(starts), np.bool_)
    _run(table, items, label_of, starts, ends, accepted)
    return accepted


@kernel
def _run(table: Array, items: Array, label_of: Array, starts: Array, ends: Array, accepted: Array) -> None:
    for span in range(len(starts)):
        state, at = _START, starts[span]
        while at < ends[span] and state != _DEAD:
            label = label_of[items[at]]
            state, at = table[state, label] if label else _DEAD, at + 1
        accepted[span] = table[state, 0]


@kernel
def _trim(tokens: Array, class_of: Array, starts: Array, ends: Array) -> None:
    for span in range(len(starts)):
        while starts[span] < ends[span] and class_of[tokens[starts[span]]] == D:
            starts[span] += 1
        while starts[span] < ends[span] and class_of[tokens[ends[span] - 1]] == D:
            ends[span] -= 1
