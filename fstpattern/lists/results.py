"""What a run knows about each class."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import pynini

from er.frames import chosen_table
from fstpattern.automata.arcs import build_fst, join, paths_fst, unite
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.shapes import Shape
from fstpattern.automata.symbols import symbol_table
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.lists.display import TABLES, list_html
from fstpattern.lists.learned.boundaries import Boundaries
from fstpattern.text.documents import DocumentId
from fstpattern.text.words import Phrase

if TYPE_CHECKING:
    import pandas

CUT_OFF = 0.5
"""The least learned score of a name that is taken to be in its class."""
TRUSTED_PRECISION = 0.6
"""The least precision of a pattern that `apply` takes a new name from."""


@dataclass(frozen=True, slots=True)
class Example:
    """A name at `start:end` of a document. `before + text + after` is its sentence, cut short if very long."""

    document: DocumentId
    start: int
    end: int
    before: str
    text: str
    after: str
    pattern: str

    @property
    def sentence(self) -> str:
        return self.before + self.text + self.after


class Grounds(NamedTuple):
    """What a learned score rests on."""

    nearest_seeds: Sequence[str]
    shares: Mapping[str, float]
    """How much of the evidence is in its contexts, its topic and its spelling."""
    factors: Mapping[str, float]
    """What then raised or lowered it, and by how much."""


@dataclass(frozen=True, slots=True)
class Name:
    name: str
    score: float
    count: int
    patterns: Mapping[str, int] = field(repr=False)
    """The patterns that extract it, best first, each with the number of times."""
    examples: Sequence[Example] = field(repr=False)
    variant_of: str = ""
    """The seed or commoner name of which this is another spelling."""
    grounds: Grounds | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Pattern:
    pattern: str
    score: float
    seeds: int = 0
    """Distinct seeds of its own class that it extracts."""
    rivals: int = 0
    """Distinct seeds of other classes that it extracts."""
    count: int = 0
    """Its matches in the text, before overlaps are settled."""
    written: float = 0
    """The weight of the written pattern that it is a path of. 0 if it was only induced."""
    precision: float | None = None
    """The share of the names that it extracts that are in the class, where the method can tell."""

    @property
    def votes(self) -> float:
        """What it adds to the score of each name that it extracts."""
        return self.written or 1

    @property
    def path(self) -> Phrase:
        return tuple(self.pattern.split(" "))


@dataclass(frozen=True, slots=True)
class SeedReport:
    name: str
    count: int
    """How often it occurs in the text."""
    spellings: Sequence[str]
    ambiguous_with: Sequence[str]
    """Other classes that claim it, or the names outside its class that it is used like."""
    closest: str
    """Near spellings in the text, if it does not occur."""
    evidence: Name | None = field(repr=False)


class Written(NamedTuple):
    """A class's written patterns, whole, and those of their paths that the run put in its table."""

    acceptor: WrittenAcceptor
    paths: frozenset[Phrase]

    @classmethod
    def of(cls, acceptor: WrittenAcceptor, patterns: Sequence[Pattern]) -> "Written":
        return cls(acceptor, frozenset(pattern.path for pattern in patterns if pattern.written))


