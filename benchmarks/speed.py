"""Indexing beside spaCy's blank tokenizer, and scanning beside composition in pynini, on one corpus."""

import json
import shutil
import statistics
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pynini

from benchmarks.composition import lattice, read_matches
from benchmarks.harness import arguments, run_command, unpack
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

REPEATS = 3
SAMPLED_SENTENCES = 10_000


def compare_indexing(text: Path, index: Path) -> None:
    """Our whole command, from start-up to files on disk, against spaCy's tokenizing loop alone."""
    megabytes = sum(path.stat().st_size for path in text.iterdir()) / 1e6
    run_command("index", text, "-o", index)  # Fills numba's cache.
    costs = defaultdict(list)
    for options in [(), ("--jobs", "1")] * REPEATS:
        shutil.rmtree(index)
        costs[options].append(run_command("index", text, "-o", index, *options))

    import spacy  # Only now, or its memory would count towards the peak of the commands above.

    tokenizer, started = spacy.blank("en").tokenizer, time.perf_counter()
    for path in sorted(text.iterdir()):
        with path.open(encoding="utf-8") as lines:
            sum(map(len, tokenizer.pipe(lines)))
    peer = time.perf_counter() - started
    print(f"spaCy {spacy.__version__} blank tokenizer: {peer:.1f} s, {megabytes / peer:.1f} MB/s")
    for options, runs in costs.items():
        seconds, peak = statistics.median(run.seconds for run in runs), max(run.peak_megabytes for run in runs)
        name = " ".join(("fstpattern index", *options))
        print(f"{name}: {seconds:.2f} s, {megabytes / seconds:.0f} MB/s, {peak:.0f} MB: {peer / seconds:.1f} times")


def compare_scanning(index: Index, seeds: list[str]) -> None:
    """All the automata of one class, on one core. The peer's matches must equal ours."""
    corpus, settings = Corpus(index), Settings()
    contexts = find_contexts(corpus, {"class": set(split_phrases(seeds))}, settings.window)["class"]
    symbols = symbol_table(word for side in contexts for context in side for word in context)
    automata = induce_automata(contexts, inverse_frequency(corpus), symbols, settings)
    fst = unite([automaton.pruned for automaton in automata], symbols)
    shape = load_grammar("english").shapes["capitalised"]
    scanner, shard = Scanner(fst, shape), index.shard(0)
    found = scanner.scan(shard)

    durations = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        for number in range(index.shards):
            scanner.scan(index.shard(number))
        durations.append(time.perf_counter() - started)
    ours = index.sentences / statistics.median(durations)
    print(f"\nscanner, {len(automata)} automata: {ours:,.0f} sentences/s")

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
        whole, alone = len(bounds) / (time.perf_counter() - started), len(bounds) / composing
        if matches != expected:
            raise SystemExit("pynini and the scanner found different matches")
        print(f"pynini, {name}: {whole:,.0f} sentences/s: {ours / whole:,.0f} times")
        print(f"  its compose call alone: {alone:,.0f} sentences/s: {ours / alone:,.0f} times")


def main() -> None:
    data = arguments(__doc__).parse_args().data
    seeds = json.loads((data / "bench/reuters.json").read_bytes())["classes"]["countries"]["seeds"]
    with TemporaryDirectory() as scratch:
        index = Path(scratch, "index")
        compare_indexing(unpack(data / "text/reuters", Path(scratch, "text")), index)
        compare_scanning(Index.open(index), seeds)


if __name__ == "__main__":
    main()
