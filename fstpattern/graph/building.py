"""From documents with spans and relations to nodes and edges."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from fstpattern.corpus.bounds import Bound
from fstpattern.formats.document import Document, Relation, Span, offset_of
from fstpattern.graph.aliases import Aliases
from fstpattern.graph.merging import Mention, Merger
from fstpattern.graph.quotes import Quote, Quoted
from fstpattern.graph.results import Edge, Evidence, Node
from fstpattern.storage.scratch import Spool

MOST_NAMES, MOST_EDGES = 1_000_000, 1_000_000
"""Before spellings and short forms are merged."""
_ADVICE = "The documents that extract saves still have every one."
MOST_EVIDENCE = 5
_LONGEST_QUOTE, _MARGIN = 1000, 100
"""In characters. Of a longer sentence, a relation quotes its own stretch."""


@dataclass(slots=True)
class _Tally:
    count: int = 0
    quotes: list[Quote] = field(default_factory=list)

    def would_keep(self, confidence: float) -> bool:
        return len(self.quotes) < MOST_EVIDENCE or confidence > self.quotes[-1].confidence

    def add(self, count: int, quotes: Sequence[Quote]) -> None:
        """Of sentences that are as sure, the earlier stays. A copy of a sentence is no more evidence."""
        self.count += count
        if quotes:
            distinct: dict[int, Quote] = {}
            for quote in sorted([*self.quotes, *quotes], key=attrgetter("confidence"), reverse=True):
                distinct.setdefault(quote.text_key, quote)
            self.quotes = list(distinct.values())[:MOST_EVIDENCE]


class GraphBuilder:
    """Memory grows with the distinct names and relations up to their bounds, and not with their mentions."""

    def __init__(self, aliases: Aliases, symmetric: Collection[str]) -> None:
        self._merger, self._symmetric, self._spool = Merger(aliases), symmetric, Spool()
        self._tallies: defaultdict[tuple[Mention, str, Mention], _Tally] = defaultdict(_Tally)
        self._most_names = Bound(MOST_NAMES, "distinct names", _ADVICE)
        self._most_edges = Bound(MOST_EDGES, "distinct edges", _ADVICE)

    def read(self, document: Document) -> Document:
        """Count a document that has tokens, and pass it on."""
        mentions = self._merger.read(document)
        for (head, tail, label, _), evidence in _evidence_in(document) if document.relations else ():
            tally, confidence = self._tallies[mentions[head], label, mentions[tail]], _confidence(evidence)
            tally.add(1, [Quote.of(evidence, confidence, self._spool)] if tally.would_keep(confidence) else [])
        if gone := self._merger.keep_within(self._most_names):
            for key in [key for key in self._tallies if key[0] in gone or key[2] in gone]:
                del self._tallies[key]
        for key in self._most_edges.excess(self._tallies, lambda tally: tally.count + tally.quotes[0].confidence):
            del self._tallies[key]
        return document

    def finish(self) -> tuple[list[Node], list[Edge]]:
        """Edges that are stated most often come first, and then the surest."""
        nodes, node_of = self._merger.nodes()
        merged: dict[tuple[int, str, int], _Tally] = {}
        for (one, label, other), tally in self._tallies.items():
            head, tail = node_of[one].id, node_of[other].id
            key = (tail, label, head) if label in self._symmetric and tail < head else (head, label, tail)
            if head != tail and merged.setdefault(key, tally) is not tally:
                merged[key].add(tally.count, tally.quotes)
        edges = [
            Edge(
                nodes[head], label, nodes[tail], each.count, each.quotes[0].confidence, Quoted(each.quotes, self._spool)
            )
            for (head, label, tail), each in merged.items()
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
            yield relation, Evidence(document.id, offset_of(document) + start, text, inside, relations, own)
