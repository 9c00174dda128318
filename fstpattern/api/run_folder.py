"""A run on disk. docs/files.md describes the folder."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from fstpattern.api.packing import fields_of, pack_class, unpack_class
from fstpattern.api.run_decisions import (
    DECISIONS,
    SEEDS,
    WORDS,
    merged_decisions,
    read_run_decisions,
    remarks_of,
    with_seeds,
    words_of_run,
)
from fstpattern.api.run_tables import read_list, read_patterns
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.export import write_fst
from fstpattern.automata.fst_files import checked_patterns, read_fst
from fstpattern.automata.grammar_files import Grammar, parse_grammar
from fstpattern.automata.word_lists import MAX_ENTRY_TOKENS, WordList
from fstpattern.lists.deciding import with_decisions
from fstpattern.lists.decisions import Decisions
from fstpattern.lists.results import NameList, Pattern, SeedReport, share_symbols
from fstpattern.report.run_page import write_run_page
from fstpattern.storage.atomic import new_file, new_folder
from fstpattern.storage.filenames import file_stems
from fstpattern.storage.manifest import RUN, Manifest, checksum_of_file
from fstpattern.storage.records import require, typed
from fstpattern.storage.tables import save_table
from fstpattern.text.word_filter import WordFilter
from fstpattern.text.words import Phrase

_PAGE = "report.html"
_GRAMMAR = "learned/names.grammar"
_WORD_LISTS = "learned/word.lists"
_SEED_COLUMNS = ("class", "name", "count", "ambiguous", "ambiguous_with", "found_as", "closest")


@dataclass(frozen=True)
class _Class:
    name: str
    file: str
    shape: str
    edited: bool


@dataclass(frozen=True)
class _Details:
    settings: Mapping[str, Any]
    grammar: str
    classes: Sequence[_Class]
    word_lists: bool = False


def write_run(
    folder: Path,
    lists: Sequence[NameList],
    grammar: Grammar,
    settings: Mapping[str, Any],
    words: WordFilter,
    decisions: Decisions,
    given: Decisions,
) -> None:
    """The decisions in the folder overrule `decisions`, and those that were `given` overrule both."""
    stems = file_stems(each.label for each in lists)
    taken_in = {DECISIONS: checksum_of_file(folder / DECISIONS)} if (folder / DECISIONS).is_file() else {}
    with new_folder(folder, RUN, taken_in=taken_in) as draft:
        decisions = merged_decisions(folder, lists, decisions, given)
        lists = [with_decisions(each, decisions) for each in lists]
        for part in ("lists", "patterns", "automata", "learned"):
            (draft / part).mkdir()
        for each in lists:
            _write_class(draft, stems[each.label], each)
        save_table(draft / SEEDS, _SEED_COLUMNS, (_seed_row(c.label, s) for c in lists for s in c.seeds))
        write_run_page(draft / _PAGE, lists, settings)
        (draft / _GRAMMAR).write_bytes(grammar.source.encode())
        (draft / WORDS).write_bytes(words.bits)
        word_lists = {key: held for c in lists if c.written for key, held in c.written.acceptor.lists.items()}
        if word_lists:
            entries = {symbol: word_lists[symbol].entries for symbol in sorted(word_lists)}
            (draft / _WORD_LISTS).write_text(json.dumps(entries), "ascii")
        classes = [_Class(each.label, stems[each.label], each.shape.name, bool(each.edited)) for each in lists]
        details = asdict(_Details(settings, grammar.name, classes, bool(word_lists)))
        Manifest.seal(draft, RUN, details)
        if decisions or taken_in:  # After the manifest, since this file is the user's.
            with_seeds(decisions, lists).write(draft / DECISIONS, remarks_of(folder))


def read_run(folder: Path) -> tuple[list[NameList], Grammar, Mapping[str, Any], WordFilter]:
    """The run with the user's edits, but without the decisions made since it was saved."""
    manifest = Manifest.read(folder, RUN)
    with manifest.reading():
        details = typed(_Details, manifest.details)
        require(details.classes, *(entry.name.encode() for entry in details.classes))
        grammar = parse_grammar(manifest.verified(_GRAMMAR).read_bytes().decode(), details.grammar)
        stored = manifest.read_json(_WORD_LISTS, dict[str, list[Phrase]]) if details.word_lists else {}
        require(*(0 < len(entry) <= MAX_ENTRY_TOKENS and entry[0] for entries in stored.values() for entry in entries))
        word_lists = {symbol: WordList(entries) for symbol, entries in stored.items()}
        lists = [_read_class(manifest, entry, grammar, word_lists) for entry in details.classes]
        return share_symbols(lists), grammar, details.settings, words_of_run(manifest)


def refresh_page(folder: Path, lists: Sequence[NameList], settings: Mapping[str, Any]) -> None:
    """Bring the page in step with the decisions, unless the run has none, or the user changed it."""
    manifest = Manifest.read(folder, RUN)
    if not manifest.is_unchanged(_PAGE):
        return
    decisions = read_run_decisions(folder).for_classes(each.label for each in lists)
    with (
        new_file(folder / RUN.filename, is_ours=True) as manifest_draft,
        new_file(folder / _PAGE, is_ours=True) as draft,
    ):
        write_run_page(draft, [with_decisions(each, decisions) for each in lists], settings)
        replace(manifest, checksums={**manifest.checksums, _PAGE: checksum_of_file(draft)}).write(manifest_draft)


def _write_class(folder: Path, stem: str, names: NameList) -> None:
    rows = ((name.name, name.score, name.count, next(iter(name.patterns), ""), name.variant_of) for name in names.names)
    save_table(folder / f"lists/{stem}.tsv", ("name", "score", "count", "best_pattern", "variant_of"), rows)
    save_table(folder / f"patterns/{stem}.tsv", Pattern.__match_args__, map(fields_of, names.patterns))
    write_fst(names.fst, folder / f"automata/{stem}.fst")
    learned = json.dumps(pack_class(names), default=fields_of, check_circular=False)
    (folder / f"learned/{stem}.json").write_text(learned, "ascii")


def _read_class(manifest: Manifest, entry: _Class, grammar: Grammar, word_lists: Mapping[str, WordList]) -> NameList:
    label, stem, folder = entry.name, entry.file, manifest.folder
    saved = unpack_class(manifest.read_json(f"learned/{stem}.json", Any), label, entry.shape, grammar, word_lists)
    evidence = {name.name: name for name in saved.names}
    edited = None
    if entry.edited or not manifest.is_unchanged(f"automata/{stem}.fst"):
        path = folder / f"automata/{stem}.fst"
        edited = Automaton(label, "edited", checked_patterns(read_fst(path), str(path)))
    names = read_list(folder / f"lists/{stem}.tsv", evidence)
    patterns = read_patterns(folder / f"patterns/{stem}.tsv", {text for name in saved.names for text in name.patterns})
    deleted = (saved.deleted | set(evidence)) - {name.name for name in names}
    return replace(saved, names=names, patterns=patterns, edited=edited, deleted=deleted)


def _seed_row(label: str, seed: SeedReport) -> tuple[object, ...]:
    ambiguous = "yes" if seed.ambiguous_with else "no"
    others, spellings = "; ".join(seed.ambiguous_with), "; ".join(seed.spellings)
    return label, seed.name, seed.count, ambiguous, others, spellings, seed.closest
