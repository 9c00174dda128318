"""A run on disk. docs/files.md describes the folder."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fstpattern.automata.arcs import Arc, Listing
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.export import write_fst
from fstpattern.automata.fst_files import checked_patterns, read_fst
from fstpattern.automata.grammar_files import Grammar, parse_grammar
from fstpattern.automata.symbols import EPSILON, SLOT, typed_symbol
from fstpattern.automata.word_lists import WordList
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.errors import InputError
from fstpattern.lists.results import Example, Name, NameList, Pattern, SeedReport, Written, share_symbols
from fstpattern.storage.atomic import new_folder
from fstpattern.storage.filenames import file_stems
from fstpattern.storage.manifest import RUN, Manifest, checksums_below
from fstpattern.storage.tables import read_own_table, write_table
from fstpattern.text.words import fold

_GRAMMAR = "learned/names.grammar"
_WORD_LISTS = "learned/word.lists"
_SEED_COLUMNS = ("class", "name", "count", "ambiguous", "ambiguous_with", "found_as", "closest")


def write_run(folder: Path, lists: Sequence[NameList], grammar: Grammar, settings: Mapping[str, Any]) -> None:
    stems = file_stems(each.label for each in lists)
    with new_folder(folder, RUN) as draft:
        for part in ("lists", "patterns", "automata", "learned"):
            (draft / part).mkdir()
        for each in lists:
            _write_class(draft, stems[each.label], each)
        _write_tsv(draft / "seeds.tsv", _SEED_COLUMNS, (_seed_row(c.label, s) for c in lists for s in c.seeds))
        (draft / _GRAMMAR).write_bytes(grammar.source.encode())
        word_lists = {key: held for c in lists if c.written for key, held in c.written.acceptor.lists.items()}
        if word_lists:
            entries = {symbol: word_lists[symbol].entries for symbol in sorted(word_lists)}
            (draft / _WORD_LISTS).write_text(json.dumps(entries), "ascii")
        classes = [
            {"name": each.label, "file": stems[each.label], "shape": each.shape.name, "edited": bool(each.edited)}
            for each in lists
        ]
        details = {"settings": settings, "grammar": grammar.name, "classes": classes, "word_lists": bool(word_lists)}
        Manifest(draft, RUN, checksums_below(draft, draft), details).write()


def read_run(folder: Path) -> tuple[list[NameList], Grammar, Mapping[str, Any]]:
    manifest = Manifest.read(folder, RUN)
    details = manifest.details
    grammar = parse_grammar(manifest.verified(_GRAMMAR).read_bytes().decode(), details["grammar"])
    stored = json.loads(manifest.verified(_WORD_LISTS).read_bytes()) if details.get("word_lists") else {}
    word_lists = {symbol: WordList(list(map(tuple, entries))) for symbol, entries in stored.items()}
    lists = [_read_class(manifest, entry, grammar, word_lists) for entry in details["classes"]]
    return share_symbols(lists), grammar, details["settings"]


def _write_class(folder: Path, stem: str, names: NameList) -> None:
    rows = ((name.name, name.score, name.count, next(iter(name.patterns), "")) for name in names.names)
    _write_tsv(folder / f"lists/{stem}.tsv", ("name", "score", "count", "best_pattern"), rows)
    _write_tsv(folder / f"patterns/{stem}.tsv", Pattern.__match_args__, map(_values, names.patterns))
    write_fst(names.fst, folder / f"automata/{stem}.fst")
    learned: dict[str, Any] = {
        "names": names.names,
        "deleted": sorted(names.deleted),
        "seeds": names.seeds,
        "automata": {
            trigger: [_pack(automaton.pruned), _pack(automaton.unpruned or automaton.pruned)]
            for trigger, automaton in names.induced.items()
        },
    }
    if names.written:
        learned["written"] = [_pack(names.written.acceptor.listing), sorted(names.written.paths)]
    (folder / f"learned/{stem}.json").write_text(json.dumps(learned, default=_values), "ascii")


def _read_class(
    manifest: Manifest, entry: Mapping[str, Any], grammar: Grammar, word_lists: Mapping[str, WordList]
) -> NameList:
    label, stem, folder = entry["name"], entry["file"], manifest.folder
    learned = json.loads(manifest.verified(f"learned/{stem}.json").read_bytes())
    evidence = {row[0]: _unpack_name(*row) for row in learned["names"]}
    seeds = [
        SeedReport(name, count, spellings, ambiguous_with, closest, found and _unpack_name(*found))
        for name, count, spellings, ambiguous_with, closest, found in learned["seeds"]
    ]
    induced = {
        trigger: Automaton(label, trigger, _unpack(*pruned), _unpack(*unpruned))
        for trigger, (pruned, unpruned) in learned["automata"].items()
    }
    edited = None
    if entry["edited"] or not manifest.is_unchanged(f"automata/{stem}.fst"):
        path = folder / f"automata/{stem}.fst"
        edited = Automaton(label, "edited", checked_patterns(read_fst(path), str(path)))
    names = _read_names(folder / f"lists/{stem}.tsv", evidence)
    patterns = _read_patterns(folder / f"patterns/{stem}.tsv")
    deleted = frozenset({*evidence, *learned["deleted"]} - {name.name for name in names})
    written = None
    if "written" in learned:
        packed, paths = learned["written"]
        written = Written(WrittenAcceptor.using(_unpack(*packed), word_lists), frozenset(map(tuple, paths)))
    shape = grammar.shapes[entry["shape"]]
    return NameList(label, names, patterns, seeds, induced, shape, edited, deleted, written=written)


def _read_names(path: Path, evidence: Mapping[str, Name]) -> list[Name]:
    names = []
    for line, (name, score) in read_own_table(path, ["name"], ["score"]):
        known = evidence.get(name) or evidence.get(fold(name)) or Name(fold(name), 0, 0, {}, [])
        number = _number(score, known.score, path, line)
        if name:
            names.append(known if number == known.score else replace(known, score=number))
    return names


def _read_patterns(path: Path) -> list[Pattern]:
    patterns = []
    for line, (typed, score, *counts, weight) in read_own_table(path, ["pattern"], Pattern.__match_args__[1:]):
        symbols = [typed_symbol(symbol) for symbol in typed.split()]
        if symbols.count(SLOT) != 1 or EPSILON in symbols:
            raise InputError(f"{path}, line {line}: a pattern is words and one {SLOT}, with spaces between.")
        seeds, rivals, count = (int(_number(count, 0, path, line)) for count in counts)
        number, written = _number(score, 1, path, line), _number(weight, 0, path, line)
        patterns.append(Pattern(" ".join(symbols), number, seeds, rivals, count, written))
    return patterns


def _number(cell: str, default: float, path: Path, line: int) -> float:
    try:
        number = float(cell or default)
        return int(number) if number == int(number) else number
    except (ValueError, OverflowError):
        raise InputError(f'{path}, line {line}: "{cell}" is not a number such as 3 or 0.5.') from None


def _write_tsv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_table(file, header, rows)


def _seed_row(label: str, seed: SeedReport) -> tuple[object, ...]:
    ambiguous = "yes" if seed.ambiguous_with else "no"
    others, spellings = "; ".join(seed.ambiguous_with), "; ".join(seed.spellings)
    return label, seed.name, seed.count, ambiguous, others, spellings, seed.closest


def _values(record: Name | Example | Pattern | SeedReport) -> list[Any]:
    return [getattr(record, field) for field in record.__match_args__]


def _unpack_name(name: str, score: float, count: int, patterns: dict[str, int], examples: list[Any]) -> Name:
    return Name(name, score, count, patterns, [Example(*example) for example in examples])


def _pack(listing: Listing) -> list[Any]:
    arcs = [(arc.source, arc.target, arc.input, arc.weight) for arc in listing.arcs]
    return [listing.start, arcs, [None if weight == math.inf else weight for weight in listing.final_weights]]


def _unpack(start: int, arcs: list[Any], final_weights: list[float | None]) -> Listing:
    return Listing(
        start,
        [Arc(source, target, word, word, weight) for source, target, word, weight in arcs],
        [math.inf if weight is None else weight for weight in final_weights],
    )
