"""Where a name may start and end: a grammar's K and D words, adjusted to what the seeds and the text show."""

from dataclasses import dataclass, field

import numpy as np

from fstpattern.automata.shapes import NEITHER, D, K, Shape
from fstpattern.corpus.phrases import value_at
from fstpattern.kernels import Array, inlined, kernel
from fstpattern.text.keys import MISSING
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.word_table import Words, WordTable
from fstpattern.text.words import START_ID, Phrase

# A word's roles, as bits.
STARTS, ENDS, JOINS, CAPITAL, TITLE, TRAILER, OPENER, SENTENCE_START = (1 << bit for bit in range(8))
_CLASS_OF_ROLES = np.array([K if roles & ENDS else D if roles & JOINS else NEITHER for roles in range(256)], np.int32)


@dataclass(frozen=True)
class Boundaries:
    """A name runs from a K word to a K word, over K and D words, and does not break up a run of capitals.

    Such a run may still break after a title ("Senator"), before a trailer ("Inc"), and after an opener,
    which is a word that has its capital only because it starts a sentence.
    """

    shapes: tuple[Shape, ...]
    longest: int
    is_strict: bool = False
    """Whether a name must also follow the first shape's rule `name`, as it must in a user's own grammar."""
    joiners: frozenset[str] = frozenset()
    numerals: int = 0
    """The roles of a word that starts with a digit, beside any that the shapes give it."""
    titles: frozenset[str] = frozenset()
    trailers: frozenset[str] = frozenset()
    openers: frozenset[str] = field(default=frozenset(), repr=False)

    def roles_in(self, text: WordTable) -> Array:
        """The roles of each of the text's words."""
        roles = text.remember(self.shapes, lambda: self._roles_by_shape(text)).copy()
        if self.numerals:
            roles[text.is_numeral] |= self.numerals
        listed = {JOINS: self.joiners, TITLE: self.titles, TRAILER: self.trailers, OPENER: self.openers}
        for role, words in listed.items():
            ids = text.ids_of(words if len(words) < len(text.words) else words.intersection(text.words))
            roles[ids[ids != MISSING]] |= role
        roles[START_ID] = SENTENCE_START
        return roles

    def classes_in(self, text: Tokenized) -> Array:
        """K, D or NEITHER for each word. With `names_in_slots`, this lets boundaries fill a scanner's slot."""
        return _CLASS_OF_ROLES.take(self._kept_roles(text))

    def names_in_slots(self, text: Tokenized, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
        """As `Shape.names_in_slots`."""
        starts, ends, fits = self.shapes[0].names_among(text.tokens, self.classes_in(text), starts, ends)
        roles = self._kept_roles(text)
        is_name = (starts < ends) & (ends - starts <= self.longest) & (roles[text.tokens[starts]] & STARTS > 0)
        return starts, ends, is_name & are_whole(text.tokens, roles, starts, ends) & (fits | (not self.is_strict))

    def fits(self, phrase: Phrase) -> bool:
        """Whether the phrase, standing alone, is a name."""
        words = ["<s>", *sorted(set(phrase))]
        roles = self.roles_in(Words(words))[list(map(words.index, phrase))]
        is_name = roles[0] & STARTS and roles[-1] & ENDS and all(roles & (ENDS | JOINS)) and len(phrase) <= self.longest
        return bool(is_name) and (not self.is_strict or self.shapes[0].fits([phrase])[0])

    def _roles_by_shape(self, text: WordTable) -> Array:
        classes = np.array([shape.classes_in(text) for shape in self.shapes])
        as_kept = STARTS | ENDS | CAPITAL * text.has_capital
        return np.asarray(np.where((classes == K).any(axis=0), as_kept, JOINS * (classes[0] == D)), np.uint8)

    def _kept_roles(self, text: Tokenized) -> Array:
        return text.remember(self, lambda: self.roles_in(text))


def are_whole(tokens: Array, roles: Array, starts: Array, ends: Array) -> Array:
    """Whether each span is more than a piece of a longer name."""
    whole = np.empty(len(starts), np.bool_)
    _check(tokens, roles, starts, ends, whole)
    return whole


@kernel
def _check(tokens: Array, roles: Array, starts: Array, ends: Array, whole: Array) -> None:
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        first = (
            value_at(tokens, roles, max(start - 2, 0)),
            value_at(tokens, roles, start - 1),
            value_at(tokens, roles, start),
        )
        last = value_at(tokens, roles, end - 2), value_at(tokens, roles, end - 1), value_at(tokens, roles, end)
        whole[span] = may_start(first[0], first[1], first[2]) & may_end(last[0], last[1], last[2])


@inlined
def may_start(two_before: int, before: int, first: int) -> bool:
    """From the roles of a name's first word and the two before it."""
    follows_opener = (before & OPENER != 0) & (two_before & SENTENCE_START != 0)
    return (before & first & CAPITAL == 0) | (before & TITLE != 0) | follows_opener


@inlined
def may_end(before_last: int, last: int, after: int) -> bool:
    """From the roles of a name's last word and its neighbours. An opener alone is no name."""
    is_no_opener = (last & OPENER == 0) | (before_last & SENTENCE_START == 0)
    return ((last & after & CAPITAL == 0) | (after & TRAILER != 0)) & is_no_opener
