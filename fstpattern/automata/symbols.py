"""The symbols on arcs: words, and a few that are reserved."""

import re
from collections.abc import Iterable

import pynini

from fstpattern.text.words import SENTENCE_END, SENTENCE_START, to_token, to_word

EPSILON, SLOT = "<eps>", "<ENT>"
UNKNOWN_WORDS = ("<O>", "<K>", "<D>")
"""Stand-ins for a word outside the table, indexed by its class in the name grammar."""
OPEN_BRACKET, CLOSE_BRACKET = "<name>", "</name>"
RESERVED = (EPSILON, SLOT, SENTENCE_START, SENTENCE_END, *UNKNOWN_WORDS, OPEN_BRACKET, CLOSE_BRACKET)

_SYMBOL = re.compile(r"[^\x00-\x20\ud800-\udfff]+")


def symbol_table(words: Iterable[str]) -> pynini.SymbolTable:
    """The reserved symbols, then the words in order."""
    table = pynini.SymbolTable("words")
    for symbol in (*RESERVED, *sorted(set(words))):
        table.add_symbol(symbol)
    return table


def is_symbol(text: str) -> bool:
    """Whether it can stand on an arc that reads something, and in OpenFst's files."""
    return text != EPSILON and bool(_SYMBOL.fullmatch(text))


def typed_symbol(symbol: str) -> str:
    """A symbol that a user typed, folded as the text is."""
    return symbol if symbol in RESERVED else to_word(to_token(symbol))
