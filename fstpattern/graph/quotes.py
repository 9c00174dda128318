"""The sentences behind edges. They are most of a graph's size, so they wait on disk until they are asked for."""

import pickle
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, overload

from fstpattern.formats.document import Relation, Span
from fstpattern.graph.results import Evidence
from fstpattern.storage.scratch import Spool


class Quote(NamedTuple):
    """Enough of an `Evidence` to rank it, and where the rest is."""

    confidence: float
    text_key: int
    start: int
    stop: int

    @classmethod
    def of(cls, evidence: Evidence, confidence: float, spool: Spool) -> "Quote":
        document, start, text, spans, relations, relation = evidence
        # Plain tuples are several times as quick to store.
        plain = document, start, text, list(map(tuple, spans)), list(map(tuple, relations)), tuple(relation)
        place = spool.add(pickle.dumps(plain))
        return cls(confidence, hash(text), place.start, place.stop)

    def read(self, spool: Spool) -> Evidence:
        document, start, text, spans, relations, relation = pickle.loads(spool.read(slice(self.start, self.stop)))
        spans, relations = list(map(Span._make, spans)), list(map(Relation._make, relations))
        return Evidence(document, start, text, spans, relations, Relation._make(relation))


class Quoted(Sequence[Evidence]):
    """It compares, prints and is copied as the list that it stands for."""

    __slots__ = ("_quotes", "_spool")

    def __init__(self, quotes: Sequence[Quote], spool: Spool) -> None:
        self._quotes, self._spool = quotes, spool

    def __len__(self) -> int:
        return len(self._quotes)

    @overload
    def __getitem__(self, place: int) -> Evidence: ...
    @overload
    def __getitem__(self, place: slice) -> list[Evidence]: ...
    def __getitem__(self, place: int | slice) -> Evidence | list[Evidence]:
        return list(self)[place] if isinstance(place, slice) else self._quotes[place].read(self._spool)

    def __iter__(self) -> Iterator[Evidence]:
        return (quote.read(self._spool) for quote in self._quotes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)
