"""A trained tagger, at the level of batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array, kernel
from fstpattern.lists.overlaps import keep_disjoint
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.blocks import Block, blocks_of
from fstpattern.tagger.decoding import Chain, best_tags, likely_names, name_probabilities
from fstpattern.tagger.lexis import OFFSETS, Lexis, Resources
from fstpattern.tagger.matches import Stretches
from fstpattern.tagger.splitting import Splitting
from fstpattern.tagger.tags import OUTSIDE, names_in, valid_transitions
from fstpattern.tagger.weights import Weights, add_rows, prefetch_row


class Found(NamedTuple):
    """The names in a batch, by position."""

    names: Stretches
    classes: Array
    probabilities: Array
    """For each name, a column for each class. What is left of 1 is the chance that it is no whole name."""

    @property
    def confidences(self) -> Array:
        return self.probabilities[np.arange(len(self.classes)), self.classes]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    labels: Sequence[str]
    resources: Resources
    weights: Weights

    @property
    def splitting(self) -> Splitting:
        return self.resources.splitting

    def find(self, batch: Batch, confidence: bool = True) -> Found:
        """Without `confidence`, there are no probabilities."""
        nothing, no_rows = np.zeros(0, np.int64), np.zeros((0, len(self.labels)))
        parts = [(nothing, nothing, nothing, no_rows)]
        for block, scores in self.scores(batch):
            names, classes = names_in(best_tags(self.chain, scores, block.sentences))
            probabilities = name_probabilities(self.chain, scores, block.sentences, names) if confidence else no_rows
            parts.append((names.starts + block.first, names.ends + block.first, classes, probabilities))
        starts, ends, classes, probabilities = map(np.concatenate, zip(*parts, strict=True))
        return Found(Stretches(starts, ends), classes, probabilities)

    def candidates(self, batch: Batch, least: float) -> Found:
        """All that are names with at least this chance. Of two that overlap, the likelier stays."""
        nothing = np.zeros(0, np.int64)
        parts = [(nothing, nothing, np.zeros((0, len(self.labels))))]
        for block, scores in self.scores(batch):
            starts, ends, probabilities = likely_names(self.chain, scores, block.sentences, least)
            parts.append((starts + block.first, ends + block.first, probabilities))
        starts, ends, probabilities = map(np.concatenate, zip(*parts, strict=True))
        kept = keep_disjoint(starts, ends, np.argsort(-probabilities.sum(axis=1), kind="stable"))
        return Found(Stretches(starts, ends).only(kept), probabilities[kept].argmax(axis=1), probabilities[kept])

    def bolder(self, by: float) -> "Model":
        """The model with the score of "outside" lowered by so much at every token."""
        bias = self.weights.bias.copy()
        bias[OUTSIDE] -= by
        return replace(self, weights=replace(self.weights, bias=bias))

    def scores(self, batch: Batch) -> Iterator[tuple[Block, Array]]:
        """Each block, with the score of each tag at each of its positions."""
        lexis = Lexis(batch.words, self.resources)
        of_words = np.zeros((len(OFFSETS), len(batch.words.words), len(self.weights.bias)))
        of_words[0] = self.weights.bias
        for features, table in zip(lexis.features().values(), of_words, strict=True):
            self.weights.add(features, table)
        for block in blocks_of(batch, lexis):
            scores = np.empty((len(block.tokens), len(self.weights.bias)))
            _add_words(block.tokens, of_words, scores)
            for features, positions, owners in block.surroundings():
                add_rows(scores, positions, self.weights.score(features), owners)
            yield block, scores

    @cached_property
    def chain(self) -> Chain:
        return Chain.of(self.weights.transitions, valid_transitions(len(self.weights.bias)))


@kernel
def _add_words(tokens: Array, of_words: Array, scores: Array) -> None:
    """What each of five words gives to the one in the middle. Indexes wrap around, to the markers at the other end."""
    own, before, after, two_before, two_after = of_words[0], of_words[1], of_words[2], of_words[3], of_words[4]
    scores[:1], scores[-1:] = 0, 0
    for position in range(1, len(tokens) - 1):
        soon = tokens[min(position + 8, len(tokens) - 1)] * scores.shape[1]
        for table in of_words:
            prefetch_row(table, soon)
        total, middle = scores[position], own[np.uint64(tokens[position])]
        left, right = before[np.uint64(tokens[position - 1])], after[np.uint64(tokens[position + 1])]
        far_left = two_before[np.uint64(tokens[position - 2])]
        far_right = two_after[np.uint64(tokens[position + 2 - len(tokens)])]
        for tag in range(len(total)):
            total[tag] = middle[tag] + left[tag] + right[tag] + far_left[tag] + far_right[tag]
