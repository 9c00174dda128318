"""A part of a large text that is enough to learn from."""

import heapq
import random
from collections.abc import Iterable, Iterator

import numpy as np

from fstpattern.errors import counted, warn
from fstpattern.formats.document import Document
from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.tags import names_in
from fstpattern.text.documents import Passage

MOST_CHARACTERS, MOST_TOKENS = 10_000_000, 250_000
"""So much is labelled, and so much of that is trained on."""
LONGEST_SENTENCE = 2_000


class Sample:
    """A random choice of the passages that pass through, in bounded memory."""

    def __init__(self) -> None:
        self._kept: list[tuple[float, int, Passage]] = []

    def passing(self, passages: Iterable[Passage]) -> Iterator[Passage]:
        draws, size = random.Random(0), 0
        for number, passage in enumerate(passages):
            heapq.heappush(self._kept, (draws.random(), number, passage))
            size += len(passage.text) + 1
            while size > MOST_CHARACTERS and len(self._kept) > 1:
                size -= len(heapq.heappop(self._kept)[2].text) + 1
            yield passage

    def documents(self) -> list[Document]:
        return [
            Document(each.document, each.text)
            if each.sentences is None
            else Document.from_tokens(each.document, each.sentences)
            for _, _, each in sorted(self._kept, key=lambda kept: kept[1])
        ]


def without_runaways(batch: Batch) -> Batch:
    """A table or a blob that reads as one sentence would fill the sample, and the memory. Half always stay."""
    sizes = np.diff(batch.sentence_starts)
    is_kept = sizes <= max(LONGEST_SENTENCE, np.median(sizes) if len(sizes) else 0)
    if is_kept.all():
        return batch
    first = batch.starts[batch.sentence_starts[np.argmin(is_kept)] + 1]
    warn(
        f"Left {counted(int(np.count_nonzero(~is_kept)), 'sentence')} of over {LONGEST_SENTENCE:,} tokens out of "
        f'training. The first starts "{" ".join(batch.text[first : first + 40].split())}".'
    )
    return batch.only(np.repeat(is_kept, sizes))


def worth_training_on(batch: Batch, tags: Array, sections: Array) -> Array:
    """About `MOST_TOKENS` positions at most. Half are the sections richest in the rarer classes, and half are any."""
    names, classes = names_in(tags)
    sizes, owners = np.diff(sections), np.searchsorted(sections, names.starts, side="right") - 1
    richness = np.bincount(owners, 1 / np.bincount(classes)[classes], len(sizes)) / sizes
    is_kept = np.zeros(len(sizes), np.bool_)
    for order in (np.argsort(-richness, kind="stable"), np.random.default_rng(0).permutation(len(sizes))):
        order = order[~is_kept[order]]
        is_kept[order[np.cumsum(sizes[order]) - sizes[order] < MOST_TOKENS * len(tags) / batch.token_count / 2]] = True
    return np.repeat(is_kept, sizes)
