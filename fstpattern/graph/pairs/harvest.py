"""One pass over a corpus, which keeps the sentences that have two names or more."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from er.features.packed import Packed
from er.inference.graph import offsets
from fstpattern.corpus.corpus import Corpus
from fstpattern.errors import InputError, warn
from fstpattern.graph.deciding import DOUBTFUL, pack, typed
from fstpattern.graph.finders import Finder, ListedNames
from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.matches import Stretches
from fstpattern.text.located import Place, in_bytes
from fstpattern.text.tokenized import Tokenized, phrases_in
from fstpattern.text.words import END_ID, spell

MOST_TOKENS = 100_000_000
"""Of the sentences that are kept. Past it, the rest of the corpus is not read."""
_TOKENS_QUOTED = 60


class _Part(NamedTuple):
    packed: Packed
    probabilities: Array
    texts: Sequence[str]
    spellings: Array
    places: Array


@dataclass(frozen=True)
class Harvest:
    """The arrays are by mention, in the order of the text."""

    packed: Packed
    types: Sequence[str]
    probabilities: Array
    """A column for each type."""
    texts: Sequence[str]
    spellings: Array
    """Indexes into `texts`."""
    places: Array
    """The shard, and the first token and the end there."""

    @classmethod
    def of(cls, corpus: Corpus, finder: Finder, types: Sequence[str], types_of_labels: Array) -> "Harvest":
        words: dict[str, int] = {"": 0}
        texts: dict[str, int] = {}
        parts, size = [], 0
        for part in corpus.each_shard("Finding names", partial(_part, finder, types_of_labels)):
            tokens = _renumbered(part.packed.words, words)[part.packed.tokens]
            spellings = _renumbered(part.texts, texts)[part.spellings]
            parts.append((tokens, *part.packed[2:], part.probabilities, spellings, part.places))
            if (size := size + len(tokens)) > MOST_TOKENS and len(parts) < corpus.index.shards:
                warn(f"The first {len(parts) / corpus.index.shards:.0%} of the text has all that a bootstrap can hold.")
                break
        if not size:
            raise InputError(
                "No sentence has two names. Check that the names suit the text, and that its words are parted."
            )
        *columns, probabilities, spellings, places = map(np.concatenate, zip(*parts, strict=True))
        return cls(Packed(list(words), *columns), types, probabilities, list(texts), spellings, places)

    @cached_property
    def sentence(self) -> Array:
        return np.repeat(np.arange(len(self.packed.sizes)), self.packed.sizes)

    @cached_property
    def first_tokens(self) -> Array:
        """By sentence, and then the number of tokens."""
        return offsets(self.packed.lengths)

    @cached_property
    def first_mentions(self) -> Array:
        return offsets(self.packed.sizes)

    @cached_property
    def can_be(self) -> Array:
        """For each type. A name in two lists can be either."""
        return np.asarray(self.probabilities >= self.probabilities.max(axis=1, keepdims=True) / 2)

    def quote(self, corpus: Corpus, heads: Array, tails: Array) -> list[tuple[Place, Place, Place]]:
        """For each two mentions: their sentence, the one and the other."""
        shards = self.places[heads, 0]

        def quote_from(number: int) -> list[tuple[Place, Place, Place]]:
            if not len(own := np.flatnonzero(shards == number)):
                return []
            shard = corpus.index.shard_text(number)
            head, tail = (self.places[each[own], 1:].T for each in (heads, tails))
            first, last = shard.surroundings(np.minimum(head[0], tail[0]), np.maximum(head[1], tail[1]), _TOKENS_QUOTED)
            return list(zip(shard.places(first + 1, last - 1), shard.places(*head), shard.places(*tail), strict=True))

        quoted = [each for part in corpus.each("Quoting sentences", quote_from, corpus.index.shards) for each in part]
        return [quoted[row] for row in np.argsort(np.argsort(shards, kind="stable")).tolist()]


def _part(finder: Finder, types_of_labels: Array, number: int, shard: Tokenized) -> _Part:
    """Lists are looked up in the shard as it is. A tagger splits its text anew."""
    if isinstance(finder, ListedNames):
        batch, found = None, finder.find(shard, shard.tokens)
    else:
        batch = Batch.of_shard(shard, finder.splitting)
        found = finder.candidates(batch, DOUBTFUL)
    text, words = batch or shard, batch.words if batch else shard
    names, of_types = typed(found, types_of_labels)
    homes = np.searchsorted(text.sentence_starts, names.starts)
    has_company = np.bincount(homes)[homes] > 1
    names, of_types = names.only(has_company), of_types[has_company].astype(np.float32)
    numbers, phrases = phrases_in(words.words, text.tokens, *names)
    places = np.column_stack([np.full(len(numbers), number), *(_in_shard(shard, batch, names) if batch else names)])
    packed = pack(words, text.tokens, text.sentence_starts, names)
    return _Part(packed, of_types, list(map(spell, phrases)), numbers, places.astype(np.int32))


def _in_shard(shard: Tokenized, batch: Batch, names: Stretches) -> tuple[Array, Array]:
    """The shard's own tokens that cover each name."""
    positions = np.flatnonzero(shard.tokens > END_ID)
    first, last = (in_bytes(shard.text, each) for each in (batch.starts[names.starts], batch.ends[names.ends - 1] - 1))
    first, last = (positions[np.searchsorted(shard.starts[positions], each, "right") - 1] for each in (first, last))
    return first, last + 1


def _renumbered(own: Sequence[str], numbers: dict[str, int]) -> Array:
    return np.array([numbers.setdefault(each, len(numbers)) for each in own], np.int32)
