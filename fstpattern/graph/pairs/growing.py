"""One relation, from its seeds and written patterns to ranked patterns and pairs."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from er.schema import RelationType
from fstpattern.automata.arcs import Listing, join
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.graph.pairs.hints import hints_of
from fstpattern.graph.pairs.inducing import Induced, induce_automata
from fstpattern.graph.pairs.matching import Matched, Matcher
from fstpattern.graph.pairs.names import Names
from fstpattern.graph.pairs.planning import Request, relation_of
from fstpattern.graph.pairs.ranking import Given, Ranked, rank
from fstpattern.graph.pairs.results import HINTED, WRITTEN
from fstpattern.graph.pairs.seeds import Seed, find_seed, number_of, signatures_of, usual_signatures
from fstpattern.graph.pairs.views import Places
from fstpattern.graph.pairs.windows import Masked
from fstpattern.kernels import Array
from fstpattern.text.keys import ranks_in

ROUNDS, MOST_PROMOTED, PROMOTED_FROM = 2, 300, 0.5
_PLACES_OF_A_SEED, _PLACES_OF_OTHERS = 300, 10


class Grown(NamedTuple):
    relation: RelationType
    seeds: Sequence[Seed]
    written: WrittenAcceptor | None
    given_automata: Mapping[str, Listing]
    """The written and the loose patterns."""
    places: Places
    given: Given
    induced: Sequence[Sequence[Induced]]
    """By view."""
    matched: Matched
    ranked: Ranked


def grow(request: Request, rivals: Sequence[tuple[str, str]], masked: Masked, names: Names) -> Grown:
    """Each round induces automata from the seeds and the best pairs so far, and ranks all afresh from the seeds."""
    signatures = list(signatures_of(request.pairs, masked, names))
    relation, written = relation_of(request, usual_signatures(signatures), masked.harvest.types)
    places = Places(relation, masked, names)
    seeds = [find_seed(*each, relation, places, names) for each in zip(request.pairs, signatures, strict=True)]
    given = _given(relation, places, seeds, [number_of(pair, places, names) for pair in rivals])
    matcher = Matcher(places, written, hints_of(relation, masked.words), masked.function_words)
    scores = np.zeros(len(places.ends))
    for _ in range(ROUNDS):
        induced = _induce(places, given.is_seed, scores)
        matched = matcher.match(induced)
        ranked = rank(places, matched, given)
        scores = ranked.of_pairs
    others = {WRITTEN: [written.listing] if written else [], HINTED: matcher.loose_listings}
    return Grown(
        relation,
        seeds,
        written,
        {key: join(own) for key, own in others.items() if own},
        places,
        given,
        induced,
        matched,
        ranked,
    )


def _given(relation: RelationType, places: Places, seeds: Sequence[Seed], rivals: Sequence[int]) -> Given:
    is_seed, is_rival = (np.isin(np.arange(len(places.ends)), each) for each in ([s.pair for s in seeds], rivals))
    if relation.symmetric:
        is_seed |= places.turned_round(is_seed) > 0
    return Given(
        is_seed, is_rival & ~is_seed, (relation.tails_per_head == 1, relation.heads_per_tail == 1), relation.symmetric
    )


def _induce(places: Places, is_seed: Array, scores: Array) -> list[list[Induced]]:
    """From a repeatable draw of each pair's places."""
    best, quotas = np.argsort(-scores, kind="stable")[:MOST_PROMOTED], np.zeros(len(scores), np.int64)
    quotas[best[scores[best] >= PROMOTED_FROM]], quotas[is_seed] = _PLACES_OF_OTHERS, _PLACES_OF_A_SEED
    drawn = np.random.default_rng(0).permutation(np.flatnonzero(quotas[places.pairs]))
    drawn = drawn[np.argsort(places.pairs[drawn], kind="stable")]
    drawn = np.sort(drawn[ranks_in(places.pairs[drawn]) < quotas[places.pairs[drawn]]])
    parts = (drawn[start:end] for start, end in pairwise(drawn.searchsorted(places.bounds)))
    return [
        induce_automata(view, own - first, places.pairs[own])
        for view, first, own in zip(places.views, places.bounds, parts, strict=False)
    ]
