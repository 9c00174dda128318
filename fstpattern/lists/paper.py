"""The published method (Talukdar, Brants, Liberman and Pereira), one round of it."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import pynini

from fstpattern.automata.arcs import build_fst, join, list_arcs, paths_fst, unite
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.induction import induce, turn_back
from fstpattern.automata.pruning import prune
from fstpattern.automata.scanner import Scanner
from fstpattern.automata.shapes import Shape
from fstpattern.automata.symbols import symbol_table
from fstpattern.corpus.corpus import Corpus
from fstpattern.lists.contexts import Contexts, find_contexts
from fstpattern.lists.evidence import Candidate, find_candidates, rank_names
from fstpattern.lists.mentions import Extractor
from fstpattern.lists.ranking import merge_patterns, rank_patterns, tally_patterns
from fstpattern.lists.request import Entities
from fstpattern.lists.results import Pattern, patterns_fst
from fstpattern.lists.settings import Settings
from fstpattern.lists.triggers import choose_triggers, cut_contexts
from fstpattern.text.words import Phrase


class Induced(NamedTuple):
    """What one trigger gave on one side of the slot. Only `pruned` has been turned to read left to right."""

    trigger: str
    is_right: bool
    unpruned: pynini.Fst
    pruned: pynini.Fst
    symbols: pynini.SymbolTable

    def accepts(self, pattern: Pattern) -> bool:
        if not all(map(self.symbols.member, pattern.path)):
            return False
        path = paths_fst([(pattern.path, 0.0)], self.symbols)
        return bool(pynini.intersect(path.arcsort("olabel"), self.pruned).num_states())


class Grown(NamedTuple):
    """One class after a round. Patterns and candidates are best first; seeds are still among the candidates."""

    automata: Sequence[Induced]
    patterns: Sequence[Pattern]
    candidates: Mapping[Phrase, Candidate]


def grow(
    corpus: Corpus,
    seeds: Mapping[str, Entities],
    rejected: Mapping[str, Entities],
    shapes: Mapping[str, Shape],
    settings: Settings,
    written: Mapping[str, Scanner],
) -> dict[str, Grown]:
    """All classes at once, each with the others' seeds and its own rejected names as negatives."""
    contexts = find_contexts(corpus, seeds, settings.window)
    symbols = symbol_table(word for both in contexts.values() for side in both for words in side for word in words)
    idf = inverse_frequency(corpus)
    automata, scanners = {}, {}
    for done, label in enumerate(seeds):
        corpus.progress("Inducing automata", done, len(seeds))
        automata[label] = induce_automata(contexts[label], idf, symbols, settings)
        scanners[label] = Scanner(unite([each.pruned for each in automata[label]], symbols), shapes[label])
    corpus.progress("Inducing automata", len(seeds), len(seeds))

    # Ids may start again in each class, so a rival is known by its class too.
    all_seeds = {phrase: f"{label}: {entity}" for label in seeds for phrase, entity in seeds[label].items()}
    rivals = {label: {**rejected[label], **all_seeds} for label in seeds}
    patterns = {
        label: rank_patterns(tally, seeds[label], rivals[label])[: settings.top_patterns]
        for label, tally in tally_patterns(corpus, scanners, rivals).items()
    }
    typed = {
        label: rank_patterns(tally, seeds[label], rivals[label], are_written=True)
        for label, tally in (tally_patterns(corpus, written, rivals) if written else {}).items()
    }
    extractors = []
    for label in seeds:
        kept = patterns[label] = merge_patterns(patterns[label], typed.get(label, []))
        induced = patterns_fst([pattern for pattern in kept if not pattern.written], symbols)
        extractor = Extractor.of(label, induced, shapes[label], kept)
        extractors.append(extractor.with_written(written[label]) if label in written else extractor)
    return {
        label: Grown(automata[label], patterns[label], rank_names(candidates, patterns[label]))
        for label, candidates in find_candidates(corpus, extractors).items()
    }


def induce_automata(
    contexts: Contexts, idf: Callable[[str], float], symbols: pynini.SymbolTable, settings: Settings
) -> list[Induced]:
    automata = []
    for is_right, side in ((False, contexts.left), (True, contexts.right)):
        triggers = choose_triggers(side, idf, settings.triggers)
        for trigger, cut in cut_contexts(side, triggers).items():
            unpruned = induce(cut, symbols)
            pruned = prune(unpruned, settings.keep_ratio)
            pruned = build_fst(turn_back(list_arcs(pruned)), symbols) if is_right else pruned
            automata.append(Induced(trigger, is_right, unpruned, pruned, symbols))
    return automata


def useful_automata(label: str, grown: Grown) -> dict[str, Automaton]:
    """The automaton of each trigger that gave a kept pattern, its two sides united, best first."""
    induced = {(each.trigger, each.is_right): each for each in grown.automata}
    useful: dict[str, dict[bool, Induced]] = defaultdict(dict)
    merit: dict[str, float] = defaultdict(float)
    for pattern in grown.patterns:
        for trigger, is_right in ((pattern.path[0], False), (pattern.path[-1], True)):
            if (side := induced.get((trigger, is_right))) and side.accepts(pattern):
                useful[trigger][is_right] = side
                merit[trigger] += pattern.score
    automata = {}
    for trigger in sorted(useful, key=lambda trigger: -merit[trigger]):
        sides = list(useful[trigger].values())
        pruned = join(list_arcs(side.pruned) for side in sides)
        unpruned = join(turn_back(list_arcs(s.unpruned)) if s.is_right else list_arcs(s.unpruned) for s in sides)
        automata[trigger] = Automaton(label, trigger, pruned, unpruned)
    return automata


def inverse_frequency(corpus: Corpus) -> Callable[[str], float]:
    """Each sentence counts as a document, so the weights do not depend on how the text was cut into files."""
    sentences, vocabulary = corpus.index.sentences, corpus.vocabulary
    counts = dict(zip(vocabulary.words, vocabulary.sentences.tolist(), strict=True))
    return cache(lambda word: math.log(sentences / counts.get(word, 1)))  # It may be too rare for the vocabulary.
