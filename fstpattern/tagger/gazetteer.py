"""Lists of names, to be found in a text in any case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fstpattern.corpus.phrases import Trie
from fstpattern.errors import counted, warn
from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.matches import Stretches, longest_matches
from fstpattern.tagger.spelling import Spelling
from fstpattern.tagger.splitting import Splitting
from fstpattern.text.keys import KeyTable, key_table, look_up, number_keys, ranks_in, row_keys
from fstpattern.text.words import END_ID

LONGEST_NAME = 16
"""In tokens. A longer name is left out."""
_FIRST, _MIDDLE, _LAST = 1, 2, 4


@dataclass(frozen=True, eq=False)
class Gazetteer:
    """Words are numbered from 1, and the last axis of `ranks` and `parts` is by class."""

    labels: Sequence[str]
    words: Array
    """The key of each word in lower case."""
    names: Array
    """Rows of words' numbers, padded with zeros."""
    ranks: Array
    """For each name: 0 if the class lacks it, 1 near the top of the list, and one more at three times the rank."""
    parts: Array
    """For each word, as bits: whether it starts, continues or ends a longer name."""

    @classmethod
    def of(cls, lists: Mapping[str, Sequence[str]], splitting: Splitting) -> "Gazetteer":
        """`lists` has each class's names, best first."""
        texts = [name for names in lists.values() for name in names]
        batch = Batch.of_texts(texts, splitting)
        keys = Spelling(batch.words).lower
        numbers, firsts = number_keys(keys)
        positions = np.flatnonzero(batch.tokens > END_ID)
        owners = batch.texts_at(positions)
        places, sizes = ranks_in(owners), np.bincount(owners)[owners]
        if len(long := np.unique(owners[sizes > LONGEST_NAME])):
            first = texts[long[0]]
            warn(
                f'Left out {counted(len(long), "listed name")} of over {LONGEST_NAME} tokens. The first: "{first:.60}".'
            )
        positions, owners, places, sizes = (each[sizes <= LONGEST_NAME] for each in (positions, owners, places, sizes))
        rows = np.zeros((len(texts), sizes.max(initial=1)), np.int32)
        rows[owners, places] = words = numbers[batch.tokens[positions]] + 1

        classes = np.repeat(np.arange(len(lists)), [len(names) for names in lists.values()])
        parts = np.zeros((len(firsts) + 1, len(lists)), np.uint8)
        bits = np.select([sizes == 1, places == 0, places == sizes - 1], [0, _FIRST, _LAST], _MIDDLE)
        np.bitwise_or.at(parts, (words, classes[owners]), bits.astype(np.uint8))
        names, first_rows = number_keys(row_keys(rows))
        ranks = np.zeros((len(first_rows), len(lists)), np.uint8)
        bands = np.concatenate([_bands(own) for own in lists.values()])
        ranks[names[::-1], classes[::-1]] = bands[::-1]  # The first spelling of a name is written last.
        return cls(list(lists), keys[firsts], rows[first_rows], ranks, parts)

    def numbers_of(self, spelling: Spelling) -> Array:
        """0 for a word that is in no name."""
        numbers = look_up(self._table, spelling.lower) + 1
        numbers[: END_ID + 1] = 0
        return numbers

    def find(self, numbers: Array) -> tuple[Stretches, Array]:
        """The listed names among tokens with these numbers, and their rows of `ranks`."""
        stretches, names = longest_matches(self._trie, numbers)
        return stretches, self.ranks[names]

    @cached_property
    def _table(self) -> KeyTable:
        return key_table(self.words)

    @cached_property
    def _trie(self) -> Trie:
        return Trie(self.names, len(self.words) + 1)


def _bands(names: Sequence[str]) -> Array:
    return np.asarray(np.log(np.arange(len(names)) + 30) / np.log(3) - 2, np.uint8)
