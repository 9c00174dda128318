"""What a class learned, as plain JSON and back. A record is the list of its fields, and may lack later ones."""

import math
from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter
from typing import Any

from fstpattern.automata.arcs import Arc, Listing
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.grammar_files import Grammar
from fstpattern.automata.word_lists import WordList
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.graph.pairs.results import Pair
from fstpattern.lists.learned.boundaries import Boundaries
from fstpattern.lists.results import Example, Grounds, Name, NameList, Pattern, SeedReport, Written

_FIELDS = {kind: attrgetter(*kind.__match_args__) for kind in (Name, Example, Pattern, SeedReport, Pair)}
_WORD_SETS = ("joiners", "titles", "trailers", "openers")


def fields_of(record: Name | Example | Pattern | SeedReport | Pair) -> tuple[Any, ...]:
    fields: tuple[Any, ...] = _FIELDS[type(record)](record)
    return fields


def pack_class(names: NameList) -> dict[str, Any]:
    """For `json.dumps`, with `fields_of` as its `default`."""
    learned: dict[str, Any] = {
        "names": names.names,
        "deleted": sorted(names.deleted),
        "rejected": sorted(names.rejected),
        "passed_over": names.passed_over,
        "seeds": names.seeds,
        "automata": pack_automata(names.induced),
    }
    if names.decided:
        learned |= {"accepted": sorted(names.accepted), "decided": dict(sorted(names.decided.items()))}
    if names.ids:
        learned["ids"] = names.ids
    if names.written:
        learned["written"] = [_pack(names.written.acceptor.listing), sorted(names.written.paths)]
    if boundaries := names.boundaries:
        words = {field: sorted(getattr(boundaries, field)) for field in _WORD_SETS}
        learned["boundaries"] = vars(boundaries) | words | {"shapes": [shape.name for shape in boundaries.shapes]}
    return learned


def unpack_class(
    learned: Mapping[str, Any], label: str, shape: str, grammar: Grammar, word_lists: Mapping[str, WordList]
) -> NameList:
    """The class as it was saved, but without its patterns, which only the user's table holds."""
    names = NameList(
        label,
        [_unpack_name(*row) for row in learned["names"]],
        [],
        [replace(SeedReport(*row), evidence=row[-1] and _unpack_name(*row[-1])) for row in learned["seeds"]],
        unpack_automata(label, learned["automata"]),
        grammar.shapes[shape],
        deleted=frozenset(learned["deleted"]),
        passed_over={name: (score, doubt) for name, (score, doubt) in learned.get("passed_over", {}).items()},
        rejected=frozenset(learned.get("rejected", ())),
        accepted=frozenset(learned.get("accepted", ())),
        decided=learned.get("decided", {}),
        ids=learned.get("ids", {}),
    )
    if "written" in learned:
        packed, paths = learned["written"]
        acceptor = WrittenAcceptor.using(_unpack(*packed), word_lists)
        names = replace(names, written=Written(acceptor, frozenset(map(tuple, paths))))
    if fields := learned.get("boundaries"):
        words = {field: frozenset(fields[field]) for field in _WORD_SETS}
        shapes = tuple(grammar.shapes[name] for name in fields["shapes"])
        names = replace(names, boundaries=Boundaries(**fields | words | {"shapes": shapes}))
    return names


def pack_automata(automata: Mapping[str, Automaton]) -> dict[str, Any]:
    return {trigger: _pack_both(each.pruned, each.unpruned) for trigger, each in automata.items()}


def unpack_automata(label: str, packed: Mapping[str, Any]) -> dict[str, Automaton]:
    return {key: Automaton(label, key, _unpack(*both[0]), _unpack(*both[-1])) for key, both in packed.items()}


def _unpack_name(
    name: str,
    score: float,
    count: int,
    patterns: dict[str, int],
    examples: Any,
    variant_of: str = "",
    grounds: Any = None,
) -> Name:
    quoted = [Example(*example) for example in examples]
    return Name(name, score, count, patterns, quoted, variant_of, grounds and Grounds(*grounds))


def _pack_both(pruned: Listing, unpruned: Listing | None) -> list[Any]:
    return [_pack(pruned), _pack(unpruned)] if unpruned and unpruned != pruned else [_pack(pruned)]


def _pack(listing: Listing) -> list[Any]:
    start, arcs, final_weights = listing
    packed = [(source, target, word, weight) for source, target, word, _, weight in arcs]
    return [start, packed, [None if weight == math.inf else weight for weight in final_weights]]


def _unpack(start: int, arcs: list[Any], final_weights: list[float | None]) -> Listing:
    return Listing(
        start,
        [Arc(source, target, word, word, weight) for source, target, word, weight in arcs],
        [math.inf if weight is None else weight for weight in final_weights],
    )
