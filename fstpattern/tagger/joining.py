"""Put the tagged passages of a long document together again."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from fstpattern.formats.document import Continuation, Document, Relation, Span, Tokens

SECTION_CHARACTERS = 4_000_000

Tagged = tuple[int, Document]
"""A document, or its part from this character on. Its spans and tokens count from the document's start."""


def whole_documents(parts: Iterable[Tagged], in_sections: bool = False) -> Iterator[Document]:
    """With `in_sections`, a very long one has `Continuation`s."""
    held: list[Tagged] = []
    for offset, document in parts:
        if held and not offset:
            yield _section(held, 0)
            held = []
        elif held and in_sections and offset - held[0][0] >= SECTION_CHARACTERS:
            yield _section(held, offset)
            held = []
        held.append((offset, document))
    if held:
        yield _section(held, 0)


def _section(parts: Sequence[Tagged], next_offset: int) -> Document:
    offset, whole = parts[0][0], _joined(parts, next_offset) if next_offset or len(parts) > 1 else parts[0][1]
    if not offset:
        return whole
    spans = [Span(span.start - offset, span.end - offset, *span[2:]) for span in whole.spans]
    tokens = whole.tokens and whole.tokens._replace(
        starts=whole.tokens.starts - offset, ends=whole.tokens.ends - offset
    )
    return Continuation(whole.id, whole.text, spans, whole.relations, tokens, offset)


def _joined(parts: Sequence[Tagged], next_offset: int) -> Document:
    documents, offsets = [document for _, document in parts], [offset for offset, _ in parts[1:]]
    # One space parts the passages of a document that came as tokens.
    padded = (each.text.ljust(end - offset) for (offset, each), end in zip(parts, [*offsets, next_offset], strict=True))
    spans: list[Span] = []
    relations: list[Relation] = []
    for each in documents:
        relations += [Relation(own.head + len(spans), own.tail + len(spans), *own[2:]) for own in each.relations]
        spans += each.spans
    whole = replace(documents[0], text="".join(padded), spans=spans, relations=relations or ())
    if len(parts) == 1 or not (split := [each.tokens for each in documents if each.tokens]):
        return whole
    starts, ends, sentence_ends, _ = zip(*split, strict=True)
    before = itertools.accumulate(map(len, starts), initial=0)
    sentences = np.concatenate([own + count for own, count in zip(sentence_ends, before, strict=False)])
    return replace(whole, tokens=Tokens(np.concatenate(starts), np.concatenate(ends), sentences))
