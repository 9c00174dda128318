"""A graph of names and relations, and what can be done with it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from er.schema import Schema
from fstpattern.api.schemas import load_schema
from fstpattern.errors import counted
from fstpattern.formats.aligning import with_tokens
from fstpattern.formats.document import Document
from fstpattern.formats.reading import Labelled, read_labelled
from fstpattern.graph.aliases import AliasSource, read_aliases
from fstpattern.graph.building import GraphBuilder
from fstpattern.graph.files import EDGE_FIELDS, NODE_FIELDS, edge_fields, node_fields, write_files
from fstpattern.graph.results import Edge, Node
from fstpattern.kernels import no_collecting
from fstpattern.report.graph_page import write_graph_page
from fstpattern.storage.atomic import new_folder
from fstpattern.storage.manifest import GRAPH, Manifest, checksums_below
from fstpattern.text.locations import StrPath

if TYPE_CHECKING:
    import networkx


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
        """The graph of documents that already have spans and relations. `schema` tells which are symmetric."""
        symmetric = () if schema is None else load_schema(schema, encoding).symmetric
        builder = GraphBuilder({} if aliases is None else read_aliases(aliases, encoding), symmetric)
        with no_collecting():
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

    def save(self, folder: StrPath) -> None:
        """Write the folder whole or not at all: JSON Lines, GraphML, CSV and report.html."""
        with new_folder(Path(folder), GRAPH) as draft:
            write_graph(draft, self)

    def __repr__(self) -> str:
        return f"<Graph: {counted(len(self.nodes), 'node')}, {counted(len(self.edges), 'edge')}>"


def write_graph(draft: Path, graph: Graph) -> None:
    with no_collecting():
        write_files(draft, graph.nodes, graph.edges, graph.symmetric)
        write_graph_page(draft / "report.html", graph.nodes, graph.edges)
    Manifest(
        draft, GRAPH, checksums_below(draft, draft), {"nodes": len(graph.nodes), "edges": len(graph.edges)}
    ).write()


def _in_order(document: Document) -> Document:
    """With the spans in the order of the text, and the relations in that of their heads."""
    order = sorted(range(len(document.spans)), key=lambda number: document.spans[number][:2])
    place = {old: new for new, old in enumerate(order)}
    relations = [each._replace(head=place[each.head], tail=place[each.tail]) for each in document.relations]
    return replace(
        document, spans=[document.spans[old] for old in order], relations=sorted(relations, key=lambda each: each[:2])
    )
