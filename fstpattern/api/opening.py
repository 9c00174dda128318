"""The things that `apply` and `draw` both take: a run, an automaton, the path of either, or a pattern file."""

import os
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pynini

from fstpattern.api.pair_folder import read_pair_lists
from fstpattern.api.run import Run, load
from fstpattern.automata.arcs import Listing
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.built_in import built_in_files
from fstpattern.automata.fst_files import is_fst_file, read_fst
from fstpattern.automata.pattern_files import PATTERNS_SUFFIX, PatternFile, load_patterns
from fstpattern.errors import InputError, some_of
from fstpattern.graph.pairs.results import PairLists
from fstpattern.storage.manifest import RELATION_MODEL, RUN, Manifest
from fstpattern.text.locations import StrPath

Patterns: TypeAlias = Run | PairLists | Automaton | pynini.Fst | StrPath


class Bare(NamedTuple):
    """An automaton on its own. `label` is the class of its mentions."""

    fst: pynini.Fst
    title: str
    label: str
    unpruned: Listing | None = None

    @classmethod
    def of(cls, automaton: Automaton) -> "Bare":
        return cls(automaton.fst, automaton.title, automaton.label, automaton.unpruned)


def open_patterns(source: Patterns, encoding: str = "utf-8") -> Run | PairLists | Bare | PatternFile:
    if isinstance(source, Run | PairLists):
        return open_lists(source)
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
    return open_lists(path)


def open_lists(source: Run | PairLists | StrPath) -> Run | PairLists:
    """A run, or what a bootstrap found."""
    if isinstance(source, Run):
        return source
    if not isinstance(source, str | os.PathLike | PairLists):
        raise InputError(f"Expected a run, a model's pair_lists or the path of either, but found {source!r:.60}.")
    if not isinstance(source, PairLists) and not RELATION_MODEL.is_at(Path(source)):
        return load(source)
    lists = source if isinstance(source, PairLists) else read_pair_lists(Manifest.read(Path(source), RELATION_MODEL))
    if not lists:
        raise InputError("This model was trained on labels, so it has no patterns. One from relations bootstrap has.")
    return lists
