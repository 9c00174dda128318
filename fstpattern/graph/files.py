"""A graph as JSON Lines, GraphML, and the two tables that Gephi and Neo4j import. docs/graphs.md has the fields."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

from fstpattern.formats.records import to_json
from fstpattern.graph.results import Edge, Evidence, Node
from fstpattern.storage.tables import save_table

NODE_FIELDS = {"label": "string", "type": "string", "count": "int", "spellings": "string"}
EDGE_FIELDS = {
    "label": "string",
    "weight": "double",
    "confidence": "double",
    "document": "string",
    "sentence": "string",
}
"""Each with its type in GraphML. Gephi shows `label`, and draws an edge as thick as its `weight`."""

_NOT_PLAIN_XML = re.compile("[&<>\x00-\x1f\ufffe\uffff]")
_XML_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_ESCAPES_A_QUOTE = re.compile(r'\\(?="|$)')


def node_fields(node: Node) -> tuple[str, str, int, str]:
    return node.name, node.type, node.count, "; ".join(node.spellings)


def edge_fields(edge: Edge) -> tuple[str, int, float, str, str]:
    """With its best sentence, on one line."""
    best = edge.evidence[0]
    return edge.relation, edge.count, edge.confidence, str(best.document), " ".join(best.text.split())


def write_files(folder: Path, nodes: Sequence[Node], edges: Sequence[Edge], symmetric: Collection[str]) -> None:
    with _opened(folder / "nodes.jsonl") as file:
        file.writelines(f"{to_json(node._asdict())}\n" for node in nodes)
    with _opened(folder / "edges.jsonl") as file:
        file.writelines(f"{to_json(_edge_record(edge))}\n" for edge in edges)
    save_table(folder / "nodes.csv", ("id", *NODE_FIELDS), (_cells(node.id, *node_fields(node)) for node in nodes), ",")
    rows = (_edge_row(edge, edge.relation in symmetric) for edge in edges)
    save_table(folder / "edges.csv", ("source", "target", "type", "kind", "head", "tail", *EDGE_FIELDS), rows, ",")
    with _opened(folder / "graph.graphml") as file:
        file.writelines(_graphml(nodes, edges))


def _opened(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="replace", newline="")


def _edge_record(edge: Edge) -> dict[str, Any]:
    head, tail = ({"id": node.id, "name": node.name, "type": node.type} for node in (edge.head, edge.tail))
    return edge._asdict() | {"head": head, "tail": tail, "evidence": list(map(_evidence_record, edge.evidence))}


def _evidence_record(evidence: Evidence) -> dict[str, Any]:
    document, start, text, spans, _, (head, tail, _, confidence) = evidence
    return {
        "document": document,
        "start": start,
        "text": text,
        "head": spans[head][:2],
        "tail": spans[tail][:2],
        "confidence": confidence,
    }


def _edge_row(edge: Edge, is_symmetric: bool) -> list[object]:
    """Gephi keeps edges between the same two nodes apart only if their `kind` differs."""
    head, tail, direction = edge.head, edge.tail, "Undirected" if is_symmetric else "Directed"
    return _cells(head.id, tail.id, direction, edge.relation, head.name, tail.name, *edge_fields(edge))


def _cells(*values: object) -> list[object]:
    """Neo4j and Gephi take a backslash to escape the quote after it, so a space parts the two."""
    return [_ESCAPES_A_QUOTE.sub(r"\\ ", each) if isinstance(each, str) and "\\" in each else each for each in values]


def _graphml(nodes: Sequence[Node], edges: Sequence[Edge]) -> Iterator[str]:
    """networkx's writer holds the whole tree in memory, and lets through characters that XML forbids."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for kind, fields in (("node", NODE_FIELDS), ("edge", EDGE_FIELDS)):
        for name, type_ in fields.items():
            yield f'<key id="{kind[0]}_{name}" for="{kind}" attr.name="{name}" attr.type="{type_}"/>\n'
    yield '<graph edgedefault="directed">\n'
    of_node = "".join(f'<data key="n_{name}">{{}}</data>' for name in NODE_FIELDS)
    of_edge = "".join(f'<data key="e_{name}">{{}}</data>' for name in EDGE_FIELDS)
    for node in nodes:
        yield f'<node id="{node.id}">{of_node.format(*map(_xml_text, node_fields(node)))}</node>\n'
    for number, edge in enumerate(edges):
        ends = f'source="{edge.head.id}" target="{edge.tail.id}"'
        yield f'<edge id="e{number}" {ends}>{of_edge.format(*map(_xml_text, edge_fields(edge)))}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _xml_text(value: object) -> str:
    return _NOT_PLAIN_XML.sub(_xml_escape, value) if isinstance(value, str) else str(value)


def _xml_escape(match: re.Match[str]) -> str:
    return _XML_ESCAPES.get(match[0], " ")
