"""How precise patterns are, going by the names whose partner is known.

Peru's is Lima. Whenever a pattern finds Peru, it gives either Lima or a second answer, and its precision is the mean
share of the right one over such names. That is worked out for heads and for tails. Where even the best patterns give
second answers, as for a firm's employees, the relation has many, and that side counts for less.
"""

from typing import NamedTuple

import numpy as np

from fstpattern.graph.pairs.links import Known, Links, Paths
from fstpattern.kernels import Array
from fstpattern.text.keys import numbered

DOUBT, FAMILY_SHARE = 2.5, 0.8
"""A path starts with so many names' worth of belief in this share of its family's precision. A family starts at 0,
but for its paths with a hint, it starts as well as the best patterns."""
WRITTEN_ODDS, WRITTEN_DOUBT = 4, 6
"""A written path of weight 1 starts at these odds, which it takes so many names to halve."""
SELF_MADE = 0.7
"""An induced pattern finds the pair that it came from, so this much of one right answer is left out."""
BEST_PATHS = 10


class Side(NamedTuple):
    precisions: Array
    """Of each path, as a share of `singleness`."""
    singleness: float
    """How nearly a name has just one answer: the precision of the best paths."""


def judge(names: Array, links: Links, paths: Paths, known: Known) -> Side:
    """`names` has this side's name for each pair. A name's answers are its seeds, or else its best pair."""
    best, trust = np.zeros((2, names.max(initial=0) + 1))
    np.maximum.at(best, names, known.scores.clip(max=1))
    is_answer = (known.scores >= best[names]) & (known.trust > 0)
    np.maximum.at(trust, names, known.trust * is_answer)
    telling = np.flatnonzero(((trust[names] > 0) | (known.against > 0))[links.pair])
    path, pair, size = links.path[telling], links.pair[telling], np.sqrt(links.count[telling])
    apart = known.apart[telling] * is_answer[pair]

    def answers(groups: Array) -> tuple[Array, Array]:
        """For each path's group: how many names it answers rightly, and how many it answers."""
        cases, firsts = numbered(groups[path], names[pair])
        weights = trust[names[pair[firsts]]] * (np.bincount(cases, is_answer[pair], len(firsts)) == 0)
        np.maximum.at(weights, cases, np.maximum(apart, known.against[pair]))
        shares = np.bincount(cases, size * apart, len(firsts)) / np.bincount(cases, size, len(firsts))
        right, total = (np.bincount(groups[path[firsts]], each, len(groups))[groups] for each in (shares, weights))
        own = SELF_MADE * right.clip(max=1) * (paths.written == 0)
        return right - own, total - own

    right, total = answers(np.arange(len(paths.family)))
    top = np.argsort(-right / (total + 2 * DOUBT), kind="stable")[:BEST_PATHS]
    singleness = float((right[top].sum() + 1) / (total[top].sum() + 1))
    right_kin, all_kin = np.transpose([answers(paths.family), answers(paths.clan)], (1, 0, 2))
    of_kin = np.where(paths.has_hint, right_kin + DOUBT * singleness, FAMILY_SHARE * right_kin) / (all_kin + DOUBT)
    odds = WRITTEN_ODDS * paths.written
    prior = np.where(odds > 0, singleness * odds / (1 + odds), of_kin.min(axis=0))
    doubt = np.where(odds > 0, WRITTEN_DOUBT, DOUBT)
    return Side(((right + prior * doubt) / (total + doubt) / singleness).clip(0, 1), singleness)
