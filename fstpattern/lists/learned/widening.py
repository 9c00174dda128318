"""Grow an open class, such as people, out towards its natural edge.

Such a class fills the shortlist, so the first regression mostly learns to tell its members apart. A second one
learns to tell them from names at large, and takes in what it accepts.
"""

import numpy as np

from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array
from fstpattern.lists.learned.doubts import PADDED, product
from fstpattern.lists.learned.regression import Regression
from fstpattern.lists.learned.scoring import COORDINATED, NEAR_SIBLING, PLACED, Candidates, Scores
from fstpattern.lists.results import CUT_OFF

OPEN_FROM = 250
"""A class is open if this many names pass the cut-off."""
OPEN_CANDIDATES = 40_000
CORE, AT_LARGE, STEPS = 400, 1300, 4
AT_EDGE = 0.5
"""The fit at the cut-off, as a share of the core's."""
FIT, FIRST_SCORE = 4, 0.35
"""The exponents of the two factors of a name's odds."""
KEPT_IN_FRONT = 200
_CAPITALISED_NOUNS = 0.2
"""The share of tokens that have a capital inside a sentence. English has about 0.1, and German 0.25."""


def is_open(candidates: Candidates, scores: Scores, vocabulary: Vocabulary) -> bool:
    """Where every noun has a capital, as in German, a class of single words would widen into all the nouns."""
    known = candidates.known
    capitals = (vocabulary.occurrences - vocabulary.openings)[vocabulary.has_capital].sum()
    is_single = np.median(np.count_nonzero(candidates.sample.names[: known.seed_count], axis=1)) < 2
    if is_single and capitals > _CAPITALISED_NOUNS * vocabulary.occurrences.sum():
        return False
    passing = np.count_nonzero(scores.score[len(known.examples) :] >= CUT_OFF)
    return bool(passing + np.count_nonzero(~known.is_proper) >= OPEN_FROM)


def widen(candidates: Candidates, scores: Scores, earlier: Array) -> Scores:
    """`earlier` has the scores that the first rows got when they were the only candidates. Their best stay in front."""
    known, sizes = candidates.known, candidates.sample.sizes
    first_new, size = len(known.examples), len(sizes)
    best_first = first_new + np.argsort(-scores.score[first_new:], kind="stable")
    core = best_first[:CORE:2]
    at_large = np.arange(first_new, size, size // AT_LARGE + 1)
    regression = Regression(candidates.profiles.features, np.union1d(np.append(np.arange(first_new), core), at_large))
    # In an open class, what looked like siblings are members. A padded name counts against itself twice.
    factors = {
        name: factor for name, factor in scores.factors.items() if name not in (COORDINATED, PLACED, NEAR_SIBLING)
    }
    doubts = product(factors) * factors[PADDED] * sizes / (sizes + 0.2)
    first_odds = _odds(scores.score)
    targets = np.zeros(size)
    targets[: known.seed_count] = targets[core] = 1
    for _ in range(STEPS):
        fit = regression.predict(targets).clip(0)
        odds = (fit * doubts / (AT_EDGE * np.median(fit[core]) + 1e-12)) ** FIT * first_odds**FIRST_SCORE
        targets[first_new:] = odds[first_new:] >= 1
    front = first_new + np.argsort(-earlier[first_new:], kind="stable")[:KEPT_IN_FRONT]
    # The other odds are squeezed in below the front's, in a way that leaves the cut-off where it is.
    earlier_odds = _odds(earlier)
    room = earlier_odds[front[-1]] - 1
    odds = np.where(odds > 1, 1 + room * (1 - 1 / odds.clip(1)), odds)
    odds[:first_new], odds[front] = earlier_odds[:first_new], earlier_odds[front]
    return scores._replace(score=odds / (1 + odds), factors=factors)


def _odds(scores: Array) -> Array:
    return np.asarray(scores / (1 - scores + 1e-12))
