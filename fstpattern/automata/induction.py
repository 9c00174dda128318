"""Merge contexts into a 1-reversible automaton."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

import pynini

from fstpattern.automata.arcs import Arc, Listing, build_fst
from fstpattern.automata.symbols import EPSILON, SLOT
from fstpattern.text.words import Phrase

Bigram = tuple[str, str]


def induce(contexts: Mapping[Phrase, int], symbols: pynini.SymbolTableView) -> pynini.Fst:
    """An acceptor of these counted contexts, each of which ends at its `<ENT>` or one word past it.

    A word and its side of the slot name a state, so contexts share states and cycles can occur.
    An arc weighs -ln of its count over the count of all arcs that leave its state.
    """
    return build_fst(merge(bigram_probabilities(contexts)), symbols)


def bigrams(context: Phrase) -> Iterator[Bigram]:
    """Epsilon stands for the start, and for stopping at the slot."""
    return pairwise((EPSILON, *context, EPSILON) if context[-1] == SLOT else (EPSILON, *context))


def bigram_probabilities(contexts: Mapping[Phrase, int]) -> dict[Bigram, float]:
    counts: dict[Bigram, int] = defaultdict(int)
    leaving: dict[str, int] = defaultdict(int)
    for context, count in sorted(contexts.items()):
        for bigram in bigrams(context):
            counts[bigram] += count
            leaving[bigram[0]] += count
    return {bigram: count / leaving[bigram[0]] for bigram, count in counts.items()}


def merge(probabilities: Mapping[Bigram, float]) -> Listing:
    """The automaton with an arc for each of these bigrams."""
    states = {(EPSILON, False): 0}
    arcs = []
    for (previous, word), probability in probabilities.items():
        source = states.setdefault((previous, False), len(states))
        if word != EPSILON:
            target = states.setdefault((word, previous == SLOT), len(states))
            arcs.append(Arc(source, target, word, word, math.log(1 / probability)))
    final_weights = [0.0 if is_past_slot else math.inf for _, is_past_slot in states]
    if stopping := probabilities.get((SLOT, EPSILON)):
        final_weights[states[SLOT, False]] = math.log(1 / stopping)
    return Listing(0, arcs, final_weights)


def turn_back(listing: Listing) -> Listing:
    """An automaton that was induced right to left, made to read left to right. Paths keep their weights."""
    finals, leaves = listing.finals, {arc.source for arc in listing.arcs}
    states = {state: number for number, state in enumerate(sorted(leaves), 1)}
    arcs = []
    for source, target, word, _, weight in listing.arcs:
        if target in finals:
            arcs.append(Arc(0, states[source], word, word, weight + finals[target]))
        if target in leaves:
            arcs.append(Arc(states[target], states[source], word, word, weight))
    return Listing(0, arcs, [math.inf, *(0.0 if state == listing.start else math.inf for state in states)])
