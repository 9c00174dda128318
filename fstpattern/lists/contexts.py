"""Step 1: the words on each side of the seeds."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from fstpattern.automata.symbols import SLOT
from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.phrases import PhraseFinder
from fstpattern.lists.overlaps import keep_disjoint
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import Phrase


class Contexts(NamedTuple):
    """Counted phrases that run from the far end of a window, over `<ENT>`, to one word past it.

    So `left` reads left to right and `right` is reversed, and both can be treated alike.
    """

    left: Counter[Phrase]
    right: Counter[Phrase]


def find_contexts(corpus: Corpus, classes: Mapping[str, Collection[Phrase]], window: int) -> dict[str, Contexts]:
    """A window stops at its sentence's edge. A seed inside a longer seed does not count."""
    finder = PhraseFinder(phrase for phrases in classes.values() for phrase in phrases)

    def windows(number: int, shard: Tokenized) -> Counter[tuple[int, Phrase, Phrase]]:
        found = finder.find(shard)
        kept = keep_disjoint(found.start, found.end, np.lexsort((found.start, found.start - found.end)))
        start, end, seeds = (column[kept] for column in found)
        first, last = shard.sentences_around(start)
        left_numbers, lefts = shard.phrases(np.maximum(start - window, first), start)
        right_numbers, rights = shard.phrases(end, np.minimum(end + window, last))
        triples = zip(seeds.tolist(), left_numbers.tolist(), right_numbers.tolist(), strict=True)
        return Counter((seed, lefts[left], rights[right]) for seed, left, right in triples)

    contexts = {label: Contexts(Counter(), Counter()) for label in classes}
    owners = [[contexts[label] for label in classes if phrase in classes[label]] for phrase in finder.phrases]
    for counts in corpus.each_shard("Collecting contexts", windows):
        for (seed, left, right), count in counts.items():
            for owner in owners[seed]:
                owner.left[(*left, SLOT, right[0])] += count
                owner.right[(*reversed(right), SLOT, left[-1])] += count
    return contexts
