"""Compile a pattern automaton to the arrays that the scanner runs on."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pynini

from fstpattern.automata.arcs import Arc, Listing, list_arcs
from fstpattern.automata.symbols import SLOT
from fstpattern.kernels import Array

SLOT_LABEL, NO_LABEL = 0, -1


class Table(NamedTuple):
    """An automaton that starts in state 0. State s owns the arcs `offsets[s]:offsets[s + 1]`, sorted by label."""

    offsets: Array
    labels: Array
    targets: Array
    weights: Array
    final_weights: Array
    first_arcs: Array
    """For each label, the first arc out of state 0 whose label is no smaller."""
    followers: Array
    """For each label, the `label_bits` of all that can come second on a path that starts with it."""


def label_bits(labels: Array) -> Array:
    """One of 64 bits for each label. The slot has a bit of its own, and `NO_LABEL` has none."""
    bits: Array = np.where(labels > SLOT_LABEL, np.int64(2) << labels % 63, labels == SLOT_LABEL)
    return bits


@dataclass(frozen=True)
class Tables:
    """An automaton in two halves: the paths to match left to right, and those to match right to left."""

    labels: dict[str, int]
    rightward: Table
    leftward: Table


def compile_tables(fst: pynini.Fst) -> Tables:
    """`fst` is a tropical acceptor whose paths each cross `<ENT>` once.

    Each part is matched from its rarer end. For an induced automaton that is its trigger, on either side.
    """
    listing = list_arcs(pynini.rmepsilon(fst))
    labels = {symbol: label for label, symbol in enumerate([SLOT, *sorted(listing.symbols - {SLOT})])}
    # A word on many arcs is likely to be common in text too. A slot can start almost anywhere.
    commonness = Counter(arc.input for arc in listing.arcs)
    commonness[SLOT] = len(listing.arcs) ** 2
    finals = listing.finals
    rightward: list[Arc] = []
    leftward: list[Arc] = []
    for part in _parts(listing):
        first = sum(commonness[arc.input] for arc in part if arc.source == listing.start)
        last = sum(commonness[arc.input] for arc in part if arc.target in finals)
        (rightward if first <= last else leftward).extend(part)
    entries = {listing.start: 0.0} if listing.arcs else {}
    turned = [arc._replace(source=arc.target, target=arc.source) for arc in leftward]
    size = len(listing.final_weights)
    return Tables(
        labels, _table(rightward, entries, finals, size, labels), _table(turned, finals, entries, size, labels)
    )


def _parts(listing: Listing) -> list[list[Arc]]:
    """The groups of arcs that share no state but the start. If paths return there, all arcs are one group."""
    if any(arc.target == listing.start for arc in listing.arcs):
        return [list(listing.arcs)]
    leaders = list(range(len(listing.final_weights)))

    def leader(state: int) -> int:
        while leaders[state] != state:
            leaders[state] = leaders[leaders[state]]
            state = leaders[state]
        return state

    for arc in listing.arcs:
        if arc.source != listing.start:
            leaders[leader(arc.source)] = leader(arc.target)
    parts = defaultdict(list)
    for arc in listing.arcs:
        parts[leader(arc.target)].append(arc)
    return list(parts.values())


def _table(
    arcs: Sequence[Arc], entries: dict[int, float], exits: dict[int, float], size: int, labels: dict[str, int]
) -> Table:
    """States move up by one, to make room for a single start that has the arcs of all the `entries`."""
    rows = [(arc.source + 1, labels[arc.input], arc.target + 1, arc.weight) for arc in arcs]
    rows += [
        (0, labels[arc.input], arc.target + 1, entries[arc.source] + arc.weight)
        for arc in arcs
        if arc.source in entries
    ]
    columns = np.array(sorted(rows)).reshape(-1, 4).T
    sources, arc_labels, targets = (column.astype(np.int32) for column in columns[:3])
    offsets = np.searchsorted(sources, np.arange(size + 2)).astype(np.int32)
    final_weights = np.array([math.inf, *(exits.get(state, math.inf) for state in range(size))])
    first_arcs = np.searchsorted(arc_labels[: offsets[1]], np.arange(len(labels))).astype(np.int32)
    leaving, followers = np.zeros(size + 1, np.int64), np.zeros(len(labels), np.int64)
    np.bitwise_or.at(leaving, sources, label_bits(arc_labels))
    np.bitwise_or.at(followers, arc_labels[: offsets[1]], leaving[targets[: offsets[1]]])
    return Table(offsets, arc_labels, targets, columns[3].copy(), final_weights, first_arcs, followers)
