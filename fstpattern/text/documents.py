"""Documents, in passages short enough to bound the memory that one takes."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

DocumentId = str | int

PASSAGE_CHARACTERS = 1 << 20
_SENTENCES_AT_ONCE = 4096
# From best to worst, the places at which a long document may be cut.
_CUTS = [re.compile(rf"(?s).*{cut}") for cut in (r"[.!?]\n", r"[a-z]{5}[.!?] ", r"[。\n]", r"\s")]


class Passage(NamedTuple):
    """A document, or the part of a long one that starts at character `offset`."""

    document: DocumentId
    offset: int
    text: str
    sentences: Sequence[Sequence[str]] | None = None
    """The tokens, if the user gave them. `text` is then these tokens with single spaces between them."""


def text_passages(document: DocumentId, pieces: Iterable[str]) -> Iterator[Passage]:
    """The passages of the document that `pieces` add up to. An empty document has one."""
    held: list[str] = []
    size = offset = 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if size > PASSAGE_CHARACTERS:
            text, start = "".join(held), 0
            while len(text) - start > PASSAGE_CHARACTERS:
                end = _cut(text, start + PASSAGE_CHARACTERS // 2, start + PASSAGE_CHARACTERS)
                yield Passage(document, offset + start, text[start:end])
                start = end
            held, size, offset = [text[start:]], len(text) - start, offset + start
    yield Passage(document, offset, "".join(held))


def token_passages(document: DocumentId, sentences: Iterable[Sequence[str]]) -> Iterator[Passage]:
    """The passages of a document that is already split into sentences and tokens."""
    held: list[Sequence[str]] = []
    texts: list[str] = []
    offset, rest = 0, filter(len, sentences)
    while more := list(islice(rest, _SENTENCES_AT_ONCE)):
        held += more
        texts += map(" ".join, more)
        while len(texts) > 1 and sum(map(len, texts[:-1])) + len(texts) - 1 > PASSAGE_CHARACTERS:
            ends = list(accumulate(len(text) + 1 for text in texts))
            count = bisect_right(ends, PASSAGE_CHARACTERS) + 1
            yield Passage(document, offset, " ".join(texts[:count]), held[:count])
            held, texts, offset = held[count:], texts[count:], offset + ends[count - 1]
    yield Passage(document, offset, " ".join(texts), held)


def encode(text: str) -> bytes:
    """UTF-8. Half an emoji, as cut-off JSON has, becomes one "?", so that offsets hold."""
    return text.encode(errors="replace")


def _cut(text: str, earliest: int, latest: int) -> int:
    matches = (cut.match(text, earliest, latest) for cut in _CUTS)
    return next((match.end() for match in matches if match), latest)
