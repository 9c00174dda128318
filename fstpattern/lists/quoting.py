"""The sentences around names, with their documents and offsets."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.shards import Shard
from fstpattern.kernels import Array
from fstpattern.lists.results import Example

EXAMPLES = 3
_TOKENS_EACH_SIDE = 30


def quote(corpus: Corpus, shards: Array, starts: Array, ends: Array, patterns: Sequence[str]) -> list[Example]:
    """An example for each of these spans of tokens."""
    order = np.lexsort((starts, shards))
    numbers, firsts = np.unique(shards[order], return_index=True)
    tasks = (
        (corpus.index.stored[number], starts[own], ends[own], [patterns[place] for place in own.tolist()])
        for number, own in zip(numbers.tolist(), np.split(order, firsts)[1:], strict=True)
    )
    quoted = list(chain.from_iterable(corpus.each_task("Quoting sentences", _quote_from, tasks, len(numbers))))
    return [quoted[place] for place in np.argsort(order).tolist()]


def _quote_from(task: tuple[Shard, Array, Array, Sequence[str]]) -> list[Example]:
    stored, starts, ends, patterns = task
    shard = stored.text()
    names, sentences = shard.places(starts, ends), shard.places(*shard.surroundings(starts, ends, _TOKENS_EACH_SIDE))
    return [
        Example(document, start, end, sentence[: start - first], text, sentence[end - first :], pattern)
        for (document, start, end, text), (_, first, _, sentence), pattern in zip(
            names, sentences, patterns, strict=True
        )
    ]
