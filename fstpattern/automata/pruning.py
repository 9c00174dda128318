"""Arc posteriors by forward-backward in the log semiring, and pruning by them."""

import math
from collections.abc import Mapping

import numpy as np
import pynini

from fstpattern.automata.induction import Bigram
from fstpattern.errors import InputError

# OpenFst's default stops far too early on cycles.
_DELTA = 1e-12
# Standard arcs have single-precision weights, so an arc exactly at the threshold can seem just under it.
_ROUNDING = 1 - 1e-5
_MOST_EXPECTED_LOOPS = 10_000


def arc_posteriors(fst: pynini.Fst) -> list[float]:
    """How often a path uses each arc, on average, when paths are drawn in proportion to their weights.

    Arcs come state by state, in the FST's own order. Weights need not be normalised, but
    the sum over all paths must be finite: call `check_converges` on an FST that a user gave.
    """
    log_fst = fst if fst.arc_type() == "log64" else pynini.arcmap(fst, map_type="to_log64")
    forward, backward = _distances(log_fst, reverse=False), _distances(log_fst, reverse=True)
    total = backward[fst.start()] if fst.start() != pynini.NO_STATE_ID else math.inf
    return [
        math.exp(total - forward[state] - float(arc.weight) - backward[arc.nextstate]) if total < math.inf else 0.0
        for state in fst.states()
        for arc in fst.arcs(state)
    ]


def prune(fst: pynini.Fst, keep_ratio: float) -> pynini.Fst:
    """Drop each arc whose posterior is under `keep_ratio` of its state's best, then trim.

    An arc exactly at the threshold stays. Weights are not renormalised.
    """
    pruned = fst.copy()
    if all(fst.num_arcs(state) <= 1 for state in fst.states()):
        return pruned.connect()
    posteriors = iter(arc_posteriors(fst))
    for state in fst.states():
        scores = [next(posteriors) for _ in range(fst.num_arcs(state))]
        threshold = max(scores, default=0) * keep_ratio * _ROUNDING
        if min(scores, default=0) < threshold:
            pruned.delete_arcs(state)
            for arc, score in zip(fst.arcs(state), scores, strict=True):
                if score >= threshold:
                    pruned.add_arc(state, arc)
    return pruned.connect()


def check_converges(fst: pynini.Fst) -> None:
    """Refuse cycles that carry a probability of 1, or very nearly. pynini would sum over them for ever."""
    from scipy.sparse import csc_array, csgraph, eye_array, linalg

    arcs = [(state, arc.nextstate, float(arc.weight)) for state in fst.states() for arc in fst.arcs(state)]
    if not arcs:
        return
    size = fst.num_states()
    sources, targets, weights = map(np.array, zip(*arcs, strict=True))
    links = csc_array((np.ones(len(arcs)), (sources, targets)), (size, size))
    _, components = csgraph.connected_components(links, connection="strong")
    cyclic = components[sources] == components[targets]
    with np.errstate(over="ignore"):
        steps = csc_array((np.exp(-weights[cyclic]), (sources[cyclic], targets[cyclic])), (size, size))
    try:  # The sum 1 + A1 + AA1 + ... is finite exactly when (I - A)x = 1 has a positive solution.
        loops = linalg.splu(eye_array(size, format="csc") - steps).solve(np.ones(size))
    except RuntimeError:  # It is singular.
        loops = np.zeros(size)
    if not np.all((loops > 0) & (loops < _MOST_EXPECTED_LOOPS)):
        raise InputError("A cycle has a probability of 1 or more, so arcs have no posteriors. Raise its weights.")


def _distances(fst: pynini.Fst, reverse: bool) -> list[float]:
    distances = [float(weight) for weight in pynini.shortestdistance(fst, delta=_DELTA, reverse=reverse)]
    return distances + [math.inf] * (fst.num_states() - len(distances))


def likely_bigrams(probabilities: Mapping[Bigram, float], keep_ratio: float) -> set[Bigram]:
    """The arcs that `prune` keeps, before trimming, in an automaton that was just induced.

    There the posteriors of a state's arcs are in proportion to their probabilities, so no sum over paths is needed.
    """
    best: dict[str, float] = {}
    for (previous, _), probability in probabilities.items():
        best[previous] = max(probability, best.get(previous, 0))
    least = keep_ratio * _ROUNDING
    return {bigram for bigram, probability in probabilities.items() if probability >= least * best[bigram[0]]}
