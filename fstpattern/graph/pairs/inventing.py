"""Made-up sentences, which teach a model what the text happens not to show."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from er.annotations import Entity, Relation, Sentence
from er.schema import Schema
from fstpattern.automata.slots import ANY_WORD, HEAD, NUMBER, TAIL, Slot, label_key
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.graph.pairs.growing import Grown
from fstpattern.graph.pairs.harvest import Harvest
from fstpattern.text.words import SENTENCE_END, SENTENCE_START, to_token

_FOR_EACH_ARC, _MOST, _MOST_DECOYS = 2, 250, 400
_LONGEST, _LEAST_WEIGHT = 14, 0.5


def invented_sentences(harvest: Harvest, grown: Grown, schema: Schema) -> Iterator[Sentence]:
    """Random paths of the written patterns, with names and words from the text."""
    if not grown.written:
        return
    random, relation, types = Random(0), grown.relation, {label_key(type_): type_ for type_ in harvest.types}
    mentions = {key: np.flatnonzero(harvest.can_be[:, column]) for column, key in enumerate(types)}
    for path in _paths(grown.written, random):
        tokens: list[str] = []
        entities, roles = list[Entity](), {}
        slots = list(map(Slot.of, path))
        if not all(len(mentions.get(slot.type, ())) for slot in slots if slot):
            continue
        for symbol, slot in zip(path, slots, strict=True):
            if slot:
                name = harvest.texts[harvest.spellings[random.choice(mentions[slot.type])]].split()
                roles[slot.role] = len(entities)
                entities.append(Entity(len(tokens), len(tokens) + len(name), types[slot.type]))
            tokens += name if slot else _words(symbol, grown.written, harvest, random)
        head, tail = roles[HEAD], roles[TAIL]
        if (entities[head].label, entities[tail].label) in relation.allowed:
            turned = [] if relation.symmetric else [Relation(tail, head, schema.no_relation)]
            if tokens[-1] != ".":
                tokens += random.choice([["."], [",", *_words(ANY_WORD, grown.written, harvest, random)]])
            yield Sentence(tokens, entities, [Relation(head, tail, relation.name), *turned])


def _paths(written: WrittenAcceptor, random: Random) -> Iterator[list[str]]:
    """Each state's targets are equally likely, so that a long choice of words does not crowd out the rest."""
    listing = written.listing
    leaving: defaultdict[int, defaultdict[int, list[tuple[str, float]]]] = defaultdict(lambda: defaultdict(list))
    for arc in listing.arcs:
        leaving[arc.source][arc.target].append((arc.input, arc.weight))
    for _ in range(min(_FOR_EACH_ARC * len(listing.arcs), _MOST)):
        state, path, weight = listing.start, list[str](), 0.0
        while (
            len(path) < _LONGEST
            and leaving[state]
            and (listing.final_weights[state] == math.inf or random.random() < 0.5)
        ):
            target = random.choice(list(leaving[state]))
            symbol, cost = random.choice(leaving[state][target])
            state, path, weight = target, [*path, symbol], weight + cost
        if math.exp(-weight - listing.final_weights[state]) > _LEAST_WEIGHT:
            yield path


def _words(symbol: str, written: WrittenAcceptor, harvest: Harvest, random: Random) -> list[str]:
    if symbol == ANY_WORD:
        return [harvest.packed.words[random.choice(harvest.packed.tokens)].lower()]
    words = random.choice(written.lists[symbol].entries) if symbol in written.lists else [symbol]
    return ["10" if word == NUMBER else to_token(word) for word in words if word not in (SENTENCE_START, SENTENCE_END)]


def decoys(sentences: Sequence[Sentence], function_words: set[str], none: str) -> Iterator[Sentence]:
    """Some related pairs again, unmarked, with the words between them swapped for others.

    Without these, a small text teaches that any "<person> , a ... of <company>" will do.
    """
    random = Random(0)
    words = [word for each in sentences for word in each.tokens if word.islower() and word not in function_words]
    for sentence in random.sample(sentences, min(len(sentences), _MOST_DECOYS)):
        stated = [
            sorted(sentence.entities[end] for end in each[:2]) for each in sentence.relations if each.label != none
        ]
        between = {place for first, second in stated for place in range(first.end, second.start)}
        between -= {place for each in sentence.entities for place in range(each.start, each.end)}
        swapped = {
            place
            for place in between
            if sentence.tokens[place].isalpha() and sentence.tokens[place].lower() not in function_words
        }
        if (
            swapped
            and words
            and all(not swapped.isdisjoint(range(first.end, second.start)) for first, second in stated)
        ):
            yield Sentence(
                [random.choice(words) if place in swapped else word for place, word in enumerate(sentence.tokens)],
                sentence.entities,
            )
