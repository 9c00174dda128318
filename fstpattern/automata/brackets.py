"""A class's extractor as one transducer that puts brackets around names, for plain pynini."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pynini

from fstpattern.automata.arcs import Arc, Listing, build_fst, list_arcs, paths_fst
from fstpattern.automata.shapes import D, Shape
from fstpattern.automata.symbols import CLOSE_BRACKET, EPSILON, OPEN_BRACKET, RESERVED, SLOT, UNKNOWN_WORDS
from fstpattern.text.tokenized import split_phrases
from fstpattern.text.words import SENTENCE_END, SENTENCE_START, Phrase, to_token, to_word

OUTSIDE_WEIGHT = 100.0
"""The price of each token outside brackets. It outweighs any pattern, so the best path brackets the most."""


@dataclass(frozen=True, eq=False)
class Bracketer:
    """`at <ENT> .` turns `<s> She works at <K> <K> . </s>` into `... at <name> <K> <K> </name> . </s>`.

    A path brackets any number of names whose matches share no token, context included.
    """

    patterns: pynini.Fst
    shape: Shape

    @cached_property
    def fst(self) -> pynini.Fst:
        """Standard arcs, sorted by input, over the run's words and `<K>`, `<D>` and `<O>` for all others."""
        symbols = self.patterns.input_symbols()
        words = [symbol for _, symbol in symbols if symbol not in RESERVED]
        members: list[list[str]] = [[unknown] for unknown in UNKNOWN_WORDS]
        for word, word_class in zip(words, self.shape.classify(words).tolist(), strict=True):
            members[word_class].append(word)
        listing = _bracketing(_share_slots(self.patterns), list_arcs(self.shape.acceptor), members)
        return build_fst(listing, symbols).connect().arcsort()

    def acceptor(self, sentence: str | Sequence[str]) -> pynini.Fst:
        """A sentence, or its tokens, as an acceptor that composes with `fst`."""
        symbols, words = self.patterns.input_symbols(), _words(sentence)
        known = (
            word if symbols.member(word) else UNKNOWN_WORDS[word_class]
            for word, word_class in zip(words, self.shape.classify(words).tolist(), strict=True)
        )
        return paths_fst([((SENTENCE_START, *known, SENTENCE_END), 0.0)], symbols)

    def bracket(self, sentence: str | Sequence[str]) -> str:
        """The best path's output, with the sentence's own tokens back in: "She works at [ Acme Corp ] ."."""
        best = pynini.shortestpath(pynini.compose(self.acceptor(sentence), self.fst))
        outputs = best.paths(output_token_type=self.fst.output_symbols()).ostring().split(" ")[1:-1]
        tokens = map(to_token, _words(sentence))
        return " ".join({OPEN_BRACKET: "[", CLOSE_BRACKET: "]"}.get(output) or next(tokens) for output in outputs)


def _words(sentence: str | Sequence[str]) -> Phrase:
    return split_phrases([sentence])[0] if isinstance(sentence, str) else tuple(map(to_word, sentence))


def _share_slots(patterns: pynini.Fst) -> Listing:
    """Merge states that have the same future, so that fewer slots need their own copy of the name grammar."""
    fst = pynini.rmepsilon(patterns)
    mapper = pynini.EncodeMapper(fst.arc_type(), encode_labels=True, encode_weights=True)
    return list_arcs(fst.encode(mapper).minimize(allow_nondet=True).decode(mapper))


def _bracketing(patterns: Listing, names: Listing, members: Sequence[Sequence[str]]) -> Listing:
    """A hub state copies words. A match leaves it and returns, with `D* <name> name </name> D*` for its slot."""
    hub = len(patterns.final_weights)
    arcs = [Arc(hub, patterns.start, EPSILON, EPSILON, 0.0)] if patterns.arcs else []
    arcs += [Arc(state, hub, EPSILON, EPSILON, weight) for state, weight in patterns.finals.items()]

    def copy(source: int, target: int, words: Sequence[str], weight: float) -> None:
        arcs.extend(Arc(source, target, word, word, weight) for word in words)

    copy(hub, hub, [SENTENCE_START, SENTENCE_END, *(word for words in members for word in words)], OUTSIDE_WEIGHT)
    size = hub + 1
    slots: dict[int, int] = {}
    for arc in patterns.arcs:
        if arc.input != SLOT:
            copy(arc.source, arc.target, [arc.input], arc.weight + OUTSIDE_WEIGHT)
            continue
        if arc.target not in slots:
            before, first, after = size, size + 1, size + 1 + len(names.final_weights)
            slots[arc.target], size = before, after + 1
            copy(before, before, members[D], OUTSIDE_WEIGHT)
            copy(after, after, members[D], OUTSIDE_WEIGHT)
            for step in names.arcs:
                copy(first + step.source, first + step.target, members[int(step.input)], 0.0)
            if names.arcs:
                arcs.append(Arc(before, first + names.start, EPSILON, OPEN_BRACKET, 0.0))
            arcs += [Arc(first + state, after, EPSILON, CLOSE_BRACKET, 0.0) for state in names.finals]
            arcs.append(Arc(after, arc.target, EPSILON, EPSILON, 0.0))
        arcs.append(Arc(arc.source, slots[arc.target], EPSILON, EPSILON, arc.weight))
    return Listing(hub, arcs, [0.0 if state == hub else math.inf for state in range(size)])
