"""Regular expressions, compiled to unweighted pynini acceptors. Name grammars and patterns both use them."""

from collections.abc import Callable, Sequence

import pynini

from fstpattern.errors import InputError

_MOST_NESTING = 50


class Expression:
    """`["(", "a", "|", "b", ")", "*"]`: the operators are brackets, `*`, `+`, `?`, `|` and `-`.

    `operand` gives a new acceptor for any other item, and `place` starts every error message.
    """

    def __init__(self, items: Sequence[str], operand: Callable[[str], pynini.Fst], place: str) -> None:
        self._items, self._operand, self._place = list(reversed(items)), operand, place

    def compile(self) -> pynini.Fst:
        """The acceptor has epsilons, and is not deterministic."""
        fst = self._difference(depth=0)
        if self._items:
            raise InputError(f'{self._place}: this ")" closes nothing. Open it, or put it in quotes.')
        return fst

    def _take(self, *choices: str) -> str | None:
        return self._items.pop() if self._items and self._items[-1] in choices else None

    def _difference(self, depth: int) -> pynini.Fst:
        fst = self._union(depth)
        while self._take("-"):
            fst = pynini.difference(fst, self._union(depth).optimize())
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
            return self._operand(item)
        if depth == _MOST_NESTING:
            raise InputError(f"{self._place}: brackets nest more than {_MOST_NESTING} deep. Remove some.")
        fst = self._difference(depth + 1)
        if not self._take(")"):
            raise InputError(f'{self._place}: a "(" is not closed. Close it, or put it in quotes.')
        return fst
