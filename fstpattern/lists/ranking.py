"""Steps 5 and 6: match the automata against the text, and rank the paths that matched."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from fstpattern.automata.scanner import Scanner
from fstpattern.corpus.bounds import Bound
from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.phrases import PhraseFinder
from fstpattern.lists.request import Entities
from fstpattern.lists.results import Pattern, plain_number
from fstpattern.text.spans import span_keys
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import Phrase

RIVAL_PENALTY = 2
MOST_PATTERNS = 500_000


class Tally(NamedTuple):
    """How often each pattern matched, and how often it extracted each seed of any class."""

    matches: Counter[Phrase]
    seeds: Counter[tuple[Phrase, Phrase]]
    probabilities: dict[Phrase, float]
    """For a path of a written pattern, this is its weight."""

    def drop(self, paths: Collection[Phrase]) -> None:
        for path in paths:
            del self.matches[path], self.probabilities[path]
        for pair in [pair for pair in self.seeds if pair[0] in paths] if paths else ():
            del self.seeds[pair]


def tally_patterns(corpus: Corpus, scanners: Mapping[str, Scanner], known: Mapping[str, Entities]) -> dict[str, Tally]:
    finder = PhraseFinder(phrase for entities in known.values() for phrase in entities)

    totals = {label: Tally(Counter(), Counter(), {}) for label in scanners}
    bound = Bound(MOST_PATTERNS, "patterns for one class")
    for tallies in corpus.each_shard("Matching automata", partial(_tally, scanners, finder)):
        for total, part in zip(totals.values(), tallies, strict=True):
            total.matches.update(part.matches)
            total.seeds.update(part.seeds)
            total.probabilities.update(part.probabilities)
            total.drop(set(bound.excess(total.matches, int)))
    return totals


def _tally(scanners: Mapping[str, Scanner], finder: PhraseFinder, number: int, shard: Tokenized) -> list[Tally]:
    found = finder.find(shard)
    seed_spans = span_keys(found.start, found.end)
    tallies = []
    for scanner in scanners.values():
        matches = scanner.scan(shard)
        numbers, patterns = matches.patterns(shard)
        of_seeds = np.isin(span_keys(matches.name_start, matches.name_end), seed_spans)
        name_numbers, names = shard.phrases(matches.name_start[of_seeds], matches.name_end[of_seeds])
        pairs = Counter(zip(numbers[of_seeds].tolist(), name_numbers.tolist(), strict=True))
        weights = np.empty(len(patterns))
        weights[numbers] = matches.weight
        tallies.append(
            Tally(
                Counter(dict(zip(patterns, np.bincount(numbers).tolist(), strict=True))),
                Counter({(patterns[pattern], names[name]): n for (pattern, name), n in pairs.items()}),
                dict(zip(patterns, scanner.probabilities(weights).tolist(), strict=True)),
            )
        )
    return tallies


def rank_patterns(tally: Tally, own: Entities, rivals: Entities, are_written: bool = False) -> list[Pattern]:
    """A pattern gains 1 for each distinct seed and loses `RIVAL_PENALTY` for each rival. It must end above 0.

    On a tie, a pattern that also finds something new comes first, then the one whose matches are most often
    seeds. A seed of both this class and another is no rival.

    Every written path that matched is kept. It starts from its weight, which a net loss divides.
    """
    seeds_of, rivals_of = defaultdict(set), defaultdict(set)
    seed_matches: Counter[Phrase] = Counter()
    for (path, phrase), count in tally.seeds.items():
        if phrase in own:
            seeds_of[path].add(own[phrase])
            seed_matches[path] += count
        elif phrase in rivals:
            rivals_of[path].add(rivals[phrase])

    def weight(path: Phrase) -> float:
        return plain_number(tally.probabilities[path]) if are_written else 0

    def score(path: Phrase) -> float:
        gain = len(seeds_of[path]) - RIVAL_PENALTY * len(rivals_of[path])
        return plain_number(weight(path) + gain if gain >= 0 else weight(path) / (1 - gain))

    def rank(path: Phrase) -> tuple[float, bool, float, int, Phrase]:
        share = seed_matches[path] / tally.matches[path]
        return -score(path), share == 1, -share, len(path), path

    return [
        Pattern(
            " ".join(path), score(path), len(seeds_of[path]), len(rivals_of[path]), tally.matches[path], weight(path)
        )
        for path in sorted(tally.matches if are_written else seeds_of, key=rank)
        if score(path) > 0
    ]


def merge_patterns(induced: Sequence[Pattern], written: Sequence[Pattern]) -> list[Pattern]:
    """Best first. A path that is both counts once, as written."""
    paths = {pattern.path for pattern in written}
    return sorted([*written, *(each for each in induced if each.path not in paths)], key=lambda each: -each.score)
