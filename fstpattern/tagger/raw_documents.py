"""Tokens for labelled documents that came as raw text. Training must not use a cut that tagging could not make."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from fstpattern.errors import warn
from fstpattern.formats.document import Document, Span
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.splitting import Splitting
from fstpattern.text.characters import CASELESS, kind_of

_BY_CHARACTER, _WORTH_A_WARNING = 0.25, 0.02
"""Shares of the spans that start or end inside a token."""


def split_for_training(documents: Sequence[Document]) -> tuple[list[Document], Splitting]:
    """The documents with tokens, and the splitting that gives them. Where names stand inside the words of a script
    without case, as in Chinese or Korean, each of its letters becomes a token."""
    splitting = Splitting.of(document for document in documents if document.tokens)
    raw = [document for document in documents if not document.tokens]
    if not raw:
        return list(documents), splitting
    split, total = _split(raw, splitting), sum(len(document.spans) for document in raw)
    if sum(kind_of(span.text[0]) == CASELESS for _, span in _inside_tokens(split)) > _BY_CHARACTER * total:
        splitting = replace(splitting, characters=True)
        split = _split(raw, splitting)
    if len(inside := _inside_tokens(split)) > _WORTH_A_WARNING * total:
        warn(
            f"{len(inside):,} of {total:,} spans start or end inside a token, and the tagger will miss such names in "
            f'raw text. The first: "{inside[0][1].text:.40}" in document {inside[0][0].id}.'
        )
    in_turn = iter(split)
    return [document if document.tokens else next(in_turn) for document in documents], splitting


def _split(documents: Sequence[Document], splitting: Splitting) -> list[Document]:
    batch = Batch.of_texts([document.text for document in documents], splitting)
    split = batch.tokens_by_text(np.zeros(len(documents), np.int64))
    return [replace(document, tokens=tokens) for document, tokens in zip(documents, split, strict=True)]


def _inside_tokens(documents: Sequence[Document]) -> list[tuple[Document, Span]]:
    inside = []
    for document in documents:
        assert document.tokens is not None
        edges = np.array([span[:2] for span in document.spans], np.int64).reshape(-1, 2)
        starts, ends, *_ = document.tokens
        is_inside = np.searchsorted(starts, edges) > np.searchsorted(ends, edges, "right")
        inside += [(document, span) for span in compress(document.spans, is_inside[:, 0] | is_inside[:, 1])]
    return inside
