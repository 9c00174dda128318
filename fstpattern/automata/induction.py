"""Merge contexts into a 1-reversible automaton."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

import pynini

from fstpattern.automata.arcs import Arc, Listing, build_fst
from fstpattern.automata.symbols import EPSILON, SLOT
from fstpattern.text.words import Phrase


def induce(contexts: Mapping[Phrase, int], symbols: pynini.SymbolTableView) -> pynini.Fst:
    """An acceptor of these counted contexts, each of which ends one word past its `<ENT>`.

    A word and its side of the slot name a state, so contexts share states and cycles can occur.
    An arc weighs -ln of its count over the count of all arcs that leave its state.
    """
    bigrams: dict[tuple[str, str], int] = defaultdict(int)
    for context in sorted(contexts):
        count = contexts[context]
        for bigram in pairwise((EPSILON, *context)):
            bigrams[bigram] += count
    leaving: dict[str, int] = defaultdict(int)
    for (previous, _), count in bigrams.items():
        leaving[previous] += count
    states = {(EPSILON, False): 0}
    arcs = []
    for (previous, word), count in bigrams.items():
        target = states.setdefault((word, previous == SLOT), len(states))
        arcs.append(Arc(states[previous, False], target, word, word, math.log(leaving[previous] / count)))
    final_weights = [0.0 if is_past_slot else math.inf for _, is_past_slot in states]
    return build_fst(Listing(0, arcs, final_weights), symbols)


def turn_back(fst: pynini.Fst) -> pynini.Fst:
    """An automaton that was induced right to left, made to read left to right. Paths keep their weights."""
    return pynini.reverse(fst).rmepsilon()
