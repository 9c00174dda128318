"""A word class that comes from a list file, and may be very long."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from fstpattern.corpus.phrases import PhraseFinder
from fstpattern.errors import InputError
from fstpattern.kernels import Array
from fstpattern.text.name_files import name_sheets, read_names
from fstpattern.text.tokenized import Tokenized, split_phrases
from fstpattern.text.words import Phrase, capitalised, spell

MAX_ENTRY_TOKENS = 50


@dataclass(frozen=True, eq=False)
class WordList:
    """Entries of one word or more. All the patterns that use the list share its one trie."""

    entries: Sequence[Phrase]

    @cached_property
    def lengths(self) -> list[int]:
        return sorted(set(map(len, self._trie[0].phrases)))

    def find(self, text: Tokenized, openings: Array) -> Iterator[tuple[int, Array]]:
        """For each length, where such entries start. At one of the `openings`, an entry may gain a capital."""
        finder, is_exact = self._trie
        found = finder.find(text)
        counts = is_exact[found.phrase] | np.isin(found.start, openings, kind="table")
        for length in self.lengths:
            yield length, found.start[counts & (found.end - found.start == length)]

    @cached_property
    def _trie(self) -> tuple[PhraseFinder, Array]:
        exact = set(self.entries)
        capitals = ((capitalised(first), *rest) for first, *rest in self.entries if first[0].islower())
        finder = PhraseFinder([*exact, *capitals])
        return finder, np.array([phrase in exact for phrase in finder.phrases], np.bool_)


def read_word_list(path: Path, encoding: str) -> WordList:
    """A name on each line, or a table with the column `name`, such as a run's list."""
    names = [row.name for sheet in name_sheets(path, "words", encoding) for row in read_names(sheet)]
    entries = list(dict.fromkeys(filter(None, split_phrases(names))))
    if not entries:
        raise InputError(f"{path}: the list is empty. Put an entry on each line.")
    if len(longest := max(entries, key=len)) > MAX_ENTRY_TOKENS:
        start = spell(longest[:5])
        raise InputError(f'{path}: "{start} ..." has over {MAX_ENTRY_TOKENS} tokens. Put one entry on each line.')
    return WordList(entries)
