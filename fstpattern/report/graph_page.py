"""A graph's page: a picture of any part of it, its edges and names, and the sentences behind each edge."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from fstpattern.errors import counted
from fstpattern.graph.results import Edge, Evidence, Node
from fstpattern.report.page import write_page
from fstpattern.text.locations import StrPath

MOST_EDGES = 50_000
MOST_NODES = 50_000
"""The commonest. The ends of the edges on the page come on top of these."""


def write_graph_page(
    path: StrPath, nodes: Sequence[Node], edges: Sequence[Edge], symmetric: Collection[str] = ()
) -> None:
    """`nodes` come commonest first and `edges` best first. The `symmetric` relations get no arrowhead.

    `templates/graph.js` reads the rows that are made here.
    """
    best = edges[:MOST_EDGES]
    ends = {node.id for edge in best for node in (edge.head, edge.tail)}
    shown = [node for place, node in enumerate(nodes) if place < MOST_NODES or node.id in ends]
    places = {node.id: place for place, node in enumerate(shown)}
    degrees = Counter(end for edge in edges for end in {edge.head.id, edge.tail.id})
    types, relations = _numbered([node.type for node in shown]), _numbered([edge.relation for edge in best])
    summary = {
        "types": list(types),
        "relations": list(relations),
        "symmetric": sorted(symmetric),
        "nodes": [(node.name, types[node.type], node.count, degrees[node.id], node.spellings) for node in shown],
        "edges": [
            (places[head.id], relations[relation], places[tail.id], count, _rounded(confidence))
            for head, relation, tail, count, confidence, _ in best
        ],
        "allNodes": len(nodes),
        "allEdges": len(edges),
    }
    details = ([_sentence(each) for each in edge.evidence] for edge in best)
    write_page(
        Path(path),
        "graph",
        ("parts", "picture", "sentences"),
        summary,
        details,
        title=f"Graph of {counted(len(edges), 'edge')}",
    )


def _numbered(labels: Sequence[str]) -> dict[str, int]:
    """The commonest is 0."""
    return {label: number for number, (label, _) in enumerate(Counter(labels).most_common())}


def _sentence(evidence: Evidence) -> object:
    head, tail, label, confidence = evidence.relation
    spans = [(span.start, span.end, span.label) for span in evidence.spans]
    others = [each[:3] for each in evidence.relations if each[:3] != (head, tail, label)]
    return (
        str(evidence.document),
        evidence.start,
        evidence.text,
        spans,
        [(head, tail, label), *others],
        _rounded(confidence),
    )


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(float(confidence), 3)
