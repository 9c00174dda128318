"""A graph in a notebook: a picture of its best edges, and a table of them."""

from collections.abc import Collection, Sequence

from er import notebook
from er.frames import Table
from fstpattern.automata.drawing import quoted, render
from fstpattern.errors import counted
from fstpattern.graph.results import Edge, Node

_EDGES_DRAWN, _EDGES_LISTED, _LONGEST_LABEL = 15, 10, 32
_FILLS = ("#dfeaf7", "#dcefe5", "#f8e6d6", "#eee1f6", "#f9dfe8", "#d9eef1", "#f0edcf", "#ebe4de")


def graph_html(nodes: Sequence[Node], edges: Sequence[Edge], symmetric: Collection[str] = ()) -> str:
    """For a `_repr_html_`. `edges` come best first. The `symmetric` relations get no arrowhead."""
    facts = f"{counted(len(edges), 'edge')} among {counted(len(nodes), 'name')}"
    if not edges:
        table = Table(("name", "type", "mentions"), ((node.name, node.type, node.count) for node in nodes))
        return notebook.block(notebook.title("Graph", facts), notebook.table(table, _EDGES_LISTED, len(nodes)))
    if len(edges) > _EDGES_DRAWN:
        facts += f". The best {_EDGES_DRAWN} are drawn."
    picture = render(_to_dot(edges[:_EDGES_DRAWN], symmetric), "svg").decode()
    rows = ((edge.head.name, edge.relation, edge.tail.name, edge.count, edge.confidence) for edge in edges)
    return notebook.block(
        notebook.title("Graph", facts),
        f'<div style="overflow-x:auto">{picture[picture.index("<svg") :]}</div>',
        notebook.table(Table(("head", "relation", "tail", "count", "confidence"), rows), _EDGES_LISTED, len(edges)),
    )


def _to_dot(edges: Sequence[Edge], symmetric: Collection[str]) -> str:
    ends = {node.id: node for edge in edges for node in (edge.head, edge.tail)}
    types = sorted({node.type for node in ends.values()})
    lines = [
        "graph [rankdir=LR, nodesep=0.1, ranksep=0.25, pad=0.15]",
        'node [shape=box, style="rounded,filled", height=0.28, penwidth=0, fontname="Helvetica", fontsize=11]',
        'edge [color="#8d959d", fontcolor="#5d6875", fontname="Helvetica", fontsize=9, arrowsize=0.55]',
    ]
    for id, node in ends.items():
        fill = _FILLS[types.index(node.type) % len(_FILLS)]
        lines.append(f'{id} [label={_label(node.name)}, fillcolor="{fill}"]')
    for edge in edges:
        direction = "none" if edge.relation in symmetric else "forward"
        lines.append(f"{edge.head.id} -> {edge.tail.id} [label={_label(edge.relation)}, dir={direction}]")
    return "digraph relations {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _label(text: str) -> str:
    return quoted(notebook.shortened(" ".join(text.split()), _LONGEST_LABEL))
