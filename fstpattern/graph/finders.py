"""Where names may be, before relations have their say: a tagger knows, and so do lists."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

import numpy as np

from fstpattern.corpus.phrases import Trie, padded
from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.gazetteer import LONGEST_NAME
from fstpattern.tagger.matches import longest_matches
from fstpattern.tagger.model import Found
from fstpattern.tagger.splitting import Splitting
from fstpattern.text.tokenized import split_phrases
from fstpattern.text.word_table import Words, WordTable
from fstpattern.text.words import START_ID, Phrase, capitalised, to_word

BESIDE_A_CAPITAL = 0.4
"""The chance that a listed word is a whole name in "Denzel Washington" or "President Obama". A relation can tip it."""


class Finder(Protocol):
    @property
    def labels(self) -> Sequence[str]: ...

    @property
    def splitting(self) -> Splitting: ...

    def candidates(self, batch: Batch, least: float) -> Found:
        """All that are names with at least this chance."""


class ListedNames:
    """The longest listed name wins. One that is in several lists is as likely to be of each class."""

    splitting = Splitting()

    def __init__(self, lists: Mapping[str, Sequence[str]]) -> None:
        self.labels = list(lists)
        rows: dict[Phrase, int] = {}
        places = [
            (rows.setdefault(form, len(rows)), column)
            for column, names in enumerate(lists.values())
            for form in _forms(names)
        ]
        is_listed = np.zeros((len(rows), len(lists)))
        is_listed[*np.array(places, np.int64).reshape(-1, 2).T] = 1
        self._shares = is_listed / is_listed.sum(axis=1, keepdims=True)
        words = [word for phrase in rows for word in phrase]
        self._words = Words(list(dict.fromkeys(words)))
        self._trie = Trie(padded(self._words.ids_of(words) + 1, rows), len(self._words.words) + 1)

    def candidates(self, batch: Batch, least: float) -> Found:
        return self.find(batch.words, batch.tokens)

    def find(self, words: WordTable, tokens: Array) -> Found:
        names, rows = longest_matches(self._trie, (self._words.ids_like(words) + 1)[tokens])
        before, after = names.starts - 1, names.ends
        is_stray_before = words.has_capital[tokens[before]] & (tokens[before - 1] != START_ID)
        is_stray_after = words.has_capital[tokens[after]]
        is_touching = names.starts[1:] == names.ends[:-1]
        is_stray_before[1:] &= ~is_touching
        is_stray_after[:-1] &= ~is_touching
        is_one_capital = (names.ends - names.starts == 1) & words.has_capital[tokens[names.starts]]
        chances = np.where(is_one_capital & (is_stray_before | is_stray_after), BESIDE_A_CAPITAL, 1)
        shares = self._shares[rows]
        return Found(names, shares.argmax(axis=1), shares * chances[:, None])


def _forms(names: Sequence[str]) -> Iterator[Phrase]:
    """As the tokeniser splits each name and as its spaces do, and with the capitals of a headline or a first word."""
    for name, split in zip(names, split_phrases(names), strict=True):
        for phrase in dict.fromkeys((split, tuple(map(to_word, name.split())))):
            if 0 < len(phrase) <= LONGEST_NAME:
                yield from (phrase, (capitalised(phrase[0]), *phrase[1:]), tuple(map(capitalised, phrase)))
                if len(name) > 3:  # "It" is not "IT".
                    yield tuple(map(str.upper, phrase))
