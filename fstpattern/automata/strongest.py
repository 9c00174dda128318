"""Choose the arcs that best stand for an automaton too large to show."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Sequence

from fstpattern.automata.arcs import Listing


def strongest_arcs(
    listing: Listing, posteriors: Sequence[float], choices: Collection[int], most: int, shown: set[int]
) -> set[int]:
    """Add arcs to `shown`, strongest first, each with the arcs that put it on a whole path, while they fit."""
    if len(shown.union(choices)) <= most:
        return shown.union(choices)
    arcs = listing.arcs
    from_start = _best_steps({listing.start}, [(arcs[n].source, arcs[n].target, n) for n in choices], posteriors)
    to_final = _best_steps(listing.finals, [(arcs[n].target, arcs[n].source, n) for n in choices], posteriors)
    by_strength = sorted(choices, key=lambda arc: -round(posteriors[arc], 6))
    for arc in by_strength:
        if len(shown) == most:
            break
        path = {arc}
        for state, steps in ((arcs[arc].source, from_start), (arcs[arc].target, to_final)):
            while state in steps and len(path) <= most:
                state, step = steps[state]
                path.add(step)
        if len(shown | path) <= most:
            shown = shown | path
    return shown or set(by_strength[:most])


def _best_steps(
    roots: Collection[int], links: Sequence[tuple[int, int, int]], posteriors: Sequence[float]
) -> dict[int, tuple[int, int]]:
    """For each state, the state and arc that lead back towards `roots` over the fewest and strongest arcs."""
    leaving = defaultdict(list)
    for source, target, arc in links:
        leaving[source].append((target, arc))
    strongest = max(posteriors) or 1
    waiting = [(0.0, root, root, -1) for root in sorted(roots)]
    steps: dict[int, tuple[int, int]] = {}
    while waiting:
        cost, state, previous, arc = heapq.heappop(waiting)
        if state not in steps:
            steps[state] = previous, arc
            for target, arc in leaving[state]:
                weakness = -math.log(posteriors[arc] / strongest + 1e-30)
                heapq.heappush(waiting, (cost + 1 + weakness, target, state, arc))
    return {state: step for state, step in steps.items() if state not in roots}
