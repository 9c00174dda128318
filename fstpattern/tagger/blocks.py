"""A batch in blocks of whole sections, which are small enough for the processor's cache."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.elsewhere import in_section
from fstpattern.tagger.features import Features, Group
from fstpattern.tagger.known_names import in_corpus, in_lists
from fstpattern.tagger.lexis import Lexis
from fstpattern.tagger.neighbours import in_sentence
from fstpattern.tagger.scene import Scene

BLOCK_TOKENS = 1 << 15


class Block(NamedTuple):
    """Its own positions count from `first`, which is a position in the batch."""

    first: int
    tokens: Array
    sentences: Array
    """Where each starts, and then the number of positions."""
    sections: Array
    lexis: Lexis

    def words_at(self, offset: int) -> Array:
        """Two markers part the sentences, so no offset of up to two reaches another's words."""
        return np.roll(self.tokens, -offset)

    def surroundings(self) -> Iterator[Group]:
        """The features that depend on where a word stands."""
        scene, resources = Scene(self.tokens, self.sentences, self.sections, self.lexis), self.lexis.resources
        yield from in_sentence(scene)
        yield from in_section(scene)
        if resources.classes:
            yield from in_corpus(scene, resources.classes)
        if resources.gazetteer:
            yield in_lists(scene, resources.gazetteer)

    def groups(self, of_words: Mapping[int, Features]) -> list[Group]:
        """Every feature of its tokens."""
        everywhere = np.arange(len(self.tokens))
        around = [Group(features, everywhere, self.words_at(offset)) for offset, features in of_words.items()]
        return [*around, *self.surroundings()]


def blocks_of(batch: Batch, lexis: Lexis, size: int = BLOCK_TOKENS) -> Iterator[Block]:
    sections, sentences = batch.sections(lexis.resources.whole_documents), batch.sentence_starts
    cuts = np.searchsorted(sections, [*range(0, len(batch.tokens), size), len(batch.tokens)])
    for start, end in pairwise(np.unique(cuts).tolist()):
        first, last = sections[start], sections[end]
        inside = sentences[np.searchsorted(sentences, first) : np.searchsorted(sentences, last) + 1]
        yield Block(int(first), batch.tokens[first:last], inside - first, sections[start : end + 1] - first, lexis)
