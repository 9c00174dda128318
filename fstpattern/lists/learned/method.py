"""The default method from end to end. docs/method.md follows it step by step."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from threadpoolctl import threadpool_limits

from fstpattern.automata.scanner import Scanner
from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.phrases import stacked
from fstpattern.kernels import Array
from fstpattern.lists.learned import scoring
from fstpattern.lists.learned.boundaries import Boundaries
from fstpattern.lists.learned.boundary_learning import boundaries_like, find_openers, find_titles, with_neighbours
from fstpattern.lists.learned.candidates import Ballot, count_votes
from fstpattern.lists.learned.coordination import find_coordination
from fstpattern.lists.learned.describing import Ranked, describe, without_names
from fstpattern.lists.learned.doubts import find_doubts, find_nesting
from fstpattern.lists.learned.known import Known, gather_known
from fstpattern.lists.learned.mentions import Sample, sample_each
from fstpattern.lists.learned.profiles import build_profiles
from fstpattern.lists.learned.proposing import Proposals, match_contexts, propose, seed_contexts
from fstpattern.lists.learned.scoring import Candidates, score_candidates
from fstpattern.lists.learned.widening import is_open, widen
from fstpattern.lists.learned.written import with_written
from fstpattern.lists.request import Request
from fstpattern.lists.results import NameList

SEED_MENTIONS, MENTIONS = 600, 120
"""How many mentions are read: of a seed for its patterns, and of any name for its profile."""
OPEN_CLASS_CANDIDATES = 40_000
_CLASSES_AT_ONCE = 10

Result = TypeVar("Result")


def grow_with_learning(corpus: Corpus, request: Request) -> list[NameList]:
    """Classes whose seeds are written alike share their boundaries, and each pass over the text."""
    vocabulary = corpus.vocabulary
    alike: dict[Boundaries, list[Known]] = defaultdict(list)
    for label in request.seeds:
        if request.entities[label]:
            known = gather_known(label, request, vocabulary)
            alike[boundaries_like(known.seeds.names, request.grammar, request.shapes[label], vocabulary)].append(known)
    ranked: list[Ranked] = []
    with threadpool_limits(1, "blas"):  # The last bits of a sum must not depend on the number of cores.
        for boundaries, classes in alike.items():
            for first in range(0, len(classes), _CLASSES_AT_ONCE):
                ranked += _grow(corpus, request, classes[first : first + _CLASSES_AT_ONCE], boundaries)
    lists = {each.label: each for each in describe(corpus, request, ranked)}
    return [lists.get(label) or without_names(label, request) for label in request.seeds]


def _grow(corpus: Corpus, request: Request, classes: Sequence[Known], boundaries: Boundaries) -> list[Ranked]:
    vocabulary = corpus.vocabulary

    def for_each(step: str, function: Callable[[int], Result], numbers: Sequence[int]) -> dict[int, Result]:
        return dict(zip(numbers, corpus.each(step, lambda n: function(numbers[n]), len(numbers)), strict=True))

    every = range(len(classes))
    seeds = _sample_seeds(corpus, classes)
    boundaries = replace(with_neighbours(boundaries, seeds, vocabulary), openers=find_openers(vocabulary))
    roles = boundaries.roles_in(vocabulary)
    contexts = [seed_contexts(seeds[n], classes[n].seeds.entities, vocabulary) for n in every]
    names, matches, own_contexts = match_contexts(corpus, contexts, roles, boundaries.longest)
    is_title = find_titles(names, roles)

    def nominate(n: int) -> tuple[Proposals, Ballot]:
        proposals = propose(contexts[n], names, matches.renumbered(own_contexts[n]), vocabulary)
        if acceptor := request.written.get(classes[n].label):
            proposals = with_written(proposals, Scanner(acceptor, boundaries), corpus)
        return proposals, count_votes(proposals, classes[n], vocabulary)

    nominated = for_each("Inducing automata", nominate, every)

    open_scores: dict[int, Array] = {}

    def rank_best(most: int, numbers: Sequence[int]) -> dict[int, Ranked | None]:
        """A class that turns out to be open gives None, and is widened when it comes again."""
        pools = {n: _pool(classes[n], *nominated[n], most, corpus) for n in numbers}
        sample_of = sample_each(corpus, pools, MENTIONS, roles)

        def rank(n: int) -> Ranked | None:
            known, (proposals, ballot), sample = classes[n], nominated[n], sample_of(n)
            candidates = Candidates(
                known,
                build_profiles(sample, known.seed_count, vocabulary),
                sample.sizes,
                ballot.votes[: len(sample.names) - len(known.examples)],
                find_doubts(sample, known.seed_count, roles, is_title, vocabulary),
                find_coordination(sample, roles, vocabulary),
                find_nesting(sample, known.seed_count, len(vocabulary)),
            )
            scores = score_candidates(candidates)
            if n in open_scores:
                scores = widen(candidates, scores, open_scores[n])
            elif is_open(scores, len(known.examples)):
                open_scores[n] = scores.score
                return None
            return Ranked.of(candidates, scores, sample, proposals, ballot, boundaries, request, vocabulary)

        return for_each("Ranking names", rank, numbers)

    usual = max(scoring.CANDIDATES, request.top or 0)
    ranked = rank_best(usual, [n for n in every if len(nominated[n][1].names)])
    for n in sorted(open_scores):  # One at a time, because each takes much memory.
        ranked |= rank_best(max(usual, OPEN_CLASS_CANDIDATES), [n])
    return list(filter(None, ranked.values()))


def _sample_seeds(corpus: Corpus, classes: Sequence[Known]) -> list[Sample]:
    """With many seeds, fewer mentions of each will do."""
    most = max(SEED_MENTIONS * 10 // max(10, min(len(known.seeds.names) for known in classes)), 20)
    sample_of = sample_each(corpus, dict(enumerate(known.seeds.names for known in classes)), most)
    return list(map(sample_of, range(len(classes))))


def _pool(known: Known, proposals: Proposals, ballot: Ballot, most: int, corpus: Corpus) -> Array:
    chosen = ballot.names[: most + min(ballot.written, OPEN_CLASS_CANDIDATES)]
    return stacked([corpus.vocabulary.rows(known.examples), proposals.names[chosen]])
