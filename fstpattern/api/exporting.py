"""A run's automata, for OpenFst and pynini, and its names, for spaCy."""

from pathlib import Path

from fstpattern.api.opening import open_lists
from fstpattern.api.run import Run
from fstpattern.api.spacy_patterns import write_ruler_patterns
from fstpattern.automata.export import write_att, write_far, write_fst, write_symbols
from fstpattern.errors import InputError, some_of
from fstpattern.graph.pairs.results import PairLists
from fstpattern.storage.atomic import new_folder
from fstpattern.storage.filenames import file_stems
from fstpattern.storage.manifest import Format, Manifest
from fstpattern.text.locations import StrPath

# Each has its own manifest, so that several can share a folder.
_FORMATS = {
    name: Format("export", f".{name}-export.json", version=1) for name in ("fst", "att", "far", "brackets", "spacy")
}
_SYMBOLS = "symbols.txt"


def export(run: Run | PairLists | StrPath, folder: StrPath, *, format: str = "fst") -> list[Path]:
    """Write `symbols.txt` and the automata, and return the automata's paths.

    `fst` and `att` give `<class>/<trigger>.fst` or `.att`, `far` gives `<class>.far` with the triggers as
    keys, and `brackets` gives `<class>.brackets.fst`, the class's extractor as one transducer.
    `spacy` gives just `patterns.jsonl`, the run's names for an EntityRuler.
    """
    if format not in _FORMATS:
        raise InputError(f'No export format is called "{format}". Known: {some_of(_FORMATS)}.')
    run = open_lists(run)
    if isinstance(run, PairLists) and format in ("brackets", "spacy"):
        raise InputError(f'Only a run exports as "{format}". Patterns with two slots export as fst, att or far.')
    with new_folder(Path(folder), _FORMATS[format], alongside=list(_FORMATS.values())) as draft:
        if isinstance(run, Run) and format == "spacy":
            write_ruler_patterns(run, draft / "patterns.jsonl")
        else:
            _write_automata(run, draft, format)
        manifest = Manifest.seal(draft, _FORMATS[format], {})
    return [Path(folder, name) for name in sorted(manifest.checksums) if name != _SYMBOLS]


def _write_automata(run: Run | PairLists, draft: Path, format: str) -> None:
    for label, stem in file_stems(run).items():
        if isinstance(run, Run) and format == "brackets":
            write_fst(run.bracketer(label).fst, draft / f"{stem}.brackets.fst")
            continue
        fsts = {trigger: automaton.fst for trigger, automaton in run[label].automata.items()}
        if format == "far" and fsts:
            write_far(fsts, draft / f"{stem}.far")
        elif fsts:
            (draft / stem).mkdir()
            for trigger, name in file_stems(fsts).items():
                (write_att if format == "att" else write_fst)(fsts[trigger], draft / stem / f"{name}.{format}")
    write_symbols(run[next(iter(run))].symbols, draft / _SYMBOLS)
