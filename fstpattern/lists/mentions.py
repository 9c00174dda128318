"""From the matches of several classes' patterns to mentions that do not overlap."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pynini

from fstpattern.automata.scanner import Scanner
from fstpattern.automata.shapes import Shape
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.kernels import Array
from fstpattern.lists.overlaps import keep_disjoint
from fstpattern.lists.results import Pattern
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


@dataclass(frozen=True)
class Extractor:
    """A class's patterns, ready to run. One without an entry in `scores` scores its path's probability.

    One that is listed with a score of 0 does not match.
    """

    label: str
    scanners: Sequence[Scanner]
    scores: Mapping[Phrase, float]

    @classmethod
    def of(
        cls, label: str, fst: pynini.Fst | WrittenAcceptor, shape: Shape, patterns: Sequence[Pattern] = ()
    ) -> "Extractor":
        return cls(label, [Scanner(fst, shape)], {pattern.path: pattern.score for pattern in patterns})

    def with_written(self, scanner: Scanner, seen: Iterable[Phrase] = ()) -> "Extractor":
        """A path that was `seen`, but is no longer listed, has been deleted."""
        return Extractor(self.label, [*self.scanners, scanner], {**dict.fromkeys(seen, 0), **self.scores})


class Support(NamedTuple):
    """Every pair of a mention and a pattern that extracts it, in the order of the text, best pattern first."""

    start: Array
    end: Array
    extractor: Array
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
    """Where names overlap, the longest wins, then the best score, then the leftmost, then the first class."""
    patterns: list[Phrase] = []
    parts = []
    for number, extractor in enumerate(extractors):
        for scanner in extractor.scanners:
            matches = scanner.scan(text)
            numbers, distinct = matches.patterns(text)
            listed = np.array([extractor.scores.get(pattern, math.nan) for pattern in distinct])[numbers]
            scores = np.where(np.isnan(listed), scanner.probabilities(matches.weight), listed)
            labels = np.full(len(numbers), number)
            part = Support(matches.name_start, matches.name_end, labels, scores, numbers + len(patterns))
            parts.append(part.where(~(listed <= 0)))
            patterns += distinct
    found = Support(*map(np.concatenate, zip(*parts, strict=True)))
    alphabetical = np.argsort(sorted(range(len(patterns)), key=patterns.__getitem__))
    order = np.lexsort(
        (alphabetical[found.pattern], found.extractor, found.start, -found.score, found.start - found.end)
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
