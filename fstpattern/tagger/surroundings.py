"""The features that depend on where a word stands: its neighbours, lists, its line and its document."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from fstpattern.kernels import Array, kernel
from fstpattern.tagger.features import Features, Group, jointly
from fstpattern.tagger.gazetteer import Gazetteer
from fstpattern.tagger.lexis import Lexis
from fstpattern.tagger.matches import Stretches
from fstpattern.tagger.vectors import unit_rows
from fstpattern.tagger.word_classes import BYTE_SCALE, CLUSTER_COUNTS, WordClasses
from fstpattern.text.keys import key_table, look_up, number_keys
from fstpattern.text.words import END_ID, START_ID

_REACH = 4
_WITHOUT_TOPIC = 500
"""The corpus's commonest words say nothing of a document's topic."""


class Surroundings:
    """A block of whole sections. A "capital" is a token that starts with one, and a "run" is a row of them."""

    def __init__(self, tokens: Array, sections: Array, lexis: Lexis) -> None:
        """`sections` has the position at which each starts, and then the number of positions."""
        self.tokens, self._sections, self._lexis, self._spelling = tokens, sections, lexis, lexis.spelling
        self._words, self._outlines = self._spelling.plain.take(tokens), self._spelling.outline.take(tokens)
        self._runs = Stretches.where(self._spelling.is_capitalised.take(tokens))
        self._capitals, self._run_of, self._parts = self._runs.spread()
        self._run_sections = np.searchsorted(sections, self._runs.starts, side="right") - 1
        sentences = np.flatnonzero(tokens == START_ID)
        of_run = np.searchsorted(sentences, self._runs.starts) - 1
        self._run_sentences = sentences[of_run], np.append(sentences, len(tokens))[of_run + 1] - 1
        counts = (self._spelling.has_lower, self._spelling.is_lower, self._spelling.is_numeral)
        mixed, lower, numbers = (np.add.reduceat(each.take(tokens), sentences, dtype=np.int32) for each in counts)
        self._is_headline = (mixed == 0)[of_run]
        self._lines = jointly(lower.clip(max=3)[of_run], numbers.clip(max=3)[of_run], self._is_headline)
        self._is_table = ((lower < 2) + 2 * (numbers > 1))[of_run]
        # There a capital says nothing of the word.
        self._is_forced = self._is_headline[self._run_of] | (tokens[self._capitals - 1] == START_ID)

    def groups(self) -> Iterator[Group]:
        classes, gazetteer = self._lexis.resources.classes, self._lexis.resources.gazetteer
        yield from self._neighbours()
        yield Group(self._of_runs(), self._capitals, self._run_of)
        yield Group(self._of_capitals(), self._capitals, np.arange(len(self._capitals)))
        yield self._near_runs()
        yield self._elsewhere()
        if classes:
            yield from self._known_names(classes)
            yield self._topics(classes)
        if gazetteer:
            yield self._listed_names(gazetteer)

    def _neighbours(self) -> Iterator[Group]:
        words, rare = self._words, np.flatnonzero(~self._lexis.is_plain.take(self.tokens) & (self.tokens > END_ID))
        indicators = {
            "word and the one before": jointly(words[rare - 1], words[rare]),
            "word and the one after": jointly(words[rare], words[rare + 1]),
        }
        yield Group(Features(indicators), rare, np.arange(len(rare)))
        numbers, firsts = number_keys(self._three_outlines)
        before, own, after = (self._outlines.take(firsts + offset, mode="wrap") for offset in (-1, 0, 1))
        indicators = {
            "outline and the one before": jointly(before, own),
            "outline and the one after": jointly(own, after),
            "three outlines": self._three_outlines[firsts],
        }
        yield Group(Features(indicators), np.arange(len(numbers)), numbers)

    def _of_runs(self) -> Features:
        return Features(
            {
                "word before the run": self._words[self._runs.starts - 1],
                "word after the run": self._words[self._runs.ends],
                "kind of line": self._lines,
                "first word of the document": self._words[self._sections[self._run_sections] + 1],
            }
        )

    def _near_runs(self) -> Group:
        """A bag of the words on each side, beyond the first."""
        steps, count = np.arange(1, _REACH)[:, None], len(self._runs.starts)
        before = np.maximum(self._runs.starts - 1 - steps, self._run_sentences[0]).ravel()
        after = np.minimum(self._runs.ends + steps, self._run_sentences[1]).ravel()
        features = Features({"word shortly before": self._words[before], "word shortly after": self._words[after]})
        return Group(features, np.tile(self._capitals, len(steps)), (self._run_of + (steps - 1) * count).ravel())

    def _of_capitals(self) -> Features:
        """Among these is what the longest run that holds the same word says: "Smith" after "John Smith"."""
        capitals, run_of, (starts, ends), lexis = self._capitals, self._run_of, self._runs, self._lexis
        same, firsts = self._same_words
        sizes = np.where(self._is_headline, 0, ends - starts)[run_of]
        best = np.zeros(len(firsts), np.int64)
        np.maximum.at(best, same, sizes << 32 | len(same) - np.arange(len(same)))
        fullest = len(same) - (best[same] & 0xFFFFFFFF)
        is_fuller, first, last = sizes[fullest] > sizes, starts[run_of[fullest]], ends[run_of[fullest]] - 1
        has_free_capital = np.bincount(same, ~self._is_forced)[same] > 0
        outlines, is_also_lower = self._outlines[capitals], self._is_also_lower()
        # In training a word's own section must not count, or the feature would look better than it is.
        lower_sections = lexis.lower_sections[self.tokens[capitals]] - (is_also_lower & lexis.is_training)
        indicators = {
            "outline in a headline": outlines * self._is_headline[run_of],
            "first word of the run": self._words[starts[run_of]] * (capitals > starts[run_of]),
            "last word of the run": self._words[ends[run_of] - 1] * (capitals < ends[run_of] - 1),
            "case in the document": jointly(is_also_lower, has_free_capital, self._is_forced),
            "case in the training text": jointly(np.minimum(lower_sections, 2), self._is_forced),
            "part in a run of this length": jointly(self._parts, np.minimum(ends - starts, 5)[run_of]),
            "first word of a fuller mention": self._words[first] * is_fuller,
            "last word of a fuller mention": self._words[last] * is_fuller,
            "part in a fuller mention": (self._parts[fullest] + 1) * is_fuller,
        }
        if lexis.resources.classes:
            indicators |= {
                "case in the corpus": jointly(lexis.capitals[self.tokens[capitals]], outlines, self._is_forced),
                "class of a fuller mention's first word": lexis.clusters[300][self.tokens[first]] * is_fuller,
                "class of a fuller mention's last word": lexis.clusters[300][self.tokens[last]] * is_fuller,
            }
        return Features(indicators)

    def _elsewhere(self) -> Group:
        """A capital borrows the contexts of the same word's first mention, and of the two on each side."""
        before, after = self._runs.starts[self._run_of] - 1, self._runs.ends[self._run_of]
        indicators = {
            "word before it elsewhere": self._words[before],
            "word after it elsewhere": self._words[after],
            "three outlines elsewhere": self._three_outlines[self._capitals],
            "class before it elsewhere": self._lexis.clusters[100][self.tokens[self._capitals - 1]],
            "class after it elsewhere": self._lexis.clusters[100][self.tokens[self._capitals + 1]],
        }
        same, firsts = self._same_words
        borrowers, lenders = np.empty((2, 5 * len(same)), np.int64)
        count = _link(same, firsts, np.full((len(firsts), 2), -1), borrowers, lenders)
        return Group(Features(indicators), self._capitals[borrowers[:count]], lenders[:count])

    def _known_names(self, classes: WordClasses) -> Iterator[Group]:
        """The evidence of the patterns in which a run of capitals stands in the corpus."""
        names, rows = classes.find_names(self._lexis.name_rows.take(self.tokens))
        positions, owners, parts = names.spread()
        among_capitals = self._capital_at[positions]
        clusters = dict(zip(CLUSTER_COUNTS, classes.name_clusters.take(rows, axis=0).T, strict=True))
        indicators = {f"name's class of {count}": values for count, values in clusters.items()}
        is_table = self._is_table[self._run_of[self._capital_at[names.starts]]]
        indicators["name's class and kind of line"] = jointly(clusters[100], is_table)
        measures = {"name's corpus patterns": classes.name_contexts.take(rows, axis=0)}
        yield Group(Features(indicators, measures), positions, owners)
        shares = classes.name_counts[rows][owners] / classes.counts[self._lexis.rows[self.tokens[positions]]]
        indicators = {
            "part in a known name": jointly(parts, self._parts[among_capitals]),
            "share of the word's mentions in this name": jointly(parts, (-np.log(shares)).clip(0, 8)),
        }
        yield Group(Features(indicators), positions, np.arange(len(positions)))

    def _topics(self, classes: WordClasses) -> Group:
        totals = np.zeros((len(self._sections) - 1, classes.topics.shape[1]))
        _add_topics(self._lexis.rows.take(self.tokens), self._sections, classes.topics, totals)
        features = Features(
            {"capital": np.ones(len(totals), np.uint64)}, {"document's topic": unit_rows(totals) * BYTE_SCALE / 2}
        )
        return Group(features, self._capitals, self._run_sections[self._run_of])

    def _listed_names(self, gazetteer: Gazetteer) -> Group:
        names, ranks = gazetteer.find(self._lexis.listed.take(self.tokens))
        positions, owners, parts = names.spread()
        # -1 outside a run, so that "may" and "May" are told apart.
        in_run = np.append(self._parts, -1)[self._capital_at[positions]]
        is_capitalised, places, indicators = in_run >= 0, jointly(parts, in_run), {}
        for label, own in zip(gazetteer.labels, ranks.take(owners, axis=0).T, strict=True):
            indicators[f'in the list "{label}"'] = jointly(parts, is_capitalised) * (own > 0)
            indicators[f'place in a run, in the list "{label}"'] = places * (own > 0)
            indicators[f'rank in the list "{label}"'] = jointly(own, is_capitalised) * (own > 0)
        return Group(Features(indicators), positions, np.arange(len(positions)))

    @cached_property
    def _three_outlines(self) -> Array:
        return jointly(np.roll(self._outlines, 1), self._outlines, np.roll(self._outlines, -1))

    @cached_property
    def _capital_at(self) -> Array:
        numbers = np.full(len(self.tokens), -1)
        numbers[self._capitals] = np.arange(len(self._capitals))
        return numbers

    @cached_property
    def _same_words(self) -> tuple[Array, Array]:
        """Capitals share a number if they are one word in one section. Also has the first capital of each number."""
        return number_keys(jointly(self._words[self._capitals], self._run_sections[self._run_of]))

    def _is_also_lower(self) -> Array:
        sections = np.repeat(np.arange(len(self._sections) - 1), np.diff(self._sections))
        keys = jointly(self._words, sections)
        found = look_up(key_table(keys[self._capitals]), keys[self._spelling.is_lower.take(self.tokens)])
        return np.asarray(np.bincount(found + 1, minlength=len(self._capitals) + 1)[self._same_words[0] + 1] > 0)


@kernel
def _link(same: Array, firsts: Array, latest: Array, borrowers: Array, lenders: Array) -> int:
    count = 0
    for capital, word in enumerate(same):
        for other in latest[word]:
            if other >= 0:
                borrowers[count], lenders[count] = capital, other
                borrowers[count + 1], lenders[count + 1] = other, capital
                count += 2
        if latest[word, 1] > firsts[word]:
            borrowers[count], lenders[count] = capital, firsts[word]
            count += 1
        latest[word, 0], latest[word, 1] = capital, latest[word, 0]
    return count


@kernel
def _add_topics(rows: Array, sections: Array, topics: Array, totals: Array) -> None:
    for section in range(len(totals)):
        for row in rows[sections[section] : sections[section + 1]]:
            if row > _WITHOUT_TOPIC:
                for dimension in range(topics.shape[1]):
                    totals[section, dimension] += topics[row, dimension]
