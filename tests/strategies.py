"""Random contexts and automata for the property tests."""

import math

from hypothesis import strategies as st

from fstpattern.automata.arcs import Arc, Listing
from fstpattern.automata.symbols import EPSILON, SLOT

WORDS = ["a", "of", "the", ",", "Big", "Co"]


def contexts(words=WORDS):
    word = st.sampled_from(words)
    context = st.tuples(st.lists(word, max_size=5), word).map(lambda parts: (words[0], *parts[0], SLOT, parts[1]))
    return st.dictionaries(context, st.integers(1, 20), min_size=1, max_size=10)


@st.composite
def pattern_listings(draw, words=(*WORDS, "<s>", "</s>")):
    """Any automaton that a user might make: ambiguous, cyclic, with epsilons, or with nothing beside the slot."""
    before, after = st.integers(0, 2), st.integers(3, 5)
    word, weight = st.sampled_from(words), st.floats(0.125, 3, width=32)
    steps = [
        *draw(st.lists(st.tuples(before, before, word), min_size=2, max_size=10)),
        *draw(st.lists(st.tuples(before, after, st.just(SLOT)), min_size=1, max_size=4)),
        *draw(st.lists(st.tuples(after, after, word), min_size=2, max_size=10)),
        *draw(st.lists(st.sampled_from([(0, 1, EPSILON), (3, 4, EPSILON)]), max_size=2)),
    ]
    finals = draw(st.dictionaries(after, weight, min_size=1))
    arcs = [Arc(source, target, symbol, symbol, draw(weight)) for source, target, symbol in steps]
    return Listing(0, arcs, [finals.get(state, math.inf) for state in range(6)])
