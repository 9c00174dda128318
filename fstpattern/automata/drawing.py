"""Draw any FST, with the strongest arcs standing out."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pynini

from fstpattern.automata.arcs import Arc, Listing, build_fst, list_arcs
from fstpattern.automata.pruning import arc_posteriors, check_converges
from fstpattern.automata.sizes import DEFAULT_MAX_ARCS
from fstpattern.automata.slots import Slot
from fstpattern.automata.strongest import strongest_arcs
from fstpattern.automata.symbols import EPSILON, RESERVED, SLOT, symbol_table
from fstpattern.errors import InputError, counted

FORMATS = ("svg", "png", "pdf", "dot")

_INK, _SLOT_INK, _PRUNED_INK, _PRUNED_TEXT = "#33475b", "#d9480f", "#c8cdd2", "#8d959d"
_LONGEST_LABEL = 40


def to_dot(fst: pynini.Fst, title: str, max_arcs: int = DEFAULT_MAX_ARCS, unpruned: Listing | None = None) -> str:
    """DOT source for `fst`. Given the automaton as it was before pruning, draw that, with what went in grey."""
    removed: set[int] = set()
    if unpruned:
        fst, removed = _with_removed_arcs(list_arcs(fst), unpruned)
    listing = list_arcs(fst)
    try:
        check_converges(fst)
        posteriors, legend = arc_posteriors(fst), "Thicker arcs have a higher posterior."
    except OverflowError:
        posteriors, legend = [0.0] * len(listing.arcs), "The weights are too large for posteriors."
    except InputError:
        posteriors, legend = [0.0] * len(listing.arcs), "A cycle has probability 1 or more: no posteriors."
    kept = [arc for arc in range(len(listing.arcs)) if arc not in removed]
    shown = strongest_arcs(listing, posteriors, kept, max_arcs - min(len(removed), max_arcs // 3), set())
    if removed:
        room = min(max_arcs, len(shown) + max_arcs // 2)
        shown = strongest_arcs(listing, posteriors, range(len(listing.arcs)), room, shown)
    notes = [legend, *["Grey arcs were pruned."] * bool(removed)]
    if hidden := len(listing.arcs) - len(shown):
        notes.append(f"{hidden:,} of {counted(len(listing.arcs), 'arc')} hidden.")
    strongest = max(posteriors, default=0) or 1
    edges = [(listing.arcs[arc], posteriors[arc] / strongest, arc in removed) for arc in sorted(shown)]
    return _dot_source(listing, edges, f"{title}\n{' '.join(notes)}")


def render(dot: str, format: str) -> bytes:
    if format == "dot":
        return dot.encode()
    import pygraphviz

    graph = pygraphviz.AGraph(string=dot)
    if format == "png":
        graph.graph_attr["dpi"] = "120"
    with _standard_error_closed():
        picture: bytes = graph.draw(format=format, prog="dot")
    return picture


@contextmanager
def _standard_error_closed() -> Iterator[None]:
    """Graphviz brings an old fontconfig, which prints a complaint about each newer system setting."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _with_removed_arcs(pruned: Listing, unpruned: Listing) -> tuple[pynini.Fst, set[int]]:
    """The unpruned FST, and its arcs that lie on no path of the pruned one."""
    symbols = symbol_table(unpruned.symbols)
    whole = build_fst(unpruned, symbols)
    numbered = whole.copy().set_output_symbols(None)
    count = 0
    for state in whole.states():
        numbered.delete_arcs(state)
        for arc in whole.arcs(state):
            count += 1
            numbered.add_arc(state, pynini.Arc(arc.ilabel, count, arc.weight, arc.nextstate))
    used = pynini.compose(build_fst(pruned, symbols).arcsort("olabel"), numbered)
    return whole, set(range(count)) - {arc.olabel - 1 for state in used.states() for arc in used.arcs(state)}


def _dot_source(listing: Listing, edges: Sequence[tuple[Arc, float, bool]], caption: str) -> str:
    lines = [
        f'graph [rankdir=LR, nodesep=0.12, ranksep=0.3, pad=0.2, fontname="Helvetica", fontsize=12, '
        f'fontcolor="{_INK}", labelloc=b, label={quoted(caption)}]',
        f'node [shape=circle, label="", width=0.2, color="{_INK}", penwidth=1.3]',
        'edge [fontname="Helvetica", fontsize=13, arrowsize=0.55]',
    ]
    if listing.start != pynini.NO_STATE_ID:
        lines.append(f'{listing.start} [style=filled, fillcolor="{_INK}"]')
    drawn = {listing.start, *(state for arc, _, _ in edges for state in arc[:2])}
    lines += [f"{state} [shape=doublecircle, width=0.14]" for state in sorted(drawn & listing.finals.keys())]
    for arc, strength, is_removed in edges:
        is_slot = arc.input == SLOT or bool(Slot.of(arc.input) and arc.input not in RESERVED)
        ink, text = (_PRUNED_INK, _PRUNED_TEXT) if is_removed else [_SLOT_INK if is_slot else _INK] * 2
        # A comma is easy to miss beside a line.
        is_bold = not is_removed and (is_slot or not any(map(str.isalnum, arc.input)))
        style = ", style=dashed" * is_removed + ', fontname="Helvetica-Bold", fontsize=15' * is_bold
        lines.append(
            f"{arc.source} -> {arc.target} [label={quoted(f' {_label(arc)} ')}, "
            f'penwidth={0.7 + 4 * strength:.2f}, color="{ink}", fontcolor="{text}"{style}]'
        )
    return "digraph automaton {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _label(arc: Arc) -> str:
    sides = ("ε" if symbol == EPSILON else symbol for symbol in dict.fromkeys((arc.input, arc.output)))
    return ":".join(side if len(side) <= _LONGEST_LABEL else f"{side[:_LONGEST_LABEL]}…" for side in sides)


def quoted(text: str) -> str:
    """Graphviz gives a meaning to backslashes and entities, and SVG cannot hold control characters."""
    printable = "".join(character if character.isprintable() or character == "\n" else "�" for character in text)
    escaped = printable.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;").replace("\n", "\\n")
    return f'"{escaped}"'
