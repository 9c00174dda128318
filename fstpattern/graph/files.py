"""A graph as JSON Lines, GraphML, and the two tables that Gephi and Neo4j import. docs/graphs.md has the fields."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

from fstpattern.formats.records import to_json
from fstpattern.graph.results import Edge, Evidence, Node
from fstpattern.storage.tables import guarded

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
    _write_table(folder / "nodes.csv", ("id", *NODE_FIELDS), ((node.id, *node_fields(node)) for node in nodes))
    rows = (_edge_row(edge, edge.relation in symmetric) for edge in edges)
    _write_table(folder / "edges.csv", ("source", "target", "type", "kind", "head", "tail", *EDGE_FIELDS), rows)
    with _opened(folder / "graph.graphml") as file:
        file.writelines(_graphml(nodes, edges, symmetric))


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


def _edge_row(edge: Edge, is_symmetric: bool) -> Sequence[object]:
    """Gephi keeps edges between the same two nodes apart only if their `kind` differs."""
    head, tail, direction = edge.head, edge.tail, "Undirected" if is_symmetric else "Directed"
    return head.id, tail.id, direction, edge.relation, head.name, tail.name, *edge_fields(edge)


def _write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Gephi and Neo4j take a backslash for an escape, so it is doubled. Neo4j undoes that only within quotes."""
    with _opened(path) as file:
        plain, quoted = (
            csv.writer(file, lineterminator="\n"),
            csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL),
        )
        plain.writerow(header)
        for row in map(guarded, rows):
            escaped = [cell.replace("\\", "\\\\") if isinstance(cell, str) else cell for cell in row]
            (plain if escaped == row else quoted).writerow(escaped)


def _graphml(nodes: Sequence[Node], edges: Sequence[Edge], symmetric: Collection[str]) -> Iterator[str]:
    """networkx's writer holds the whole tree in memory, and lets through characters that XML forbids.

    Gephi keeps edges between the same two nodes apart only if their attribute `label` differs.
    """
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for kind, fields in (("node", NODE_FIELDS), ("edge", EDGE_FIELDS)):
        for name, type_ in fields.items():
            yield f'<key id="{kind[0]}_{name}" for="{kind}" attr.name="{name}" attr.type="{type_}"/>\n'
    is_undirected = edges and all(edge.relation in symmetric for edge in edges)
    yield f'<graph edgedefault="{"undirected" if is_undirected else "directed"}">\n'
    of_node = "".join(f'<data key="n_{name}">{{}}</data>' for name in NODE_FIELDS)
    of_edge = "".join(f'<data key="e_{name}">{{}}</data>' for name in EDGE_FIELDS)
    for node in nodes:
        yield f'<node id="{node.id}">{of_node.format(*map(_xml_text, node_fields(node)))}</node>\n'
    for number, edge in enumerate(edges):
        kind = _xml_text(edge.relation).replace('"', "&quot;")
        ends = f'source="{edge.head.id}" target="{edge.tail.id}" label="{kind}"'
        ends += ' directed="false"' * (edge.relation in symmetric)
        yield f'<edge id="e{number}" {ends}>{of_edge.format(*map(_xml_text, edge_fields(edge)))}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _xml_text(value: object) -> str:
    return _NOT_PLAIN_XML.sub(_xml_escape, value) if isinstance(value, str) else str(value)


def _xml_escape(match: re.Match[str]) -> str:
    return _XML_ESCAPES.get(match[0], " ")
