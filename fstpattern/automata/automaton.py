"""An automaton as users meet it."""

from dataclasses import dataclass, field
from functools import cached_property

import pynini

from fstpattern.automata.arcs import Listing, build_fst


@dataclass(frozen=True, eq=False)
class Automaton:
    """A trigger's pruned automaton. It reads left to right, and draws itself in a notebook."""

    label: str
    trigger: str
    pruned: Listing
    unpruned: Listing | None = None
    symbols: pynini.SymbolTableView = field(default_factory=pynini.SymbolTable)

    @property
    def title(self) -> str:
        return f"{self.label}: {self.trigger}"

    @cached_property
    def fst(self) -> pynini.Fst:
        """An acceptor with standard arcs, sorted, with weights -ln p and the run's symbol table."""
        return build_fst(self.pruned, self.symbols).arcsort()

    def __repr__(self) -> str:
        return f"<Automaton {self.title}: {len(self.pruned.final_weights)} states, {len(self.pruned.arcs)} arcs>"

    def _repr_svg_(self) -> str:
        from fstpattern.automata.drawing import render, to_dot

        return render(to_dot(self.fst, self.title), "svg").decode()
