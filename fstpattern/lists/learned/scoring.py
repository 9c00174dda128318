"""Score one class's candidates: learn from the seeds, promote the best, learn again, and weigh the doubts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fstpattern.kernels import Array
from fstpattern.lists.learned.doubts import Nesting
from fstpattern.lists.learned.known import REJECTED, Known
from fstpattern.lists.learned.profiles import Profiles
from fstpattern.lists.learned.regression import Regression
from fstpattern.lists.learned.siblings import find_siblings

CANDIDATES = 3000
"""How many of the best-voted names get a profile. Any more are scored, but not learned from."""
SHORTLIST, BACKGROUND = 900, 100
ROUNDS, PROMOTED_EACH_ROUND = 3, 40
PROMOTED_TARGET, REJECTED_TARGET = 0.4, -0.3
"""A seed's target is 1, and that of any other name 0."""
LEAST_PROMOTED, AT_CUT_OFF, MOST_IN_SIBLING = 0.4, 0.55, 0.9
"""Strengths, as shares of a typical member's."""
BEST_SEED_DISCOUNT, ANCHORING, COORDINATION_BONUS = 0.8, 0.2, 0.8
VOTES, SAMPLE_SIZE, SPREAD, RIVALRY, SIBLINGS_IN_PROMOTION, SIBLINGS = 0.12, -0.05, -0.4, 1.0, 0.7, 0.5
"""The exponents of the factors on a name's strength."""
_SEED_GROUPS = 10

COORDINATED = "listed beside other members"
NEAR_NEGATIVES = "close to names outside the class"


@dataclass(frozen=True)
class Candidates:
    """The rows are `known.examples` and then the new names, best-voted first."""

    known: Known
    profiles: Profiles
    sample_sizes: Array
    votes: Array
    """Of the new names only."""
    doubts: Mapping[str, Array]
    coordination: csr_array
    nesting: Nesting


class Scores(NamedTuple):
    """The arrays are by row. A seed's score is what it gets when it is held out."""

    score: Array
    """From 0 to 1."""
    factors: Mapping[str, Array]
    regression: Regression
    targets: Array
    weights: Array
    """By feature."""
    negatives: list[Array]
    """Groups of rows: those of `known.negatives`, and then the siblings that were found."""
    nearest_negatives: Array


