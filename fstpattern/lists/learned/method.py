"""The default method from end to end. docs/method.md follows it step by step."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import call
from typing import Any

from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.parallel import ordered_map
from fstpattern.kernels import Array
from fstpattern.lists.learned.boundaries import Boundaries
from fstpattern.lists.learned.boundary_learning import boundaries_like
from fstpattern.lists.learned.coordination import find_coordination
from fstpattern.lists.learned.describing import Described, describe, with_examples, without_names
from fstpattern.lists.learned.doubts import find_doubts, find_nesting
from fstpattern.lists.learned.known import Known, gather_known
from fstpattern.lists.learned.mentions import Sample
from fstpattern.lists.learned.nominating import Nominated, nominate, sample_candidates
from fstpattern.lists.learned.profiles import build_profiles, context_view, topic_view
from fstpattern.lists.learned.scoring import CANDIDATES, Candidates, score_candidates
from fstpattern.lists.learned.widening import OPEN_CANDIDATES, is_open, widen
from fstpattern.lists.request import Request
from fstpattern.lists.results import NameList

_CLASSES_AT_ONCE = 10


def grow_with_learning(corpus: Corpus, request: Request) -> list[NameList]:
    classes = [gather_known(label, request, corpus.vocabulary) for label in request.seeds if request.entities[label]]
    described: list[Described] = []
    for first in range(0, len(classes), _CLASSES_AT_ONCE):
        described += _grow(corpus, request, classes[first : first + _CLASSES_AT_ONCE])
    lists = {each.label: each for each in with_examples(corpus, described)}
    return [lists.get(label) or without_names(label, request) for label in request.seeds]


def _grow(corpus: Corpus, request: Request, classes: Sequence[Known]) -> list[Described]:
    """Classes whose seeds are written alike share their boundaries, and each pass over the text."""
    alike: dict[Boundaries, list[Known]] = defaultdict(list)
    for known in classes:
        shape = request.shapes[known.label]
        alike[boundaries_like(known.seeds.names, request.grammar, shape, corpus.vocabulary)].append(known)
    most = max(CANDIDATES, request.top or 0)
    nominated: list[Nominated] = []
    samples: list[Callable[[], Sample]] = []
    for boundaries, group in alike.items():
        with_names = [each for each in nominate(corpus, request, group, boundaries) if len(each.ballot.names)]
        nominated += with_names
        samples += sample_candidates(corpus, with_names, most)

    def rank(number: int) -> Callable[[], Described]:
        """An open class takes much memory and a pass of its own, so it is finished later, alone."""
        each = nominated[number]
        candidates = _study(each, samples[number](), corpus, jobs=corpus.jobs if len(nominated) == 1 else 1)
        scores = score_candidates(candidates)
        if is_open(candidates, scores, corpus.vocabulary):
            first_scores = scores.score
            return lambda: _widened(each, first_scores, max(most, OPEN_CANDIDATES), corpus, request)
        described = describe(each, candidates, scores, request, corpus.vocabulary)
        return lambda: described

    return list(map(call, list(corpus.each("Ranking names", rank, len(nominated)))))


def _widened(each: Nominated, first_scores: Array, most: int, corpus: Corpus, request: Request) -> Described:
    (sample,) = sample_candidates(corpus, [each], most)
    candidates = _study(each, sample(), corpus, corpus.jobs)
    scores = widen(candidates, score_candidates(candidates), first_scores)
    return describe(each, candidates, scores, request, corpus.vocabulary)


def _study(each: Nominated, sample: Sample, corpus: Corpus, jobs: int | None) -> Candidates:
    """All that scoring needs to know about the sampled names."""
    vocabulary, known, roles, seeds = corpus.vocabulary, each.known, each.roles, each.known.seed_count
    steps: list[Callable[[], Any]] = [
        lambda: context_view(sample),
        lambda: (topic_view(sample, vocabulary), find_coordination(sample, roles, vocabulary)),
        lambda: find_doubts(sample, seeds, roles, each.is_title, vocabulary),
    ]
    contexts, (topic, coordination), doubts = ordered_map(call, steps, jobs)
    profiles = build_profiles(contexts, topic, sample.names, seeds, vocabulary)
    votes = each.ballot.votes[: len(sample.names) - len(known.examples)]
    return Candidates(known, sample, profiles, votes, doubts, coordination, find_nesting(sample, seeds, len(roles)))
