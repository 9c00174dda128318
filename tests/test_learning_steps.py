"""The default method's fast steps, each against a slow and plain way to the same answer."""

from collections import Counter

import numpy as np
import pynini
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

import fstpattern
from fstpattern.automata.arcs import build_fst, paths_fst
from fstpattern.automata.induction import induce
from fstpattern.automata.pruning import prune
from fstpattern.automata.scanner import Scanner
from fstpattern.automata.symbols import SLOT, symbol_table
from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.phrases import PhraseFinder
from fstpattern.lists.learned import regression, triggers
from fstpattern.lists.learned.boundaries import Boundaries
from fstpattern.lists.learned.contexts import NO_CONTEXT, Contexts, context_keys
from fstpattern.lists.learned.matches import merge_matches
from fstpattern.lists.learned.matching import Matcher
from fstpattern.lists.learned.mentions import sample_mentions
from fstpattern.lists.learned.rows import count_shared
from fstpattern.text.documents import Passage
from fstpattern.text.tokenized import tokenize
from tests.conftest import CAPITALISED

WORDS = ["Ay", "Bee", "Sir", "Inc", "Later", "of", "to", "is", ","]
sentences = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=9), min_size=1, max_size=12)
BOUNDARIES = Boundaries(
    (CAPITALISED,), 4, titles=frozenset({"Sir"}), trailers=frozenset({"Inc"}), openers=frozenset({"Ay"})
)


def corpus_of(text, tmp_path_factory):
    return Corpus(fstpattern.index(text, tmp_path_factory.mktemp("steps") / "index"))


@settings(max_examples=40)
@given(sentences)
def test_the_matcher_finds_what_the_scanner_finds(tmp_path_factory, text):
    corpus = corpus_of([["to", "Bee", "is"], *text], tmp_path_factory)
    vocabulary, shard = corpus.vocabulary, corpus.index.shard(0)
    windows = sample_mentions(corpus, vocabulary.rows([("Bee",)]), 100).windows
    keys = context_keys(windows)
    _, firsts = np.unique(keys, return_index=True)
    contexts = Contexts.at(firsts[keys.ravel()[firsts] != NO_CONTEXT], windows, keys)
    paths = contexts.paths(vocabulary)
    rows, matches = Matcher(contexts, BOUNDARIES.roles_in(vocabulary), BOUNDARIES.longest).match(corpus)
    names, matches = vocabulary.phrases(rows), merge_matches(matches)
    found = {(names[name], paths[path]): times for name, path, times, _ in zip(*matches, strict=True)}

    fst = paths_fst([(path, 0) for path in paths], symbol_table(word for path in paths for word in path))
    scanned = Scanner(fst, BOUNDARIES).scan(shard)
    scanned = scanned.where((scanned.slot_start == scanned.name_start) & (scanned.slot_end == scanned.name_end))
    (name, phrases), (path, patterns) = shard.phrases(scanned.name_start, scanned.name_end), scanned.patterns(shard)
    assert found == Counter((phrases[n], patterns[p]) for n, p in zip(name, path, strict=True))
    assert found[("Bee",), ("to", SLOT, "is")]


@given(sentences, st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(tuple), max_size=8))
def test_the_trie_finds_every_occurrence(text, phrases):
    shard = tokenize([Passage(0, 0, " ".join(map(" ".join, text)), text)])
    words, finder = [shard.words[token] for token in shard.tokens], PhraseFinder(phrases)
    expected = {(at, p) for p in phrases for at in range(len(words)) if tuple(words[at : at + len(p)]) == p}
    assert sorted(
        (start, finder.phrases[phrase]) for start, _, phrase in zip(*finder.find(shard), strict=True)
    ) == sorted(expected)


def test_a_sample_is_even_and_the_counts_are_whole(tmp_path_factory, small_shards):
    text = [[f"w{number}", "Bee", "is", "Ay", "Bee"] for number in range(600)]
    corpus = corpus_of(text, tmp_path_factory)
    vocabulary = corpus.vocabulary
    sample = sample_mentions(corpus, vocabulary.rows([("Bee",)]), 30, BOUNDARIES.roles_in(vocabulary))
    assert (corpus.index.shards > 10, sample.occurrences[0], sample.mentions[0]) == (True, 1200, 600)
    numbers = [int(vocabulary.words[word][1:]) for word in sample.windows[:, 6]]
    assert len(numbers) == 30 and set(np.diff(numbers)) <= {19, 20, 21}
    assert vocabulary.occurrences[vocabulary.ids_of(["Bee", "w7"])].tolist() == [1200, 1]


@given(
    st.dictionaries(
        st.tuples(st.lists(st.sampled_from("abc"), max_size=2), st.sampled_from("xyz")).map(
            lambda parts: ("t", *parts[0], SLOT, parts[1])
        ),
        st.integers(1, 40),
        min_size=1,
    )
)
def test_pruning_by_counts_keeps_the_contexts_that_forward_backward_keeps(contexts):
    symbols = symbol_table("tabcxyz")
    pruned = prune(induce(contexts, symbols), triggers.KEEP_RATIO).arcsort()
    induced = triggers.induce_and_prune(contexts, is_right=False)

    def accepted(fst):
        return [path for path in contexts if pynini.compose(paths_fst([(path, 0)], symbols), fst).num_states()]

    assert induced.paths == accepted(pruned)
    assert induced.paths == accepted(build_fst(induced.listings()[0], symbols).arcsort())


@given(st.lists(st.lists(st.integers(0, 6), max_size=8), min_size=1, max_size=6))
def test_counting_by_row(rows):
    items, offsets = np.array(sum(rows, []), np.int32), np.cumsum([0, *map(len, rows)])  # noqa: RUF017
    counts, kept = count_shared(offsets, items, np.arange(7) != 3)
    assert kept.tolist() == [item for item in range(7) if item != 3 and sum(item in row for row in rows) > 1]
    assert counts.toarray().tolist() == [[row.count(item) for item in kept] for row in rows]


def test_predictions_equal_those_of_ridge_regressions_that_leave_each_row_out():
    generator = np.random.default_rng(0)
    features = generator.random((130, 60)) * (generator.random((130, 60)) < np.linspace(0.02, 0.95, 60))
    targets, rows = generator.random(130), np.arange(10, 130)
    predicted = regression.Regression(csr_array(features.astype(np.float32)), rows).predict(targets)
    for row in range(0, 130, 3):
        training = rows[rows != row]
        inputs = features[training]
        weights = np.linalg.solve(inputs.T @ inputs + regression.RIDGE * np.eye(60), inputs.T @ targets[training])
        assert predicted[row] == pytest.approx(features[row] @ weights, abs=1e-4)


def test_an_index_that_changed_on_disk_is_read_again(tmp_path):
    for name in ("Kenya", "Nepal"):
        index = fstpattern.index([f"Exports to {each} rose." for each in ("Peru", "Chad", name)], tmp_path / "index")
        assert [each.name for each in fstpattern.expand(index, {"c": ["Peru", "Chad"]})["c"].names] == [name]
    (tmp_path / "index/shards/000000/words.txt").write_text("damaged")
    with pytest.raises(fstpattern.InputError, match="damaged"):
        fstpattern.expand(index, {"c": ["Peru", "Chad"]})
