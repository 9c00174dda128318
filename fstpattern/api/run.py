"""A run: the lists of all classes, and what can be done with them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from er.frames import chosen_table, stacked
from fstpattern.api.run_decisions import read_run_decisions
from fstpattern.api.run_folder import read_run, write_run
from fstpattern.automata.brackets import Bracketer
from fstpattern.automata.grammar_files import Grammar
from fstpattern.automata.scanner import Scanner
from fstpattern.automata.shapes import SlotFiller
from fstpattern.errors import UnknownLabel, some_of
from fstpattern.lists.deciding import with_decisions
from fstpattern.lists.decisions import Decision, Decisions
from fstpattern.lists.display import TABLES, run_html
from fstpattern.lists.mentions import Extractor, Standing
from fstpattern.lists.results import NameList
from fstpattern.text.locations import StrPath
from fstpattern.text.word_filter import WordFilter

if TYPE_CHECKING:
    import pandas


class Run(Mapping[str, NameList]):
    """A `NameList` for each class: `run["country"].names`."""

    def __init__(
        self,
        lists: Sequence[NameList],
        grammar: Grammar,
        settings: Mapping[str, Any],
        words: WordFilter,
        decisions: Iterable[Decision] = (),
        given: Iterable[Decision] = (),
    ) -> None:
        self._lists = {each.label: each for each in lists}
        self.grammar, self.settings = grammar, settings
        self.words = words
        """Lets `explain` tell that a word was never in the text."""
        self.decisions = Decisions(decisions)
        """What the user accepted and rejected."""
        self._given = Decisions(given)

    def __getitem__(self, label: str) -> NameList:
        if label not in self._lists:
            raise UnknownLabel(f'No class is called "{label}". The run has: {some_of(self, 20)}.')
        return self._lists[label]

    def __iter__(self) -> Iterator[str]:
        return iter(self._lists)

    def __len__(self) -> int:
        return len(self._lists)

    def __repr__(self) -> str:
        return f"<Run: {', '.join(f'{label} ({len(each.names):,} names)' for label, each in self.items())}>"

    def _repr_html_(self) -> str:
        return run_html(list(self.values()))

    def to_pandas(self, table: str = "names") -> "pandas.DataFrame":
        """What `NameList.to_pandas` gives, for all classes, with a first column `class`."""
        return stacked("class", {label: chosen_table(TABLES, table, each) for label, each in self.items()}).to_pandas()

    def save(self, folder: StrPath) -> None:
        """Write the run folder whole, or not at all. Files that the user added or edited there are kept.

        So are the decisions there, unless the seeds or rejections that this run was given say otherwise.
        """
        write_run(
            Path(folder), list(self.values()), self.grammar, self.settings, self.words, self.decisions, self._given
        )

    def bracketer(self, label: str) -> Bracketer:
        """The class's extractor as one pynini transducer, with the helper that makes its input."""
        return Bracketer(self[label].extractor, self[label].shape)

    @cached_property
    def extractors(self) -> list[Extractor]:
        # Classes with equal boundaries share one object, since comparing two would take longer than a short text does.
        shared = {each.boundaries: each.boundaries for each in self.values()}
        return [_extractor(each, shared[each.boundaries] or each.shape) for each in self.values()]


def _extractor(names: NameList, filler: SlotFiller) -> Extractor:
    # Written patterns run whole, so that they also match in ways that the run's text did not show.
    seen = names.written.paths if names.written else frozenset()
    induced = names.extractor_of([pattern for pattern in names.patterns if pattern.path not in seen])
    extractor = Extractor.of(names.label, induced, filler, names.patterns)
    if names.boundaries:
        extractor = replace(extractor, standing=Standing.of(names))
    return extractor.with_written(Scanner(names.written.acceptor, filler), seen) if names.written else extractor


def load(folder: StrPath) -> Run:
    """Open a saved run, with its decisions and any edits to its lists, patterns and `.fst` files."""
    lists, grammar, settings, words = read_run(Path(folder))
    decisions = read_run_decisions(Path(folder)).for_classes(each.label for each in lists)
    return Run([with_decisions(each, decisions) for each in lists], grammar, settings, words, decisions)


def as_run(run: Run | StrPath) -> Run:
    return run if isinstance(run, Run) else load(run)
