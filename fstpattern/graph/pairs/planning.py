"""Which relations there are and between which types, from a schema, the example pairs and the written patterns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from er.schema import MEANS_UNRELATED, RelationType, Schema
from fstpattern.automata.arcs import Listing, build_fst, list_arcs, unite
from fstpattern.automata.pattern_files import PatternFile
from fstpattern.automata.slots import HEAD, TAIL, arguments_of, label_key, plain_word, with_roles
from fstpattern.automata.symbols import symbol_table
from fstpattern.automata.word_lists import WordList
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.errors import InputError, some_of, warn
from fstpattern.graph.pairs.seeds import Signature


class Line(NamedTuple):
    listing: Listing
    lists: Mapping[str, WordList]


class Request(NamedTuple):
    """What the user gave for one relation."""

    name: str
    pairs: Sequence[tuple[str, str]]
    lines: Sequence[Line]
    given: RelationType | None


def requests(
    pairs: Mapping[str, Sequence[tuple[str, str]]], files: Sequence[PatternFile], schema: Schema
) -> list[Request]:
    """A schema with no relations only has the types. All this is checked before any text is read."""
    lines: dict[str, list[Line]] = {}
    for number, file in enumerate(files):
        for label, own in _lines_of(file, number, schema.entities).items():
            lines.setdefault(label_key(label), []).extend(own)
    labels = {label_key(label): label for label in (*(each for file in files for each in file.lines()), *pairs)}
    known = {label_key(each.name): each for each in schema.relations}
    for key, label in labels.items():
        if known and key not in known:
            raise InputError(
                f'The schema has no relation "{label}". It has: {some_of(schema.relation_labels[:-1], 20)}.'
            )
        if not known and MEANS_UNRELATED.fullmatch(label):
            raise InputError(f'"{label}" means that two names are unrelated. Give the relation another name.')
    return [
        Request(known[key].name if known else label, pairs.get(label, ()), lines.get(key, ()), known.get(key))
        for key, label in sorted(labels.items())
    ]


def _lines_of(file: PatternFile, number: int, types: Sequence[str]) -> dict[str, list[Line]]:
    """In plain words. Lines for types that no name has are left out, if others remain."""
    if not file.has_two_slots:
        raise InputError(f"{file.path}: these patterns have one slot. Write two, as in <person> of <company>.")
    lists = {
        f"{name}{number}": WordList([tuple(map(plain_word, each)) for each in own.entries])
        for name, own in file.lists.items()
    }
    keys, lacking, found = set(map(label_key, types)), set[str](), dict[str, list[Line]]()

    def plain(symbol: str) -> str:
        return f"{symbol}{number}" if symbol in file.lists else plain_word(symbol)

    for label, fsts in file.lines().items():
        for listing in (list_arcs(fst.copy().set_input_symbols(file.symbols)) for fst in fsts):
            needed = [{first.type, second.type} - keys for first, second in arguments_of(listing)]
            lacking.update(*needed if all(needed) else ())
            if not all(needed):
                arcs = [arc._replace(input=plain(arc.input), output=plain(arc.input)) for arc in listing.arcs]
                found.setdefault(label, []).append(Line(listing._replace(arcs=arcs), lists))
    if lacking:
        message = (
            f"{file.path.name}: no names have the type {some_of(sorted(lacking))}. They have: {some_of(types, 20)}. "
            f"Say which is which, such as with --map {types[0]}={min(lacking)}."
        )
        if not found:
            raise InputError(message)
        warn(message)
    return found


def relation_of(
    request: Request, usual: Sequence[Signature], types: Sequence[str]
) -> tuple[RelationType, WrittenAcceptor | None]:
    """Slots without numbers are read in the order that fits the types so far, or else as they stand."""
    allowed = list(request.given.allowed if request.given else usual)
    named = dict(zip(map(label_key, types), types, strict=True))
    listings, lists = [], dict[str, WordList]()
    for listing, own_lists in request.lines:
        if not _signatures(listing, named, is_numbered=True):
            as_typed = _signatures(listing, named, is_numbered=False)
            is_turned = set(as_typed).isdisjoint(allowed) and any((b, a) in allowed for a, b in as_typed)
            listing = with_roles(listing, TAIL if is_turned else HEAD)
        found = _signatures(listing, named, is_numbered=True)
        if not request.given:
            allowed += [each for each in dict.fromkeys(found) if each not in allowed]
        elif set(found).isdisjoint(allowed):
            raise InputError(
                f'A pattern of "{request.name}" relates {" to ".join(found[0])}, but the schema allows only '
                f"{some_of(map(' to '.join, allowed))}. Correct one or the other."
            )
        listings.append(listing)
        lists |= own_lists
    symbols = symbol_table(symbol for listing in listings for symbol in listing.symbols)
    union = list_arcs(unite([build_fst(listing, symbols) for listing in listings], symbols))
    written = WrittenAcceptor.using(union, lists) if listings else None
    return request.given or RelationType(request.name, allowed), written


def _signatures(listing: Listing, named: Mapping[str, str], is_numbered: bool) -> list[Signature]:
    """By the slots' numbers, or else in their order. A type that is not `named` gives none."""
    ordered = (sorted(slots, key=lambda slot: slot.role) for slots in sorted(arguments_of(listing)))
    return [
        (named[a.type], named[b.type])
        for a, b in ordered
        if bool(a.role) == is_numbered and {a.type, b.type} <= named.keys()
    ]
