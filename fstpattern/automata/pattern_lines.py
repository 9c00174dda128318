"""One line of a pattern file, as items for the expression parser and then as an acceptor."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pynini

from fstpattern.automata.arcs import paths_fst
from fstpattern.automata.expressions import MOST_ITEMS, Expression
from fstpattern.automata.slots import ANY_WORD, NUMBER, Slot
from fstpattern.automata.symbols import SLOT, symbol_table
from fstpattern.errors import InputError, some_of
from fstpattern.text.tokenized import split_phrases
from fstpattern.text.words import DASH, SENTENCE_END, SENTENCE_START, Phrase, to_word

CLASS_NAME = r"@[^\W\d]\w*"

_ANGLED = r"</?\w[\w-]*(?::\w+)?>"
_QUOTED = rf'"(?!\s)(?:(?!{SLOT})[^"])+(?<!\s)"'
_ITEM = re.compile(
    rf"""(?P<quoted>{_QUOTED}) | \\(?P<escaped>\S) | (?P<named>{_ANGLED}|{CLASS_NAME}) | (?P<mark>[()|?*+])
    | (?P<word>(?:(?!{_ANGLED})[^\s()|?*+"\\])+|\S)""",
    re.VERBOSE,
)
_OTHER_BRACKETS = re.compile(r"\[\w.*|\{\w.*")
_LITERAL = '"'


class _Part(NamedTuple):
    fst: pynini.Fst
    items: int
    """What each use of it adds to a line."""


class LineCompiler:
    """Compiles lines over one growing symbol table, with the word classes that have been defined so far."""

    def __init__(self) -> None:
        self.symbols = symbol_table(())
        self._named = {symbol: self._symbol(symbol) for symbol in (SLOT, SENTENCE_START, SENTENCE_END)}
        self._words: dict[str, pynini.Fst] = {}

    def compile(self, line: str, place: str) -> pynini.Fst:
        """The smallest deterministic acceptor of a folded line. It is unweighted."""
        return self._compile(line, place).fst

    def define(self, name: str, line: str, place: str) -> None:
        if SLOT in line:
            raise InputError(f"{place}: a word class cannot hold {SLOT}. Put that in a pattern, beside {name}.")
        self._name(name, self._compile(line, place), place)

    def define_list(self, name: str, place: str) -> str:
        """Make the class a single symbol, which is returned."""
        symbol = f"<{name}>"
        self._name(name, self._symbol(symbol), place)
        return symbol

    def _name(self, name: str, part: _Part, place: str) -> None:
        if self._named.setdefault(name, part) is not part:
            raise InputError(f"{place}: {name} is already defined. Rename one of the two.")

    def _compile(self, line: str, place: str) -> _Part:
        items, size = [], 0
        for item in _items(line, place):
            items.append(item)
            size += self._named[item].items if item in self._named else item.count(" ") + 1
            if size > MOST_ITEMS:
                raise InputError(
                    f"{place}: over {MOST_ITEMS:,} words and marks, counting those of its word classes. "
                    "Put long lists in list files."
                )
        fst = Expression(items, lambda item: self._operand(item, place), place).compile()
        return _Part(fst, max(size, fst.num_states() - 1))

    def _operand(self, item: str, place: str) -> pynini.Fst:
        if item in self._named:
            return self._named[item].fst.copy()
        if item[0] == "@":
            known = some_of(name for name in self._named if name[0] == "@") or "none"
            raise InputError(
                f'{place}: the word class {item} is unknown. Define it above, as "{item} = a | b" '
                f'or "{item} = list.txt". Defined so far: {known}.'
            )
        if (slot := Slot.of(item)) or item in (ANY_WORD, NUMBER):
            return self._symbol(slot.symbol if slot else item).fst
        if item[0] == "<":
            raise InputError(
                f"{place}: {item} is unknown. Slots are {SLOT}, <city> and <city:2>. To match it, put it in quotes."
            )
        fst = self._acceptor([()])
        for typed in item.removeprefix(_LITERAL).split():
            if typed not in self._words:
                self._words[typed] = self._acceptor(_tokenisations(typed))
            fst.concat(self._words[typed])
        return fst

    def _symbol(self, symbol: str) -> _Part:
        return _Part(self._acceptor([(symbol,)]), 1)

    def _acceptor(self, phrases: Sequence[Phrase]) -> pynini.Fst:
        for phrase in phrases:
            for word in phrase:
                self.symbols.add_symbol(word)
        fst = paths_fst([(phrase, 0.0) for phrase in phrases], self.symbols)
        return fst.set_input_symbols(None).set_output_symbols(None)  # Or each new word would copy the table.


def _items(line: str, place: str) -> Iterator[str]:
    """Operators, names, and text to match, which starts with `_LITERAL`."""
    if f"({SLOT})" in line:
        raise InputError(f'{place}: round brackets only group. To match them, write "(" {SLOT} ")".')
    # A pattern from a run's table has spaces around every mark, and no operators.
    has_operators = any(item[0] == "|" or (item["mark"] and _is_attached(item)) for item in _ITEM.finditer(line))
    for item in _ITEM.finditer(line):
        if _OTHER_BRACKETS.fullmatch(item["word"] or ""):
            raise InputError(
                f'{place}: "{item[0][0]}" has no meaning here. Write (a | b) for a choice and (a b)? for an '
                "optional part. To match the bracket, put it in quotes."
            )
        if item["named"] or (item["mark"] and has_operators and _is_operator(item)):
            yield item[0]
        else:
            yield _LITERAL + (item[0][1:-1] if item["quoted"] else item["escaped"] or item[0])


def _is_attached(mark: re.Match[str]) -> bool:
    return mark.string[max(mark.start() - 1, 0) : mark.end() + 1].strip() != mark[0]


def _is_operator(mark: re.Match[str]) -> bool:
    """`the?` is optional, but `the ?` has a question mark. A bracket at the very end can open nothing."""
    if mark[0] in "?*+":
        return mark.start() > 0 and mark.string[mark.start() - 1] not in " (|"
    return mark[0] != "(" or mark.end() < len(mark.string)


def _tokenisations(typed: str) -> list[Phrase]:
    """The tokens that text without spaces can give, which depend a little on its neighbours.

    "F." is one token before a name and two at a sentence's end, and a first hyphen may be a dash.
    Text that came already tokenised, and a run's table, can have any of it as a single token.
    """
    if typed.isascii() and typed.isalpha():
        return [(typed,)]
    last, inside = split_phrases([typed, f"{typed} Name"])
    forms = [(to_word(typed),), last, inside[:-1]]
    if typed[0] == "-" and last[0] == DASH:
        forms.append(("-", *last[1:]))
    return list(dict.fromkeys(filter(None, forms)))
