"""What a class learned, as plain JSON and back. A record is the list of its fields, and may lack later ones."""

import math
from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter
from typing import Any, get_type_hints

from fstpattern.automata.arcs import Arc, Listing, has_sound_weights, slot_counts
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.grammar_files import Grammar
from fstpattern.automata.symbols import is_symbol
from fstpattern.automata.word_lists import WordList
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.graph.pairs.results import Pair
from fstpattern.lists.learned.boundaries import Boundaries
from fstpattern.lists.results import Example, Name, NameList, Pattern, SeedReport, Written
from fstpattern.storage.records import require, typed
from fstpattern.text.words import Phrase

_FIELDS = {kind: attrgetter(*kind.__match_args__) for kind in (Name, Example, Pattern, SeedReport, Pair)}
_WORD_SETS = ("joiners", "titles", "trailers", "openers")
_PLAIN = {
    field: kind
    for field, kind in get_type_hints(NameList).items()
    if field in ("names", "seeds", "deleted", "passed_over", "rejected", "accepted", "decided", "ids")
}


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
    plain = {field: typed(kind, learned[field]) for field, kind in _PLAIN.items() if field in learned}
    automata = unpack_automata(label, learned["automata"])
    names = NameList(label, patterns=[], induced=automata, shape=grammar.shapes[shape], **plain)
    listings = [automaton.pruned for automaton in automata.values()]
    if "written" in learned:
        packed, paths = learned["written"]
        listings.append(_unpack(packed))
        acceptor = WrittenAcceptor.using(listings[-1], word_lists)
        names = replace(names, written=Written(acceptor, typed(frozenset[Phrase], paths)))
    require(*(slot_counts(listing) <= {1} for listing in listings))
    if fields := learned.get("boundaries"):
        boundaries = typed(Boundaries, fields | {"shapes": [grammar.shapes[name] for name in fields["shapes"]]})
        require(boundaries.shapes, boundaries.numerals in range(256), boundaries.longest in range(2**31))
        names = replace(names, boundaries=boundaries)
    return names


def pack_automata(automata: Mapping[str, Automaton]) -> dict[str, Any]:
    return {trigger: _pack_both(each.pruned, each.unpruned) for trigger, each in automata.items()}


def unpack_automata(label: str, packed: Mapping[str, Any]) -> dict[str, Automaton]:
    require(*map(str.encode, packed))
    listings = {trigger: list(map(_unpack, both)) for trigger, both in packed.items()}
    return {trigger: Automaton(label, trigger, both[0], both[-1]) for trigger, both in listings.items()}


def _pack_both(pruned: Listing, unpruned: Listing | None) -> list[Any]:
    return [_pack(pruned), _pack(unpruned)] if unpruned and unpruned != pruned else [_pack(pruned)]


def _pack(listing: Listing) -> list[Any]:
    start, arcs, final_weights = listing
    packed = [(source, target, word, weight) for source, target, word, _, weight in arcs]
    return [start, packed, [None if weight == math.inf else weight for weight in final_weights]]


def _unpack(packed: Any) -> Listing:
    """OpenFst does not check that a state exists."""
    start, arcs, final_weights = typed(tuple[int, list[tuple[int, int, str, float]], list[float | None]], packed)
    listing = Listing(
        start,
        [Arc(source, target, word, word, weight) for source, target, word, weight in arcs],
        [math.inf if weight is None else weight for weight in final_weights],
    )
    states = {start, *(state for arc in arcs for state in arc[:2])}
    require(min(states) >= 0, max(states) < len(final_weights), has_sound_weights(listing))
    require(*map(is_symbol, listing.symbols))
    return listing
