"""From example pairs and written patterns to ranked pairs, and to sentences that a model can learn from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from er.annotations import Sentence
from er.schema import Schema
from fstpattern.corpus.corpus import Corpus
from fstpattern.errors import InputError, counted, some_of, warn
from fstpattern.graph.pairs.describing import describe
from fstpattern.graph.pairs.growing import Grown, grow
from fstpattern.graph.pairs.harvest import Harvest
from fstpattern.graph.pairs.inventing import decoys, invented_sentences
from fstpattern.graph.pairs.labelling import label_sentences
from fstpattern.graph.pairs.names import Names
from fstpattern.graph.pairs.planning import Request
from fstpattern.graph.pairs.results import PairLists, numbered_together
from fstpattern.graph.pairs.windows import Masked


class Bootstrapped(NamedTuple):
    schema: Schema
    lists: PairLists
    sentences: Sequence[Sentence]
    excess: Sequence[float]
    """As `fit_partial` takes it."""


def bootstrap(
    corpus: Corpus, harvest: Harvest, requests: Sequence[Request], schema: Schema, top: int | None
) -> Bootstrapped:
    masked, names = Masked(harvest), Names(harvest)

    def grow_one(number: int) -> Grown:
        rivals = [pair for other in requests if other is not requests[number] for pair in other.pairs]
        return grow(requests[number], rivals, masked, names)

    grown = list(filter(_is_of_use, corpus.each("Growing relations", grow_one, len(requests))))
    if not grown:
        raise InputError("No pair and no pattern is in the text. Give pairs whose names meet in its sentences.")
    relations = [each.relation for each in grown]
    labels = {*schema.entities, *(relation.name for relation in relations), schema.no_relation}
    aliases = {alias: label for alias, label in schema.aliases.items() if label in labels}
    schema = replace(schema, relations=relations, aliases=aliases)
    lists = [describe(each, top, corpus, harvest, names) for each in grown]
    sentences, excess = label_sentences(harvest, grown, schema)
    sentences += [sentence for each in grown for sentence in invented_sentences(harvest, each, schema)]
    sentences += list(decoys(sentences, masked.function_words, schema.no_relation))
    return Bootstrapped(schema, numbered_together(lists), sentences, excess)


def _is_of_use(grown: Grown) -> bool:
    """Warns of what is not."""
    name = grown.relation.name
    if told := [f"{seed.first} and {seed.second} ({seed.problem})" for seed in grown.seeds if seed.problem]:
        warn(f'Passed over {counted(len(told), "pair")} of "{name}": {some_of(told, 10)}.')
    if not (is_found := bool(grown.given.is_seed.any() or grown.ranked.of_places.any())):
        warn(f'No pair and no pattern of "{name}" is in the text, so that relation is left out.')
    return is_found
