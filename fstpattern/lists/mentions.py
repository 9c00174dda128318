"""From the matches of several classes' patterns to mentions that do not overlap."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pynini

from fstpattern.automata.scanner import Matches, Scanner
from fstpattern.automata.shapes import SlotFiller
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.kernels import Array
from fstpattern.lists.overlaps import keep_disjoint
from fstpattern.lists.results import CUT_OFF, TRUSTED_PRECISION, NameList, Pattern
from fstpattern.text.documents import DocumentId
from fstpattern.text.spans import span_keys
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import Phrase, spell


class Mention(NamedTuple):
    """A name in a document. `text` is `document_text[start:end]`; `name` is its form in the lists."""

    document: DocumentId
    start: int
    end: int
    text: str
    name: str
    label: str
    score: float
    pattern: str


TURNED_DOWN, MEMBER, LISTED, NEW = range(-1, 3)


class Standing(NamedTuple):
    """What a learned run knows of names. One that it never judged needs a pattern that it can trust."""

    names: Mapping[str, int]
    precisions: Mapping[Phrase, float]
    """Of the patterns that the run judged. A user's own are trusted."""

    @classmethod
    def of(cls, names: NameList) -> "Standing":
        standing = {name: MEMBER if score >= CUT_OFF else TURNED_DOWN for name, (score, _) in names.passed_over.items()}
        standing |= {name.name: MEMBER if name.score >= CUT_OFF else LISTED for name in names.names}
        standing |= dict.fromkeys(names.accepted, MEMBER)
        standing |= dict.fromkeys(names.deleted | names.rejected, TURNED_DOWN)
        standing |= {spelling: MEMBER for seed in names.seeds for spelling in seed.spellings}
        judged = (each for each in names.patterns if not each.written)
        return cls(standing, {each.path: each.precision for each in judged if each.precision is not None})

    def of_matches(self, text: Tokenized, matches: Matches, paths: Sequence[Phrase], path: Array) -> Array:
        numbers, phrases = text.phrases(matches.name_start, matches.name_end)
        standing = np.array([self.names.get(spell(phrase), NEW) for phrase in phrases], np.int64)[numbers]
        precision = np.array([self.precisions.get(each, math.inf) for each in paths], float)[path]
        # The run judged each pattern as it stands, so "in <ENT>" says nothing sure of "in the X".
        is_loose = (matches.slot_start < matches.name_start) | (matches.name_end < matches.slot_end)
        is_doubtful = (precision < TRUSTED_PRECISION) | (is_loose & (precision <= 1))
        return np.where(is_doubtful & (standing == NEW), TURNED_DOWN, standing)


@dataclass(frozen=True)
class Extractor:
    """A class's patterns, ready to run. One without an entry in `scores` scores its path's probability.

    One that is listed with a score of 0 does not match.
    """

    label: str
    scanners: Sequence[Scanner]
    scores: Mapping[Phrase, float]
    standing: Standing | None = None

    @classmethod
    def of(
        cls, label: str, fst: pynini.Fst | WrittenAcceptor, shape: SlotFiller, patterns: Sequence[Pattern] = ()
    ) -> "Extractor":
        return cls(label, [Scanner(fst, shape)], {pattern.path: pattern.score for pattern in patterns})

    def with_written(self, scanner: Scanner, seen: Iterable[Phrase] = ()) -> "Extractor":
        """A path that was `seen`, but is no longer listed, has been deleted."""
        return replace(self, scanners=[*self.scanners, scanner], scores={**dict.fromkeys(seen, 0), **self.scores})


class Support(NamedTuple):
    """Every pair of a mention and a pattern that extracts it, in the order of the text, best pattern first."""

    start: Array
    end: Array
    extractor: Array
    standing: Array
    score: Array
    pattern: Array
    """An index into the list of patterns that `find_support` also returns."""

    def where(self, chosen: Array) -> "Support":
        return Support(*(column[chosen] for column in self))

    @property
    def is_best(self) -> Array:
        """True once for each mention."""
        is_first: Array = np.diff(self.start, prepend=-1) != 0
        return is_first


def find_support(text: Tokenized, extractors: Sequence[Extractor]) -> tuple[Support, list[Phrase]]:
    """Where names overlap, the best standing wins, then the longest, the best score, the leftmost, the first class."""
    patterns: list[Phrase] = []
    parts: list[Support] = []
    for number, extractor in enumerate(extractors):
        for scanner in extractor.scanners:
            matches = scanner.scan(text)
            if parts and not len(matches.start):  # In a short text, most classes have none.
                continue
            numbers, distinct = matches.patterns(text)
            listed = np.array([extractor.scores.get(pattern, math.nan) for pattern in distinct])[numbers]
            scores = np.where(np.isnan(listed), scanner.probabilities(matches.weight), listed)
            labels = np.full(len(numbers), number)
            standing = np.full(len(numbers), NEW)
            if extractor.standing:
                standing = extractor.standing.of_matches(text, matches, distinct, numbers)
            part = Support(matches.name_start, matches.name_end, labels, standing, scores, numbers + len(patterns))
            parts.append(part.where(~(listed <= 0) & (standing != TURNED_DOWN)))
            patterns += distinct
    found = Support(*map(np.concatenate, zip(*parts, strict=True)))
    alphabetical = np.argsort(sorted(range(len(patterns)), key=patterns.__getitem__))
    order = np.lexsort(
        (
            alphabetical[found.pattern],
            found.extractor,
            found.start,
            -found.score,
            found.start - found.end,
            found.standing,
        )
    )
    keys = span_keys(found.start, found.end) * len(extractors) + found.extractor
    won = np.isin(keys, keys[keep_disjoint(found.start, found.end, order)])
    order = order[won[order]]
    return found.where(order[np.argsort(found.start[order], kind="stable")]), patterns


def find_mentions(text: Tokenized, extractors: Sequence[Extractor]) -> list[Mention]:
    support, patterns = find_support(text, extractors)
    best = support.where(support.is_best)
    numbers, phrases = text.phrases(best.start, best.end)
    names, written = list(map(spell, phrases)), list(map(" ".join, patterns))
    columns = (numbers, best.extractor, best.score, best.pattern)
    return [
        Mention(document, start, end, surface, names[name], extractors[extractor].label, score, written[pattern])
        for (document, start, end, surface), name, extractor, score, pattern in zip(
            text.places(best.start, best.end), *(column.tolist() for column in columns), strict=True
        )
    ]
