"""Triggers, induction, posteriors and pruning: the slides' examples, and two oracles."""

import math
from collections import Counter
from itertools import pairwise

import pynini
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstpattern import InputError
from fstpattern.automata.arcs import Arc, Listing, build_fst, list_arcs
from fstpattern.automata.induction import induce
from fstpattern.automata.pruning import arc_posteriors, check_converges, prune
from fstpattern.automata.symbols import SLOT, symbol_table
from fstpattern.lists.triggers import choose_triggers, cut_contexts, dominating_words
from tests.conftest import turned
from tests.strategies import WORDS, contexts


def phrases(*texts):
    return Counter(tuple(text.split()) for text in texts)


def induced(counted):
    return induce(counted, symbol_table(word for context in counted for word in context))


def language(fst):
    paths = fst.paths(input_token_type=fst.input_symbols(), output_token_type=fst.output_symbols())
    return {text: pytest.approx(math.exp(-float(weight)), rel=1e-5) for text, _, weight in paths.items()}


SLIDES = phrases(
    "showed an increased expression of <ENT> in",
    "vivo expression of a murine <ENT> gene",
    "plasmodium falciparum expression of the <ENT> gene",
    "in contrast the expression of <ENT> mrna",
)


def test_the_slides_trigger_example():
    rarest_first = ["falciparum", "murine", "plasmodium", "vivo", "expression", "contrast", "increased", "showed"]
    weights = Counter({word: 10 - place for place, word in enumerate(rarest_first)})
    assert dominating_words(SLIDES, weights.__getitem__) == {"expression": 2, "murine": 1, "falciparum": 1}
    assert choose_triggers(SLIDES, weights.__getitem__, 1) == ["expression"]


def test_the_slides_pruning_example():
    fst = induced(cut_contexts(SLIDES, ["expression"])["expression"])
    lefts = {"expression of": 1 / 2, "expression of a murine": 1 / 4, "expression of the": 1 / 4}
    rights = {"gene": 1 / 2, "in": 1 / 4, "mrna": 1 / 4}
    everything = {f"{left} <ENT> {right}": lefts[left] * rights[right] for left in lefts for right in rights}
    assert language(fst) == language(prune(fst, 0.5)) == everything  # Exactly at the threshold, an arc stays.
    assert language(prune(fst, 0.51)) == {"expression of <ENT> gene": 1 / 4}


def test_the_slides_counts_keep_the_and_drop_an():
    counts = {"of a": 40, "of an": 2, "of the": 18, "the": 80, "an": 5}
    fst = induced({("x", *middle.split(), SLOT, "."): count for middle, count in counts.items()})
    assert set(language(prune(fst, 0.1))) == {"x of a <ENT> .", "x of the <ENT> .", "x the <ENT> ."}


def test_a_right_context_reads_left_to_right_once_turned_back():
    fst = induced(phrases("watch gold <ENT> a", "watch <ENT> fake"))
    expected = {f"{left} <ENT> {right}": 1 / 4 for left in ("a", "fake") for right in ("watch", "gold watch")}
    assert language(turned(fst)) == expected


@given(contexts())
def test_an_induced_automaton_is_one_reversible(counted):
    listing = list_arcs(induced(counted))
    entered_by = {(arc.input, arc.target in listing.finals, arc.target) for arc in listing.arcs}
    assert len(entered_by) == len({key[:2] for key in entered_by}) == len(listing.final_weights) - 1
    assert not any(arc.source in listing.finals for arc in listing.arcs)


@given(contexts())
def test_a_posterior_is_the_arcs_count_over_the_number_of_contexts(counted):
    bigrams = Counter()
    for context, count in counted.items():
        for bigram in pairwise((None, *context)):
            bigrams[bigram] += count
    fst = induced(counted)
    arcs = list_arcs(fst).arcs
    names = {arc.target: arc.input for arc in arcs}
    expected = [bigrams[names.get(arc.source), arc.input] / sum(counted.values()) for arc in arcs]
    assert arc_posteriors(fst) == pytest.approx(expected, rel=1e-4)


def enumerated_posteriors(listing, longest):
    usage, total = [0.0] * len(listing.arcs), 0.0
    paths = [(listing.start, 1.0, ())]
    while paths:
        state, probability, used = paths.pop()
        whole = probability * math.exp(-listing.final_weights[state])
        total += whole
        for number in used:
            usage[number] += whole
        if len(used) < longest:
            steps = ((number, arc) for number, arc in enumerate(listing.arcs) if arc.source == state)
            paths += [(arc.target, probability * math.exp(-arc.weight), (*used, number)) for number, arc in steps]
    return [used / total for used in usage]


@given(contexts(WORDS[:3]), st.data())
def test_posteriors_of_a_reweighted_automaton_equal_those_from_enumerated_paths(counted, data):
    listing = list_arcs(induced(counted))
    # Arcs that go back close cycles. They are made so unlikely that long paths add nothing that shows.
    sources = {arc.source for arc in listing.arcs if arc.target not in listing.finals}
    arcs = [
        arc._replace(weight=data.draw(st.floats(-0.5, 1)) + 7 * (arc.source >= arc.target and arc.target in sources))
        for arc in listing.arcs
    ]
    finals = [weight + data.draw(st.floats(-1, 1)) for weight in listing.final_weights]
    listing = Listing(listing.start, arcs, finals)
    fst = build_fst(listing, symbol_table(WORDS))
    assert arc_posteriors(fst) == pytest.approx(enumerated_posteriors(listing, 11), rel=1e-3, abs=1e-5)


def loop(*probabilities):
    loops = [Arc(0, 0, word, word, -math.log(p)) for word, p in zip(WORDS, probabilities, strict=False)]
    return build_fst(Listing(0, [*loops, Arc(0, 1, SLOT, SLOT, 2.0)], [math.inf, 0.0]), symbol_table(WORDS))


def test_a_heavy_cycle_has_the_posterior_of_a_geometric_series():
    check_converges(loop(0.99))
    assert arc_posteriors(loop(0.99)) == pytest.approx([99, 1], rel=1e-5)


@pytest.mark.parametrize("probabilities", [(1,), (2,), (0.6, 0.6), (0.5, 0.5)])
def test_a_cycle_that_would_hang_pynini_is_refused(probabilities):
    with pytest.raises(InputError, match="cycle"):
        check_converges(loop(*probabilities))


def test_pruning_goes_by_posterior_and_not_by_an_arcs_own_weight():
    steps = [(0, 1, "a", 0.9), (0, 2, "of", 0.01), (1, 3, SLOT, 0.0001), (2, 3, SLOT, 1)]
    arcs = [Arc(source, target, word, word, -math.log(p)) for source, target, word, p in steps]
    fst = build_fst(Listing(0, arcs, [math.inf] * 3 + [0.0]), symbol_table(WORDS))
    pruned = prune(fst, 0.1)
    assert language(pruned) == {"of <ENT>": 0.01}
    assert pynini.equal(pruned, pynini.connect(pruned))
