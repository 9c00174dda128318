"""How typical patterns are of the seeds.

"<b> , a unit of <a>" is often right about who acquired whom, but it states a wider relation. That shows in its lift:
the known pairs use it hardly more than any other pairs do.
"""

import numpy as np

from fstpattern.graph.pairs.links import Known, Links, Paths
from fstpattern.kernels import Array
from fstpattern.text.keys import numbered

MOST_PLACES = 40
"""A pair that is mentioned more often counts as if it had so many places."""
LEAST_SEED_PLACES = 100
"""All the found pairs together count for as many places as the seeds do, or for so many."""
FIRST_LIFT = 3.0
TYPICAL_SHARE = 0.1
"""The paths with the highest lift, which between them have this share of the known pairs' uses, are fully typical."""


def typicality(links: Links, paths: Paths, known: Known, sizes: Array) -> Array:
    """From 0 to 1 for each path. `sizes` has the number of each pair's places."""
    is_seed, exposure = known.scores >= 1, np.minimum(sizes, MOST_PLACES)
    of_seeds, of_others = exposure[is_seed].sum(), (exposure * known.trust)[~is_seed].sum()
    exposure = exposure * np.where(is_seed, 1, min(1, max(of_seeds, LEAST_SEED_PLACES) / max(of_others, 1)))
    uses = links.count * (exposure / np.maximum(sizes, 1))[links.pair] * known.apart
    background = (exposure * known.trust).sum() / max(sizes.sum(), 1)

    def lifts(groups: Array, prior: Array | float) -> Array:
        """The pair that uses a group most is left out, since that may be why it was induced."""
        cases, firsts = numbered(groups[links.path], links.pair)
        own, counts = np.zeros((2, len(firsts)))
        np.maximum.at(own, cases, uses)  # A group's paths overlap, so they are not added up.
        np.maximum.at(counts, cases, links.count)
        group, most = groups[links.path[firsts]], np.zeros(len(groups))
        np.maximum.at(most, group, own)
        seen, matched = (np.bincount(group, each, len(groups))[groups] for each in (own, counts))
        return np.asarray((seen - most[groups] + 1) / (background * matched + 1 / prior))

    of_paths = lifts(np.arange(len(paths.trigger)), lifts(paths.trigger, FIRST_LIFT))
    order = np.argsort(-of_paths, kind="stable")
    covered = np.cumsum(np.bincount(links.path, uses, len(order))[order])
    typical = of_paths[order[covered >= TYPICAL_SHARE * uses.sum()]].max(initial=0)
    return np.asarray((of_paths / typical).clip(max=1))
