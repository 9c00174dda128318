"""Find every stretch of a sentence that an automaton accepts with a name in its slot."""

from typing import NamedTuple

import numpy as np
import pynini

from fstpattern.automata.readings import NO_READING, Readings, read_tokens
from fstpattern.automata.shapes import NEITHER, SlotFiller
from fstpattern.automata.symbols import SLOT
from fstpattern.automata.tables import NO_LABEL, SLOT_LABEL, Table, compile_tables, label_bits
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.kernels import Array, inlined, kernel
from fstpattern.text.spans import span_keys
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import END_ID, START_ID, Phrase

MAX_MATCH_TOKENS = 64
"""A longer match is not found. The bound keeps scanning linear in the text, even with cycles."""
_EXACT_DIGITS = 5  # Standard arcs hold -ln p in single precision.
_MOST_EXPONENT = 700  # A cycle of negative weight must not give an infinite score, which JSON lacks.


class Matches(NamedTuple):
    """Token positions, sorted: `start <= slot_start <= name_start < name_end <= slot_end <= end`."""

    start: Array
    slot_start: Array
    slot_end: Array
    end: Array
    name_start: Array
    name_end: Array
    weight: Array
    """-ln p of the best path."""

    def where(self, chosen: Array) -> "Matches":
        return Matches(*(column[chosen] for column in self))

    def patterns(self, text: Tokenized) -> tuple[Array, list[Phrase]]:
        """The distinct paths that matched, and which of them each match is."""
        left_numbers, lefts = text.phrases(self.start, self.slot_start)
        right_numbers, rights = text.phrases(self.slot_end, self.end)
        pairs, numbers = np.unique(left_numbers.astype(np.int64) << 32 | right_numbers, return_inverse=True)
        return numbers, [(*lefts[pair >> 32], SLOT, *rights[pair & 0xFFFFFFFF]) for pair in pairs.tolist()]


class Scanner:
    """Gives what composing `fst` with each sentence gives, when `<ENT>` stands for `D* name D*`.

    Written patterns also match a capital that starts a sentence, and a slot at their edge takes the whole name.
    """

    def __init__(self, fst: pynini.Fst | WrittenAcceptor, shape: SlotFiller) -> None:
        self.shape = shape
        self._written = fst if isinstance(fst, WrittenAcceptor) else None
        self._tables = compile_tables(self._written.word_by_word() if self._written else fst)

    def probabilities(self, weights: Array) -> Array:
        """The scores of paths with these weights. A written pattern's is the number that was typed."""
        if not self._written:
            return np.asarray(np.exp(np.minimum(-weights, _MOST_EXPONENT)))
        distinct, numbers = np.unique(weights, return_inverse=True)
        return np.array([float(f"{score:.{_EXACT_DIGITS}g}") for score in np.exp(-distinct)])[numbers]

    def scan(self, text: Tokenized) -> Matches:
        tables = self._tables
        further = self._written.readings(text, tables.labels) if self._written else ()
        readings = read_tokens(text.tokens, text.look_up(tables.labels, NO_LABEL), further)
        class_of = self.shape.classes_in(text)
        halves = [
            _scan_half(readings, step, class_of[readings.words], table)
            for step, table in ((1, tables.rightward), (-1, tables.leftward))
        ]
        bounds, weights = (np.concatenate(parts) for parts in zip(*halves, strict=True))
        name_start, name_end, is_name = self.shape.names_in_slots(text, bounds[:, 1], bounds[:, 2])
        best, weight = _best_of_each(bounds, weights, np.flatnonzero(is_name))
        start, slot_start, slot_end, end = bounds.take(best, axis=0).T.copy()
        matches = Matches(start, slot_start, slot_end, end, name_start[best], name_end[best], weight)
        return _whole_names(matches) if self._written else matches


def _whole_names(found: Matches) -> Matches:
    """Where no word bounds the slot, keep the longest name: `<ENT> said` must not take "Mexico" from "New Mexico"."""
    context = span_keys(found.slot_end, found.end)
    found = found.where(_longest(found.start == found.slot_start, found.start == found.name_start, context, found))
    context = span_keys(found.start, found.slot_start)
    return found.where(_longest(found.end == found.slot_end, found.end == found.name_end, context, found))


def _longest(is_open: Array, is_tight: Array, context: Array, found: Matches) -> Array:
    """A mask that keeps, of the open matches with one context, the longest that has no joining word at its edge."""
    rows = np.flatnonzero(is_open & is_tight)
    rows = rows[np.argsort((found.start - found.end)[rows], kind="stable")]
    kept = ~is_open
    kept[rows[np.unique(context[rows], return_index=True)[1]]] = True
    return kept


def _best_of_each(bounds: Array, weights: Array, rows: Array) -> tuple[Array, Array]:
    """The distinct `rows` in order, with the lighter weight where both halves found the same match."""
    keys = bounds[:, 0]
    for column in (1, 2, 3):
        keys = keys << 8 | (bounds[:, column] - bounds[:, 0])
    rows = rows[np.argsort(keys[rows], kind="stable")]
    firsts = np.flatnonzero(np.diff(keys[rows], prepend=-1))
    return rows[firsts], np.minimum.reduceat(weights[rows], firsts)


