"""The sentences around names, with their documents and offsets."""

from collections.abc import Sequence

import numpy as np

from fstpattern.corpus.corpus import Corpus
from fstpattern.kernels import Array
from fstpattern.lists.results import Example

EXAMPLES = 3
_TOKENS_EACH_SIDE = 30


def quote(corpus: Corpus, shards: Array, starts: Array, ends: Array, patterns: Sequence[str]) -> list[Example]:
    """An example for each of these spans of tokens."""
    order = np.lexsort((starts, shards))
    bounds = np.searchsorted(shards[order], np.arange(corpus.index.shards + 1))

    def quote_from(number: int) -> list[Example]:
        own = order[bounds[number] : bounds[number + 1]]
        if not len(own):
            return []
        shard = corpus.index.shard_text(number)
        names = shard.places(starts[own], ends[own])
        sentences = shard.places(*shard.surroundings(starts[own], ends[own], _TOKENS_EACH_SIDE))
        return [
            Example(document, start, end, sentence[: start - first], text, sentence[end - first :], patterns[place])
            for (document, start, end, text), (_, first, _, sentence), place in zip(
                names, sentences, own.tolist(), strict=True
            )
        ]

    quoted = [example for part in corpus.each("Quoting sentences", quote_from, corpus.index.shards) for example in part]
    return [quoted[place] for place in np.argsort(order).tolist()]
