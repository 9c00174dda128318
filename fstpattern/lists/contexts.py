"""Step 1: the words on each side of the seeds."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from fstpattern.automata.symbols import SLOT
from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.phrases import Occurrences, PhraseFinder
from fstpattern.corpus.sampling import fair_share
from fstpattern.kernels import Array
from fstpattern.lists.overlaps import keep_disjoint
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import Phrase

MOST_CONTEXTS = 1_000_000
"""Of all seeds together. Past that, the commonest seeds are sampled."""
BOILERPLATE_COPIES, _COMPARED = 100, 6
"""A seed that stands more often than this between the same six words on each side counts once there."""


class Contexts(NamedTuple):
    """Counted phrases that run from the far end of a window, over `<ENT>`, to one word past it.

    So `left` reads left to right and `right` is reversed, and both can be treated alike.
    """

    left: Counter[Phrase]
    right: Counter[Phrase]


def find_contexts(corpus: Corpus, classes: Mapping[str, Collection[Phrase]], window: int) -> dict[str, Contexts]:
    """A window stops at its sentence's edge. A seed inside a longer seed does not count."""
    finder = PhraseFinder(phrase for phrases in classes.values() for phrase in phrases)

    shares = np.ones(len(finder.phrases))
    if corpus.index.tokens > MOST_CONTEXTS:
        totals = sum(
            corpus.each_shard("Counting seeds", partial(_count_seeds, finder)), np.zeros(len(shares), np.int64)
        )
        shares = fair_share(totals, MOST_CONTEXTS) / np.maximum(totals, 1)
    counts: Counter[tuple[int, Phrase, Phrase]] = Counter()
    for part in corpus.each_shard("Collecting contexts", partial(_windows, finder, max(window, _COMPARED), shares)):
        counts.update(part)
    contexts = {label: Contexts(Counter(), Counter()) for label in classes}
    owners = [[contexts[label] for label in classes if phrase in classes[label]] for phrase in finder.phrases]
    for (seed, left, right), copies in counts.items():
        count = 1 if copies > BOILERPLATE_COPIES else copies
        for owner in owners[seed]:
            owner.left[(*left[-window:], SLOT, right[0])] += count
            owner.right[(*reversed(right[:window]), SLOT, left[-1])] += count
    return contexts


def _find_seeds(finder: PhraseFinder, shard: Tokenized) -> Occurrences:
    found = finder.find(shard)
    return found.where(keep_disjoint(found.start, found.end, np.lexsort((found.start, found.start - found.end))))


def _count_seeds(finder: PhraseFinder, number: int, shard: Tokenized) -> Array:
    return np.bincount(_find_seeds(finder, shard).phrase, minlength=len(finder.phrases))


def _windows(
    finder: PhraseFinder, window: int, shares: Array, number: int, shard: Tokenized
) -> Counter[tuple[int, Phrase, Phrase]]:
    """`shares` has the chance that a mention of each seed is read."""
    found = _find_seeds(finder, shard)
    start, end, seeds = found.where(np.random.default_rng(number).random(len(found.start)) < shares[found.phrase])
    first, last = shard.sentences_around(start)
    left_numbers, lefts = shard.phrases(np.maximum(start - window, first), start)
    right_numbers, rights = shard.phrases(end, np.minimum(end + window, last))
    triples = zip(seeds.tolist(), left_numbers.tolist(), right_numbers.tolist(), strict=True)
    return Counter((seed, lefts[left], rights[right]) for seed, left, right in triples)
