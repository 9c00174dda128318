"""Score one class's candidates: learn from the seeds, promote the best, learn again, and weigh the doubts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fstpattern.corpus.sampling import turns
from fstpattern.kernels import Array
from fstpattern.lists.learned.coordination import Coordination
from fstpattern.lists.learned.doubts import Nesting, product
from fstpattern.lists.learned.known import REJECTED, Known
from fstpattern.lists.learned.mentions import Sample
from fstpattern.lists.learned.profiles import Profiles
from fstpattern.lists.learned.regression import Regression
from fstpattern.lists.learned.siblings import GROUP_SIZE, find_siblings

CANDIDATES = 3000
"""How many of the best-voted names get a profile. Any more are scored, but not learned from."""
SHORTLIST, BACKGROUND = 900, 100
ROUNDS, PROMOTED_EACH_ROUND = 3, 40
PROMOTED_TARGET, REJECTED_TARGET = 0.4, -0.3
"""A seed's target is 1, and that of any other name 0."""
CROWD_WEIGHT, CROWD_SHARE = 2, 2 / 3
"""The accepted names nearest one seed weigh as this many seeds, or this share of an average crowd if more."""
LENIENCY = 0.1
"""Accepted names make the seeds look stronger beside the rest. The cut-off sinks by this power of the seeds' share."""
LEAST_PROMOTED, AT_CUT_OFF, MOST_IN_SIBLING = 0.4, 0.55, 0.9
"""Strengths, as shares of a typical member's."""
BEST_SEED_DISCOUNT, ANCHORING, COORDINATION_BONUS, PLACING_PENALTY = 0.9, 0.25, 0.7, 0.7
VOTES, SAMPLE_SIZE, SPREAD, RIVALRY, SIBLINGS_IN_PROMOTION, SIBLINGS = 0.12, -0.05, -0.3, 1.0, 0.7, 0.5
"""The exponents of the factors on a name's strength."""
_CLEAR_DROP, _LOWEST_DROP = 1.4, 0.3
_SEED_GROUPS = 10

COORDINATED = "listed beside other members"
PLACED = "placed in a member, as in 'Lima, Peru'"
NEAR_RIVAL, NEAR_SIBLING = "close to a rival", "close to a sibling"


@dataclass(frozen=True)
class Candidates:
    """The rows are `known.examples` and then the new names, best-voted first."""

    known: Known
    sample: Sample
    profiles: Profiles
    votes: Array
    """Of the new names only."""
    doubts: Mapping[str, Array]
    coordination: Coordination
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
    siblings: list[Array]
    """Groups of rows."""
    nearest: Mapping[str, Array]
    """For `NEAR_RIVAL` and `NEAR_SIBLING`: which of `known.negatives`, or of `siblings`, pulls the row most."""