@dataclass(frozen=True, eq=False, repr=False)
class NameList:
    """One class: its new names and its patterns, both best first, and its automata by trigger."""

    label: str
    names: Sequence[Name]
    patterns: Sequence[Pattern]
    seeds: Sequence[SeedReport]
    induced: Mapping[str, Automaton]
    shape: Shape
    edited: Automaton | None = None
    """The class's `.fst` file, if the user changed it. It then stands in for all the induced automata."""
    deleted: frozenset[str] = frozenset()
    """Names that the user took out of the saved list. `apply` leaves out their mentions."""
    symbols: pynini.SymbolTableView = field(default_factory=pynini.SymbolTable)
    """The run's one numbering, which `share_symbols` fills in."""
    written: Written | None = None
    boundaries: Boundaries | None = None
    """What the default method learned about where names end. It then fills the slot, in the place of `shape`."""
    passed_over: Mapping[str, tuple[float, str]] = field(default_factory=dict)
    """The candidates that are not listed, best first, each with its score and the chief doubt about it."""
    rejected: frozenset[str] = frozenset()
    """Names that the user ruled out. None is in `names`."""
    accepted: frozenset[str] = frozenset()
    """Names that the user vouched for. The class stands for them, whatever their score."""
    decided: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The names in the user's table of decisions, each with the spellings that it stands for here."""
    ids: Mapping[str, str] = field(default_factory=dict)
    """The ids that tie seeds and accepted names to their synonyms, by name."""

    @property
    def automata(self) -> Mapping[str, Automaton]:
        return {self.edited.trigger: self.edited} if self.edited else self.induced

    def can_hold(self, phrase: Phrase) -> bool:
        """Whether the phrase is written as this class's names are."""
        return self.boundaries.fits(phrase) if self.boundaries else self.shape.fits([phrase])[0]

    @cached_property
    def fst(self) -> pynini.Fst:
        """All of `automata` under one start state."""
        return self.edited.fst if self.edited else self._induced_fst

    @cached_property
    def extractor(self) -> pynini.Fst:
        """The paths that find mentions: the listed patterns, weighted -ln of their share of the best score.

        A path that the user cut from the `.fst` is left out, and one that the user added is put in.
        """
        return self.extractor_of(self.patterns)

    def extractor_of(self, patterns: Sequence[Pattern]) -> pynini.Fst:
        """`extractor`, with only these of the listed patterns."""
        listed = patterns_fst(patterns, self.symbols)
        if not self.edited:
            return listed
        induced, edited = _language(self._induced_fst), self.edited.fst
        kept = pynini.intersect(listed, pynini.arcmap(edited, map_type="rmweight"))
        return unite([kept, pynini.difference(unite([listed, edited], self.symbols), induced)], self.symbols)

    @property
    def words(self) -> set[str]:
        """Every symbol that the automata and the patterns use."""
        automata = [*self.induced.values(), *self.automata.values()]
        return set().union(*(each.pruned.symbols for each in automata), *(each.path for each in self.patterns))

    def numbered_by(self, symbols: pynini.SymbolTableView) -> "NameList":
        induced = {trigger: replace(automaton, symbols=symbols) for trigger, automaton in self.induced.items()}
        edited = self.edited and replace(self.edited, symbols=symbols)
        return replace(self, induced=induced, edited=edited, symbols=symbols)

    @cached_property
    def _induced_fst(self) -> pynini.Fst:
        return build_fst(join(automaton.pruned for automaton in self.induced.values()), self.symbols).arcsort()

    def to_pandas(self, table: str = "names") -> "pandas.DataFrame":
        """`table` is "names", "patterns", "seeds" or "examples"."""
        return chosen_table(TABLES, table, self).to_pandas()

    def _repr_html_(self) -> str:
        return list_html(self)

    def __repr__(self) -> str:
        first = ", ".join(name.name for name in self.names[:5])
        return f"<NameList {self.label}: {len(self.names):,} names{': ' if first else ''}{first}>"


def plain_number(number: float) -> float:
    """A score as a table should show it: 3 rather than 3.0, and 0.3 rather than 0.30000000000000004."""
    rounded = float(f"{number:.6g}")
    return int(rounded) if rounded.is_integer() else rounded


def share_symbols(lists: Sequence[NameList]) -> list[NameList]:
    """Give all classes one numbering, of just the words that they use."""
    symbols = symbol_table(word for each in lists for word in each.words)
    return [each.numbered_by(symbols) for each in lists]


def patterns_fst(patterns: Sequence[Pattern], symbols: pynini.SymbolTableView) -> pynini.Fst:
    best = max((pattern.score for pattern in patterns), default=1)
    paths = ((pattern.path, math.log(best / pattern.score)) for pattern in patterns if pattern.score > 0)
    return paths_fst(paths, symbols).arcsort()


def _language(fst: pynini.Fst) -> pynini.Fst:
    return pynini.determinize(pynini.arcmap(fst, map_type="rmweight")).arcsort()
