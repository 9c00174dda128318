"""What a graph is made of."""

from collections.abc import Sequence
from typing import NamedTuple

from fstpattern.formats.document import Relation, Span
from fstpattern.text.documents import DocumentId


class Node(NamedTuple):
    """All the mentions of one name."""

    id: int
    """Its place among the nodes, which are in order of `count`."""
    name: str
    type: str
    count: int  # type: ignore[assignment]
    """Of mentions."""
    spellings: Sequence[str]
    """The other ways in which it was written, commonest first."""


class Evidence(NamedTuple):
    """A sentence that states a relation. It starts at the character `start` of its document."""

    document: DocumentId
    start: int
    text: str
    spans: Sequence[Span]
    """All of the sentence's. Their offsets count characters of `text`."""
    relations: Sequence[Relation]
    """All of the sentence's. Their heads and tails are indexes into `spans`."""
    relation: Relation
    """The one that this is evidence for."""


class Edge(NamedTuple):
    """All the statements of one relation between two nodes."""

    head: Node
    relation: str
    tail: Node
    count: int  # type: ignore[assignment]
    """Of statements."""
    confidence: float
    """That of the surest statement."""
    evidence: Sequence[Evidence]
    """The surest few, best first."""