def score_candidates(candidates: Candidates) -> Scores:
    known, features = candidates.known, candidates.profiles.features
    seeds, first_new, rivals = known.seed_count, len(known.examples), list(known.negatives.values())
    prior = _prior(candidates)
    regression = Regression(features, _shortlist(features, prior, seeds, first_new))
    new = regression.rows[first_new:]

    given = _given_targets(known, regression)
    seed_weight = given[:seeds].sum()
    alone = regression.predict(given)
    consensus = _consensus(regression, alone, given[:seeds])
    rival_pulls = regression.pulls(rivals) * seed_weight
    rivalry = np.minimum(2 * _share(alone, rival_pulls), 1) ** RIVALRY
    prior *= regression.spread**SPREAD * rivalry

    def weigh(learned: Array, targets: Array) -> tuple[Array, dict[str, Array]]:
        factors = _company(candidates.coordination, is_member=targets > 0)
        strength = learned.clip(0) ** (1 - ANCHORING) * consensus**ANCHORING * prior * product(factors)
        nested = candidates.nesting.factors(strength, seeds, first_new)
        return strength * product(nested), factors | nested

    def best_first(strength: Array) -> tuple[Array, Array]:
        """The shortlist's new rows, and their strengths as shares of a typical member's."""
        rows = new[np.argsort(-strength[new], kind="stable")]
        return rows, strength[rows] / _typical(strength[:seeds], strength[first_new:])

    targets, learned = given, consensus
    strength, factors = weigh(learned, targets)
    rows, shares = best_first(strength)
    held_out, voters = alone[:seeds] / seed_weight, np.flatnonzero(known.is_proper)
    _, early_pulls = find_siblings(regression, rows[shares < MOST_IN_SIBLING], held_out, voters, everywhere=False)
    safety = _share(alone, early_pulls * seed_weight) ** SIBLINGS_IN_PROMOTION
    for done in range(1, ROUNDS + 1):
        rows, shares = best_first(strength * safety)
        count = min(done * PROMOTED_EACH_ROUND, len(new) // 3)
        targets = given.copy()
        targets[_spread_over_seeds(regression, rows, shares, seeds, count)] = PROMOTED_TARGET
        learned = regression.predict(targets, everywhere=done == ROUNDS)
        strength, factors = weigh(learned, targets)

    rows, _ = best_first(strength)
    siblings, sibling_pulls = find_siblings(regression, rows[targets[rows] == 0], held_out, voters, everywhere=True)
    apart = _share(learned, sibling_pulls * GROUP_SIZE) ** SIBLINGS
    strength *= apart
    odds = (strength / _cut_off(strength[first_new:], _standard(strength, known))) ** 3
    factors = {**candidates.doubts, **factors, NEAR_RIVAL: rivalry, NEAR_SIBLING: apart}
    both = {NEAR_RIVAL: rival_pulls, NEAR_SIBLING: sibling_pulls}
    nearest = {name: pulls.argmax(axis=1) for name, pulls in both.items() if pulls.size}
    return Scores(odds / (1 + odds), factors, regression, targets, regression.weights(targets), siblings, nearest)


def _given_targets(known: Known, regression: Regression) -> Array:
    """However many names are rejected, they never outweigh the seeds, which they may well resemble.

    Accepted names crowd around whichever kind of seed led the earlier list. Those nearest one seed share a weight.
    """
    targets = np.zeros(len(regression.places))
    targets[: known.seed_count] = 1
    proper, accepted = np.flatnonzero(known.is_proper), np.flatnonzero(~known.is_proper)
    nearest_seed = regression.similarity[np.ix_(accepted, proper)].argmax(axis=1)
    shared = max(CROWD_WEIGHT, CROWD_SHARE * len(accepted) / len(proper))
    targets[accepted] = np.minimum(shared / np.bincount(nearest_seed)[nearest_seed], 1)
    if (rejected := known.negatives.get(REJECTED)) is not None:
        targets[rejected] = REJECTED_TARGET * min(1, known.seed_count / len(rejected))
    return targets


def _prior(candidates: Candidates) -> Array:
    """What speaks for or against a name before anything is learned.

    A name with one mention can resemble the seeds by chance, and a common one resembles everything a little.
    """
    sizes = candidates.sample.sizes
    prior = product(candidates.doubts) * sizes / (sizes + 0.5) * (sizes + 1.0) ** SAMPLE_SIZE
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


def _consensus(regression: Regression, predicted: Array, seed_targets: Array) -> Array:
    """Discount the seed that a name owes most to: a name that is like just one is like its topic or other meaning."""
    seeds = len(seed_targets)
    shares = np.zeros((len(predicted), _SEED_GROUPS), np.float32)
    shares[np.arange(seeds), np.arange(seeds) % _SEED_GROUPS] = seed_targets
    from_best_seed = regression.predict(shares).max(axis=1)
    discount = BEST_SEED_DISCOUNT * min((seeds - 1) / 2, 1)
    return np.asarray((predicted - discount * from_best_seed).clip(0))


def _spread_over_seeds(regression: Regression, rows: Array, shares: Array, seeds: int, count: int) -> Array:
    """The rows to promote. Each that is nearest the same seed counts for less, so that no one kind takes over."""
    rows, shares = rows[shares >= LEAST_PROMOTED], shares[shares >= LEAST_PROMOTED]
    nearest_seed = regression.similarity[:seeds, regression.places[rows]].argmax(axis=0)
    earlier = turns(nearest_seed.astype(np.int32), seeds)
    return np.asarray(rows[np.argsort(-shares / (count + earlier * seeds + 1e-9), kind="stable")[:count]])


def _share(own: Array, pulls: Array) -> Array:
    """The class's own prediction, as a share of that and the strongest pull on the row. With no pull, it is 1."""
    own = own.clip(1e-12)
    return np.asarray(own / (own + pulls.max(axis=1, initial=0)))


def _company(coordination: Coordination, is_member: Array) -> dict[str, Array]:
    """A name that is listed with members is one. A name that is placed in them, as a city is in a country, is not."""
    listed, placed_in = coordination
    return {
        COORDINATED: 1 + COORDINATION_BONUS * (listed @ is_member) / (listed.sum(axis=1) + 1.5),
        PLACED: 1 - PLACING_PENALTY * np.minimum(4 * (placed_in @ is_member), 1),
    }


def _cut_off(strength: Array, typical: float) -> float:
    """`AT_CUT_OFF` of a typical member's strength, or the middle of a clear drop that lies near there."""
    ordered = -np.sort(-np.append(strength, 0)) / typical
    upper, lower = ordered[:-1].clip(max=1), ordered[1:].clip(min=_LOWEST_DROP)
    drop = np.argmax(upper / lower)
    is_clear = upper[drop] >= _CLEAR_DROP * lower[drop]
    return typical * float(np.sqrt(upper[drop] * lower[drop]) if is_clear else AT_CUT_OFF)


def _standard(strength: Array, known: Known) -> float:
    """What the cut-off goes by. Accepted names count as new: being the best, they would raise it for the rest."""
    seeds, new = strength[: known.seed_count], strength[len(known.examples) :]
    typical = _typical(seeds[known.is_proper], np.append(seeds[~known.is_proper], new))
    return typical * float(known.is_proper.mean() ** LENIENCY)


def _typical(seeds: Array, new: Array) -> float:
    """The strength of a typical member. Few seeds cannot tell it alone, so the best new names have a say."""
    new = -np.sort(-new)
    of_seeds, of_best = np.median(seeds), new[min(4, len(new) // 20)] / 1.6
    trust = (len(seeds) - 1) / (len(seeds) + 2)
    return float(max(of_seeds**trust * of_best ** (1 - trust), new[0] / 2.5, 1e-12))
