"""Regular expressions over named rules, compiled to unweighted pynini acceptors."""

import re
from collections.abc import Callable, Mapping

import pynini

from fstpattern.errors import InputError, some_of

_ITEM = re.compile(r'"[^"]*"|~?\{[^}]*\}|\w+|\S')
_MOST_NESTING = 50


class Expression:
    """`upper any* - {The An}`: see docs/grammars.md for the notation.

    `spell` gives the acceptor of one literal word, and `place` starts every error message.
    """

    def __init__(
        self, source: str, rules: Mapping[str, pynini.Fst], spell: Callable[[str], pynini.Fst], place: str
    ) -> None:
        self._items = _ITEM.findall(source)[::-1]
        self._rules, self._spell, self._place = rules, spell, place

    def compile(self) -> pynini.Fst:
        fst = self._difference(depth=0)
        if self._items:
            raise InputError(f'{self._place}: this ")" closes nothing.')
        return fst.optimize()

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
            raise InputError(f"{self._place}: the rule ends too early.")
        item = self._items.pop()
        if item == "(":
            if depth == _MOST_NESTING:
                raise InputError(f"{self._place}: brackets nest more than {_MOST_NESTING} deep.")
            fst = self._difference(depth + 1)
            if not self._take(")"):
                raise InputError(f'{self._place}: a "(" is not closed.')
            return fst
        if len(item) > 1 and item[0] == '"':
            return self._spell(item[1:-1])
        if len(item) > 1 and item[-1] == "}":
            words = item.lstrip("~")[1:-1].split()
            capitalised = [word[0].upper() + word[1:] for word in words if item[0] == "~"]
            return pynini.Fst().union(*map(self._spell, words + capitalised)).optimize()
        if item in self._rules:
            return self._rules[item].copy()
        if item in ('"', "{"):
            raise InputError(f"{self._place}: a {item} is not closed.")
        known = some_of(self._rules, 20)
        raise InputError(f'{self._place}: "{item}" is no rule. Quote a word, or use one of: {known}.')
