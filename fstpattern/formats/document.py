"""What every format is read into and written from, and what a tagger gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from er.annotations import Relation
from fstpattern.kernels import Array
from fstpattern.text.documents import DocumentId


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
