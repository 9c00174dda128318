"""Decide which spellings in the text each seed stands for. docs/text.md states the rule."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.corpus import Corpus, Stream
from fstpattern.corpus.phrases import Trie, padded
from fstpattern.errors import InputError
from fstpattern.kernels import Array
from fstpattern.lists.seeds import Seed
from fstpattern.text.keys import MISSING, WIDEST_ROW
from fstpattern.text.spans import distinct_spans
from fstpattern.text.tokenized import split_phrases
from fstpattern.text.words import START_ID, Phrase, spell, to_word

MAX_SEED_TOKENS = 50

_STRAY_COUNT, _STRAY_RATIO = 2, 20
_LONGEST_ACRONYM = 4


class Spelling(NamedTuple):
    phrase: Phrase
    total: int
    inside: int
    """How often it is not first in its sentence, where a capital would say nothing."""


class FoundSeed(NamedTuple):
    name: str
    entity: str
    phrases: Sequence[Phrase]
    """Its spellings in the text, commonest first. Empty if it does not occur."""
    total: int


def caseless(phrase: Phrase) -> Phrase:
    return tuple(word.casefold() for word in phrase)


def find_spellings(corpus: Corpus, phrases: Iterable[Phrase]) -> dict[Phrase, list[Spelling]]:
    """The ways in which the text capitalises each phrase, under its `caseless` form."""
    vocabulary = corpus.vocabulary
    label_of = vocabulary.caseless.of_word
    wanted = [phrase for phrase in sorted(set(map(caseless, phrases))) if 0 < len(phrase) <= WIDEST_ROW]
    rows = padded(vocabulary.caseless.ids_of(chain.from_iterable(wanted)), wanted)
    trie = Trie(rows[(rows != MISSING).all(axis=1)], len(vocabulary))

    totals: Counter[Phrase] = Counter()
    insides: Counter[Phrase] = Counter()
    for rows, counts in corpus.each_stream("Finding seeds", partial(_count_spellings, trie, label_of)):
        for phrase, (total, inside) in zip(vocabulary.phrases(rows), counts.tolist(), strict=True):
            totals[phrase] += total
            insides[phrase] += inside
    spellings = defaultdict(list)
    for phrase in sorted(totals, key=lambda phrase: (-totals[phrase], -insides[phrase], phrase)):
        spellings[caseless(phrase)].append(Spelling(phrase, totals[phrase], insides[phrase]))
    return spellings


def _count_spellings(trie: Trie, label_of: Array, stream: Stream) -> tuple[Array, Array]:
    """The distinct spellings as rows of ids, and for each its total and how often it is inside a sentence."""
    found = trie.find(stream.tokens, label_of[stream.ids])
    numbers, firsts = distinct_spans(stream.tokens, found.start, found.end - found.start)
    inside = np.bincount(numbers[stream.tokens[found.start - 1] != START_ID], minlength=len(firsts))
    return stream.rows(found.start[firsts], found.end[firsts]), np.column_stack([np.bincount(numbers), inside])


def words_of(seeds: Iterable[Seed]) -> frozenset[str]:
    """Every word that `match_seeds` may look for, with its case folded."""
    return frozenset(word for forms in _forms_by_name(seeds).values() for form in forms for word in caseless(form))


def match_seeds(
    corpus: Corpus,
    classes: Mapping[str, Sequence[Seed]],
    can_be_name: Callable[[Phrase], bool],
    is_literal: Callable[[str, str], object] = lambda label, name: False,
) -> dict[str, list[FoundSeed]]:
    """A class's name that `is_literal` was picked from a list. If the text has it, it stands for no other spelling."""
    typed = _forms_by_name(chain.from_iterable(classes.values()))
    spellings = find_spellings(corpus, (form for forms in typed.values() for form in forms))
    usage = {name: _Usage.of(name, forms, spellings) for name, forms in typed.items()}
    matched: dict[str, list[FoundSeed]] = {}
    for label, seeds in classes.items():
        votes = sum((usage[seed.name].votes for seed in seeds), Counter[str]())
        matched[label] = []
        for seed in seeds:
            chosen = usage[seed.name].literal if is_literal(label, seed.name) else []
            chosen = chosen or usage[seed.name].choose(votes - usage[seed.name].votes, can_be_name)
            total = sum(spelling.total for spelling in chosen)
            matched[label].append(FoundSeed(*seed, [spelling.phrase for spelling in chosen], total))
    return matched


