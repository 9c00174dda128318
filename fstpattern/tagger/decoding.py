"""The best tags of each sentence, and the probabilities of names, over the transitions that are allowed."""

from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array, inlined, kernel
from fstpattern.tagger.matches import BEGIN, END, INSIDE, SINGLE, Stretches
from fstpattern.tagger.tags import OUTSIDE, PARTS


class Chain(NamedTuple):
    """The allowed arcs between tags. Those into tag n are at `bounds[n]:bounds[n + 1]`."""

    bounds: Array
    sources: Array
    weights: Array
    potentials: Array
    can_start: Array
    can_end: Array
    all_potentials: Array

    @classmethod
    def of(cls, transitions: Array, is_allowed: Array) -> "Chain":
        targets, sources = np.nonzero(is_allowed.T)
        bounds = np.searchsorted(targets, np.arange(len(transitions) + 1))
        weights = transitions[sources, targets]
        edges = is_allowed[OUTSIDE].copy(), is_allowed[:, OUTSIDE].copy()
        return cls(
            bounds.astype(np.uint32), sources.astype(np.uint32), weights, np.exp(weights), *edges, np.exp(transitions)
        )


def best_tags(chain: Chain, scores: Array, sentences: Array) -> Array:
    """Viterbi's algorithm. `sentences` has the position of each `<s>`, and then the number of positions.

    Markers are `OUTSIDE`. Of two equal paths, the one with the lower tag at the last difference wins.
    """
    tags = np.full(len(scores), OUTSIDE, np.int32)
    _viterbi(chain, scores, sentences, np.empty((np.diff(sentences).max(initial=0), scores.shape[1])), tags)
    return tags


