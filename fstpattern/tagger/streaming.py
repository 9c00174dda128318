"""Tag any amount of text, a batch at a time, and give it back as documents."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from fstpattern.corpus.index import Index
from fstpattern.formats.document import Continuation, Document, Relation, Span, Tokens
from fstpattern.kernels import Array, no_collecting
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.matches import Stretches
from fstpattern.tagger.model import Model
from fstpattern.tagger.splitting import Splitting
from fstpattern.text.documents import Passage, text_passages
from fstpattern.text.tokenized import BETWEEN_PASSAGES, batches, by_size

BATCH_CHARACTERS, SECTION_CHARACTERS = 2_000_000, 4_000_000
CONFIDENCE_DIGITS = 4

_new_span = partial(tuple.__new__, Span)  # Twice as quick as `Span`, and there is one for every few tokens.


class Pieces(NamedTuple):
    """What a batch is made of: either passages, or documents that have tokens."""

    items: Sequence[Passage | Document]
    batch: Batch | None = None

    def as_batch(self, splitting: Splitting) -> Batch:
        if self.batch:
            return self.batch
        if isinstance(self.items[0], Document):
            return Batch.of_documents(self.items)  # type: ignore[arg-type]
        return Batch.of_passages(self.items, splitting)  # type: ignore[arg-type]


class Wanted(NamedTuple):
    confidence: bool
    tokens: bool


class Labelled(NamedTuple):
    names: Stretches
    labels: Sequence[str]
    classes: Array
    confidences: Array | None


class Stated(NamedTuple):
    """Relations, whose heads and tails count the names of a batch."""

    labels: Sequence[str]
    heads: Array
    tails: Array
    relations: Array
    confidences: Array


Item = TypeVar("Item")
Tagged = tuple[int, Document]
"""A document, or its part from this character on. Its spans and tokens count from the document's start."""


def pieces_of_passages(passages: Iterable[Passage]) -> Iterator[Pieces]:
    return map(Pieces, batches(passages, BATCH_CHARACTERS))


def pieces_of_documents(documents: Iterable[Document]) -> Iterator[Pieces]:
    for is_raw, group in itertools.groupby(documents, lambda document: document.tokens is None):
        if is_raw:
            yield from pieces_of_passages(each for raw in group for each in text_passages(raw.id, [raw.text]))
        else:
            yield from map(Pieces, by_size(group, BATCH_CHARACTERS))


def pieces_of_index(index: Index, splitting: Splitting) -> Iterator[Pieces]:
    for shard in map(index.shard_text, range(index.shards)):
        batch = Batch.of_shard(shard, splitting)
        bounds = itertools.pairwise([*batch.text_starts.tolist(), len(batch.text) + len(BETWEEN_PASSAGES)])
        texts = (batch.text[start : end - len(BETWEEN_PASSAGES)] for start, end in bounds)
        yield Pieces(list(map(Passage, shard.documents, shard.passage_offsets.tolist(), texts)), batch)


@no_collecting()
def tag_pieces(model: Model, wanted: Wanted, pieces: Pieces) -> tuple[int, list[Tagged]]:
    """The number of tokens, and each item with its spans."""
    batch = pieces.as_batch(model.splitting)
    found = model.find(batch, wanted.confidence)
    labelled = Labelled(found.names, model.labels, found.classes, found.confidences if wanted.confidence else None)
    return batch.token_count, documents_of(pieces, batch, labelled, wanted.tokens)


def documents_of(
    pieces: Pieces, batch: Batch, labelled: Labelled, with_tokens: bool, stated: Stated | None = None
) -> list[Tagged]:
    """A document keeps the tokens that it came with."""
    names, labels, classes, confidences = labelled
    owners = batch.texts_at(names.starts)
    first, last = batch.starts[names.starts], batch.ends[names.ends - 1]
    offsets = np.array([item.offset if isinstance(item, Passage) else 0 for item in pieces.items])
    shifts, text = (offsets - batch.text_starts)[owners], batch.text
    columns = (
        (first + shifts).tolist(),
        (last + shifts).tolist(),
        map(labels.__getitem__, classes.tolist()),
        [text[start:end] for start, end in zip(first.tolist(), last.tolist(), strict=True)],
        [None] * len(first) if confidences is None else confidences.round(CONFIDENCE_DIGITS).tolist(),
    )
    spans = _by_owner(list(map(_new_span, zip(*columns, strict=True))), owners, len(offsets))
    relations = _relations(stated, owners, len(offsets)) if stated else itertools.repeat(())
    split = batch.tokens_by_text(offsets) if with_tokens else itertools.repeat(None)
    return [
        (item.offset, Document(item.document, item.text, own, related, tokens))
        if isinstance(item, Passage)
        else (0, Document(item.id, item.text, own, related, item.tokens))
        for item, own, related, tokens in zip(pieces.items, spans, relations, split, strict=False)
    ]


def _relations(stated: Stated, owners: Array, count: int) -> Iterator[list[Relation]]:
    order = np.lexsort((stated.tails, stated.heads))
    own = owners[stated.heads[order]]
    heads, tails = ((ends[order] - np.searchsorted(owners, own)).tolist() for ends in (stated.heads, stated.tails))
    labels = map(stated.labels.__getitem__, stated.relations[order].tolist())
    confidences = stated.confidences[order].round(CONFIDENCE_DIGITS).tolist()
    return _by_owner(list(map(Relation, heads, tails, labels, confidences)), own, count)


def _by_owner(items: list[Item], owners: Array, count: int) -> Iterator[list[Item]]:
    bounds = itertools.pairwise(np.searchsorted(owners, np.arange(count + 1)).tolist())
    return (items[start:end] for start, end in bounds)


def whole_documents(parts: Iterable[Tagged], in_sections: bool = False) -> Iterator[Document]:
    """Put a long document's passages together again. With `in_sections`, a very long one has `Continuation`s."""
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
    spans = [_new_span((start - offset, end - offset, *rest)) for start, end, *rest in whole.spans]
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
