"""The way back from tokens to their documents and characters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array, kernel
from fstpattern.text.documents import DocumentId
from fstpattern.text.words import END_ID, START_ID


class Place(NamedTuple):
    """A stretch of a document, with offsets in characters."""

    document: DocumentId
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Located:
    """`tokens` holds word ids, with each sentence between `<s>` and `</s>`.

    `starts` and `lengths` place each token in `text`, in bytes. Each passage has a document, the character
    offset in that document at which it starts, and the byte at which it starts in `text`.
    """

    tokens: Array
    starts: Array
    lengths: Array
    text: Array
    documents: Sequence[DocumentId]
    passage_offsets: Array
    passage_starts: Array

    def word_edges(self) -> tuple[Array, Array, Array]:
        """For each token but the markers: its start and end in bytes, and whether it ends a sentence."""
        positions = np.flatnonzero(self.tokens > END_ID)
        starts = self.starts[positions].astype(np.int64)
        return starts, starts + self.lengths[positions], self.tokens[positions + 1] == END_ID

    def surroundings(self, starts: Array, ends: Array, reach: int) -> tuple[Array, Array]:
        """These spans, grown by up to `reach` tokens on each side, but not past their sentences' markers."""
        steps = np.arange(1, reach + 1)
        at_start = self.tokens.take(starts[:, None] - steps, mode="clip") == START_ID
        at_end = self.tokens.take(ends[:, None] + steps - 1, mode="clip") == END_ID
        at_start[:, -1] = at_end[:, -1] = True
        return starts - 1 - at_start.argmax(axis=1), ends + 1 + at_end.argmax(axis=1)

    def places(self, starts: Array, ends: Array) -> list[Place]:
        """Where these spans of tokens stand in their documents."""
        first = self.starts[starts].astype(np.int64)
        last = self.starts[ends - 1].astype(np.int64) + self.lengths[ends - 1]
        passages = np.searchsorted(self.passage_starts, first, side="right") - 1
        before = np.empty(len(first), np.int64)
        _count_characters(self.text, self.passage_starts[passages], first, np.argsort(first, kind="stable"), before)
        offsets = (self.passage_offsets[passages] + before).tolist()
        data = self.text.data
        texts = [str(data[start:end], "utf-8") for start, end in zip(first.tolist(), last.tolist(), strict=True)]
        return [
            Place(self.documents[passage], offset, offset + len(text), text)
            for passage, offset, text in zip(passages.tolist(), offsets, texts, strict=True)
        ]


def in_characters(text: Array, offsets: Array) -> Array:
    """Turn offsets in the bytes of UTF-8 text into offsets in its characters."""
    tails = np.flatnonzero(text & 0xC0 == 0x80)
    return offsets - np.searchsorted(tails, offsets) if len(tails) else offsets


def in_bytes(text: Array, offsets: Array) -> Array:
    """Undo `in_characters`."""
    tails = np.flatnonzero(text & 0xC0 == 0x80)
    return offsets + np.searchsorted(tails - np.arange(len(tails)), offsets, side="right") if len(tails) else offsets


@kernel
def _count_characters(text: Array, origins: Array, ends: Array, order: Array, counts: Array) -> None:
    """The characters from each origin to its end. In `order`, no byte of a passage is read twice."""
    origin, read, count = -1, 0, 0
    for span in order:
        if origins[span] != origin:
            origin, read, count = origins[span], origins[span], 0
        for byte in text[read : ends[span]]:
            count += byte & 0xC0 != 0x80
        read, counts[span] = ends[span], count
