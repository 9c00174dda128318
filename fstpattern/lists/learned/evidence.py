"""Choose each name's strongest patterns, and the places to quote for it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array
from fstpattern.lists.learned.proposing import Proposals
from fstpattern.lists.quoting import EXAMPLES
from fstpattern.lists.results import Example
from fstpattern.text.keys import MISSING, number_keys, ranks_in, row_keys

PATTERNS_FOR_A_NAME = 10


class Wanted(NamedTuple):
    """A mention to quote, and the list that its example belongs in."""

    location: int
    size: int
    pattern: str
    examples: list[Example]


class Evidence(NamedTuple):
    patterns: Sequence[dict[str, int]]
    examples: Sequence[list[Example]]
    """Empty until what is `wanted` has been quoted."""
    wanted: Sequence[Wanted]
    paths: Array
    """The paths that any of the names has among its patterns."""

    def of(self, place: int) -> tuple[dict[str, int], list[Example]]:
        return self.patterns[place], self.examples[place]


def gather_evidence(proposals: Proposals, names: Array, weights: Array) -> Evidence:
    """For these of the proposals' names, in their order."""
    places = np.full(len(proposals.names), MISSING)
    places[names] = np.arange(len(names))
    place = places[proposals.matches.name]
    own = proposals.matches._replace(name=place).where(place != MISSING)
    ranks = np.argsort(np.argsort(-weights, kind="stable"))
    own = own.where(np.argsort(own.name * len(ranks) + ranks[own.context]))
    best = own.where(ranks_in(own.name) < PATTERNS_FOR_A_NAME)
    # Patterns that first match at the same place share an example.
    apart = best.where(number_keys(row_keys(np.column_stack([best.name, best.first])))[1])
    shown = apart.where(ranks_in(apart.name) < EXAMPLES)

    texts = list(map(" ".join, proposals.paths))
    patterns: list[dict[str, int]] = [{} for _ in names]
    for name, path, times in np.column_stack(best[:3]).tolist():
        patterns[name][texts[path]] = times
    examples: list[list[Example]] = [[] for _ in names]
    sizes = np.count_nonzero(proposals.names[names], axis=1).tolist()
    wanted = [
        Wanted(first, sizes[name], texts[path], examples[name])
        for name, path, _, first in np.column_stack(shown).tolist()
    ]
    return Evidence(patterns, examples, wanted, np.unique(best.context))
