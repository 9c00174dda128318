"""From documents with spans and relations to nodes and edges."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from fstpattern.formats.document import Document, Relation, Span
from fstpattern.graph.aliases import Aliases
from fstpattern.graph.merging import Mention, Merger
from fstpattern.graph.results import Edge, Evidence, Node

MOST_EVIDENCE = 5
_LONGEST_QUOTE, _MARGIN = 1000, 100
"""In characters. Of a longer sentence, a relation quotes its own stretch."""


@dataclass(slots=True)
class _Tally:
    count: int = 0
    evidence: list[Evidence] = field(default_factory=list)

    def add(self, count: int, evidence: Sequence[Evidence]) -> None:
        """Of sentences that are as sure, the earlier stays. A copy of a sentence is no more evidence."""
        self.count += count
        for each in evidence:
            kept = self.evidence
            if len(kept) == MOST_EVIDENCE and _confidence(each) <= _confidence(kept[-1]):
                continue
            distinct: dict[str, Evidence] = {}
            for other in sorted([*kept, each], key=_confidence, reverse=True) if kept else [each]:
                distinct.setdefault(other.text, other)
            self.evidence = list(distinct.values())[:MOST_EVIDENCE]


class GraphBuilder:
    """Memory grows with the distinct names and relations, and not with their mentions."""

    def __init__(self, aliases: Aliases, symmetric: Collection[str]) -> None:
        self._merger, self._symmetric = Merger(aliases), symmetric
        self._tallies: defaultdict[tuple[Mention, str, Mention], _Tally] = defaultdict(_Tally)

    def read(self, document: Document) -> Document:
        """Count a document that has tokens, and pass it on."""
        mentions = self._merger.read(document)
        for (head, tail, label, _), evidence in _evidence_in(document) if document.relations else ():
            self._tallies[mentions[head], label, mentions[tail]].add(1, [evidence])
        return document

    def finish(self) -> tuple[list[Node], list[Edge]]:
        """Edges that are stated most often come first, and then the surest."""
        nodes, node_of = self._merger.nodes()
        merged: dict[tuple[int, str, int], _Tally] = {}
        for (one, label, other), tally in self._tallies.items():
            head, tail = node_of[one].id, node_of[other].id
            key = (tail, label, head) if label in self._symmetric and tail < head else (head, label, tail)
            if head != tail and merged.setdefault(key, tally) is not tally:
                merged[key].add(tally.count, tally.evidence)
        edges = [
            Edge(nodes[head], label, nodes[tail], tally.count, _confidence(tally.evidence[0]), tally.evidence)
            for (head, label, tail), tally in merged.items()
        ]
        return nodes, sorted(edges, key=lambda edge: (-edge.count, -edge.confidence))


def _confidence(evidence: Evidence) -> float:
    """A relation that a person marked has none, and counts as certain."""
    return 1.0 if evidence.relation.confidence is None else evidence.relation.confidence


def _evidence_in(document: Document) -> Iterator[tuple[Relation, Evidence]]:
    """The relations of one sentence share its text and spans. The document's spans are in the order of the text."""
    assert document.tokens is not None
    starts, ends, sentence_ends, _ = document.tokens
    lasts = ends[sentence_ends - 1].tolist()
    firsts = [starts.item(0), *starts[sentence_ends[:-1]].tolist()]
    spans, span_starts = document.spans, [span.start for span in document.spans]

    def stretch(relation: Relation) -> tuple[int, int]:
        head, tail = spans[relation.head], spans[relation.tail]
        start, end = min(head.start, tail.start), max(head.end, tail.end)
        first, last = firsts[bisect_right(firsts, start) - 1], lasts[bisect_right(firsts, end - 1) - 1]
        return (
            (first, last) if last - first <= _LONGEST_QUOTE else (max(first, start - _MARGIN), min(last, end + _MARGIN))
        )

    for (start, end), group in groupby(document.relations, stretch):
        first, last = bisect_right(span_starts, start - 1), bisect_right(span_starts, end - 1)
        text, given = document.text[start : max(end, spans[last - 1].end)], list(group)
        inside = [Span(span.start - start, span.end - start, *span[2:]) for span in spans[first:last]]
        relations = [Relation(each.head - first, each.tail - first, *each[2:]) for each in given]
        for relation, own in zip(given, relations, strict=True):
            yield relation, Evidence(document.id, start, text, inside, relations, own)
