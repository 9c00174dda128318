"""The default method's features of a pair."""

from collections.abc import Iterator, Mapping

import numpy as np

from er.features import published
from er.features.groups import Group
from er.features.keys import Feature, bag, both, sequence
from er.features.masked import LONGEST_PATH, MOST_BETWEEN, Masked, with_previous
from er.inference.graph import offsets
from er.kernels import Array

_DISTANCES = np.array([1, 2, 3, 4, 5, 7, 10, 15, 22, 32])
_NEAR = 4
_WORD_DIMENSIONS = 30


def distance(text: Masked) -> Iterator[Feature]:
    left, right = text.batch.pairs
    tokens, entities = _bucket(text.right - text.left - 1), np.minimum(right - left - 1, 4)
    yield Feature("tokens", tokens)
    yield Feature("entities", entities)
    yield Feature("both", both(tokens, entities))
    yield Feature("overlap", text.batch.starts[right] < text.batch.ends[left])


def words_between(text: Masked) -> Iterator[Feature]:
    yield bag("word", text.words, *text.gap)
    yield bag("stem", text.stems, *text.gap)
    yield bag("bigram", text.bigrams, text.gap[0] + 1, text.gap[1])
    yield Feature("path", text.path(text.words))


def words_beside(text: Masked) -> Iterator[Feature]:
    words, left, right = text.words, text.left, text.right
    for side, at in (("left", left), ("right", right)):
        yield Feature(f"before {side}", words[at - 1])
        yield Feature(f"after {side}", words[at + 1])
        yield Feature(f"two before {side}", text.bigrams[at - 1])
        yield Feature(f"two after {side}", text.bigrams[at + 2])
        yield Feature(f"around {side}", both(words[at - 1], words[at + 1]))
    yield Feature("inner", both(words[left + 1], words[right - 1]))
    yield Feature("before both", both(words[left - 1], words[right - 1]))
    yield bag("leading", text.stems, np.maximum(text.first, left - _NEAR), left)
    yield bag("opening", text.stems, left + 1, np.minimum(right, left + 1 + _NEAR))
    yield bag("closing", text.stems, np.maximum(left + 1, right - _NEAR), right)
    yield bag("trailing", text.stems, right + 1, np.minimum(text.end, right + 1 + _NEAR))


def punctuation(text: Masked) -> Iterator[Feature]:
    """Stands in for a parse: the outline keeps the marks and entities, and only that there are words between them."""
    batch = text.batch
    is_word = np.array([any(map(str.isalnum, word)) for word in batch.words])[batch.tokens]
    is_mark, is_word = text.mask(~is_word, 0), text.mask(is_word, 0)
    is_kept = ~(is_word & np.roll(is_word, 1))
    outline, place = np.where(is_word, -1, text.words)[is_kept], np.cumsum(is_kept) - 1
    start, end = place[text.left] + 1, place[text.right]
    yield Feature("outline", sequence(outline, start, np.minimum(end, start + LONGEST_PATH)))
    yield Feature("opening", sequence(outline, start, np.minimum(end, start + 3)))
    yield Feature("closing", sequence(outline, np.maximum(start, end - 3), end))
    for name, so_far in (("marks", offsets(is_mark)), ("words", offsets(is_word))):
        yield Feature(name, _bucket(so_far[text.right] - so_far[text.left]))


def tags_between(text: Masked) -> Iterator[Feature]:
    if text.batch.tags is not None:
        tags = text.mask(text.batch.tags)
        yield Feature("path", text.path(tags))
        yield bag("bigram", with_previous(tags), text.gap[0], text.gap[1] + 1)
        yield Feature("before", tags[text.left - 1])
        yield Feature("after", tags[text.right + 1])


def other_entities(text: Masked) -> Iterator[Feature]:
    """Above all the rivals: those that have an argument's type, and might take its place."""
    batch, types, (left, right) = text.batch, text.types, text.batch.pairs
    so_far = np.pad(np.eye(text.probabilities.shape[1], dtype=np.int64)[types].cumsum(axis=0), ((1, 0), (0, 0)))
    first = left - batch.rank[left]
    size = batch.sizes[batch.sentence[left]]
    before, between, after = (
        [so_far[end, types[side]] - so_far[start, types[side]] for side in (left, right)]
        for start, end in ((first, left), (left + 1, right), (right + 1, first + size))
    )
    yield Feature("count", np.minimum(size, 8))
    yield Feature("path", sequence(types, left + 1, np.minimum(right, left + 5)))
    yield bag("between", types, left + 1, np.minimum(right, left + MOST_BETWEEN))
    yield Feature("rivals between", both(*np.minimum(between, 2)))
    yield Feature("rivals outside", both(*np.minimum([*before, *after], 1)))
    yield Feature("any rivals", both(*np.minimum(np.sum([before, between, after], axis=0), 1)))


def arguments(text: Masked) -> Iterator[Feature | Array]:
    batch, (left, right) = text.batch, text.batch.pairs
    shapes, last_words = sequence(batch.spelling.shape, batch.starts, batch.ends), batch.spelling.lower[batch.ends - 1]
    for side, entities in (("left", left), ("right", right)):
        yield bag(f"{side} word", batch.spelling.lower, batch.starts[entities], batch.ends[entities])
        yield Feature(f"{side} shape", shapes[entities])
        yield Feature(f"{side} type", text.types[entities])
        yield text.probabilities[entities]
    yield Feature("same name", last_words[left] == last_words[right])


def word_vectors(text: Masked) -> Iterator[Array]:
    batch, (left, right) = text.batch, text.batch.pairs
    words, own = text.mask(batch.tokens, 0), batch.entity_vectors
    yield batch.mean_vectors(words, *text.gap)
    for positions in (text.left - 1, text.left + 1, text.right - 1, text.right + 1):
        yield batch.described_words.vectors[words[positions], :_WORD_DIMENSIONS]
    yield own[left]
    yield own[right]


def _bucket(counts: Array) -> Array:
    return _DISTANCES.searchsorted(counts, "right")


GROUPS: Mapping[str, Group[Masked]] = {
    "distance": distance,
    "words-between": words_between,
    "related-words": lambda text: published.related_words(text.batch),
    "words-beside": words_beside,
    "punctuation": punctuation,
    "tags-between": tags_between,
    "other-entities": other_entities,
    "arguments": arguments,
    "word-vectors": word_vectors,
}
