"""How quickly automata are scanned, beside composition in pynini."""

import time
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pynini

from benchmarks.bench import Bench
from benchmarks.composition import lattice, read_matches
from benchmarks.measuring import in_turns
from benchmarks.page import Table
from benchmarks.tasks import Scorer
from fstpattern.automata.arcs import unite
from fstpattern.automata.grammar_files import load_grammar
from fstpattern.automata.scanner import Scanner
from fstpattern.automata.symbols import SLOT, symbol_table
from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.index import Index
from fstpattern.lists.contexts import find_contexts
from fstpattern.lists.paper import induce_automata, inverse_frequency
from fstpattern.lists.settings import Settings
from fstpattern.text.tokenized import split_phrases

SAMPLED_SENTENCES = 10_000


def scanning(bench: Bench) -> Iterator[Table]:
    """All the automata of one class, on one core. The peer's matches must equal ours."""
    index, seeds = Index.open(bench.index("reuters")), Scorer(bench).task("reuters")["countries"].seeds
    corpus, settings = Corpus(index), Settings()
    contexts = find_contexts(corpus, {"class": set(split_phrases(seeds))}, settings.window)["class"]
    symbols = symbol_table(word for side in contexts for context in side for word in context)
    automata = induce_automata(contexts, inverse_frequency(corpus), symbols, settings)
    fst = unite([automaton.pruned for automaton in automata], symbols)
    shape = load_grammar("english").shapes["capitalised"]
    scanner, shard = Scanner(fst, shape), index.shard(0)
    found = scanner.scan(shard)

    (seconds,) = in_turns(lambda: [scanner.scan(index.shard(number)) for number in range(index.shards)])
    ours = index.sentences / seconds
    rates = {f"The scanner, with {len(automata):,} automata": ours}

    # The peer gets its words' labels and classes for free, and no symbol tables to compare.
    bounds = list(pairwise(shard.sentence_starts[: SAMPLED_SENTENCES + 1].tolist()))
    labels = np.array([symbols.find(word) for word in shard.words])[shard.tokens]
    classes = shape.classes_in(shard)[shard.tokens]
    sentences = [(labels[start:end].tolist(), bytes(classes[start:end].tolist())) for start, end in bounds]
    expected = {
        match for match in zip(*(column.tolist() for column in found[:4]), strict=True) if match[0] < bounds[-1][1]
    }
    stored = fst.copy().set_input_symbols(None).set_output_symbols(None)
    determinised = pynini.determinize(pynini.arcmap(stored, map_type="rmweight")).arcsort()
    for name, automaton in (("as stored", stored), ("determinised, without weights", determinised)):
        composing, matches, started = 0.0, set(), time.perf_counter()
        for (offset, _), (words, word_classes) in zip(bounds, sentences, strict=True):
            sentence = lattice(words, word_classes, shape, symbols.find(SLOT))
            before = time.perf_counter()
            composed = pynini.compose(sentence, automaton)
            composing += time.perf_counter() - before
            matches |= {tuple(offset + at for at in match) for match in read_matches(composed, len(words))}
        rates[f"pynini, {name}"] = len(bounds) / (time.perf_counter() - started)
        rates[f"pynini, {name}, timing only `compose`"] = len(bounds) / composing
        if matches != expected:
            raise RuntimeError("pynini and the scanner found different matches.")
    rows = [(work, round(rate), round(ours / rate)) for work, rate in rates.items()]
    yield Table(("Work", "Sentences/s", "The scanner is this many times as fast"), rows)
