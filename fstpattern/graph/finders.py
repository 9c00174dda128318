"""Where names may be, before relations have their say: a tagger knows, and so do lists."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

import numpy as np

from fstpattern.corpus.phrases import Trie, padded
from fstpattern.graph.short_forms import legal_forms
from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.gazetteer import LONGEST_NAME
from fstpattern.tagger.matches import Stretches, longest_matches
from fstpattern.tagger.model import Found
from fstpattern.tagger.splitting import Splitting
from fstpattern.text.tokenized import split_phrases
from fstpattern.text.word_table import Words, WordTable
from fstpattern.text.words import START_ID, Phrase, capitalised, to_word

BESIDE_A_CAPITAL = 0.4
"""The chance that a listed word is a whole name in "Denzel Washington" or "President Obama". A relation can tip it."""
_LEAST_SCORE = 0.01


class Finder(Protocol):
    @property
    def labels(self) -> Sequence[str]: ...

    @property
    def splitting(self) -> Splitting: ...

    def candidates(self, batch: Batch, least: float) -> Found:
        """All that are names with at least this chance."""


class ListedNames:
    """The longest listed name wins. One that is in several lists is of each class by its share of their scores."""

    splitting = Splitting()

    def __init__(self, lists: Mapping[str, Mapping[str, float]]) -> None:
        """Each class's names have a score from 0 to 1."""
        self.labels = list(lists)
        rows: dict[Phrase, int] = {}
        found = [
            (rows.setdefault(form, len(rows)), column, max(names[name], _LEAST_SCORE))
            for column, names in enumerate(lists.values())
            for name, form in _forms(list(names))
        ]
        scores, (row, column, score) = np.zeros((len(rows), len(lists))), np.array(found).reshape(-1, 3).T
        np.maximum.at(scores, (row.astype(np.int64), column.astype(np.int64)), score)
        # Whatever its score, a listed name is more likely than not to be one.
        self._shares = (
            scores / scores.sum(axis=1, keepdims=True) * (1 + scores.max(axis=1, keepdims=True, initial=0)) / 2
        )
        words = [word for phrase in rows for word in phrase]
        self._words = Words(list(dict.fromkeys(words)))
        self._trie = Trie(padded(self._words.ids_of(words) + 1, rows), len(self._words.words) + 1)

    def candidates(self, batch: Batch, least: float) -> Found:
        return self.find(batch.words, batch.tokens)

    def find(self, words: WordTable, tokens: Array) -> Found:
        names, rows = longest_matches(self._trie, (self._words.ids_like(words) + 1)[tokens])
        names = _with_legal_forms(names, words, tokens)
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


def _with_legal_forms(names: Stretches, words: WordTable, tokens: Array) -> Stretches:
    """ "Acme Inc" is one name, though the list has just "Acme"."""
    is_form = np.isin(np.arange(len(words.words)), words.ids_of(legal_forms()))
    ends, following = names.ends, np.append(names.starts[1:], len(tokens))
    for _ in range(2):
        ends = ends + (is_form[tokens[ends]] & (ends < following))
    return Stretches(names.starts, ends)


def _forms(names: Sequence[str]) -> Iterator[tuple[str, Phrase]]:
    """As the tokeniser splits each name and as its spaces do, and with the capitals of a headline or a first word."""
    for name, split in zip(names, split_phrases(names), strict=True):
        for phrase in dict.fromkeys((split, tuple(map(to_word, name.split())))):
            if 0 < len(phrase) <= LONGEST_NAME:
                for form in (phrase, (capitalised(phrase[0]), *phrase[1:]), tuple(map(capitalised, phrase))):
                    yield name, form
                if len(name) > 3:  # "It" is not "IT".
                    yield name, tuple(map(str.upper, phrase))