def score_candidates(candidates: Candidates) -> Scores:
    known, features = candidates.known, candidates.profiles.features
    seeds, first_new, rivals = known.seed_count, len(known.examples), list(known.negatives.values())
    prior = _prior(candidates)
    regression = Regression(features, _shortlist(features, prior, seeds, first_new))
    new = regression.rows[first_new:]

    given = _given_targets(known, len(prior))
    alone = regression.predict(given)
    consensus = _consensus(regression, alone, seeds)
    rival_pulls = _pulls(regression, rivals, seeds)
    rivalry = np.minimum(2 * _share(alone, rival_pulls), 1) ** RIVALRY
    prior *= regression.spread**SPREAD * rivalry

    def weigh(learned: Array, targets: Array) -> tuple[Array, dict[str, Array]]:
        coordinated = _coordination(candidates.coordination, is_member=targets > 0)
        strength = learned.clip(0) ** (1 - ANCHORING) * consensus**ANCHORING * prior * coordinated
        nested = candidates.nesting.factors(strength, seeds, first_new)
        return strength * np.prod(list(nested.values()), axis=0), {**nested, COORDINATED: coordinated}

    def best_first(strength: Array) -> tuple[Array, Array]:
        """The shortlist's new rows, and their strengths as shares of a typical member's."""
        rows = new[np.argsort(-strength[new], kind="stable")]
        return rows, strength[rows] / _typical(strength, seeds, first_new)

    targets, learned = given, consensus
    strength, factors = weigh(learned, targets)
    rows, shares = best_first(strength)
    early_siblings = find_siblings(regression, runners_up=rows[shares < MOST_IN_SIBLING])
    safety = _share(alone, _pulls(regression, early_siblings, seeds)) ** SIBLINGS_IN_PROMOTION
    for done in range(1, ROUNDS + 1):
        rows, shares = best_first(strength * safety)
        targets = given.copy()
        targets[rows[shares >= LEAST_PROMOTED][: min(done * PROMOTED_EACH_ROUND, len(new) // 3)]] = PROMOTED_TARGET
        learned = regression.predict(targets)
        strength, factors = weigh(learned, targets)

    rows, _ = best_first(strength)
    siblings = find_siblings(regression, runners_up=rows[targets[rows] == 0])
    sibling_pulls = _pulls(regression, siblings, None)
    apart = _share(learned, sibling_pulls) ** SIBLINGS
    strength *= apart
    odds = (strength / (AT_CUT_OFF * _typical(strength, seeds, first_new))) ** 3
    factors = {**candidates.doubts, **factors, NEAR_NEGATIVES: rivalry * apart}
    nearest = np.column_stack([rival_pulls, sibling_pulls, np.zeros(len(prior))]).argmax(axis=1)
    return Scores(
        odds / (1 + odds), factors, regression, targets, regression.weights(targets), rivals + siblings, nearest
    )


def _given_targets(known: Known, size: int) -> Array:
    """However many names are rejected, they never outweigh the seeds, which they may well resemble."""
    targets = np.zeros(size)
    targets[: known.seed_count] = 1
    if (rejected := known.negatives.get(REJECTED)) is not None:
        targets[rejected] = REJECTED_TARGET * min(1, known.seed_count / len(rejected))
    return targets


def _prior(candidates: Candidates) -> Array:
    """What speaks for or against a name before anything is learned. Common names resemble everything a little."""
    prior = np.prod(list(candidates.doubts.values()), axis=0) * (candidates.sample_sizes + 1.0) ** SAMPLE_SIZE
    votes = candidates.votes
    prior[len(prior) - len(votes) :] *= (votes / np.median(np.sort(votes)[-100:])) ** VOTES
    return np.asarray(prior)


def _shortlist(features: csr_array, prior: Array, seeds: int, first_new: int) -> Array:
    """The known names, the new names that are nearest the seeds' mean, and a thin spread of the others."""
    pull = np.full(len(prior), -0.5 / len(prior), np.float32)
    pull[:seeds] += 1 / seeds
    nearness = features @ (features.T @ pull) * prior
    nearest = first_new + np.argsort(-nearness[first_new : first_new + CANDIDATES], kind="stable")
    rest = nearest[SHORTLIST:]
    return np.concatenate([np.arange(first_new), nearest[:SHORTLIST], rest[:: len(rest) // BACKGROUND + 1]])


def _consensus(regression: Regression, predicted: Array, seeds: int) -> Array:
    """Discount the seed that a name owes most to: a name that is like just one is like its topic or other meaning."""
    shares = np.zeros((len(predicted), _SEED_GROUPS), np.float32)
    shares[np.arange(seeds), np.arange(seeds) % _SEED_GROUPS] = 1
    from_best_seed = regression.predict(shares).max(axis=1)
    discount = BEST_SEED_DISCOUNT * min((seeds - 1) / 2, 1)
    return np.asarray((predicted - discount * from_best_seed).clip(0))


def _pulls(regression: Regression, groups: list[Array], size: int | None) -> Array:
    """A column for each group: each row's prediction if that group were the seeds, scaled to `size` of them."""
    targets = np.zeros((len(regression.spread), len(groups)), np.float32)
    for column, rows in enumerate(groups):
        targets[rows, column] = (size or len(rows)) / len(rows)
    return regression.predict(targets)


def _share(own: Array, pulls: Array) -> Array:
    """The class's own prediction, as a share of that and the strongest pull on the row."""
    return np.asarray(own.clip(0) / (own.clip(0) + pulls.max(axis=1, initial=0) + 1e-12))


def _coordination(links: csr_array, is_member: Array) -> Array:
    return np.asarray(1 + COORDINATION_BONUS * (links @ is_member) / (links.sum(axis=1) + 1.5))


def _typical(strength: Array, seeds: int, first_new: int) -> float:
    """The strength of a typical member. Few seeds cannot tell it alone, so the best new names have a say."""
    of_seeds, of_best = np.median(strength[:seeds]), np.sort(strength[first_new:])[-5:][0] / 1.6
    trust = (seeds - 1) / (seeds + 2)
    return max(float(of_seeds**trust * of_best ** (1 - trust)), of_best / 3, 1e-12)