def name_probabilities(chain: Chain, scores: Array, sentences: Array, names: Stretches) -> Array:
    """For each of `names` and each class, the probability that just those tokens are a name of that class.

    `scores` is used up.
    """
    probabilities = np.empty((len(names.starts), scores.shape[1] // PARTS))
    forward, backward = np.empty((2, np.diff(sentences).max(initial=0), scores.shape[1]))
    _forward_backward(chain, np.exp(scores, out=scores), sentences, *names, forward, backward, probabilities)
    return probabilities


def likely_names(chain: Chain, scores: Array, sentences: Array, least: float) -> tuple[Array, Array, Array]:
    """The starts, ends and `name_probabilities` of all that are names with at least this chance. They may overlap."""
    most = int(len(scores) / least)
    starts, ends = np.empty((2, most), np.int64)
    probabilities = np.empty((most + 1, scores.shape[1] // PARTS))
    forward, backward = np.empty((2, np.diff(sentences).max(initial=0), scores.shape[1]))
    count = _likely(chain, np.exp(scores, out=scores), sentences, least, forward, backward, starts, ends, probabilities)
    return starts[:count].copy(), ends[:count].copy(), probabilities[:count].copy()


@kernel
def _viterbi(chain: Chain, scores: Array, sentences: Array, best: Array, tags: Array) -> None:
    count = scores.shape[1]
    for sentence in range(len(sentences) - 1):
        first, size = sentences[sentence] + 1, sentences[sentence + 1] - sentences[sentence] - 2
        for tag in range(count):
            best[0, tag] = scores[first, tag] if chain.can_start[tag] else -np.inf
        for step in range(1, size):
            before, now, own = best[step - 1], best[step], scores[first + step]
            for tag in range(count):
                top = -np.inf
                for arc in range(chain.bounds[tag], chain.bounds[tag + 1]):
                    total = before[chain.sources[arc]] + chain.weights[arc]
                    top = total if total > top else top  # `max` would check for NaN.
                now[tag] = top + own[tag]
        chosen = OUTSIDE
        for tag in range(count):
            if chain.can_end[tag] and best[size - 1, tag] > best[size - 1, chosen]:
                chosen = tag
        for step in range(size - 1, 0, -1):  # Finding the best arc again is quicker than keeping them all.
            tags[first + step], top = chosen, -np.inf
            for arc in range(chain.bounds[chosen], chain.bounds[chosen + 1]):
                total = best[step - 1, chain.sources[arc]] + chain.weights[arc]
                if total > top:
                    top, chosen = total, int(chain.sources[arc])
        tags[first] = chosen


@kernel
def _forward_backward(
    chain: Chain,
    potentials: Array,
    sentences: Array,
    starts: Array,
    ends: Array,
    forward: Array,
    backward: Array,
    probabilities: Array,
) -> None:
    """Each row of `potentials` is scaled in place so that its row of `forward` sums to 1."""
    name = 0
    for sentence in range(len(sentences) - 1):
        first, last = sentences[sentence] + 1, sentences[sentence + 1] - 1
        if name == len(starts) or starts[name] > last:
            continue
        own = potentials[first:last]
        _forward(chain, own, forward)
        _backward(chain, own, forward, backward, ends[name] - 1 - first)
        while name < len(starts) and starts[name] < last:
            _by_class(chain, own, forward, backward, starts[name] - first, ends[name] - 1 - first, probabilities[name])
            name += 1


@kernel
def _likely(
    chain: Chain, potentials: Array, sentences: Array, least: float,
    forward: Array, backward: Array, starts: Array, ends: Array, probabilities: Array,
) -> int:  # fmt: skip
    count = 0
    for sentence in range(len(sentences) - 1):
        first = sentences[sentence] + 1
        own = potentials[first : sentences[sentence + 1] - 1]
        _forward(chain, own, forward)
        _backward(chain, own, forward, backward, 0)
        for start in range(len(own)):
            if forward[start, OUTSIDE] * backward[start, OUTSIDE] > 1 - least:
                continue
            unspent = 0.0  # The chance that a name starts here, and has not ended yet.
            for base in range(1, own.shape[1], PARTS):
                for tag in (base + BEGIN, base + SINGLE):
                    unspent += forward[start, tag] * backward[start, tag]
            for end in range(start, len(own)):
                if not unspent >= least:
                    break
                chance = _by_class(chain, own, forward, backward, start, end, probabilities[count])
                unspent -= chance
                if chance >= least:
                    starts[count], ends[count] = first + start, first + end + 1
                    count += 1
    return count


@inlined
def _by_class(
    chain: Chain, potentials: Array, forward: Array, backward: Array, first: int, last: int, probabilities: Array
) -> float:
    """Fill in the probability that these tokens are a name of each class, and return the sum."""
    total = 0.0
    for label in range(len(probabilities)):
        base = 1 + PARTS * label
        tag = base + (SINGLE if first == last else BEGIN)
        product = forward[first, tag]
        for step in range(first + 1, last + 1):
            following = base + (END if step == last else INSIDE)
            product, tag = product * chain.all_potentials[tag, following] * potentials[step, following], following
        probabilities[label] = product * backward[last, tag]
        total += probabilities[label]
    return total


@inlined
def _forward(chain: Chain, potentials: Array, forward: Array) -> None:
    for step in range(len(potentials)):
        total, before, now, own = 0.0, forward[step - 1], forward[step], potentials[step]
        for tag in range(len(own)):
            mass = 1.0 * chain.can_start[tag] * (step == 0)
            if step:
                for arc in range(chain.bounds[tag], chain.bounds[tag + 1]):
                    mass += before[chain.sources[arc]] * chain.potentials[arc]
            if step == len(potentials) - 1:
                own[tag] *= chain.can_end[tag]
            now[tag] = mass * own[tag]
            total += now[tag]
        scale = 1 / total
        for tag in range(len(own)):
            now[tag] *= scale
            own[tag] *= scale


@inlined
def _backward(chain: Chain, potentials: Array, forward: Array, backward: Array, earliest: int) -> None:
    backward[len(potentials) - 1] = 1
    for step in range(len(potentials) - 1, earliest, -1):
        before, now, own = backward[step - 1], backward[step], potentials[step]
        before[:] = 0
        for tag in range(len(own)):
            mass = now[tag] * own[tag]
            for arc in range(chain.bounds[tag], chain.bounds[tag + 1]):
                before[chain.sources[arc]] += mass * chain.potentials[arc]
