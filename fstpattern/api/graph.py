"""A graph of names and relations, and what can be done with it."""

import os
import shutil
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from er.frames import Table, chosen_table
from er.schema import Schema
from fstpattern.api.schemas import load_schema
from fstpattern.errors import counted
from fstpattern.formats.aligning import with_tokens
from fstpattern.formats.document import Document
from fstpattern.formats.reading import Labelled, read_labelled
from fstpattern.graph.aliases import AliasSource, read_aliases
from fstpattern.graph.building import GraphBuilder
from fstpattern.graph.files import EDGE_FIELDS, NODE_FIELDS, edge_fields, node_fields, write_files
from fstpattern.graph.results import Edge, Evidence, Node
from fstpattern.report.graph_display import graph_html
from fstpattern.report.graph_page import write_graph_page
from fstpattern.storage.atomic import new_folder
from fstpattern.storage.manifest import GRAPH, Manifest
from fstpattern.text.documents import DocumentId
from fstpattern.text.locations import StrPath

if TYPE_CHECKING:
    import networkx
    import pandas

DOCUMENTS = "documents.jsonl"


@dataclass(frozen=True, repr=False)
class Graph:
    nodes: Sequence[Node]
    """Commonest first. Names that are in no relation are among them."""
    edges: Sequence[Edge]
    """Those stated most often first, and then the surest."""
    symmetric: Collection[str] = ()
    """The relations that have no direction. Each such edge stands once."""

    @classmethod
    def of(
        cls,
        labelled: Labelled,
        *,
        aliases: AliasSource | None = None,
        schema: Schema | StrPath | None = None,
        encoding: str = "utf-8",
    ) -> "Graph":
        """The graph of documents that already have spans and relations. `schema` tells which are symmetric.

        The documents in a graph's own folder need none.
        """
        symmetric = _saved_symmetric(labelled) if schema is None else load_schema(schema, encoding).symmetric
        builder = GraphBuilder({} if aliases is None else read_aliases(aliases, encoding), symmetric)
        for document in with_tokens(read_labelled(labelled, encoding)):
            builder.read(_in_order(document))
        return cls(*builder.finish(), symmetric)

    def to_networkx(self) -> "networkx.MultiDiGraph[int]":
        """Nodes are their ids, and an edge's key is its relation. Each has the fields of GraphML, and its own."""
        import networkx

        graph: networkx.MultiDiGraph[int] = networkx.MultiDiGraph()
        for node in self.nodes:
            graph.add_node(node.id, name=node.name, **dict(zip(NODE_FIELDS, node_fields(node), strict=True)))
        for edge in self.edges:
            fields = dict(zip(EDGE_FIELDS, edge_fields(edge), strict=True))
            graph.add_edge(
                edge.head.id, edge.tail.id, edge.relation, count=edge.count, evidence=edge.evidence, **fields
            )
        return graph

    def to_pandas(self, table: str = "edges") -> "pandas.DataFrame":
        """The "edges" with their best sentences, the "nodes", or all the "evidence"."""
        return chosen_table(_TABLES, table, self).to_pandas()

    def save(self, folder: StrPath) -> None:
        """Write the folder whole or not at all: JSON Lines, GraphML, CSV and report.html. Its documents stay."""
        with new_folder(Path(folder), GRAPH) as draft:
            if Path(folder, DOCUMENTS).is_file():
                shutil.copy(Path(folder, DOCUMENTS), draft)
            write_graph(draft, self)

    def __repr__(self) -> str:
        return f"<Graph: {counted(len(self.nodes), 'node')}, {counted(len(self.edges), 'edge')}>"

    def _repr_html_(self) -> str:
        return graph_html(self.nodes, self.edges, self.symmetric)


def _edge_table(graph: Graph) -> Table:
    columns = ("head", "relation", "tail", "count", "confidence", "document", "sentence")
    return Table(
        columns, ((*_names(edge), edge.count, edge.confidence, *_quote(edge.evidence[0])) for edge in graph.edges)
    )


def _evidence_table(graph: Graph) -> Table:
    rows = ((*_names(edge), each.relation.confidence, *_quote(each)) for edge in graph.edges for each in edge.evidence)
    return Table(("head", "relation", "tail", "confidence", "document", "sentence"), rows)


def _names(edge: Edge) -> tuple[str, str, str]:
    return edge.head.name, edge.relation, edge.tail.name


def _quote(evidence: Evidence) -> tuple[DocumentId, str]:
    return evidence.document, evidence.text


_TABLES: dict[str, Callable[[Graph], Table]] = {
    "edges": _edge_table,
    "nodes": lambda graph: Table(Node._fields, graph.nodes),
    "evidence": _evidence_table,
}


def write_graph(draft: Path, graph: Graph) -> None:
    write_files(draft, graph.nodes, graph.edges, graph.symmetric)
    write_graph_page(draft / "report.html", graph.nodes, graph.edges, graph.symmetric)
    Manifest.seal(draft, GRAPH, {"symmetric": sorted(graph.symmetric)})


def _saved_symmetric(labelled: Labelled) -> list[str]:
    if isinstance(labelled, str | os.PathLike) and GRAPH.is_at(folder := Path(labelled).parent):
        return list(Manifest.read(folder, GRAPH).details["symmetric"])
    return []


def _in_order(document: Document) -> Document:
    """With the spans in the order of the text, and the relations in that of their heads."""
    order = sorted(range(len(document.spans)), key=lambda number: document.spans[number][:2])
    place = {old: new for new, old in enumerate(order)}
    relations = [each._replace(head=place[each.head], tail=place[each.tail]) for each in document.relations]
    return replace(
        document, spans=[document.spans[old] for old in order], relations=sorted(relations, key=lambda each: each[:2])
    )
