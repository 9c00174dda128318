"""Triggers, and a pruned automaton for each, from the places where known pairs stand."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from fstpattern.automata.arcs import Arc, Listing, build_fst, list_arcs
from fstpattern.automata.induction import bigram_probabilities, merge
from fstpattern.automata.pruning import prune
from fstpattern.automata.symbols import SLOT, symbol_table
from fstpattern.graph.pairs.views import View
from fstpattern.graph.pairs.windows import SECOND
from fstpattern.kernels import Array
from fstpattern.lists.triggers import choose_triggers
from fstpattern.text.words import Phrase

TRIGGERS, KEEP_RATIO = 25, 0.02
LONGEST_GAP, BESIDE = 10, 4
_BEFORE, _BETWEEN, _AFTER, _PAST_TRIGGER = "0123"
"""A word is marked with its side of the two slots, which with the word names a state."""


class Induced(NamedTuple):
    trigger: str
    """Marked with its side."""
    weight: float
    pruned: Listing
    unpruned: Listing

    @property
    def word(self) -> str:
        return "side by side" if self.trigger == _BETWEEN + SLOT else self.trigger[1:]


def induce_automata(view: View, windows: Array, pairs: Array) -> list[Induced]:
    """From these windows, at which these pairs stand. The heaviest trigger comes first."""
    is_short = view.windows.seconds[windows] - view.windows.firsts[windows] <= LONGEST_GAP + 1
    contexts: defaultdict[Phrase, set[int]] = defaultdict(set)
    for context, pair in zip(_contexts(view, windows[is_short]), pairs[is_short].tolist(), strict=True):
        contexts[context].add(pair)
    weights = _weights(view, contexts)
    cuts: dict[str, defaultdict[Phrase, set[int]]] = {word: defaultdict(set) for word in _triggers(contexts, weights)}
    for context, own in contexts.items():
        for trigger in cuts.keys() & context:
            cuts[trigger][_cut(context, trigger)] |= own
    induced = [Induced(trigger, weights[trigger], *_automaton(view, cut)) for trigger, cut in cuts.items()]
    return sorted(induced, key=lambda each: (-each.weight, each.trigger))


def marked(path: Phrase) -> Phrase:
    """A path with `SLOT` and `SECOND`, with each word's side in front of it."""
    first, second = path.index(SLOT), path.index(SECOND)
    return tuple((_BEFORE if n < first else _BETWEEN if n <= second else _AFTER) + word for n, word in enumerate(path))


def _contexts(view: View, windows: Array) -> Iterable[Phrase]:
    text, bounds = view.windows.text, view.windows.text.sentence_starts
    starts = np.maximum(view.windows.firsts[windows] - BESIDE, bounds[windows] + 1)
    ends = np.minimum(view.windows.seconds[windows] + BESIDE + 1, bounds[windows + 1] - 1)
    numbers, phrases = text.phrases(starts, ends)
    return map(list(map(marked, phrases)).__getitem__, numbers.tolist())


def _weights(view: View, contexts: Mapping[Phrase, set[int]]) -> dict[str, float]:
    """Inverse frequency among all the windows, for a word that comes with several pairs. One with few counts less."""
    pairs_of: defaultdict[str, set[int]] = defaultdict(set)
    for context, pairs in contexts.items():
        for word in context:
            pairs_of[word] |= pairs
    text, total = view.windows.text, len(set().union(*contexts.values()))
    counts = np.bincount(text.tokens)[text.ids_of(word[1:] for word in pairs_of)]
    lifts = text.sentence_count / (counts + 1) * np.array([len(own) - 0.9 for own in pairs_of.values()]) / max(total, 1)
    shares = np.array([(len(own) - 0.9) / (len(own) + 2) for own in pairs_of.values()])
    weights = zip(pairs_of, (np.log1p(lifts) * shares).tolist(), strict=True)
    return {word: weight + 1e-9 * len(word) for word, weight in weights}  # Of "boss of", "boss" is the trigger.


def _triggers(contexts: Mapping[Phrase, set[int]], weights: Mapping[str, float]) -> list[str]:
    """Those that dominate a whole context, and those that dominate what is between the names, if only a comma."""
    whole: Counter[Phrase] = Counter()
    between: Counter[Phrase] = Counter()
    for context, pairs in contexts.items():
        inside = [word for word in context if word[0] == _BETWEEN][1:-1] or [_BETWEEN + SLOT]
        beside = [word for word in context if word[0] != _BETWEEN and word[1].isalpha()]
        whole[*inside, *beside, SLOT, ""] += len(pairs)
        between[*inside, SLOT, ""] += len(pairs)
    return list({word: 0 for each in (whole, between) for word in choose_triggers(each, weights.__getitem__, TRIGGERS)})


def _cut(context: Phrase, trigger: str) -> Phrase:
    """The shortest stretch that holds both names and the trigger. Its side of the trigger names a state too."""
    first, last = context.index(_BETWEEN + SLOT), context.index(_BETWEEN + SECOND)
    if trigger[0] == _BEFORE:
        return context[first - 1 - context[:first][::-1].index(trigger) : last + 1]
    place = context.index(trigger)
    if trigger[0] == _AFTER:
        return context[first : place + 1]
    if place == first and last > first + 1:  # The first slot is the trigger only where nothing parts the names.
        return ()
    return (*context[first:place], *(_PAST_TRIGGER + word[1:] for word in context[place : last + 1]))


def _automaton(view: View, cut: Mapping[Phrase, set[int]]) -> tuple[Listing, Listing]:
    """A context counts once for each pair. `merge` ends a path at `SLOT`, which here stands for the end alone."""
    merged = merge(bigram_probabilities({(*context, SLOT): len(pairs) for context, pairs in cut.items() if context}))
    final_weights, arcs = [math.inf] * len(merged.final_weights), []
    for source, target, word, _, weight in merged.arcs:
        if word == SLOT:
            final_weights[source] = weight
        else:
            (symbol,) = view.with_slots((word[1:],))
            arcs.append(Arc(source, target, symbol, symbol, weight))
    whole = Listing(0, arcs, final_weights)
    fst = build_fst(whole, symbol_table(whole.symbols)).connect()
    return list_arcs(prune(fst, KEEP_RATIO)), list_arcs(fst)
