"""A run: the lists of all classes, and what can be done with them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from fstpattern.api.run_folder import read_run, write_run
from fstpattern.automata.brackets import Bracketer
from fstpattern.automata.grammar_files import Grammar
from fstpattern.automata.scanner import Scanner
from fstpattern.errors import InputError, some_of
from fstpattern.lists.mentions import Extractor
from fstpattern.lists.missing import nearest
from fstpattern.lists.results import Name, NameList
from fstpattern.text.words import fold

StrPath = str | os.PathLike[str]


class UnknownClass(InputError, KeyError):
    __str__ = InputError.__str__  # KeyError would put quotes around the message.


class Explanation(NamedTuple):
    """Why a name is in one class."""

    label: str
    name: Name
    rank: int | None
    """Its place in the list, from 1. A seed has none."""
    pattern_scores: Mapping[str, float]


class Run(Mapping[str, NameList]):
    """A `NameList` for each class: `run["country"].names`."""

    def __init__(self, lists: Sequence[NameList], grammar: Grammar, settings: Mapping[str, Any]) -> None:
        self._lists = {each.label: each for each in lists}
        self.grammar, self.settings = grammar, settings

    def __getitem__(self, label: str) -> NameList:
        if label not in self._lists:
            raise UnknownClass(f'No class is called "{label}". The run has: {some_of(self, 20)}.')
        return self._lists[label]

    def __iter__(self) -> Iterator[str]:
        return iter(self._lists)

    def __len__(self) -> int:
        return len(self._lists)

    def __repr__(self) -> str:
        return f"<Run: {', '.join(f'{label} ({len(each.names):,} names)' for label, each in self.items())}>"

    def save(self, folder: StrPath) -> None:
        """Write the run folder whole, or not at all. Files that the user added or edited there are kept."""
        write_run(Path(folder), list(self.values()), self.grammar, self.settings)

    def bracketer(self, label: str) -> Bracketer:
        """The class's extractor as one pynini transducer, with the helper that makes its input."""
        return Bracketer(self[label].extractor, self[label].shape)

    @cached_property
    def extractors(self) -> list[Extractor]:
        return list(map(_extractor, self.values()))


def _extractor(names: NameList) -> Extractor:
    if not names.written:
        return Extractor.of(names.label, names.extractor, names.shape, names.patterns)
    # Written patterns run whole, so that they also match in ways that the run's text did not show.
    acceptor, paths = names.written
    others = names.extractor_of([pattern for pattern in names.patterns if pattern.path not in paths])
    extractor = Extractor.of(names.label, others, names.shape, names.patterns)
    return extractor.with_written(Scanner(acceptor, names.shape), seen=paths)


def load(folder: StrPath) -> Run:
    """Open a saved run, with any edits to its lists, patterns and `.fst` files."""
    return Run(*read_run(Path(folder)))


def as_run(run: Run | StrPath) -> Run:
    return run if isinstance(run, Run) else load(run)


def explain(run: Run | StrPath, name: str) -> list[Explanation]:
    """The patterns and sentences behind a name or seed, in each class that has it. Its exact case comes first."""
    run = as_run(run)
    known = [explanation for each in run.values() for explanation in _explanations(each)]
    for key in (fold, _loosely):
        wanted = key(name)
        if found := [each for each in known if key(each.name.name) == wanted]:
            return sorted(found, key=lambda each: each.rank or 0)
    close = nearest(name, list(dict.fromkeys(each.name.name for each in known)))
    raise InputError(f'"{name}" is in no list of this run.' + (f" Closest: {some_of(close)}." if close else ""))


def _explanations(names: NameList) -> Iterator[Explanation]:
    scores = {pattern.pattern: pattern.score for pattern in names.patterns}
    for seed in names.seeds:
        yield Explanation(names.label, seed.evidence or Name(seed.name, 0, 0, {}, []), None, scores)
    for rank, name in enumerate(names.names, 1):
        yield Explanation(names.label, name, rank, scores)


def _loosely(name: str) -> str:
    return fold(name).casefold().replace(" ", "")
