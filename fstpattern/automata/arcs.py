"""An FST as plain data, which does not depend on any numbering of symbols."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import pynini

from fstpattern.automata.symbols import EPSILON, SLOT

MOST_GAIN, MOST_COST = 50, 1e6
"""A weight is from -MOST_GAIN to MOST_COST, or infinite. Others would overflow in sums of probabilities."""


class Arc(NamedTuple):
    source: int
    target: int
    input: str
    output: str
    weight: float


class Listing(NamedTuple):
    """What `fstprint` shows. Weights are -ln p; a state that is not final has an infinite final weight."""

    start: int
    arcs: Sequence[Arc]
    final_weights: Sequence[float]

    @property
    def finals(self) -> dict[int, float]:
        return {state: weight for state, weight in enumerate(self.final_weights) if weight != math.inf}

    @property
    def symbols(self) -> set[str]:
        return {arc.input for arc in self.arcs}


def list_arcs(fst: pynini.Fst) -> Listing:
    """Arcs come state by state, in the FST's own order. Labels without a symbol table are given as numbers."""
    inputs, outputs = _namer(fst.input_symbols()), _namer(fst.output_symbols() or fst.input_symbols())
    arcs = [
        Arc(state, arc.nextstate, inputs(arc.ilabel), outputs(arc.olabel), float(arc.weight))
        for state in fst.states()
        for arc in fst.arcs(state)
    ]
    return Listing(fst.start(), arcs, [float(fst.final(state)) for state in fst.states()])


def count_arcs(fst: pynini.Fst) -> int:
    return sum(map(fst.num_arcs, fst.states()))


def _namer(table: pynini.SymbolTableView | None) -> Callable[[int], str]:
    return cache(lambda label: EPSILON if not label else table.find(label) if table else str(label))


def slot_counts(listing: Listing) -> set[int]:
    """How often whole paths cross the slot: 0, 1, or 2 for any more."""
    leaving: list[list[Arc]] = [[] for _ in listing.final_weights]
    for arc in listing.arcs:
        leaving[arc.source].append(arc)
    waiting = [(listing.start, 0)] if leaving else []
    reached = set(waiting)
    while waiting:
        state, slots = waiting.pop()
        following = {(arc.target, min(slots + (arc.input == SLOT), 2)) for arc in leaving[state]} - reached
        reached |= following
        waiting += following
    return {slots for state, slots in reached if listing.final_weights[state] != math.inf}


def has_sound_weights(listing: Listing) -> bool:
    weights = {*listing.final_weights, *(arc.weight for arc in listing.arcs)} - {math.inf}
    return all(-MOST_GAIN <= weight <= MOST_COST for weight in weights)


def build_fst(listing: Listing, symbols: pynini.SymbolTableView) -> pynini.Fst:
    fst = pynini.Fst()
    fst.add_states(len(listing.final_weights))
    if listing.final_weights:
        fst.set_start(listing.start)
    # Making a pynini weight is slow, and few are distinct.
    weights = {value: pynini.Weight("tropical", value) for value in {arc.weight for arc in listing.arcs}}
    for source, target, input, output, weight in listing.arcs:
        fst.add_arc(source, pynini.Arc(symbols.find(input), symbols.find(output), weights[weight], target))
    for state, weight in listing.finals.items():
        fst.set_final(state, weight)
    return fst.set_input_symbols(symbols).set_output_symbols(symbols)


def paths_fst(paths: Iterable[tuple[Sequence[str], float]], symbols: pynini.SymbolTableView) -> pynini.Fst:
    """An acceptor of these strings of symbols, each with its weight."""
    arcs: list[Arc] = []
    final_weights = [math.inf]
    for path, weight in paths:
        source = 0
        for symbol in path:
            arcs.append(Arc(source, len(final_weights), symbol, symbol, 0.0))
            source = len(final_weights)
            final_weights.append(math.inf)
        final_weights[source] = weight
    return build_fst(Listing(0, arcs, final_weights), symbols)


def join(listings: Iterable[Listing]) -> Listing:
    """`unite`, for automata whose paths are not empty and never return to their start."""
    arcs: list[Arc] = []
    final_weights = [math.inf]
    for start, own_arcs, own_weights in listings:
        first = len(final_weights)
        states = [*range(first, first + start), 0, *range(first + start, first + len(own_weights) - 1)]
        arcs += [Arc(states[source], states[target], *labels) for source, target, *labels in own_arcs]  # type: ignore[arg-type]
        final_weights += [*own_weights[:start], *own_weights[start + 1 :]]
    return Listing(0, arcs, final_weights)


def unite(fsts: Sequence[pynini.Fst], symbols: pynini.SymbolTableView) -> pynini.Fst:
    """The union under one start state, sorted and free of epsilons. Each path keeps its weight."""
    union = paths_fst([], symbols)
    for fst in fsts:
        union.union(fst)
    return union.rmepsilon().arcsort()
