"""Sentences as flat arrays, so that a feature is worked out for all of them at once."""

import re
import unicodedata
from array import array
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from er.annotations import Sentence
from er.features.columns import Rows
from er.features.keys import Feature, bag, key_of, keys_of, sequence, spans
from er.features.knowledge import Description, Knowledge
from er.features.packed import Packed, numbered
from er.inference.graph import Pairs, offsets
from er.kernels import Array
from er.schema import Schema

WINDOW = 3
"""How many tokens of padding lie around each sentence, and so how far a feature may look."""
_DIGIT, _THIRD_ALIKE = re.compile(r"\d"), re.compile(r"(.)(?=\1\1)")


class Spelling(NamedTuple):
    """Keys, for one word or for an array of tokens."""

    exact: Array
    lower: Array
    shape: Array
    stem: Array
    prefix: Array
    suffix: Array
    ending: Array


class Batch:
    """Entities are in the order of the text, so a pair's left one starts first. Positions count over all tokens."""

    def __init__(
        self,
        packed: Packed,
        schema: Schema,
        knowledge: Knowledge,
        sentences: Sequence[Sentence] = (),
        reach: int | None = None,
    ) -> None:
        """`sentences` are those that were packed, if there are any. `reach` is as for `Pairs.within`."""
        self.sentences, self.schema, self.knowledge = sentences, schema, knowledge
        self.words, self.sizes, self._lengths = packed.words, packed.sizes, packed.lengths
        self.tokens = self._padded(packed.tokens)
        self.sentence = np.repeat(np.arange(len(self.sizes)), self.sizes)
        """Of each entity, as are the arrays below."""
        bounds = offsets(packed.lengths + WINDOW)
        self.sentence_starts, self.sentence_ends = bounds[self.sentence] + WINDOW, bounds[self.sentence + 1]
        starts, ends = packed.starts + self.sentence_starts, packed.ends + self.sentence_starts
        self.order = np.lexsort((-ends, starts))
        """Where the entity stood among those given."""
        self.starts, self.ends = starts[self.order], ends[self.order]
        self.rank = np.arange(len(starts)) - offsets(self.sizes)[self.sentence]
        """How many of its sentence's entities come before it."""
        self.pairs = Pairs.within(self.sizes, reach)

    @classmethod
    def of(cls, sentences: Sequence[Sentence], schema: Schema, knowledge: Knowledge) -> "Batch":
        return cls(Packed.of(sentences), schema, knowledge, sentences)

    @cached_property
    def spelling(self) -> Spelling:
        """Of each token."""
        keys = np.frombuffer(b"".join(map(_spell, self.words)), np.uint32).reshape(len(self.words), -1)
        return Spelling(*keys.T.astype(np.int64, order="C").take(self.tokens, axis=1))

    @cached_property
    def tags(self) -> Array | None:
        """The key of each token's part of speech, if any sentence has them."""
        if not any(sentence.pos for sentence in self.sentences):
            return None
        tags, numbers = numbered(sentence.pos or ["?"] * len(sentence.tokens) for sentence in self.sentences)
        return keys_of(tags).take(self._padded(numbers))

    @cached_property
    def names(self) -> tuple[list[str], Array]:
        """The distinct texts of entities, and the number of each entity's."""
        _, firsts, numbers = np.unique(sequence(self.tokens, self.starts, self.ends), True, True)
        starts, ends = self.starts[firsts], self.ends[firsts]
        words = list(map(self.words.__getitem__, self.tokens[spans(starts, ends)[0]].tolist()))
        return [" ".join(words[start:end]) for start, end in pairwise(offsets(ends - starts).tolist())], numbers

    @cached_property
    def described_words(self) -> Description:
        """The padding has a vector of zeros."""
        classes, vectors = self.knowledge.describer.describe_words(self.words)
        return Description(classes, vectors.astype(np.float32) * (np.arange(len(vectors)) > 0)[:, None])

    @cached_property
    def described_names(self) -> Description:
        return self.knowledge.describer.describe_names(self.names[0])

    @cached_property
    def classes(self) -> Array:
        """For each kind of word class, that of each token."""
        return self.described_words.classes.T.astype(np.int32, order="C").take(self.tokens, axis=1)

    @cached_property
    def entity_vectors(self) -> Array:
        return self.mean_vectors(self.tokens, self.starts, self.ends)

    def feature_of_names(self, name: str, values_of: Callable[[str], Sequence[int]]) -> Feature:
        """The values of each entity's text. Each distinct text is looked at once."""
        names, numbers = self.names
        values = list(map(values_of, names))
        bounds = offsets(np.array(list(map(len, values)), np.int64))
        return bag(name, np.fromiter(chain.from_iterable(values), np.int64), bounds[numbers], bounds[numbers + 1])

    def mean_vectors(self, words: Array, starts: Array, ends: Array) -> Array:
        """For each span of these word numbers, the sum of its words' vectors, scaled to unit length."""
        positions, _ = spans(starts, ends)
        rows = Rows(offsets(np.maximum(ends - starts, 0)), words[positions].astype(np.int32))
        sums = rows.times(self.described_words.vectors)
        sums /= np.sqrt(np.einsum("ij,ij->i", sums, sums))[:, None] + 1e-6
        return sums

    def _padded(self, numbers: Array) -> Array:
        """The padding is number 0."""
        padded = np.zeros(len(numbers) + WINDOW * (len(self._lengths) + 1), np.int64)
        padded[np.arange(len(numbers)) + WINDOW * np.repeat(np.arange(len(self._lengths)) + 1, self._lengths)] = numbers
        return padded


@lru_cache(maxsize=1 << 17)
def _spell(token: str) -> bytes:
    """Its `Spelling`. Bytes join into an array far faster than tuples do."""
    word = unicodedata.normalize("NFC", token)
    lower = _DIGIT.sub("0", word.casefold())
    shape = _shape("".join(map(_kind, word)))
    bare = lower.rstrip(".") or lower  # Some corpora leave a sentence's full stop on its last word.
    return array("I", map(key_of, (word, bare, shape, bare[:5], bare[:3], bare[-3:], bare[-2:]))).tobytes()


@cache
def _kind(letter: str) -> str:
    return "X" if letter.isupper() else "x" if letter.isalpha() else _DIGIT.sub("0", letter)


@lru_cache(maxsize=1 << 12)
def _shape(kinds: str) -> str:
    return _THIRD_ALIKE.sub("", kinds)
