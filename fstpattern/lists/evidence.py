"""Step 7: rank names by the patterns that extract them, and keep sentences that show it."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from fstpattern.corpus.bounds import Bound
from fstpattern.corpus.corpus import Corpus
from fstpattern.lists.mentions import Extractor, find_support
from fstpattern.lists.quoting import EXAMPLES, quote
from fstpattern.lists.results import Example, Name, Pattern, plain_number
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import Phrase, spell

MOST_CANDIDATES = 200_000

Location = tuple[int, int, int]
"""A shard, and the tokens at which a name starts and ends there."""


@dataclass
class Candidate:
    """A name as one class's patterns found it."""

    mentions: int = 0
    patterns: Counter[Phrase] = field(default_factory=Counter)
    firsts: dict[Phrase, Location] = field(default_factory=dict)
    """Where each pattern first extracts it."""


def find_candidates(corpus: Corpus, extractors: Sequence[Extractor]) -> dict[str, dict[Phrase, Candidate]]:
    """Count the very mentions that `apply` would give."""

    candidates: dict[str, dict[Phrase, Candidate]] = {each.label: defaultdict(Candidate) for each in extractors}
    bound = Bound(MOST_CANDIDATES, "names for one class")
    for rows in corpus.each_shard("Extracting names", partial(_count, extractors)):
        for label, phrase, pattern, matches, mentions, location in rows:
            candidate = candidates[label][phrase]
            candidate.mentions += mentions
            candidate.patterns[pattern] += matches
            candidate.firsts.setdefault(pattern, location)
        for found in candidates.values():
            for phrase in bound.excess(found, lambda candidate: candidate.patterns.total()):
                del found[phrase]
    return {label: dict(found) for label, found in candidates.items()}


def _count(
    extractors: Sequence[Extractor], number: int, shard: Tokenized
) -> list[tuple[str, Phrase, Phrase, int, int, Location]]:
    support, patterns = find_support(shard, extractors)
    names, phrases = shard.phrases(support.start, support.end)
    pairs = names.astype(np.int64) << 32 | support.pattern  # A pattern belongs to one class.
    _, firsts, groups = np.unique(pairs, return_index=True, return_inverse=True)
    counts, mentions = np.bincount(groups), np.bincount(groups[support.is_best], minlength=len(firsts))
    first = support.where(firsts)
    columns = (first.extractor, names[firsts], first.pattern, counts, mentions, first.start, first.end)
    return [
        (extractors[extractor].label, phrases[name], patterns[pattern], count, best, (number, start, end))
        for extractor, name, pattern, count, best, start, end in np.column_stack(columns).tolist()
        if patterns[pattern] in extractors[extractor].scores  # A rare path of a written pattern may have been dropped.
    ]


def rank_names(candidates: Mapping[Phrase, Candidate], patterns: Sequence[Pattern]) -> dict[Phrase, Candidate]:
    """By the votes of its patterns, then by their distinct seeds for each match, summed, then by mentions."""
    precision = {pattern.path: pattern.seeds / pattern.count for pattern in patterns}
    votes = {pattern.path: pattern.votes for pattern in patterns}

    def rank(phrase: Phrase) -> tuple[float, float, int, Phrase]:
        found = candidates[phrase]
        return -_total(votes, found), -math.fsum(map(precision.__getitem__, found.patterns)), -found.mentions, phrase

    return {phrase: candidates[phrase] for phrase in sorted(candidates, key=rank)}


def _total(votes: Mapping[Phrase, float], found: Candidate) -> float:
    return plain_number(math.fsum(map(votes.__getitem__, found.patterns)))


def describe_names(
    corpus: Corpus, chosen: Mapping[str, Mapping[Phrase, Candidate]], patterns: Mapping[str, Sequence[Pattern]]
) -> dict[str, dict[Phrase, Name]]:
    """Each class's chosen names, with a sentence for each of their best few patterns."""
    names: dict[str, dict[Phrase, Name]] = {label: {} for label in chosen}
    wanted: list[tuple[Location, str, list[Example]]] = []
    for label, candidates in chosen.items():
        ranks = {pattern.path: (rank, pattern.pattern) for rank, pattern in enumerate(patterns[label])}
        votes = {pattern.path: pattern.votes for pattern in patterns[label]}
        for phrase, found in candidates.items():
            paths = sorted(found.patterns, key=ranks.__getitem__)
            counts = {ranks[path][1]: found.patterns[path] for path in paths}
            shown: dict[Location, str] = {}
            for path in paths:
                if len(shown) < EXAMPLES:
                    shown.setdefault(found.firsts[path], ranks[path][1])
            examples: list[Example] = []
            wanted += [(location, pattern, examples) for location, pattern in sorted(shown.items())]
            names[label][phrase] = Name(spell(phrase), _total(votes, found), found.mentions, counts, examples)
    shards, starts, ends = np.array([location for location, _, _ in wanted], np.int64).reshape(-1, 3).T
    quoted = quote(corpus, shards, starts, ends, [pattern for _, pattern, _ in wanted])
    for (*_, examples), example in zip(wanted, quoted, strict=True):
        examples.append(example)
    return names
