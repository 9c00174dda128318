"""Where names may be, before relations have their say: a tagger knows, and so do lists."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

import numpy as np

from fstpattern.corpus.phrases import Trie, padded
from fstpattern.graph.short_forms import has_legal_form, legal_forms, name_parts
from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.gazetteer import LONGEST_NAME
from fstpattern.tagger.matches import Stretches, longest_matches
from fstpattern.tagger.model import Found
from fstpattern.tagger.splitting import Splitting
from fstpattern.text.tokenized import split_phrases
from fstpattern.text.word_table import Words, WordTable
from fstpattern.text.words import SENTENCE_START, Phrase, capitalised, to_word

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
        firms = tuple(name_parts()["firms"])
        self._holds_firms = np.array(
            [label.casefold().startswith(firms) or any(map(has_legal_form, own)) for label, own in lists.items()]
        )
        words = [word for phrase in rows for word in phrase]
        self._words = Words(list(dict.fromkeys(words)))
        self._trie = Trie(padded(self._words.ids_of(words) + 1, rows), len(self._words.words) + 1)

    def candidates(self, batch: Batch, least: float) -> Found:
        return self.find(batch.words, batch.tokens)

    def find(self, words: WordTable, tokens: Array) -> Found:
        names, rows = longest_matches(self._trie, (self._words.ids_like(words) + 1)[tokens])
        shares, longer = self._shares[rows], _with_legal_forms(names, words, tokens)
        has_form = longer.ends > names.ends
        is_firm = has_form & (shares @ self._holds_firms > 0)
        shares[is_firm] *= self._holds_firms
        names = Stretches(names.starts, np.where(is_firm, longer.ends, names.ends))
        is_doubtful = (has_form & ~is_firm) | _is_beside_a_capital(names, words, tokens)
        return Found(names, shares.argmax(axis=1), shares * np.where(is_doubtful, BESIDE_A_CAPITAL, 1)[:, None])


def _with_legal_forms(names: Stretches, words: WordTable, tokens: Array) -> Stretches:
    """ "Acme Inc" is one name, though the list has just "Acme"."""
    is_form = words.is_among(legal_forms())
    ends, following = names.ends, np.append(names.starts[1:], len(tokens))
    for _ in range(2):
        ends = ends + (is_form[tokens[ends]] & (ends < following))
    return Stretches(names.starts, ends)


def _is_beside_a_capital(names: Stretches, words: WordTable, tokens: Array) -> Array:
    """Whether each is one word, next to a capital that neither its place nor another name explains."""
    explains = words.is_among(
        [SENTENCE_START, *(case(word) for word in name_parts()["before_nouns"] for case in (str, str.title))]
    )
    before = words.has_capital[tokens[names.starts - 1]] & ~explains[tokens[names.starts - 2]]
    after, is_touching = words.has_capital[tokens[names.ends]], names.starts[1:] == names.ends[:-1]
    before[1:] &= ~is_touching
    after[:-1] &= ~is_touching
    return np.asarray((names.ends - names.starts == 1) & words.has_capital[tokens[names.starts]] & (before | after))


def _forms(names: Sequence[str]) -> Iterator[tuple[str, Phrase]]:
    """As the tokeniser splits each name and as its spaces do, and with the capitals of a headline or a first word."""
    for name, split in zip(names, split_phrases(names), strict=True):
        for phrase in dict.fromkeys((split, tuple(map(to_word, name.split())))):
            if 0 < len(phrase) <= LONGEST_NAME:
                for form in (phrase, (capitalised(phrase[0]), *phrase[1:]), tuple(map(capitalised, phrase))):
                    yield name, form
                if len(name) > 3:  # "It" is not "IT".
                    yield name, tuple(map(str.upper, phrase))
