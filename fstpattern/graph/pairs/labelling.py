"""Sentences to train on. Patterns mark some pairs as related, and known pairs mark some as not. The rest is unknown."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from er.annotations import Entity, Relation, Sentence
from er.inference.solutions import Inference
from er.schema import Schema
from fstpattern.graph.pairs.growing import Grown
from fstpattern.graph.pairs.harvest import Harvest
from fstpattern.graph.pairs.matching import LOOSE_FAMILY
from fstpattern.kernels import Array

MARKED_FROM, IF_LOOSE = 0.45, 0.5
"""A share of the best match's score, and what a match of a loose pattern counts for here."""
KNOWN_FROM, DOUBTED_BELOW, SINGLE_FROM = 0.5, 0.15, 0.7
MARKED_SENTENCES, OTHER_SENTENCES = 1000, 1000
"""The most of each kind, over all relations."""
_MOST_NAMES = 15


class _Mark(NamedTuple):
    head: int
    tail: int
    relation: int
    score: float


def label_sentences(harvest: Harvest, grown: Sequence[Grown], schema: Schema) -> tuple[list[Sentence], list[float]]:
    """`grown` follows the schema's relations. Also gives each one's `_excess`."""
    scores = list(map(_scores, grown))
    sentences = np.unique(
        np.concatenate([_drawn(harvest, *each, len(grown)) for each in zip(grown, scores, strict=True)])
    )
    marks, excess = defaultdict(list), []
    for relation, (each, own) in enumerate(zip(grown, scores, strict=True)):
        heads, tails, homes = each.places.heads, each.places.tails, harvest.sentence[each.places.heads]
        is_drawn = np.isin(homes, sentences)
        excess.append(_excess(is_drawn, own > 0))
        for place in np.flatnonzero((own != 0) & is_drawn).tolist():
            first = harvest.first_mentions.item(homes[place])
            marks[homes.item(place)].append(
                _Mark(heads.item(place) - first, tails.item(place) - first, relation, own[place])
            )
    inference = Inference(schema)
    return [_sentence(harvest, number, marks[number], inference) for number in sentences.tolist()], excess


def _scores(grown: Grown) -> Array:
    """For each place: above 0 if it states the relation, below if it does not, and 0 if that is unknown.

    In a small text, a seed is taken to state it wherever its names meet. In a large one, patterns find enough.
    """
    places, ranked, given = grown.places, grown.ranked, grown.given
    is_loose = np.array([*(path.family[1].startswith(LOOSE_FAMILY) for path in grown.matched.paths), False])
    scores = ranked.of_places * IF_LOOSE ** is_loose[ranked.best_paths]
    scores = np.where(scores >= (least := MARKED_FROM * (scores.max(initial=0) or 1)), scores, 0)
    if np.count_nonzero(scores) < MARKED_SENTENCES / 2:
        scores = np.maximum(scores, least * given.is_seed[places.pairs])
    is_known, is_wrong = given.is_seed | (ranked.of_pairs >= KNOWN_FROM), given.is_rival.copy()
    for names, singleness in zip(places.ends.T, ranked.singleness, strict=True):
        is_wrong |= np.isin(names, names[is_known]) & (singleness >= SINGLE_FROM)
    is_wrong &= (ranked.of_pairs < DOUBTED_BELOW) & ~given.is_seed
    return np.where((scores == 0) & is_wrong[places.pairs], -1, scores)


def _drawn(harvest: Harvest, grown: Grown, scores: Array, relations: int) -> Array:
    """Some sentences that state the relation, and some that only have names of its types."""
    random, homes = np.random.default_rng(0), harvest.sentence[grown.places.heads]
    fits = harvest.packed.sizes[homes] <= _MOST_NAMES
    marked = np.flatnonzero(fits & (scores > 0))
    gaps = grown.places.gaps[marked]
    commonness = np.sqrt(np.bincount(gaps))[gaps]  # Or one wording has them all.
    lots = random.random(len(marked)) * commonness / scores[marked]
    others = random.permutation(np.unique(homes[fits]))
    return np.append(
        homes[marked[np.argsort(lots)[: MARKED_SENTENCES // relations]]], others[: OTHER_SENTENCES // relations]
    )


def _excess(is_drawn: Array, is_marked: Array) -> float:
    """How far the draw overstates a relation's odds. Just the root of that, as the text has unmarked statements too."""
    marked, others = ((is_drawn[each].sum() + 1) / (each.sum() + 1) for each in (is_marked, ~is_marked))
    return float(max(marked / others, 1) ** 0.5)


def _sentence(harvest: Harvest, number: int, marks: Sequence[_Mark], inference: Inference) -> Sentence:
    """Inference settles marks that clash with each other or with the schema, and the types of names in two lists."""
    packed, schema, own = harvest.packed, inference.schema, slice(*harvest.first_mentions[number : number + 2])
    types = np.where(harvest.can_be[own], 0.1 * harvest.probabilities[own], -np.inf)
    gains, unrelated = np.zeros((len(types), len(types), len(schema.relation_labels))), set()
    for head, tail, relation, score in marks:
        gains[head, tail, relation] = max(score, gains[head, tail, relation])
        unrelated.add((head, tail) if score < 0 else (tail, head))
    gains[gains < gains.transpose(1, 0, 2)] = 0  # One wording states a relation in one direction.
    labels, related, *_ = inference.solve(types, gains)
    for head, tail, label, _ in related:
        unrelated -= {(head, tail), (tail, head)} if label in schema.symmetric else {(head, tail)}
    return Sentence(
        [packed.words[token] for token in packed.tokens[slice(*harvest.first_tokens[number : number + 2])].tolist()],
        list(map(Entity, packed.starts[own].tolist(), packed.ends[own].tolist(), labels)),
        [*related, *(Relation(head, tail, schema.no_relation) for head, tail in sorted(unrelated))],
    )
