"""What every format is read into and written from, and what a tagger gives."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from er.annotations import Entity
from er.annotations import Relation as Relation
from er.frames import Table, chosen_table
from er.marking import marked_html
from fstpattern.kernels import Array
from fstpattern.text.documents import DocumentId

if TYPE_CHECKING:
    import pandas

UNNAMED_CLASS, UNNAMED_RELATION = "ENT", "REL"
"""The labels of what a file marks without saying what it is."""


class Span(NamedTuple):
    """The characters `start:end` of a document. Only a prediction has a confidence."""

    start: int
    end: int
    label: str
    text: str
    confidence: float | None = None


class Tokens(NamedTuple):
    """Token n is the characters `starts[n]:ends[n]`. Each of `sentence_ends` is the number of the token after one."""

    starts: Array
    ends: Array
    sentence_ends: Array
    pos: Sequence[str] | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tokens) and all(map(np.array_equal, self, other))  # type: ignore[arg-type]

    def __ne__(self, other: object) -> bool:
        return not self == other


@dataclass(frozen=True)
class Document:
    """Where a format has tokens alone, `text` is those tokens with one space between each two."""

    id: DocumentId
    text: str
    spans: Sequence[Span] = ()
    relations: Sequence[Relation] = ()
    """Their heads and tails are indexes into `spans`."""
    tokens: Tokens | None = None
    """None if the text is yet to be split."""

    @classmethod
    def from_tokens(
        cls,
        id: DocumentId,
        sentences: Sequence[Sequence[str]],
        entities: Sequence[Entity] = (),
        relations: Sequence[Relation] = (),
        pos: Sequence[str] | None = None,
    ) -> "Document":
        """`entities` and `pos` count tokens from the start of the document."""
        words = list(chain.from_iterable(sentences))
        text = " ".join(words)
        sizes = np.fromiter(map(len, words), np.int64, len(words))
        ends = (sizes + 1).cumsum() - 1
        starts = ends - sizes
        spans = []
        for first, last, label, confidence in entities:
            start, end = starts.item(first), ends.item(last - 1)
            spans.append(Span(start, end, label, text[start:end], confidence))
        sentence_ends = np.array(list(accumulate(map(len, sentences))), np.int64)
        return cls(id, text, spans, list(relations), Tokens(starts, ends, sentence_ends, pos))

    def words(self) -> list[str]:
        """The text of each token. There are none before the text is split."""
        if self.tokens is None:
            return []
        text = self.text
        return [
            text[start:end] for start, end in zip(self.tokens.starts.tolist(), self.tokens.ends.tolist(), strict=True)
        ]

    def sentences(self) -> list[list[str]]:
        """`words`, sentence by sentence."""
        words, ends = self.words(), self.tokens.sentence_ends.tolist() if self.tokens else []
        return [words[start:end] for start, end in pairwise([0, *ends])]

    def to_pandas(self, table: str = "spans") -> "pandas.DataFrame":
        """`table` is "spans" or "relations". Each row has the document's id, so that tables can be concatenated."""
        return chosen_table({"spans": _span_table, "relations": _relation_table}, table, self).to_pandas()

    def _repr_html_(self) -> str:
        spans = [(span.start, span.end, span.label, span.confidence) for span in self.spans]
        return marked_html(self.text, spans, self.relations)


@dataclass(frozen=True)
class Continuation(Document):
    """More of the document before it, which is too long to hold whole. It starts at that one's character `offset`.

    Its own spans and tokens count from its own start.
    """

    offset: int = 0


def offset_of(document: Document) -> int:
    return document.offset if isinstance(document, Continuation) else 0


def with_continuations(documents: Iterable[Document]) -> Iterator[tuple[Document, Iterator[Document] | None]]:
    """Each document, and its continuations if it has any. Those must be taken before the next document is."""
    starts = 0

    def number_of(document: Document) -> int:
        nonlocal starts
        starts += not offset_of(document)
        return starts

    for _, sections in groupby(documents, number_of):
        first, second = next(sections), next(sections, None)  # noqa: B031
        yield first, chain([second], sections) if second else None  # noqa: B031


class Spans(list[Span]):
    """A plain list, but for knowing its `text`. A notebook shows that, with the spans marked."""

    def __init__(self, spans: Iterable[Span] = (), text: str = "") -> None:
        super().__init__(spans)
        self.text = text

    def to_pandas(self) -> "pandas.DataFrame":
        return Table(Span._fields, self).to_pandas()

    def _repr_html_(self) -> str:
        return Document(0, self.text, self)._repr_html_()


def _span_table(document: Document) -> Table:
    return Table(("document", *Span._fields), ((document.id, *span) for span in document.spans))


def _relation_table(document: Document) -> Table:
    def end(place: int) -> tuple[str, str, int]:
        span = document.spans[place]
        return span.text, span.label, span.start

    rows = (
        (document.id, *end(head), label, *end(tail), confidence) for head, tail, label, confidence in document.relations
    )
    columns = ("head", "head_label", "head_start", "relation", "tail", "tail_label", "tail_start")
    return Table(("document", *columns, "confidence"), rows)
