"""Regular expressions, compiled to unweighted pynini acceptors. Name grammars and patterns both use them."""

from collections.abc import Callable, Sequence

import pynini

from fstpattern.automata.arcs import count_arcs
from fstpattern.errors import InputError

# A short expression can need billions of states, and OpenFst cannot be interrupted.
MOST_ITEMS = 2_000
_MOST_NESTING, _MOST_OPTIONAL = 50, 200
_MOST_NEW_STATES, _MOST_ARCS = 5_000, 2_000_000


class Expression:
    """`["(", "a", "|", "b", ")", "*"]`: the operators are brackets, `*`, `+`, `?`, `|` and `-`.

    `operand` gives a new acceptor for any other item, and `place` starts every error message.
    """

    def __init__(self, items: Sequence[str], operand: Callable[[str], pynini.Fst], place: str) -> None:
        self._items, self._operand, self._place = list(reversed(items)), operand, place
        self._arcs = 0

    def compile(self) -> pynini.Fst:
        """The smallest deterministic acceptor."""
        self._limit(len(self._items), MOST_ITEMS, "words and marks")
        self._limit(self._items.count("?") + self._items.count("*"), _MOST_OPTIONAL, 'parts with "?" or "*"')
        fst = self._difference(depth=0)
        if self._items:
            raise InputError(f'{self._place}: this ")" closes nothing. Open it, or put it in quotes.')
        return self._smallest(fst)

    def _smallest(self, fst: pynini.Fst) -> pynini.Fst:
        size = fst.rmepsilon().num_states()
        fst = pynini.determinize(fst, nstate=size + _MOST_NEW_STATES + 1)
        self._limit(fst.num_states() - size, _MOST_NEW_STATES, "states")
        return fst.minimize()

    def _counted(self, fst: pynini.Fst) -> pynini.Fst:
        self._arcs += count_arcs(fst)
        self._limit(self._arcs, _MOST_ARCS, "arcs")
        return fst

    def _limit(self, count: int, most: int, things: str) -> None:
        if count > most:
            raise InputError(f"{self._place}: this needs over {most:,} {things}. Write it in simpler parts.")

    def _take(self, *choices: str) -> str | None:
        return self._items.pop() if self._items and self._items[-1] in choices else None

    def _difference(self, depth: int) -> pynini.Fst:
        fst = self._union(depth)
        while self._take("-"):
            other = self._smallest(self._union(depth))
            if all(each.properties(pynini.CYCLIC, True) == pynini.CYCLIC for each in (fst, other)):
                self._limit(fst.num_states() * count_arcs(other), _MOST_ARCS, "arcs")
            fst = self._counted(pynini.difference(fst, other))
        return fst

    def _union(self, depth: int) -> pynini.Fst:
        choices = [self._sequence(depth)]
        while self._take("|"):
            choices.append(self._sequence(depth))
        return pynini.union(*choices)

    def _sequence(self, depth: int) -> pynini.Fst:
        fst = self._repetition(depth)
        while self._items and self._items[-1] not in ("|", "-", ")"):
            fst.concat(self._repetition(depth))
        return fst

    def _repetition(self, depth: int) -> pynini.Fst:
        fst = self._atom(depth)
        while operator := self._take("*", "+", "?"):
            fst = fst.star if operator == "*" else fst.plus if operator == "+" else fst.ques
        return fst

    def _atom(self, depth: int) -> pynini.Fst:
        if not self._items:
            raise InputError(f"{self._place}: the expression ends too early. Finish it, or quote its last mark.")
        item = self._items.pop()
        if item in (")", "|", "*", "+", "?", "-"):
            raise InputError(f'{self._place}: a word is missing before "{item}". To match that mark, put it in quotes.')
        if item != "(":
            return self._counted(self._operand(item))
        if depth == _MOST_NESTING:
            raise InputError(f"{self._place}: brackets nest more than {_MOST_NESTING} deep. Remove some.")
        fst = self._difference(depth + 1)
        if not self._take(")"):
            raise InputError(f'{self._place}: a "(" is not closed. Close it, or put it in quotes.')
        return fst
