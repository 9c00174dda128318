"""What a bootstrap knows about each relation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import pynini

from er import notebook
from er.frames import Table, chosen_table
from fstpattern.automata.arcs import build_fst, join
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.slots import label_key
from fstpattern.automata.symbols import symbol_table
from fstpattern.errors import UnknownLabel, counted, some_of
from fstpattern.graph.results import Evidence
from fstpattern.lists.display import pattern_table
from fstpattern.lists.results import Pattern

if TYPE_CHECKING:
    import pandas

WRITTEN, HINTED = "written patterns", "around hints"
"""In the place of a trigger. No word has a space."""
_PAIRS_SHOWN = 15


@dataclass(frozen=True, slots=True)
class Pair:
    first: str
    second: str
    score: float
    count: int
    """Of the places where a pattern finds it."""
    patterns: Mapping[str, int] = field(repr=False)
    """The best first, each with the number of times."""
    evidence: Sequence[Evidence] = field(repr=False)
    problem: str = field(default="", repr=False)
    """Why a seed was of no use."""


@dataclass(frozen=True, eq=False, repr=False)
class PairList:
    """One relation: its new pairs and its patterns, both best first, and its automata by trigger."""

    label: str
    pairs: Sequence[Pair]
    patterns: Sequence[Pattern]
    seeds: Sequence[Pair]
    automata: Mapping[str, Automaton]
    symbols: pynini.SymbolTableView = field(default_factory=pynini.SymbolTable)
    """One numbering for all the relations of a model."""

    @cached_property
    def fst(self) -> pynini.Fst:
        """All of `automata` under one start state."""
        return build_fst(join(each.pruned for each in self.automata.values()), self.symbols).arcsort()

    def to_pandas(self, table: str = "pairs") -> "pandas.DataFrame":
        """`table` is "pairs", "patterns" or "seeds"."""
        return chosen_table(TABLES, table, self).to_pandas()

    def _repr_html_(self) -> str:
        facts = f"{counted(len(self.pairs), 'pair')} from {counted(len(self.seeds), 'seed')}"
        table = notebook.table(_pairs(self), _PAIRS_SHOWN, len(self.pairs))
        return notebook.block(notebook.title(self.label, facts), table)

    def __repr__(self) -> str:
        first = "; ".join(f"{pair.first}, {pair.second}" for pair in self.pairs[:3])
        return f"<PairList {self.label}: {counted(len(self.pairs), 'pair')}{': ' if first else ''}{first}>"


class PairLists(dict[str, PairList]):
    """By relation."""

    def __missing__(self, label: str) -> PairList:
        for known, own in self.items():
            if label_key(known) == label_key(str(label)):
                return own
        raise UnknownLabel(f'No relation is called "{label}". The bootstrap has: {some_of(self, 20) or "none"}.')


def numbered_together(lists: Sequence[PairList]) -> PairLists:
    symbols = symbol_table(word for own in lists for each in own.automata.values() for word in each.pruned.symbols)
    automata = ({key: replace(each, symbols=symbols) for key, each in own.automata.items()} for own in lists)
    return PairLists((own.label, replace(own, automata=next(automata), symbols=symbols)) for own in lists)


def _pairs(own: PairList) -> Table:
    def row(pair: Pair) -> tuple[object, ...]:
        best = pair.evidence[0]
        sentence = " ".join(best.text.split())
        return pair.first, pair.second, pair.score, sentence, best.document, pair.count, next(iter(pair.patterns))

    return Table(("first", "second", "score", "evidence", "document", "count", "best_pattern"), map(row, own.pairs))


def _seeds(own: PairList) -> Table:
    return Table(("first", "second", "count", "problem"), ((s.first, s.second, s.count, s.problem) for s in own.seeds))


TABLES = {"pairs": _pairs, "patterns": lambda own: pattern_table(own.patterns), "seeds": _seeds}
