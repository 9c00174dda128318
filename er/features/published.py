"""The feature groups of the report's ablation study."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from er.features.batch import Batch
from er.features.groups import Group
from er.features.keys import Feature, bag, both, key_of, sequence
from er.features.knowledge import bare
from er.inference.graph import offsets
from er.kernels import Array

_LONGEST_LISTED = 8
_DISTANCES = np.array([1, 2, 3, 4, 6, 9, 13, 20, 30])


def _two_beside(batch: Batch, *, after: bool, tags: bool = False, joined: bool = False) -> Iterator[Feature]:
    if (values := batch.tags if tags else batch.spelling.lower) is None:
        return
    near, far = (batch.ends, batch.ends + 1) if after else (batch.starts - 1, batch.starts - 2)
    if joined:
        yield Feature("both", both(values[near], values[far]))
    else:
        yield Feature("near", values[near])
        yield Feature("far", values[far])


def gazetteers(batch: Batch) -> Iterator[Feature]:
    """Which lists hold some run of the entity's words, and which hold the whole of it."""

    def lists_with(name: str) -> list[int]:
        words = [word for word in map(bare, name.split()) if word]
        runs = ((a, b) for a in range(len(words)) for b in range(a + 1, min(a + _LONGEST_LISTED, len(words)) + 1))
        found = [(label, b - a) for a, b in runs for label in batch.knowledge.lists_of.get("".join(words[a:b]), ())]
        return [key_of(label) + is_whole for label, length in found for is_whole in {False, length == len(words)}]

    if batch.knowledge.gazetteers:
        yield batch.feature_of_names("list", lists_with)


def length(batch: Batch) -> Iterator[Feature]:
    yield Feature("tokens", batch.ends - batch.starts)


def words(batch: Batch) -> Iterator[Feature]:
    yield bag("word", batch.spelling.lower, batch.starts, batch.ends)


def words_joined(batch: Batch) -> Iterator[Feature]:
    yield Feature("words", sequence(batch.spelling.lower, batch.starts, batch.ends))


def distance(batch: Batch) -> Iterator[Feature]:
    """In tokens and in entities. Each step that is passed is a feature, so that near distances share most of them."""
    start, end = gap(batch)
    passed = {"tokens": _DISTANCES.searchsorted(end - start, "right"), "entities": np.diff(batch.pairs, axis=0)[0] - 1}
    for name, steps in passed.items():
        yield bag(name, np.arange(len(_DISTANCES)), np.zeros_like(steps), np.minimum(steps, len(_DISTANCES)))


def words_between(batch: Batch) -> Iterator[Feature]:
    yield bag("word", batch.spelling.lower, *gap(batch))


def words_first_last(batch: Batch) -> Iterator[Feature]:
    """The words before the sentence's first entity, and those after its last, for the pairs that hold it."""
    left, right = batch.pairs
    is_first, is_last = batch.rank[left] == 0, right + 1 == offsets(batch.sizes)[batch.sentence[right] + 1]
    yield bag("first", batch.spelling.lower, batch.sentence_starts[left], batch.starts[left] * is_first)
    yield bag("last", batch.spelling.lower, batch.ends[right], batch.sentence_ends[right] * is_last)


def related_words(batch: Batch) -> Iterator[Feature]:
    """The relations that have one of their words between the arguments."""
    start, end = gap(batch)
    for relation in batch.schema.relations:
        if related := set(map(bare, relation.words)) - {""}:
            so_far = offsets(np.array([bare(word) in related for word in batch.words])[batch.tokens])
            rows = np.flatnonzero(so_far[end] > so_far[start])
            yield Feature(relation.name, np.zeros_like(rows), rows)


def gap(batch: Batch) -> tuple[Array, Array]:
    """The tokens between the two of each pair. Where they overlap, the end comes before the start."""
    return batch.ends[batch.pairs.left], batch.starts[batch.pairs.right]


ENTITY_GROUPS: Mapping[str, Group[Batch]] = {
    "words-before": partial(_two_beside, after=False),
    "words-after": partial(_two_beside, after=True),
    "bigram-before": partial(_two_beside, after=False, joined=True),
    "bigram-after": partial(_two_beside, after=True, joined=True),
    "gazetteers": gazetteers,
    "tags-before": partial(_two_beside, after=False, tags=True),
    "tags-after": partial(_two_beside, after=True, tags=True),
    "length": length,
    "words": words,
    "words-joined": words_joined,
}
PAIR_GROUPS: Mapping[str, Group[Batch]] = {
    "distance": distance,
    "words-between": words_between,
    "words-first-last": words_first_last,
    "related-words": related_words,
}
