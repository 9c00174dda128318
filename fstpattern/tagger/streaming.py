"""Tag any amount of text, a batch at a time, and give it back as documents."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from fstpattern.corpus.index import Index
from fstpattern.formats.document import Document, Relation, Span
from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.joining import Tagged
from fstpattern.tagger.matches import Stretches
from fstpattern.tagger.model import Model
from fstpattern.tagger.splitting import Splitting
from fstpattern.text.documents import Passage, text_passages
from fstpattern.text.tokenized import BETWEEN_PASSAGES, batches, by_size

BATCH_CHARACTERS = 2_000_000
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
