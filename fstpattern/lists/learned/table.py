"""A class's table of patterns: their learned weights, and what they extract."""

import numpy as np

from fstpattern.kernels import Array
from fstpattern.lists.learned.contexts import NO_CONTEXT
from fstpattern.lists.learned.known import Named
from fstpattern.lists.learned.profiles import Profiles
from fstpattern.lists.learned.proposing import Proposals
from fstpattern.lists.learned.scoring import Scores
from fstpattern.lists.results import Pattern, plain_number
from fstpattern.text.keys import MISSING, key_table, look_up

_FURTHER_PATTERNS = 200
LEAST_WEIGHT = 0.001
"""A pattern that scored 0 would not match, yet it may be all that a name has."""


def pattern_weights(proposals: Proposals, profiles: Profiles, scores: Scores) -> Array:
    """What each path adds to a candidate that has it, on average, as a share of what the best path adds."""
    paths = look_up(key_table(proposals.keys[proposals.keys != NO_CONTEXT]), profiles.context_keys)
    columns = np.flatnonzero(paths != MISSING)
    weights = np.zeros(len(proposals.paths))
    weights[paths[columns]] = scores.weights[columns] * profiles.context_values[columns]
    return np.asarray((weights / weights.max(initial=1e-12)).round(3).clip(LEAST_WEIGHT))


def count_known(proposals: Proposals, keys: Array, *groups: Named) -> Array:
    """How many distinct entities of these groups each path extracts. `keys` are those of the proposals' names."""
    matches, counts = proposals.matches, np.zeros(len(proposals.paths), np.int64)
    for group in groups:
        places = group.find(keys)[matches.name]
        own = np.flatnonzero(places != MISSING)
        pairs = np.unique(matches.context[own].astype(np.int64) << 32 | group.entities[places[own]].astype(np.int64))
        counts += np.bincount(pairs >> 32, minlength=len(counts))
    return counts


def pattern_table(
    proposals: Proposals, used: Array, weights: Array, seeds: Array, rivals: Array, members: Array
) -> list[Pattern]:
    """The `used` paths and the surest others, best first. `members` are the seeds and the names past the cut-off."""
    matches, size = proposals.matches, len(proposals.paths)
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
