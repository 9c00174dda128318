"""Merge contexts into a 1-reversible automaton."""

import math
from collections import Counter
from collections.abc import Mapping

import pynini

from fstpattern.automata.arcs import Arc, Listing, build_fst
from fstpattern.automata.symbols import SLOT
from fstpattern.text.words import Phrase


def induce(contexts: Mapping[Phrase, int], symbols: pynini.SymbolTableView) -> pynini.Fst:
    """An acceptor of these counted contexts, each of which ends one word past its `<ENT>`.

    A word and its side of the slot name a state, so contexts share states and cycles can occur.
    An arc weighs -ln of its count over the count of all arcs that leave its state.
    """
    states: dict[tuple[str, bool], int] = {}
    counts: Counter[tuple[int, int, str]] = Counter()
    leaving: Counter[int] = Counter()
    for context, count in sorted(contexts.items()):
        source, is_past_slot = 0, False
        for word in context:
            target = states.setdefault((word, is_past_slot), len(states) + 1)
            counts[source, target, word] += count
            leaving[source] += count
            source, is_past_slot = target, is_past_slot or word == SLOT
    arcs = [
        Arc(source, target, word, word, math.log(leaving[source] / count))
        for (source, target, word), count in counts.items()
    ]
    final_weights = [math.inf, *(0.0 if is_past_slot else math.inf for _, is_past_slot in states)]
    return build_fst(Listing(0, arcs, final_weights), symbols)


def turn_back(fst: pynini.Fst) -> pynini.Fst:
    """An automaton that was induced right to left, made to read left to right. Paths keep their weights."""
    return pynini.reverse(fst).rmepsilon()
