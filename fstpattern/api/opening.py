"""The things that `apply` and `draw` both take: a run, an automaton, the path of either, or a pattern file."""

from pathlib import Path
from typing import NamedTuple, TypeAlias

import pynini

from fstpattern.api.run import Run, load
from fstpattern.automata.arcs import Listing
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.built_in import built_in_files
from fstpattern.automata.fst_files import is_fst_file, read_fst
from fstpattern.automata.pattern_files import PATTERNS_SUFFIX, PatternFile, load_patterns
from fstpattern.errors import InputError, some_of
from fstpattern.storage.manifest import RUN
from fstpattern.text.locations import StrPath

Patterns: TypeAlias = Run | Automaton | pynini.Fst | StrPath


class Bare(NamedTuple):
    """An automaton on its own. `label` is the class of its mentions."""

    fst: pynini.Fst
    title: str
    label: str
    unpruned: Listing | None = None

    @classmethod
    def of(cls, automaton: Automaton) -> "Bare":
        return cls(automaton.fst, automaton.title, automaton.label, automaton.unpruned)


def open_patterns(source: Patterns, encoding: str = "utf-8") -> Run | Bare | PatternFile:
    if isinstance(source, Run):
        return source
    if isinstance(source, Automaton):
        return Bare.of(source)
    if isinstance(source, pynini.Fst):
        return Bare(source, "", "name")
    path, built_in = Path(source), built_in_files(PATTERNS_SUFFIX)
    if path.is_file() and is_fst_file(path):
        return Bare(read_fst(path), path.name, path.stem)
    # A folder of text may well have an example's name. Only a run takes that name over.
    if path.is_file() or (str(source) in built_in and not RUN.is_at(path)):
        return load_patterns(source, encoding)
    if not path.is_dir():
        raise InputError(f"{path}: no such run or file. Built-in patterns: {some_of(built_in)}.")
    return load(path)
