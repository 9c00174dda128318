"""Typed slots, for patterns that relate two names: `<person:1> , chief executive of <company:2>`."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

from fstpattern.automata.arcs import Arc, Listing
from fstpattern.automata.symbols import EPSILON, SLOT
from fstpattern.errors import InputError
from fstpattern.text.name_lists import class_key
from fstpattern.text.words import SENTENCE_END, SENTENCE_START

ANY_WORD, NUMBER = "<_>", "<0>"
OTHER, HEAD, TAIL = range(3)

_NO_SLOTS = (EPSILON, SLOT, SENTENCE_START, SENTENCE_END, ANY_WORD, NUMBER)
_SLOT = re.compile(r"<([\w-]+)(?::([12]))?>")
Seen = TypeVar("Seen", bound=Hashable)


class Slot(NamedTuple):
    type: str
    """As `label_key` gives it."""
    role: int = OTHER

    @classmethod
    def of(cls, symbol: str) -> "Slot | None":
        match = None if symbol in _NO_SLOTS else _SLOT.fullmatch(symbol)
        return match and cls(label_key(match[1]), int(match[2] or OTHER))

    @property
    def symbol(self) -> str:
        return f"<{self.type}:{self.role}>" if self.role else f"<{self.type}>"


def label_key(label: str) -> str:
    """The same for "Car maker", "car-maker" and "car_maker"."""
    key = re.sub(r"[\W_]+", "_", class_key(label)).strip("_") or "_"
    return f"{key}_" if f"<{key}>" in _NO_SLOTS else key


def plain_word(word: str) -> str:
    """With names masked, case tells little, and so does one number from another."""
    return NUMBER if word[0].isdigit() and not any(map(str.isalpha, word)) else word.lower()


def arguments_of(listing: Listing, place: str = "") -> set[tuple[Slot, Slot]]:
    """The two slots that each path relates, in its own order: those with a number, if any has one."""
    is_numbered = any(slot and slot.role for slot in map(Slot.of, listing.symbols))

    def step(seen: tuple[Slot, ...], symbol: str) -> tuple[tuple[Slot, ...], str]:
        slot = Slot.of(symbol)
        return (*seen, slot)[:3] if slot and (slot.role or not is_numbered) else seen, symbol

    found = _unfolded(listing, tuple[Slot, ...](), step)[1]
    if is_numbered and any(sorted(slot.role for slot in each) != [HEAD, TAIL] for each in found):
        raise InputError(f"{place}: each match needs one slot with :1 and one with :2, as in <company:1> <city:2>.")
    if any(len(each) > 2 for each in found):
        raise InputError(f"{place}: a match could have three names. Number the two that it relates, as in <city:2>.")
    if any(len(each) < 2 for each in found):
        raise InputError(
            f"{place}: a pattern has either one {SLOT} or two typed slots, as in <person> of <company>, and a match "
            "could have fewer. To match text in angle brackets, put it in quotes."
        )
    return {(first, second) for first, second in found}


def with_roles(listing: Listing, first: int) -> Listing:
    """Number the two slots of each path. The earlier one gets the role `first`."""

    def step(role: int, symbol: str) -> tuple[int, str]:
        slot = Slot.of(symbol)
        return (HEAD + TAIL - role, slot._replace(role=role).symbol) if slot else (role, symbol)

    return _unfolded(listing, first, step)[0]


def _unfolded(
    listing: Listing, start: Seen, step: Callable[[Seen, str], tuple[Seen, str]]
) -> tuple[Listing, set[Seen]]:
    """The automaton with a state for each thing that `step` remembers there, and what whole paths end with."""
    leaving = defaultdict(list)
    for arc in listing.arcs:
        leaving[arc.source].append(arc)
    states, arcs = [(listing.start, start)], []
    numbers = {states[0]: 0}
    for source, (state, seen) in enumerate(states):
        for arc in leaving[state]:
            following, symbol = step(seen, arc.input)
            if (target := numbers.setdefault((arc.target, following), len(states))) == len(states):
                states.append((arc.target, following))
            arcs.append(Arc(source, target, symbol, symbol, arc.weight))
    final_weights = [listing.final_weights[state] for state, _ in states]
    ends = {seen for (_, seen), weight in zip(states, final_weights, strict=True) if weight != math.inf}
    return Listing(0, arcs, final_weights), ends
