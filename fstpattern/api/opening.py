"""The things that `apply` and `draw` both take: a run, an automaton, or the path of either."""

from pathlib import Path
from typing import NamedTuple, TypeAlias

import pynini

from fstpattern.api.run import Run, StrPath, load
from fstpattern.automata.arcs import Listing
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.fst_files import read_fst
from fstpattern.errors import InputError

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


def open_patterns(source: Patterns) -> Run | Bare:
    if isinstance(source, Run):
        return source
    if isinstance(source, Automaton):
        return Bare.of(source)
    if isinstance(source, pynini.Fst):
        return Bare(source, "", "name")
    path = Path(source)
    if not path.exists():
        raise InputError(f"{path}: no such run or file.")
    return load(path) if path.is_dir() else Bare(read_fst(path), path.name, path.stem)
