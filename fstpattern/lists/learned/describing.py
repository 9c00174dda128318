"""Turn scores into what the user gets: names with their patterns, sentences and reasons, and the automata."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.sampling import split_locations
from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array
from fstpattern.lists.learned.evidence import Evidence, gather_evidence
from fstpattern.lists.learned.known import Known
from fstpattern.lists.learned.nominating import Nominated
from fstpattern.lists.learned.reasons import Reasons
from fstpattern.lists.learned.scoring import Candidates, Scores
from fstpattern.lists.learned.table import PathFacts, pattern_table, trusted_names
from fstpattern.lists.learned.triggers import useful_automata
from fstpattern.lists.quoting import quote
from fstpattern.lists.request import Request
from fstpattern.lists.results import CUT_OFF, Name, NameList, SeedReport, Written
from fstpattern.text.keys import row_keys
from fstpattern.text.words import Phrase, spell

_FEW_VOTES = "too few patterns extract it"


class Described(NamedTuple):
    """A class's list, whose names still lack the examples that `evidence` asks for."""

    names: NameList
    evidence: Evidence


def describe(
    nominated: Nominated, candidates: Candidates, scored: Scores, request: Request, vocabulary: Vocabulary
) -> Described:
    known, proposals, sample = nominated.known, nominated.proposals, candidates.sample
    first_new = len(known.examples)
    pool = nominated.ballot.names[: len(candidates.votes)]
    keys = row_keys(proposals.names)
    paths = PathFacts.of(proposals, keys, known, candidates.profiles, scored.weights)
    scores = 1 - (1 - scored.score[first_new:]) * (1 - paths.vouching_for(proposals)[pool])
    listed, rest = np.split(np.argsort(-scores, kind="stable"), [request.top or np.count_nonzero(scores >= CUT_OFF)])
    seeds = np.flatnonzero(known.seeds.holds(keys))
    evidence = gather_evidence(proposals, np.append(pool[listed], seeds), paths.weights)
    table = pattern_table(proposals, paths, evidence.paths, members=np.append(pool[scores >= CUT_OFF], seeds))

    spelled = list(map(spell, vocabulary.phrases(sample.names)))
    reasons, rounded, counts = Reasons(candidates, scored, spelled), scores.round(3).tolist(), sample.mentions.tolist()
    names = [
        Name(spelled[first_new + new], rounded[new], counts[first_new + new], *evidence.of(place), grounds=grounds)
        for place, (new, grounds) in enumerate(zip(listed.tolist(), reasons.grounds(first_new + listed), strict=True))
    ]
    doubts = zip(rest.tolist(), reasons.chief_doubts(first_new + rest), strict=True)
    seed_places = {phrase: len(listed) + n for n, phrase in enumerate(vocabulary.phrases(proposals.names[seeds]))}
    passed_over = {spelled[first_new + new]: (rounded[new], doubt) for new, doubt in doubts}
    # On this text, `apply` must not take for new a name that the run saw and did not judge worth a look.
    unjudged = np.setdiff1d(trusted_names(proposals, table), np.append(pool, seeds))
    passed_over |= dict.fromkeys(map(spell, vocabulary.phrases(proposals.names[unjudged])), (0.0, _FEW_VOTES))
    acceptor = request.written.get(known.label)
    whole = NameList(
        known.label,
        names,
        table,
        _seed_reports(known, seed_places, evidence, scored.score, reasons.other_meanings(), request),
        useful_automata(known.label, proposals.automata, table),
        request.shapes[known.label],
        written=Written.of(acceptor, table) if acceptor else None,
        boundaries=nominated.boundaries,
        passed_over=passed_over,
    )
    return Described(whole, evidence)


def with_examples(corpus: Corpus, classes: Sequence[Described]) -> list[NameList]:
    """Quote the examples of all classes in one pass."""
    wanted = [request for each in classes for request in each.evidence.wanted]
    places, sizes = np.array([request[:2] for request in wanted], np.int64).reshape(-1, 2).T
    shards, starts = split_locations(places)
    quoted = quote(corpus, shards, starts, starts + sizes, [request.pattern for request in wanted])
    for request, example in zip(wanted, quoted, strict=True):
        request.examples.append(example)
    return [each.names for each in classes]


def without_names(label: str, request: Request) -> NameList:
    reports = [request.report(seed, request.sharing(label, seed), {}) for seed in request.seeds[label]]
    return NameList(label, [], [], reports, {}, request.shapes[label])


def _seed_reports(
    known: Known,
    places: Mapping[Phrase, int],
    evidence: Evidence,
    scores: Array,
    meanings: Sequence[str],
    request: Request,
) -> list[SeedReport]:
    """A seed that was learned from has its held-out score, and any other scores 1."""
    rows = {phrase: row for row, phrase in enumerate(known.examples[: known.seed_count])}
    reports = []
    for seed in request.seeds[known.label]:
        own = [rows[phrase] for phrase in seed.phrases if phrase in rows]
        score = round(float(scores[own[0]]), 3) if own else 1.0
        names = {p: Name(spell(p), score, seed.total, *evidence.of(places[p])) for p in seed.phrases if p in places}
        ambiguous_with = request.sharing(known.label, seed) or [meanings[row] for row in own if meanings[row]]
        reports.append(request.report(seed, ambiguous_with, names))
    return reports
