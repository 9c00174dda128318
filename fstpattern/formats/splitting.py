"""Tokens and sentences for documents that came as raw text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from fstpattern.formats.document import Document, Tokens
from fstpattern.kernels import Array
from fstpattern.text.documents import PASSAGE_CHARACTERS, Passage, text_passages
from fstpattern.text.located import in_characters
from fstpattern.text.tokenized import batches, by_size, tokenize


def split_documents(documents: Iterable[Document]) -> Iterator[Document]:
    """The documents in order, each with tokens. Those that lack them go through the tokeniser together."""
    for some in by_size(documents, PASSAGE_CHARACTERS):
        yield from some if all(document.tokens for document in some) else _split(some)


def _split(documents: Sequence[Document]) -> Iterator[Document]:
    texts = (document.text if document.tokens is None else "" for document in documents)
    passages = chain.from_iterable(text_passages(number, [text]) for number, text in enumerate(texts))
    found = map(_find_tokens, batches(passages, PASSAGE_CHARACTERS))
    owners, starts, ends, is_last = map(np.concatenate, zip(*found, strict=True))
    bounds = np.searchsorted(owners, np.arange(len(documents) + 1)).tolist()
    for document, (first, last) in zip(documents, pairwise(bounds), strict=True):
        tokens = Tokens(starts[first:last], ends[first:last], is_last[first:last].nonzero()[0] + 1)
        yield replace(document, tokens=tokens) if document.tokens is None else document


def _find_tokens(batch: Sequence[Passage]) -> tuple[Array, Array, Array, Array]:
    """For each token: its document, its start and end in characters, and whether it ends a sentence."""
    shard = tokenize(batch)
    starts, ends, is_last = shard.word_edges()
    passages = np.searchsorted(shard.passage_starts, starts, side="right") - 1
    shifts = (shard.passage_offsets - in_characters(shard.text, shard.passage_starts))[passages]
    return (
        np.array(shard.documents)[passages],
        in_characters(shard.text, starts) + shifts,
        in_characters(shard.text, ends) + shifts,
        is_last,
    )
