"""The acceptor of the patterns that a user wrote for one class."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pynini

from fstpattern.automata.arcs import Arc, Listing, build_fst
from fstpattern.automata.symbols import symbol_table
from fstpattern.automata.tables import NO_LABEL
from fstpattern.automata.word_lists import WordList
from fstpattern.kernels import Array
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import capitalised


@dataclass(frozen=True, eq=False)
class WrittenAcceptor:
    """`mayor of <@city> , <ENT>`: an arc whose symbol is a key of `lists` stands for any entry of that list.

    A plain FST would need a copy of the list for each use. `Scanner` takes this in the place of one.
    """

    listing: Listing
    lists: Mapping[str, WordList]

    @classmethod
    def using(cls, listing: Listing, lists: Mapping[str, WordList]) -> "WrittenAcceptor":
        """Keep just the lists that are on its arcs."""
        return cls(listing, {symbol: lists[symbol] for symbol in sorted(listing.symbols & lists.keys())})

    @cached_property
    def fst(self) -> pynini.Fst:
        """With one arc for each use of a list. A path's weight is -ln of its pattern's."""
        return build_fst(self.listing, symbol_table(self.listing.symbols)).arcsort()

    def word_by_word(self) -> pynini.Fst:
        """`fst` with each list's arc as one path for each length of entry, over the symbols that `readings` gives."""
        arcs = [arc for arc in self.listing.arcs if arc.input not in self.lists]
        final_weights = list(self.listing.final_weights)
        after_first_word: dict[tuple[str, int, int], int] = {}

        def add(source: int, target: int, symbol: str, weight: float = 0.0) -> None:
            arcs.append(Arc(source, target, symbol, symbol, weight))

        for source, target, name, _, weight in self.listing.arcs:
            for length in self.lists[name].lengths if name in self.lists else ():
                if (key := (name, length, target)) not in after_first_word:
                    state = target
                    for place in range(length - 1, 0, -1):
                        add(len(final_weights), state, _entry_word(name, length, place))
                        state = len(final_weights)
                        final_weights.append(math.inf)
                    after_first_word[key] = state
                add(source, after_first_word[key], _entry_word(name, length, 0), weight)
        listing = Listing(self.listing.start, arcs, final_weights)
        return build_fst(listing, symbol_table(listing.symbols))

    def readings(self, text: Tokenized, labels: Mapping[str, int]) -> Iterator[tuple[Array, Array]]:
        """Positions in the text, and a label that each can take besides its own word's.

        The first word of a sentence can lose its capital, and any word can be part of a list's entry.
        """
        openings = text.first_words()
        small = {capitalised(word): label for word, label in labels.items() if word[0].islower()}
        label_of = text.look_up(small, NO_LABEL)
        known = openings[label_of[text.tokens[openings]] != NO_LABEL]
        yield known, label_of[text.tokens[known]]
        for name, entries in self.lists.items():
            for length, starts in entries.find(text, openings):
                for place in range(length if len(starts) else 0):
                    yield starts + place, np.full(len(starts), labels[_entry_word(name, length, place)], np.int32)


def _entry_word(name: str, length: int, place: int) -> str:
    """The symbol of a token that stands at `place` in an entry of `length` words."""
    return f"{name}{place + 1}/{length}"
