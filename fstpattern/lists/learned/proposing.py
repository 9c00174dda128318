"""From the seeds' contexts to pruned automata, and the names that their paths extract."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array
from fstpattern.lists.learned.contexts import COVERS, LEFT, NO_CONTEXT, RIGHT, SHAPES, Contexts, context_keys
from fstpattern.lists.learned.matches import MOST_PAIRS, Matches
from fstpattern.lists.learned.matching import Matcher
from fstpattern.lists.learned.mentions import Sample
from fstpattern.lists.learned.triggers import Induced, Side, induce_and_prune
from fstpattern.text.keys import number_keys
from fstpattern.text.words import Phrase

MOST_MATCHES, BUDGETED_TOKENS = 300_000, 100_000_000
"""For each class, and for each so many tokens. This leaves out the contexts that are too common to say much."""
MOST_PATHS = 1500


class SeedContexts(NamedTuple):
    contexts: Contexts
    is_right: Array
    """Whether the trigger is to the right of the slot."""
    seeds: Array
    """How many distinct seeds stand in each."""


class Proposals(NamedTuple):
    """One class's pruned automata, their paths, and the names that those extract. The arrays are by path."""

    automata: Mapping[Side, Induced]
    paths: Sequence[Phrase]
    keys: Array
    seeds: Array
    written: Array
    """The weight of the written pattern that it is a path of, or 0."""
    names: Array
    matches: Matches


def seed_contexts(sample: Sample, entities: Array, vocabulary: Vocabulary) -> SeedContexts:
    """Those that run from a trigger, which is the rarest word on its side, to at most one word past the slot."""
    keys = context_keys(sample.windows)
    numbers, firsts = number_keys(keys.ravel())
    contexts = Contexts.at(firsts, sample.windows, keys)
    _, pairs = number_keys(numbers.astype(np.uint64) << 32 | np.repeat(entities[sample.name], len(SHAPES)))
    commonness = np.where(COVERS[contexts.shape], vocabulary.sentences[contexts.words], np.inf)
    left, right = SHAPES[contexts.shape].T
    rarest_left, rarest_right = commonness[:, :LEFT].min(axis=1), commonness[:, LEFT:].min(axis=1)
    is_right = (right == RIGHT) | ((left <= 1) & (rarest_right < rarest_left))
    outermost = commonness[np.arange(len(firsts)), np.where(is_right, LEFT + right - 1, LEFT - left)]
    is_cut = (outermost == np.where(is_right, rarest_right, rarest_left)) & (contexts.key != NO_CONTEXT)
    is_cut &= ~(vocabulary.is_stand_in(contexts.words) & COVERS[contexts.shape]).any(axis=1)
    return SeedContexts(contexts.where(is_cut), is_right[is_cut], np.bincount(numbers[pairs])[is_cut])


def match_contexts(
    corpus: Corpus, classes: Sequence[SeedContexts], roles: Array, longest: int
) -> tuple[Array, Matches, list[Array]]:
    """One pass for all these classes, over the contexts with the most seeds for each match that they can afford.

    Returns the distinct names, the matches, and for each class its own number for each context there, or -1.
    """
    every = Contexts(*map(np.concatenate, zip(*(each.contexts for each in classes), strict=True)))
    numbers, firsts = number_keys(every.key)
    expected = Matcher(every.where(firsts), roles, longest).estimate_matches(corpus)
    budget = MOST_MATCHES * max(corpus.index.tokens / BUDGETED_TOKENS, 1)
    own_numbers = np.full((len(classes), len(firsts)), -1, np.int32)
    shared_numbers = np.split(numbers, np.cumsum([len(each.seeds) for each in classes])[:-1])
    for each, shared, own in zip(classes, shared_numbers, own_numbers, strict=True):
        affordable = _affordable(expected[shared], each.seeds, budget)
        own[shared[affordable]] = affordable
    is_used = (own_numbers >= 0).any(axis=0)
    own_numbers = own_numbers[:, is_used]

    def afford(names: Array) -> Array:
        is_kept = np.zeros(len(names), np.bool_)
        for each, own in zip(classes, own_numbers, strict=True):
            used = np.flatnonzero(own >= 0)
            is_kept[used[_affordable(names[used], each.seeds[own[used]], MOST_PAIRS)]] = True
        return is_kept

    matcher = Matcher(every.where(firsts[is_used]), roles, longest)
    return *matcher.match(corpus, MOST_PAIRS * len(classes), afford), list(own_numbers)


def _affordable(costs: Array, seeds: Array, budget: float) -> Array:
    best_first = np.argsort(costs / seeds**1.5, kind="stable")
    return best_first[np.cumsum(costs[best_first]) <= budget]


def propose(found: SeedContexts, names: Array, matches: Matches, vocabulary: Vocabulary) -> Proposals:
    """Merge the most telling contexts into an automaton for each trigger, and keep the matches that survive pruning."""
    fillers = np.bincount(matches.context, minlength=len(found.seeds))
    new = np.maximum(fillers - found.seeds, 0)
    merit = (fillers > 0) * (found.seeds - 0.5) * (new + 0.1) / (new + 3) / (fillers + 3) ** 0.25
    best = np.argsort(-merit, kind="stable")[: min(MOST_PATHS, np.count_nonzero(merit))]
    paths = found.contexts.where(best).paths(vocabulary)
    by_side: dict[Side, dict[Phrase, int]] = defaultdict(dict)
    for path, is_right, seeds in zip(paths, found.is_right[best].tolist(), found.seeds[best].tolist(), strict=True):
        by_side[path[-1 if is_right else 0], is_right][path] = seeds
    automata = {side: induce_and_prune(counts, is_right=side[1]) for side, counts in by_side.items()}
    survivors = {path for automaton in automata.values() for path in automaton.paths}
    kept = best[np.array([path in survivors for path in paths], np.bool_)]
    numbers = np.full(len(found.seeds), -1, np.int32)
    numbers[kept] = np.arange(len(kept))
    matches = matches.renumbered(numbers)
    name, firsts = number_keys(matches.name.astype(np.uint64))
    return Proposals(
        automata,
        [path for path in paths if path in survivors],
        found.contexts.key[kept],
        found.seeds[kept],
        np.zeros(len(kept)),
        names.take(matches.name[firsts], axis=0),
        matches._replace(name=name),
    )
