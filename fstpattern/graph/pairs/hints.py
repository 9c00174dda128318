"""Loose patterns around the words that hint at a relation: those of its name, and its `words` in the schema."""

import math
import re
from collections.abc import Sequence
from functools import cache
from itertools import islice, product

from er.schema import RelationType
from fstpattern.automata.arcs import Arc, Listing
from fstpattern.automata.built_in import built_in_files
from fstpattern.automata.slots import ANY_WORD, label_key, plain_word
from fstpattern.automata.word_lists import WordList
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.graph.pairs.views import View
from fstpattern.text.tokenized import split_phrases
from fstpattern.text.words import Phrase

HINT = "<@hint>"
_SHORTEST, _SHORTEST_STEM, _LONGEST_ENDING = 4, 5, 3
_MOST_FORMS = 10_000
_WORDS_OF_A_NAME = re.compile(r"[^\W\d_][^\W\d_A-Z]+|[A-Z]+(?![a-z])")


def hints_of(relation: RelationType, vocabulary: Sequence[str]) -> set[Phrase]:
    """ "acquired" gives "acquires" and "acquisition" too. Short words and the names of types tell nothing."""
    types = [label_key(type_) for pair in relation.allowed for type_ in pair]
    named = [word for word in map(str.lower, _WORDS_OF_A_NAME.findall(relation.name)) if len(word) >= _SHORTEST]
    stems = [stem for stem in map(_stem, named) if not any(type_.startswith(stem) for type_ in types)]
    forms = ([word for word in vocabulary if word.startswith(stem)] for stem in stems)
    given = (tuple(map(plain_word, phrase)) for phrase in split_phrases(relation.words))
    return {*islice(product(*forms), _MOST_FORMS), *given} - {()}


@cache
def hedges() -> frozenset[str]:
    """The opposite of hints: words under which nothing is stated as a fact."""
    lines = built_in_files(".txt")["hedges"].read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def loose_patterns(view: View, hints: set[Phrase]) -> dict[str, WrittenAcceptor]:
    """By where the hint stands. Any other words may come between it and the names, but no third name."""
    first, second, lists = view.first.symbol, view.second.symbol, {HINT: WordList(sorted(hints))}
    orders = {"between": (first, HINT, second), "before": (HINT, first, second), "after": (first, second, HINT)}
    return {side: WrittenAcceptor(_with_gaps(order), lists) for side, order in orders.items()}


def _stem(word: str) -> str:
    return word[: max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)].removesuffix("s")


def _with_gaps(symbols: Sequence[str]) -> Listing:
    arcs = [Arc(state, state + 1, symbol, symbol, 0.0) for state, symbol in enumerate(symbols)]
    loops = [Arc(state, state, ANY_WORD, ANY_WORD, 0.0) for state in range(1, len(symbols))]
    return Listing(0, arcs + loops, [*[math.inf] * len(symbols), 0.0])
