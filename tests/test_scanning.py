import math

import pynini
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fstpattern
from benchmarks.composition import compose_sentence
from fstpattern.automata.arcs import Arc, Listing, build_fst, paths_fst, unite
from fstpattern.automata.brackets import Bracketer
from fstpattern.automata.induction import induce
from fstpattern.automata.scanner import MAX_MATCH_TOKENS, Scanner
from fstpattern.automata.symbols import SLOT, symbol_table
from fstpattern.text.documents import token_passages
from fstpattern.text.tokenized import tokenize
from tests.conftest import CAPITALISED, turned
from tests.strategies import WORDS, contexts, pattern_listings

SYMBOLS = symbol_table(WORDS)
SENTENCES = st.lists(st.lists(st.sampled_from([*WORDS, "Other", "x"]), min_size=1, max_size=7), max_size=6)


def scan(fst, sentences):
    return Scanner(fst, CAPITALISED).scan(tokenize(list(token_passages(0, sentences))))


def assert_equals_composition(fst, sentences):
    expected, offset = {}, 0
    for sentence in sentences:
        for match, weight in compose_sentence(["<s>", *sentence, "</s>"], fst, CAPITALISED).items():
            expected[tuple(offset + at for at in match)] = weight
        offset += len(sentence) + 2
    found = scan(fst, sentences)
    assert list(zip(*(column.tolist() for column in found[:4]), strict=True)) == sorted(expected)
    assert found.weight.tolist() == pytest.approx([expected[match] for match in sorted(expected)], abs=1e-4)


@settings(max_examples=300)
@given(pattern_listings(), SENTENCES)
def test_the_scanner_equals_composition_on_any_automaton(listing, sentences):
    assert_equals_composition(build_fst(listing, SYMBOLS), sentences)


@given(pattern_listings(["a"]))
def test_the_scanner_finds_the_best_of_many_paths(listing):
    assert_equals_composition(build_fst(listing, SYMBOLS), [["a", "a", "a", "Co", "a", "a", "a"]])


@given(contexts(), contexts(), SENTENCES)
def test_the_scanner_equals_composition_on_left_and_right_automata_together(left, right, sentences):
    fst = unite([induce(left, SYMBOLS), turned(induce(right, SYMBOLS))], SYMBOLS)
    certain = [["Co" if word == SLOT else word for word in context] for context in (*left, *map(reversed, right))]
    assert_equals_composition(fst, sentences + certain)


@settings(max_examples=200)
@given(pattern_listings(), SENTENCES)
def test_the_bracketing_transducer_brackets_the_names_that_the_scanner_finds(listing, sentences):
    fst = build_fst(listing, SYMBOLS).connect()
    bracketer = Bracketer(fst, CAPITALISED)
    for sentence in sentences:
        outputs = pynini.compose(bracketer.acceptor(sentence), bracketer.fst).project("output")
        outputs = pynini.arcmap(outputs, map_type="rmweight").optimize()
        paths = [text.split() for text in outputs.paths(output_token_type=SYMBOLS).ostrings()]
        single = {(path.index("<name>"), path.index("</name>") - 1) for path in paths if path.count("<name>") == 1}
        found = scan(fst, [sentence])
        assert single == set(zip(found.name_start.tolist(), found.name_end.tolist(), strict=True))


def test_the_best_path_of_the_bracketing_transducer(run):
    bracketed = run.bracketer("country").bracket("Exports to the Isle of Man rose, the government of Chad said.")
    assert bracketed == "Exports to the [ Isle of Man ] rose , the government of [ Chad ] said ."


def pattern(*texts):
    paths = [text.split() for text in texts]
    return paths_fst([(path, 0.0) for path in paths], symbol_table(word for path in paths for word in path))


def test_the_slides_university_of_pennsylvania_example():
    text = "A physicist at the University of Pennsylvania and her team"
    (mention,) = fstpattern.apply(pattern("physicist at <ENT> and"), [text])
    assert mention.name == text[mention.start : mention.end] == "University of Pennsylvania"
    assert mention.pattern == "physicist at <ENT> and"


@pytest.mark.parametrize(
    ("slot", "names"), [("Penn", ["Penn"]), ("the Penn of", ["Penn"]), ("the", []), ("Penn in Town", []), ("", [])]
)
def test_a_slot_holds_one_name_and_nothing_else_but_joiners(slot, names):
    assert [mention.name for mention in fstpattern.apply(pattern("at <ENT> and"), [f"at {slot} and"])] == names


def test_no_match_crosses_a_sentence():
    assert fstpattern.apply(pattern(". </s> <s> <ENT> won", "<ENT> . </s> <s> It"), ["So. Peru won. Chad. It"]) == []


def test_a_cycle_matches_up_to_the_stated_limit():
    arcs = [Arc(0, 0, "a", "a", 0.0), Arc(0, 1, SLOT, SLOT, 0.0)]
    found = scan(build_fst(Listing(0, arcs, [math.inf, 0.0]), SYMBOLS), [["a"] * 500 + ["Co"]])
    assert sorted(found.end - found.start) == list(range(1, MAX_MATCH_TOKENS + 1))
