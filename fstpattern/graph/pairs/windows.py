"""Each two names that stand near each other, as a little sentence that the scanner can read.

In `<s> said <ENT> , chief executive of <2nd.> , on </s>`, the earlier name is the slot and the later one is a word. So
a pattern with two slots is scanned as a pattern with one. Any other name is its type's symbol.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from er.inference.graph import Pairs, offsets
from fstpattern.automata.scanner import Matches, Scanner
from fstpattern.automata.shapes import NEITHER, K
from fstpattern.automata.slots import ANY_WORD, NUMBER, Slot, label_key, plain_word
from fstpattern.automata.symbols import SLOT
from fstpattern.automata.word_lists import WordList
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.graph.pairs.harvest import Harvest
from fstpattern.kernels import Array
from fstpattern.text.keys import number_keys, span_hashes
from fstpattern.text.tokenized import Tokenized, positions_in
from fstpattern.text.words import END_ID, SENTENCE_END, SENTENCE_START, START_ID, to_word

MOST_BETWEEN, MOST_BESIDE, REACH = 16, 5, 4
"""Tokens between the two names and on each side, where a name counts as one; and how many names apart they are."""
SECOND, CUT = "<2nd.>", "<cut.>"
_RESERVED = (SENTENCE_START, SENTENCE_END, SLOT, SECOND, CUT)
_SLOT_ID, _SECOND_ID, _CUT_ID = range(2, 5)
_FUNCTION_WORDS, _JUST_BEFORE = 40, 3
_POSSESSIVES = ("'s", "'")


@dataclass(frozen=True)
class Windows:
    """Those of one type on the left and one on the right. The arrays are by window."""

    text: Tokenized
    lefts: Array
    rights: Array
    """Mentions."""
    firsts: Array
    seconds: Array
    """Positions in `text`."""
    runs_on: Array
    """Whether the later name looks like only the start of something: "Acme's mill", "Acme Marine"."""

    @cached_property
    def gaps(self) -> Array:
        """The same number for the same words between."""
        return number_keys(span_hashes(self.text.tokens, self.firsts, self.seconds))[0]

    def has_near(self, words: Iterable[str]) -> Array:
        """Whether any of these words stands between the names, or just before them."""
        so_far = offsets(self.text.is_among(words)[self.text.tokens])
        return np.asarray(
            so_far[self.seconds] > so_far[np.maximum(self.firsts - _JUST_BEFORE, self.text.sentence_starts[:-1])]
        )

    def having(self, words: Iterable[str]) -> tuple[Array, "Windows"]:
        """The numbers of the windows that hold any of these words, and those windows."""
        text, bounds = self.text, self.text.sentence_starts
        kept = np.unique(bounds.searchsorted(np.flatnonzero(text.is_among(words)[text.tokens])) - 1)
        starts, ends = bounds[kept], bounds[kept + 1]
        shifts = starts - offsets(ends - starts)[:-1]
        text = replace(text, tokens=text.tokens[positions_in(starts, ends)])
        columns = self.lefts[kept], self.rights[kept], self.firsts[kept] - shifts, self.seconds[kept] - shifts
        return kept, Windows(text, *columns, self.runs_on[kept])

    def scan(self, acceptor: WrittenAcceptor, first: Slot, second: Slot) -> tuple[Array, Matches]:
        """The matches that have `first` on the left, and the window of each."""
        renamed = {first.symbol: SLOT, second.symbol: SECOND}
        arcs = [
            arc._replace(input=(new := renamed.get(arc.input, arc.input)), output=new) for arc in acceptor.listing.arcs
        ]
        acceptor = WrittenAcceptor.using(
            acceptor.listing._replace(arcs=arcs), {**acceptor.lists, ANY_WORD: _AnyWord(())}
        )
        matches = Scanner(acceptor if acceptor.lists else acceptor.fst, _FirstName()).scan(self.text)
        windows = np.searchsorted(self.firsts, matches.slot_start)
        has_both = matches.end > self.seconds[windows]
        return windows[has_both], matches.where(has_both)


class Masked:
    """A harvest's sentences between their markers, in plain words, with each name as one token."""

    def __init__(self, harvest: Harvest) -> None:
        packed, self.harvest = harvest.packed, harvest
        ids = {word: number for number, word in enumerate(_RESERVED)}
        slots = (Slot(label_key(type_)).symbol for type_ in harvest.types)
        of_type, of_word = (
            np.array([ids.setdefault(word, len(ids)) for word in words], np.int32)
            for words in (slots, map(plain_word, map(to_word, packed.words)))
        )
        self.words = list(ids)
        starts, ends = (harvest.first_tokens[harvest.sentence] + each for each in (packed.starts, packed.ends))
        tokens, is_kept = of_word[packed.tokens], np.ones(len(packed.tokens), np.bool_)
        tokens[starts], is_kept[positions_in(starts + 1, ends)] = of_type[harvest.probabilities.argmax(axis=1)], False
        kept_before = offsets(is_kept)
        bounds = kept_before[harvest.first_tokens]
        self._bounds = bounds + 2 * np.arange(len(bounds))
        self._tokens = np.insert(
            tokens[is_kept], np.repeat(bounds, 2)[1:-1], np.tile([START_ID, END_ID], len(bounds) - 1)
        )
        self._places = kept_before[starts] + 2 * harvest.sentence + 1
        goes_on = np.array([word[:1].isupper() or word in _POSSESSIVES for word in packed.words])
        is_followed = packed.ends < packed.lengths[harvest.sentence]
        self._runs_on = is_followed & goes_on[packed.tokens.take(ends, mode="clip")]
        left, right = Pairs.within(packed.sizes, REACH)
        is_near = self._places[right] - self._places[left] <= MOST_BETWEEN + 1
        self.pairs = Pairs(left[is_near], right[is_near])
        self._windows: dict[tuple[str, str], Windows] = {}

    @cached_property
    def function_words(self) -> set[str]:
        """The commonest short ones."""
        commonest = np.argsort(-np.bincount(self._tokens), kind="stable")[:_FUNCTION_WORDS].tolist()
        return {word for word in map(self.words.__getitem__, commonest) if len(word) <= 3}

    def windows(self, left_type: str, right_type: str) -> Windows:
        if (left_type, right_type) not in self._windows:
            (left, right), can_be = self.pairs, self.harvest.can_be
            column = self.harvest.types.index
            fits = can_be[left, column(left_type)] & can_be[right, column(right_type)]
            self._windows[left_type, right_type] = self._around(left[fits], right[fits])
        return self._windows[left_type, right_type]

    def _around(self, lefts: Array, rights: Array) -> Windows:
        """A window that stops short of its sentence's edge has `CUT` there, so that `<s>` matches only a real one."""
        sentences, first, second = self.harvest.sentence[lefts], self._places[lefts], self._places[rights]
        opening, closing = self._bounds[sentences], self._bounds[sentences + 1]
        starts, ends = np.maximum(first - MOST_BESIDE - 2, opening), np.minimum(second + MOST_BESIDE + 3, closing)
        tokens, bounds = self._tokens[positions_in(starts, ends)], offsets(ends - starts)
        firsts, seconds = bounds[:-1] + first - starts, bounds[:-1] + second - starts
        tokens[bounds[:-1]] = START_ID
        tokens[bounds[1:] - 1] = END_ID
        tokens[firsts] = _SLOT_ID
        tokens[seconds] = _SECOND_ID
        tokens[bounds[:-1][starts > opening] + 1] = tokens[bounds[1:][ends < closing] - 2] = _CUT_ID
        nowhere = np.zeros(0, np.int64)
        text = Tokenized(tokens, nowhere, nowhere, nowhere, (), nowhere, nowhere, self.words)
        return Windows(text, lefts, rights, firsts, seconds, self._runs_on[rights])


class _FirstName:
    """Fills the slot with a window's earlier name, and nothing else."""

    def classes_in(self, text: Tokenized) -> Array:
        return np.where(np.arange(len(text.words)) == _SLOT_ID, K, NEITHER).astype(np.int32)

    def names_in_slots(self, text: Tokenized, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
        return starts, ends, np.ones(len(starts), np.bool_)


class _AnyWord(WordList):
    """Any token that is no name."""

    lengths = [1]  # noqa: RUF012

    def find(self, text: Tokenized, openings: Array) -> Iterator[tuple[int, Array]]:
        is_symbol = (text.letters.points[text.letters.starts] == ord("<")) & ~text.is_among([NUMBER, "<"])
        yield 1, np.flatnonzero(~is_symbol[text.tokens])
