"""Turn scores into what the user gets: names with their patterns, sentences and reasons, and the automata."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array
from fstpattern.lists.learned.boundaries import Boundaries
from fstpattern.lists.learned.candidates import Ballot
from fstpattern.lists.learned.matching import Matches, split_locations
from fstpattern.lists.learned.mentions import Sample
from fstpattern.lists.learned.proposing import Proposals
from fstpattern.lists.learned.reasons import Reasons
from fstpattern.lists.learned.rows import ranks_within
from fstpattern.lists.learned.scoring import Candidates, Scores
from fstpattern.lists.learned.table import count_known, pattern_table, pattern_weights
from fstpattern.lists.learned.triggers import useful_automata
from fstpattern.lists.learned.written import vouching
from fstpattern.lists.quoting import EXAMPLES, quote
from fstpattern.lists.request import Request
from fstpattern.lists.results import CUT_OFF, Example, Name, NameList, Written
from fstpattern.text.keys import MISSING, row_keys
from fstpattern.text.words import spell

PATTERNS_FOR_A_NAME = 10


@dataclass(frozen=True)
class Ranked:
    """A class's list, whole but for its examples."""

    names: NameList
    scores: Array
    """Of the new candidates, best-voted first."""
    wanted: Array
    """A row for each example: its location, and its name's length."""
    patterns: list[str]
    examples_of: list[list[Example]]
    """For each example, the list that it belongs in."""

    @classmethod
    def of(
        cls,
        candidates: Candidates,
        scored: Scores,
        sample: Sample,
        proposals: Proposals,
        ballot: Ballot,
        boundaries: Boundaries,
        request: Request,
        vocabulary: Vocabulary,
    ) -> "Ranked":
        known, matches, first_new = candidates.known, proposals.matches, len(candidates.known.examples)
        pool, keys = ballot.names[: len(candidates.votes)], row_keys(proposals.names)
        seeds, rivals = (
            count_known(proposals, keys, known.seeds),
            count_known(proposals, keys, known.rivals, known.rejected),
        )
        vouches = vouching(proposals.written, seeds, rivals)
        vouched = np.zeros(len(keys))
        np.maximum.at(vouched, matches.name, vouches[matches.context])
        scores = 1 - (1 - scored.score[first_new:]) * (1 - vouched[pool])
        best_first = np.argsort(-scores, kind="stable")
        listed = best_first[: request.top or np.count_nonzero(scores >= CUT_OFF)]

        seed_of = known.seeds.find(keys)
        found_seeds = np.flatnonzero(seed_of != MISSING)
        described = np.concatenate([pool[listed], found_seeds])
        weights = np.maximum(pattern_weights(proposals, candidates.profiles, scored), vouches)
        best = _best_matches(matches, described, weights, len(keys))
        members = np.concatenate([pool[scores >= CUT_OFF], found_seeds])
        table = pattern_table(proposals, np.unique(best.context), weights, seeds, rivals, members)

        spelled = list(map(spell, vocabulary.phrases(sample.names)))
        reasons = Reasons(candidates, scored, spelled)
        bounds = np.searchsorted(best.name, np.arange(len(described) + 1)).tolist()
        texts = list(map(" ".join, proposals.paths))
        matched = iter(zip(map(texts.__getitem__, best.context.tolist()), best.times.tolist(), strict=True))
        patterns = [dict(islice(matched, size)) for size in np.diff(bounds).tolist()]
        examples: list[list[Example]] = [[] for _ in described]
        rows = first_new + listed
        columns = (
            rows.tolist(),
            scores[listed].round(3).tolist(),
            sample.mentions[rows].tolist(),
            reasons.grounds(rows),
        )
        names = [
            Name(spelled[row], score, count, patterns[place], examples[place], grounds=grounds)
            for place, (row, score, count, grounds) in enumerate(zip(*columns, strict=True))
        ]
        totals = {phrase: seed.total for seed in request.seeds[known.label] for phrase in seed.phrases}
        held_out = dict(zip(known.examples[: known.seed_count], scored.score.round(3).tolist(), strict=False))
        evidence = {
            phrase: Name(spell(phrase), held_out.get(phrase, 1), totals[phrase], patterns[place], examples[place])
            for place, phrase in enumerate(vocabulary.phrases(proposals.names[found_seeds]), len(listed))
        }
        other_meanings = dict(zip(known.examples, reasons.other_meanings(), strict=False))
        reports = []
        for seed in request.seeds[known.label]:
            meanings = [meaning for phrase in seed.phrases if (meaning := other_meanings.get(phrase))]
            reports.append(request.report(seed, request.sharing(known.label, seed) or meanings, evidence))
        rest = best_first[len(listed) :]
        doubts = reasons.chief_doubts(first_new + rest)
        verdicts = zip(scores[rest].round(3).tolist(), doubts, strict=True)
        acceptor = request.written.get(known.label)
        whole = NameList(
            known.label,
            names,
            table,
            reports,
            useful_automata(known.label, proposals.automata, table),
            request.shapes[known.label],
            written=Written.of(acceptor, table) if acceptor else None,
            boundaries=boundaries,
            passed_over=dict(zip((spelled[row] for row in (first_new + rest).tolist()), verdicts, strict=True)),
        )
        shown = _shown_matches(best)
        sizes = np.count_nonzero(proposals.names[described[shown.name]], axis=1)
        wanted = np.column_stack([shown.first, sizes])
        owners = [examples[place] for place in shown.name.tolist()]
        return cls(whole, scores, wanted, [texts[context] for context in shown.context.tolist()], owners)


def describe(corpus: Corpus, request: Request, ranked: Sequence[Ranked]) -> list[NameList]:
    """Quote the examples of all classes in one pass."""
    places, sizes = np.concatenate([np.zeros((0, 2), np.int64), *(each.wanted for each in ranked)]).T
    shards, starts = split_locations(places)
    quoted = quote(corpus, shards, starts, starts + sizes, [pattern for each in ranked for pattern in each.patterns])
    for examples, example in zip((own for each in ranked for own in each.examples_of), quoted, strict=True):
        examples.append(example)
    return [each.names for each in ranked]


def without_names(label: str, request: Request) -> NameList:
    reports = [request.report(seed, request.sharing(label, seed), {}) for seed in request.seeds[label]]
    return NameList(label, [], [], reports, {}, request.shapes[label])


def _best_matches(matches: Matches, described: Array, weights: Array, name_count: int) -> Matches:
    """Each described name's strongest few patterns, in order. Names become places in `described`."""
    places = np.full(name_count, MISSING)
    places[described] = np.arange(len(described))
    own = matches._replace(name=places[matches.name]).where(places[matches.name] != MISSING)
    ranks = np.argsort(np.argsort(-weights, kind="stable"))
    own = own.where(np.argsort(own.name * len(ranks) + ranks[own.context]))
    return own.where(ranks_within(own.name) < PATTERNS_FOR_A_NAME)


def _shown_matches(best: Matches) -> Matches:
    """The first place of each name's best few patterns. Patterns that first match at one place share it."""
    distinct = best.where(np.sort(np.unique(np.column_stack([best.name, best.first]), axis=0, return_index=True)[1]))
    return distinct.where(ranks_within(distinct.name) < EXAMPLES)
