"""Scanning done by pynini alone: the scanner's peer in the benchmark, and its oracle in the tests."""

from functools import cache

import pynini

from fstpattern.automata.shapes import NEITHER, D, Shape
from fstpattern.automata.symbols import SLOT

ONE = pynini.Weight.one("tropical")

Match = tuple[int, int, int, int]
"""Where a match starts, where its slot starts and ends, and where it ends."""


@cache
def fills_slot(classes: bytes, shape: Shape) -> bool:
    return pynini.compose(classes.strip(bytes([D])).decode(), shape.acceptor).num_states() > 0


def lattice(labels: list[int], classes: bytes, shape: Shape, slot_label: int) -> pynini.Fst:
    """A transducer from positions to every stretch of a sentence, with `<ENT>` beside each possible slot.

    A word's label is -1 if the automaton lacks it. A word arc's input is its end; a slot's encodes both ends.
    """
    size = len(labels) + 1
    steps = [(at, at + 1, at + 1, label) for at, label in enumerate(labels) if label > 0]
    for start in range(len(classes)):
        end = start
        while end < len(classes) and classes[end] != NEITHER:
            end += 1
            if fills_slot(classes[start:end], shape):
                steps.append((start, end, end * size + start, slot_label))
    fst = pynini.Fst()
    fst.add_states(size + 1)
    fst.set_start(size)
    for source, target, code, label in steps:
        arc = pynini.Arc(code, label, ONE, target)
        fst.add_arc(source, arc).add_arc(size, arc).set_final(target, ONE)
    return fst


def read_matches(composed: pynini.Fst, word_count: int) -> dict[Match, float]:
    """The best weight of each match in a lattice that was composed with an automaton."""
    size = word_count + 1
    best: dict[Match, float] = {}
    paths = composed.paths() if composed.num_states() else None
    while paths and not paths.done():
        codes = [code for code in paths.ilabels() if code]
        spans = [(code % size, code // size) if code >= size else (code - 1, code) for code in codes]
        slot_start, slot_end = spans[codes.index(max(codes))]
        match = (spans[0][0], slot_start, slot_end, spans[-1][1])
        best[match] = min(best.get(match, float("inf")), float(paths.weight()))
        paths.next()
    return best


def compose_sentence(words: list[str], fst: pynini.Fst, shape: Shape) -> dict[Match, float]:
    symbols = fst.input_symbols()
    classes = bytes(shape.classify(words).tolist())
    sentence = lattice([symbols.find(word) for word in words], classes, shape, symbols.find(SLOT))
    return read_matches(pynini.compose(sentence, fst), len(words))