def _scan_half(readings: Readings, step: int, class_of: Array, table: Table) -> tuple[Array, Array]:
    # Two words decide, almost always, that no match starts here: the first's followers lack the second's bit.
    bits = readings.gather(label_bits(readings.labels)) | (class_of != NEITHER)
    followers = readings.gather(np.append(table.followers, 0)[readings.labels])
    if SLOT_LABEL in table.labels[: table.offsets[1]]:
        bits, followers = np.full_like(bits, -1), followers | (class_of != NEITHER)
    size = len(table.final_weights)
    sets = _StateSets(np.zeros((5, size), np.int32), np.zeros((5, size)), np.zeros(size, np.int32))
    room = len(readings.tokens) // 8
    while True:
        bounds, weights = np.empty((room, 4), np.int64), np.empty(room)
        count = _scan(readings, step, class_of, followers, bits, table, sets, bounds, weights)
        if count <= room:
            return bounds[:count], weights[:count]
        room = count


class _StateSets(NamedTuple):
    """Rows of active states, each state with the weight of the best path to it."""

    states: Array
    weights: Array
    places: Array
    """Where a state was last put in a row, which finds a duplicate without clearing anything."""


# Rows 0 and 1 take turns before the slot, and rows 2 and 3 after it.
_PAST_SLOT = 4


@kernel
def _scan(
    readings: Readings,
    step: int,
    class_of: Array,
    followers: Array,
    bits: Array,
    table: Table,
    sets: _StateSets,
    bounds: Array,
    weights: Array,
) -> int:
    """Read from each origin in the direction `step`. Counts all matches, and writes those that fit."""
    tokens, count = readings.tokens, 0
    for origin in range(int(step < 0), len(tokens) - int(step > 0)):
        first, second = tokens[np.uint64(origin)], tokens[np.uint64(origin + step)]
        if not followers[np.uint32(first)] & bits[np.uint32(second)]:
            continue
        sets.states[0, 0], sets.weights[0, 0] = 0, 0.0
        row, active, at = 0, 1, origin
        while active and _in_reach(tokens, origin, at, step):
            if class_of[tokens[at]] != NEITHER:
                past_slot = _advance(table, sets, row, active, SLOT_LABEL, _PAST_SLOT, 0)
                slot_end = at
                while past_slot and _in_reach(tokens, origin, slot_end, step) and class_of[tokens[slot_end]]:
                    slot_end += step
                    tail_row, tail, end = _PAST_SLOT, past_slot, slot_end
                    while tail:
                        weight = _final_weight(table, sets, tail_row, tail)
                        if weight < np.inf:
                            if count < len(weights):
                                _write(bounds, count, step, origin, at, slot_end, end)
                                weights[count] = weight
                            count += 1
                        if not _in_reach(tokens, origin, end, step):
                            break
                        next_row = 3 if tail_row == 2 else 2
                        tail = _read(table, sets, tail_row, tail, readings, end, next_row)
                        tail_row, end = next_row, end + step
            active = _read(table, sets, row, active, readings, at, 1 - row)
            row, at = 1 - row, at + step
    return count


@inlined
def _in_reach(tokens: Array, origin: int, at: int, step: int) -> bool:
    """Whether `at` is still in the origin's sentence, and near enough."""
    last = END_ID if step > 0 else START_ID
    return at == origin or (tokens[at - step] != last and abs(at - origin) < MAX_MATCH_TOKENS)


@inlined
def _read(table: Table, sets: _StateSets, row: int, active: int, readings: Readings, at: int, next_row: int) -> int:
    """Follow each label of the token at `at`."""
    count, entry = 0, np.int32(readings.tokens[at])
    while entry != NO_READING:
        count = _advance(table, sets, row, active, readings.labels[entry], next_row, count)
        entry = readings.earlier[entry]
    return count


@inlined
def _advance(table: Table, sets: _StateSets, row: int, active: int, label: int, next_row: int, count: int) -> int:
    """Follow `label` from the states in `row` into `next_row`, which holds `count`, and return its new count."""
    for place in range(active if label != NO_LABEL else 0):
        state = sets.states[row, place]
        arc, end = table.offsets[state], table.offsets[state + 1]
        if state == 0:
            arc = table.first_arcs[label]
        elif label != SLOT_LABEL:
            high = end
            while arc < high:
                middle = (arc + high) >> 1
                arc, high = (middle + 1, high) if table.labels[middle] < label else (arc, middle)
        while arc < end and table.labels[arc] == label:
            target, weight = table.targets[arc], sets.weights[row, place] + table.weights[arc]
            seen = sets.places[target]
            if seen < count and sets.states[next_row, seen] == target:
                sets.weights[next_row, seen] = min(weight, sets.weights[next_row, seen])
            else:
                sets.states[next_row, count], sets.weights[next_row, count] = target, weight
                sets.places[target] = count
                count += 1
            arc += 1
    return count


@inlined
def _final_weight(table: Table, sets: _StateSets, row: int, active: int) -> float:
    best = np.inf
    for place in range(active):
        best = min(best, sets.weights[row, place] + table.final_weights[sets.states[row, place]])
    return best


@inlined
def _write(bounds: Array, row: int, step: int, origin: int, slot_start: int, slot_end: int, end: int) -> None:
    if step < 0:
        origin, slot_start, slot_end, end = end + 1, slot_end + 1, slot_start + 1, origin + 1
    bounds[row, 0], bounds[row, 1], bounds[row, 2], bounds[row, 3] = origin, slot_start, slot_end, end
