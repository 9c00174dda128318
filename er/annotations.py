"""A sentence with its entities and the relations between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from er.marking import marked_html


class Entity(NamedTuple):
    """The tokens `start:end` of a sentence. Only a prediction has a confidence."""

    start: int
    end: int
    label: str
    confidence: float | None = None


class Relation(NamedTuple):
    """`head` and `tail` are indexes into the entities beside it."""

    head: int
    tail: int
    label: str
    confidence: float | None = None


@dataclass(frozen=True)
class Sentence:
    tokens: Sequence[str]
    entities: Sequence[Entity] = ()
    relations: Sequence[Relation] = ()
    pos: Sequence[str] | None = None
    """A part-of-speech tag for each token, if the data has them."""
    id: str | int | None = None
    """What a message calls the sentence."""

    def _repr_html_(self) -> str:
        starts = [0, *accumulate(len(token) + 1 for token in self.tokens)]
        spans = [(starts[start], starts[end] - 1, label, confidence) for start, end, label, confidence in self.entities]
        return marked_html(" ".join(self.tokens), spans, self.relations)
