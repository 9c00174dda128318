"""Lists as a source of labels: without their doubtful names, and with what they show of how names are written."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.kinship import NO_CLASS, least_likeness, likeness
from fstpattern.tagger.spelling import Spelling
from fstpattern.tagger.splitting import Splitting
from fstpattern.tagger.word_classes import UNKNOWN, WordClasses
from fstpattern.text.keys import MISSING, key_table, look_up, number_keys, row_keys
from fstpattern.text.words import END_ID, START_ID

WELL_KNOWN = 100
"""From this count on, a name is judged by its contexts."""
OPEN_CLASS = 500
"""A list as long as this is taken to be far from complete."""
_NEARER_RIVAL, _DOUBT = 0.1, 0.05
_FOR_WORDS = 0.1
"""All nouns are used much alike, so a name without capitals must be so much nearer its seeds."""
_LOWER_CASE_SHARE, _JOINING_SHARE, _TITLED_NAMES = 0.2, 0.005, 10
_MENTIONS_FOR_EACH_NAME = 1000
_HEAD_VOTES, _HEAD_SHARE = 15, 0.7


class Vetted:
    """`sure` has how many names at the top of each list are beyond doubt. The others must be used like those."""

    def __init__(self, lists: Mapping[str, Sequence[str]], sure: Mapping[str, int], corpus: WordClasses) -> None:
        self.labels, self.corpus = list(lists), corpus
        self._names = [name for own in lists.values() for name in own]
        self._sizes = np.array([len(own) for own in lists.values()])
        self._classes = np.repeat(np.arange(len(lists)), self._sizes)
        self._is_sure = np.concatenate([np.arange(len(own)) < sure[label] for label, own in lists.items()])

        batch = Batch.of_texts(self._names, Splitting())
        spelling, count = Spelling(batch.words), len(self._names)
        self._words, self._has_capital = corpus.rows_of(spelling)[batch.tokens], spelling.is_capitalised[batch.tokens]
        positions = np.flatnonzero(batch.tokens > END_ID)
        owners = batch.texts_at(positions)
        self._is_long = np.bincount(owners, minlength=count) > 1
        self._is_capitalised = np.bincount(owners, self._has_capital[positions], count) > 0
        self._last_words, self._rows = np.full(count, UNKNOWN), np.full(count, MISSING)
        self._last_words[owners] = self._words[positions]
        (starts, ends), found = corpus.find_names(self._words * self._has_capital)
        is_whole = (batch.tokens[starts - 1] == START_ID) & (batch.tokens[ends] == END_ID)
        self._rows[batch.texts_at(starts[is_whole])] = found[is_whole]
        self._is_plain_word = ~self._is_long & ~self._is_capitalised
        self._small_parts = self._words[positions][(self._is_long & ~self._is_capitalised)[owners]]

        self.is_lower_case = np.bincount(self._classes, ~self._is_capitalised) >= _LOWER_CASE_SHARE * self._sizes
        """For each class, whether its names can lack a capital."""
        self._drop_unlike_seeds(self._rows, self._is_capitalised, corpus.name_contexts, corpus.name_counts, 0)
        last_words = np.where(self._last_words == UNKNOWN, MISSING, self._last_words)
        self._drop_unlike_seeds(last_words, ~self._is_capitalised, corpus.contexts, corpus.counts, _FOR_WORDS)
        self._follow_initials()

    @cached_property
    def lists(self) -> dict[str, list[str]]:
        numbers = (np.flatnonzero(self._classes == label).tolist() for label in range(len(self.labels)))
        return {label: [self._names[each] for each in own] for label, own in zip(self.labels, numbers, strict=True)}

    @cached_property
    def class_of_name(self) -> Array:
        """By the corpus's names."""
        classes = np.full(len(self.corpus.names) + 1, NO_CLASS)
        np.maximum.at(classes, self._rows, self._classes)
        return classes[:-1]

    @cached_property
    def class_of_word(self) -> Array:
        """By the corpus's words, as the next five are: the class that lists it alone, without a capital."""
        classes = np.full(len(self.corpus.keys), NO_CLASS)
        np.maximum.at(classes, self._last_words[self._is_plain_word], self._classes[self._is_plain_word])
        classes[UNKNOWN] = NO_CLASS
        return classes

    @cached_property
    def class_of_head(self) -> Array:
        """The class of the longer names that end in it, as in "Cup". One sure name is enough to show that."""
        return self._class_of_last_word(1 + _HEAD_VOTES * self._is_sure, _HEAD_VOTES)

    @cached_property
    def class_of_short_form(self) -> Array:
        """The class of the longer names that end in it, if it is hardly ever a common word."""
        return np.where(self.corpus.capitals > 1, self._class_of_last_word(self._is_capitalised, 1), NO_CLASS)

    @cached_property
    def is_title(self) -> Array:
        """Whether it stands before names of several words, as "President" does. One word could be a surname."""
        names, is_listed = self.corpus.names, self.class_of_name != NO_CLASS
        listed, pairs = key_table(row_keys(names[is_listed & (names[:, 1] != UNKNOWN)])), []
        for place in range(names.shape[1] - 2):
            following = look_up(listed, row_keys(names[:, place + 1 :]))
            pairs.append(np.column_stack([names[:, place], following])[following != MISSING])
        every = np.concatenate(pairs)
        counts = np.bincount(every[number_keys(row_keys(every))[1], 0], minlength=len(self.corpus.keys))
        counts[names[is_listed & (names[:, 1] == UNKNOWN), 0]] = 0
        return counts >= _TITLED_NAMES

    @cached_property
    def is_joiner(self) -> Array:
        """Whether it has no capital and stands between two that have, as "of" does."""
        is_inner = ~self._has_capital & np.roll(self._has_capital, 1) & np.roll(self._has_capital, -1)
        counts = np.bincount(self._words[is_inner], minlength=len(self.corpus.keys))
        return counts >= max(2, _JOINING_SHARE * len(self._names))

    @cached_property
    def extends_names(self) -> Array:
        """Whether it is often part of a longer name without capitals, as "syndrome" is."""
        counts = np.bincount(self._small_parts, minlength=len(self.corpus.keys))
        return np.asarray((counts > 1) & (counts * _MENTIONS_FOR_EACH_NAME >= self.corpus.counts))

    def could_be_listed(self, names: Array) -> Array:
        """Whether each of these names of the corpus is used somewhat like the seeds of an open class."""
        seeds = list(compress(self._seeds_among(self._rows), self._sizes >= OPEN_CLASS))
        nearest = likeness(self.corpus.name_contexts, names, seeds).max(axis=1, initial=0)
        return np.asarray(nearest >= least_likeness(self.corpus.name_counts[names]) - _DOUBT)

    def _class_of_last_word(self, weights: Array, least: int) -> Array:
        votes = np.zeros((len(self.corpus.keys), len(self.labels)))
        is_voting = self._is_long & (self._classes != NO_CLASS) & (self._last_words != UNKNOWN)
        np.add.at(votes, (self._last_words, self._classes), is_voting * weights)
        is_clear = votes.max(axis=1) >= np.maximum(least, _HEAD_SHARE * votes.sum(axis=1))
        return np.where(is_clear, votes.argmax(axis=1), NO_CLASS)

    def _drop_unlike_seeds(self, rows: Array, is_judged: Array, vectors: Array, counts: Array, extra: float) -> None:
        """Far down a grown list of places come the months. `rows` has each name's row of `vectors` and `counts`."""
        seeds, counts = self._seeds_among(rows), np.append(counts, 0)[rows]
        has_seeds = np.array([len(own) > 1 for own in seeds])[self._classes] & (self._classes != NO_CLASS)
        judged = np.flatnonzero(is_judged & ~self._is_sure & has_seeds & (counts >= WELL_KNOWN))
        cosines = likeness(vectors, rows[judged], seeds)
        least = np.maximum(least_likeness(counts[judged]) + extra, cosines.max(axis=1) - _NEARER_RIVAL)
        self._classes[judged[cosines[np.arange(len(judged)), self._classes[judged]] < least]] = NO_CLASS

    def _seeds_among(self, rows: Array) -> list[Array]:
        is_seed = self._is_sure & (rows != MISSING)
        return [rows[is_seed & (self._classes == label)] for label in range(len(self.labels))]

    def _follow_initials(self) -> None:
        """ "U.S." is mostly used as an adjective is, but it stands for a sure name."""
        sure = np.flatnonzero(self._is_sure & self._is_long).tolist()
        by_initials = {"".join(filter(str.isupper, self._names[each])): self._classes[each] for each in sure}
        for number in np.flatnonzero(~self._is_sure).tolist():
            if len(letters := self._names[number].replace(".", "")) > 1:
                self._classes[number] = by_initials.get(letters, self._classes[number])
