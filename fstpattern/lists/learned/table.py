"""A class's table of patterns: their learned weights, and what they extract."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array
from fstpattern.lists.learned.contexts import NO_CONTEXT
from fstpattern.lists.learned.known import Known, Named
from fstpattern.lists.learned.profiles import Profiles
from fstpattern.lists.learned.proposing import Proposals
from fstpattern.lists.results import TRUSTED_PRECISION, Pattern, plain_number
from fstpattern.text.keys import MISSING, key_table, look_up

_FURTHER_PATTERNS = 200
LEAST_WEIGHT = 0.001
"""A pattern that scored 0 would not match, yet it may be all that a name has."""


class PathFacts(NamedTuple):
    """By path."""

    weights: Array
    seeds: Array
    rivals: Array
    vouching: Array
    """How sure a match makes us. A written weight of 1 gives even odds, and rivals among its names lower them."""

    @classmethod
    def of(cls, proposals: Proposals, keys: Array, known: Known, profiles: Profiles, weights: Array) -> "PathFacts":
        """`keys` are those of the proposals' names, and `weights` are the regression's."""
        seeds = _count_known(proposals, keys, known.seeds)
        rivals = _count_known(proposals, keys, known.rivals, known.rejected)
        odds = proposals.written * (seeds + 1) / (seeds + 1 + 2 * rivals)
        vouching = odds / (1 + odds)
        return cls(np.maximum(_learned_weights(proposals, profiles, weights), vouching), seeds, rivals, vouching)

    def vouching_for(self, proposals: Proposals) -> Array:
        """By name: that of its best path."""
        best = np.zeros(len(proposals.names))
        np.maximum.at(best, proposals.matches.name, self.vouching[proposals.matches.context])
        return best


def _learned_weights(proposals: Proposals, profiles: Profiles, of_features: Array) -> Array:
    """What each path adds to a candidate that has it, on average, as a share of what the best path adds."""
    paths = look_up(key_table(proposals.keys[proposals.keys != NO_CONTEXT]), profiles.context_keys)
    columns = np.flatnonzero(paths != MISSING)
    weights = np.zeros(len(proposals.paths))
    weights[paths[columns]] = of_features[columns] * profiles.context_means[columns]
    return np.asarray((weights / weights.max(initial=1e-12)).round(3).clip(LEAST_WEIGHT))


def _count_known(proposals: Proposals, keys: Array, *groups: Named) -> Array:
    """How many distinct entities of these groups each path extracts."""
    matches, counts = proposals.matches, np.zeros(len(proposals.paths), np.int64)
    for group in groups:
        places = group.find(keys)[matches.name]
        own = np.flatnonzero(places != MISSING)
        pairs = np.unique(matches.context[own].astype(np.int64) << 32 | group.entities[places[own]].astype(np.int64))
        counts += np.bincount(pairs >> 32, minlength=len(counts))
    return counts


def pattern_table(proposals: Proposals, facts: PathFacts, used: Array, members: Array) -> list[Pattern]:
    """The `used` paths and the surest others, best first. `members` are the seeds and the names past the cut-off."""
    matches, size, (weights, seeds, rivals, _) = proposals.matches, len(proposals.paths), facts
    is_member = np.zeros(len(proposals.names))
    is_member[members] = 1
    right, fillers, times = (
        np.bincount(matches.context, of, size) for of in (is_member[matches.name], None, matches.times)
    )
    precision = (right / (fillers + 1)).round(2)
    sure = weights * precision * (weights > LEAST_WEIGHT)
    used = np.union1d(used, np.argsort(-sure, kind="stable")[: min(_FURTHER_PATTERNS, np.count_nonzero(sure))])
    used = used[np.argsort(-weights[used], kind="stable")]
    return [
        Pattern(
            " ".join(proposals.paths[path]),
            round(float(weights[path]), 3),
            int(seeds[path]),
            int(rivals[path]),
            int(times[path]),
            plain_number(proposals.written[path]),
            float(precision[path]),
        )
        for path in used.tolist()
    ]


def trusted_names(proposals: Proposals, table: Sequence[Pattern]) -> Array:
    """The names that the table's most precise patterns extract."""
    trusted = {pattern.path for pattern in table if (pattern.precision or 0) >= TRUSTED_PRECISION}
    is_trusted = np.array([path in trusted for path in proposals.paths], np.bool_)
    return np.asarray(proposals.matches.name[is_trusted[proposals.matches.context]])
