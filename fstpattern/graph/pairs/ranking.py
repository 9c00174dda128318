"""Patterns are judged by the pairs that they find, and pairs by their patterns, in turn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fstpattern.graph.pairs.links import Known, Links, Paths
from fstpattern.graph.pairs.matching import Matched
from fstpattern.graph.pairs.precision import judge
from fstpattern.graph.pairs.typicality import typicality
from fstpattern.graph.pairs.views import Places
from fstpattern.kernels import Array
from fstpattern.text.keys import MISSING, numbered, ranks_in

SWEEPS = 3
CERTAIN = 0.95
LEARNED_TRUST, KNOWN_FROM, KNOWN_TO = 0.5, 0.3, 0.6
"""A found pair counts as known, for at most so much of a seed, as its score goes from one of these to the other."""
PRECISION_POWER, TYPICAL_POWER, TYPICAL_POWER_WITH_HINT, TYPES_POWER = 0.75, 0.5, 0.2, 0.5
WITHOUT_HINT, UNPROVEN_HINT = 0.7, 0.5
"""What is left of an induced path with no hint, if all the seeds show one; and of a path with one, if none does."""
DAMPING, HALF_VOTES = 0.5, 0.3
"""Each further wording of a pair counts for this share of the one before. So many votes give half the score."""


class Given(NamedTuple):
    """The arrays are by pair."""

    is_seed: Array
    is_rival: Array
    """A seed of another relation."""
    is_single: tuple[bool, bool]
    """Whether the schema allows a head just one tail, and a tail just one head."""
    is_symmetric: bool


class Ranked(NamedTuple):
    of_paths: Array
    precisions: Array
    of_places: Array
    best_paths: Array
    """For each place, or `MISSING`."""
    of_pairs: Array
    singleness: Sequence[float]


def rank(places: Places, matched: Matched, given: Given) -> Ranked:
    paths, links = Paths.of(matched), Links.of(places, matched)
    hinted_seeds = np.unique(links.pair[paths.has_hint[links.path] & given.is_seed[links.pair]])
    hinted = len(hinted_seeds) / max(given.is_seed.sum(), 1)
    by_hint = np.where(paths.has_hint, 1 if hinted else UNPROVEN_HINT, 1 - (1 - WITHOUT_HINT) * hinted)
    by_form = paths.plainness * by_hint
    typical_power = np.where(paths.has_hint, TYPICAL_POWER_WITH_HINT, TYPICAL_POWER)
    support, scores = _Support(*np.zeros((5, len(places.ends)))), np.zeros(len(places.ends))
    for _ in range(SWEEPS):
        known = _known(places, links, given, support, scores)
        sides = [judge(names, links, paths, known) for names in places.ends.T]
        singleness = [max(side.singleness, is_single) for side, is_single in zip(sides, given.is_single, strict=True)]
        powers = PRECISION_POWER * (np.array(singleness) / max(singleness)) ** 2
        precise = sides[0].precisions ** powers[0] * sides[1].precisions ** powers[1]
        typical = typicality(links, paths, known, places.sizes) ** typical_power
        of_paths = CERTAIN * precise * np.where(paths.written > 0, 1, typical * by_form)
        of_places, best_paths = _best_matches(matched, of_paths, len(places.pairs))
        support = _Support.of(places, of_places)
        scores = support.combined * _standing(places, support, given) * places.certainty**TYPES_POWER
        scores[given.is_rival] = 0
    return Ranked(of_paths, precise, of_places, best_paths, scores, singleness)


class _Support(NamedTuple):
    """For each pair, from the best score of each distinct wording between its names."""

    combined: Array
    votes: Array
    best: Array
    best_gap: Array
    second: Array

    @classmethod
    def of(cls, places: Places, scores: Array) -> "_Support":
        count, found = len(places.ends), np.flatnonzero(scores)
        found = found[np.lexsort((-scores[found], places.pairs[found]))]
        wordings, firsts = numbered(places.pairs[found], places.gaps[found])
        pairs, gaps, scores = (column[found[firsts]] for column in (places.pairs, places.gaps, scores))
        ranks = ranks_in(pairs)
        votes = np.bincount(pairs, scores * np.sqrt(np.bincount(wordings)), count)
        any_holds = -np.expm1(np.bincount(pairs, np.log1p(-scores * DAMPING**ranks), count))
        combined = any_holds * votes / (votes + HALF_VOTES)
        best, best_gap, second = (
            np.bincount(pairs, column * (ranks == rank), count)
            for column, rank in ((scores, 0), (gaps, 0), (scores, 1))
        )
        return cls(combined, votes, best, best_gap, second)


def _known(places: Places, links: Links, given: Given, support: _Support, scores: Array) -> Known:
    """Another relation's seed counts as wrong, and so does a known pair turned round."""
    trust = np.maximum(given.is_seed, _trust(np.minimum(support.best, scores)))
    otherwise = np.where(
        support.best_gap[links.pair] == links.gap, support.second[links.pair], support.best[links.pair]
    )
    apart = np.maximum(given.is_seed[links.pair], np.minimum(_trust(otherwise), trust[links.pair]))
    against = np.maximum(given.is_rival, places.turned_round(trust) * (not given.is_symmetric)) * (trust == 0)
    return Known(given.is_seed + scores, trust, against, apart)


def _trust(scores: Array) -> Array:
    return np.asarray(LEARNED_TRUST * ((scores - KNOWN_FROM) / (KNOWN_TO - KNOWN_FROM)).clip(0, 1))


def _standing(places: Places, support: _Support, given: Given) -> Array:
    """What is left of each pair's score beside its names' other answers, and beside itself turned round.

    Unless the schema allows just one answer, a pair with a sure wording has little to fear from the others.
    """
    votes = support.votes + 1e-9
    standing = np.sqrt(votes / (votes + places.turned_round(votes) * (not given.is_symmetric)))
    for names, is_single in zip(places.ends.T, given.is_single, strict=True):
        shares = votes / np.bincount(names, votes + is_single * given.is_seed * votes.max(initial=0))[names]
        standing *= shares ** (1 if is_single else 1 - support.best)
    return np.where(given.is_seed, 1, standing)


def _best_matches(matched: Matched, of_paths: Array, count: int) -> tuple[Array, Array]:
    scores, paths, own = np.zeros(count), np.full(count, MISSING), of_paths[matched.path] * matched.factor
    np.maximum.at(scores, matched.place, own)
    is_best = own == scores[matched.place]
    paths[matched.place[is_best]] = matched.path[is_best]
    return scores, paths