def _forms_by_name(seeds: Iterable[Seed]) -> dict[str, set[Phrase]]:
    names = sorted({seed.name for seed in seeds})
    return {name: _typed_forms(name, words) for name, words in zip(names, split_phrases(names), strict=True)}


def _typed_forms(name: str, words: Phrase) -> set[Phrase]:
    """The seed as our tokeniser splits it, and as text that came in tokens might have it."""
    if len(words) > MAX_SEED_TOKENS:
        raise InputError(f'The seed "{name[:40]}..." is over {MAX_SEED_TOKENS} tokens. Give one name a line.')
    hyphens_apart = name.replace("-", " - ")
    forms = {words, (to_word(name),), *(tuple(map(to_word, text.split())) for text in (name, hyphens_apart))}
    # "Apple Inc" and "Apple Inc." are one name, and so are "vitamin D" and the "vitamin D." that ends a clause.
    return forms | {
        (*form[:-1], form[-1].removesuffix(".") if form[-1].endswith(".") else f"{form[-1]}.") for form in forms if form
    }


class _Usage(NamedTuple):
    """How the text writes one seed: as it was typed, and in the commonest other case."""

    name: str
    exact: list[Spelling]
    other: Spelling | None

    @classmethod
    def of(cls, name: str, forms: set[Phrase], spellings: Mapping[Phrase, list[Spelling]]) -> "_Usage":
        found = [spelling for key in sorted(set(map(caseless, forms))) for spelling in spellings.get(key, ())]
        found.sort(key=lambda spelling: -spelling.total)
        others = (spelling for spelling in found if spelling.phrase not in forms)
        return cls(name, [spelling for spelling in found if spelling.phrase in forms], next(others, None))

    @property
    def literal(self) -> list[Spelling]:
        return [spelling for spelling in self.exact if spell(spelling.phrase) == self.name]

    @property
    def is_acronym(self) -> bool:
        return self.name.isupper() and self.name.isalpha() and len(self.name) <= _LONGEST_ACRONYM

    @property
    def votes(self) -> Counter[str]:
        """What this seed says about its class: whether it was typed loosely, and whether it is lower case."""
        if self.is_acronym or not (self.exact or self.other):
            return Counter()
        is_loose = self.other is not None and self.other.total > sum(found.total for found in self.exact)
        usual = self.other if self.other and is_loose else self.exact[0]
        return Counter(found=1, loose=int(is_loose), lower=int(_starts_lower(usual.phrase)))

    def choose(self, peers: Counter[str], can_be_name: Callable[[Phrase], bool]) -> list[Spelling]:
        other = self.other
        if other is None:
            return self.exact
        if _starts_lower(other.phrase) and not self.name[0].islower():
            is_lower_class = 2 * peers["lower"] > peers["found"] or not (peers["found"] or self.is_acronym)
            if not is_lower_class or (self.name.isupper() and not can_be_name(other.phrase)):
                return self.exact
        inside = sum(spelling.inside for spelling in self.exact)
        is_stray = inside <= _STRAY_COUNT and other.inside > _STRAY_RATIO * inside
        is_loose = 2 * peers["loose"] > peers["found"] and other.inside > inside
        if not self.exact or is_stray or is_loose:
            return [other, *(spelling for spelling in self.exact if not spelling.inside)]
        return self.exact


def _starts_lower(phrase: Phrase) -> bool:
    return phrase[0].islower()
