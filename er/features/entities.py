"""The default method's features of an entity: the report's, and more."""

from collections.abc import Iterator, Mapping

import numpy as np

from er.features import published
from er.features.batch import Batch
from er.features.groups import Group
from er.features.keys import Feature, bag, both, sequence
from er.kernels import Array

_NEARBY = 5
_CONTEXT_DIMENSIONS = 48


def spelling(batch: Batch) -> Iterator[Feature]:
    of, starts, ends = batch.spelling, batch.starts, batch.ends
    yield Feature("shapes", sequence(of.shape, starts, ends))
    for kind in ("shape", "stem", "suffix"):
        yield bag(kind, getattr(of, kind), starts, ends)
    for kind in ("lower", "shape", "prefix", "suffix", "ending"):
        yield Feature(f"first {kind}", getattr(of, kind)[starts])
        yield Feature(f"last {kind}", getattr(of, kind)[ends - 1])


def tags_inside(batch: Batch) -> Iterator[Feature]:
    if batch.tags is not None:
        yield Feature("all", sequence(batch.tags, batch.starts, batch.ends))
        yield Feature("last", batch.tags[batch.ends - 1])


def surroundings(batch: Batch) -> Iterator[Feature]:
    of, starts, ends = batch.spelling, batch.starts, batch.ends
    yield Feature("around", both(of.lower[starts - 1], of.lower[ends]))
    for place, positions in enumerate((starts - 2, starts - 1, ends, ends + 1)):
        yield Feature(f"shape {place}", of.shape[positions])
    yield bag("before", of.lower, np.maximum(starts - _NEARBY, batch.sentence_starts), starts)
    yield bag("after", of.lower, ends, np.minimum(ends + _NEARBY, batch.sentence_ends))


def word_classes(batch: Batch) -> Iterator[Feature]:
    starts, ends = batch.starts, batch.ends
    for kind, classes in enumerate(batch.described_names.classes.T):
        yield Feature(f"name {kind}", classes[batch.names[1]])
    for kind, classes in enumerate(batch.classes):
        yield bag(f"inside {kind}", classes, starts, ends)
        for place, positions in enumerate((starts - 1, starts, ends - 1, ends)):
            yield Feature(f"{place} {kind}", classes[positions])


def word_vectors(batch: Batch) -> Iterator[Array]:
    vectors, tokens = batch.described_words.vectors, batch.tokens
    own = batch.entity_vectors
    yield own
    yield batch.described_names.vectors[batch.names[1]]
    yield vectors[tokens[batch.starts]]
    yield vectors[tokens[batch.ends - 1]]
    yield vectors[tokens[batch.starts - 1], :_CONTEXT_DIMENSIONS]
    yield vectors[tokens[batch.ends], :_CONTEXT_DIMENSIONS]
    follows_another = (batch.rank > 0)[:, None]
    yield np.roll(own[:, :_CONTEXT_DIMENSIONS], 1, axis=0) * follows_another
    yield np.roll(own[:, :_CONTEXT_DIMENSIONS] * follows_another, -1, axis=0)


GROUPS: Mapping[str, Group[Batch]] = {
    **published.ENTITY_GROUPS,
    "spelling": spelling,
    "tags-inside": tags_inside,
    "surroundings": surroundings,
    "word-classes": word_classes,
    "word-vectors": word_vectors,
}
