"""The slides' experiment: how much lists help a tagger, as its training data grows."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fstpattern.formats.document import Document, Tokens

_STEP, _LEAST_TOKENS = 3, 2000


class Point(NamedTuple):
    test: str
    labels: str
    lists: str
    tokens: int
    precision: float
    recall: float
    f1: float


def token_count(documents: Iterable[Document]) -> int:
    return sum(len(document.tokens.starts) for document in documents if document.tokens)


def usual_sizes(total: int) -> list[int]:
    """All the tokens, a third of them, and so on."""
    return sorted({total, *(size for power in range(1, 5) if (size := total // _STEP**power) >= _LEAST_TOKENS)})


def first_tokens(documents: Iterable[Document], count: int) -> Iterator[Document]:
    """As many whole sentences as fit in `count` tokens. The documents have tokens, and no span leaves a sentence."""
    for document in documents:
        assert document.tokens is not None
        starts, ends, sentence_ends, _ = document.tokens
        if len(starts) > count:
            if len(sentence_ends := sentence_ends[: np.searchsorted(sentence_ends, count, side="right")]):
                size = sentence_ends[-1]
                spans = [span for span in document.spans if span.end <= ends[size - 1]]
                tokens = Tokens(starts[:size], ends[:size], sentence_ends)
                yield Document(document.id, document.text[: ends[size - 1]], spans, (), tokens)
            return
        count -= len(starts)
        yield document


def without_labels(documents: Sequence[Document], labels: Collection[str]) -> list[Document]:
    return [
        replace(each, spans=[span for span in each.spans if span.label not in labels], relations=())
        for each in documents
    ]
