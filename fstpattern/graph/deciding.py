"""Decide the names, their types and their relations together, a batch at a time."""

from dataclasses import dataclass

import numpy as np

from er.features.packed import Packed
from er.model import Model
from er.predictions import Decided
from fstpattern.graph.finders import Finder
from fstpattern.kernels import Array
from fstpattern.tagger.joining import Tagged
from fstpattern.tagger.matches import Stretches
from fstpattern.tagger.model import Found
from fstpattern.tagger.streaming import Labelled, Pieces, Stated, documents_of
from fstpattern.text.keys import number_keys, row_keys
from fstpattern.text.tokenized import positions_in
from fstpattern.text.word_table import WordTable
from fstpattern.text.words import to_token

DOUBTFUL = 0.2
"""A span that is a name with this chance goes before the solver, and a relation may then make it one."""
_AGAINST_A_CORPUS, _AGAINST_LABELS_ALONE = 0.35, 0.75
"""The finder's weight in a name's type. The relation model has the rest, and knows far more if it had a corpus."""


@dataclass(frozen=True)
class Decider:
    finder: Finder
    relations: Model
    types_of_labels: Array
    is_one_way: bool
    """Whether two mentions have a relation in one direction at most, as they do in a bootstrap's patterns."""

    def decide(self, unpaired: list[int], pieces: Pieces) -> tuple[int, list[Tagged]]:
        """The number of tokens, and each item with its tokens, spans and relations.

        `unpaired` gains a number for each sentence whose names are too many to pair them all: the pairs left out.
        """
        batch, schema = pieces.as_batch(self.finder.splitting), self.relations.schema
        names, of_types = typed(self.finder.candidates(batch, DOUBTFUL), self.types_of_labels)
        probabilities = np.column_stack([of_types, (1 - of_types.sum(axis=1)).clip(0)])
        weight = _AGAINST_A_CORPUS if self.relations.knowledge.words else _AGAINST_LABELS_ALONE
        packed = pack(batch.words, batch.tokens, batch.sentence_starts, names)
        unpaired += filter(None, self.relations.unpaired(packed).tolist())
        found = self.relations.decide_packed(packed, probabilities, weight)

        is_name = found.types < len(schema.entities)
        labelled = Labelled(names.only(is_name), schema.entities, found.types[is_name], found.type_confidences[is_name])
        holds, number = is_name[found.heads] & is_name[found.tails], np.cumsum(is_name) - 1
        if self.is_one_way:
            holds &= _is_surer_way(found)
        columns = number[found.heads], number[found.tails], found.relations, found.confidences
        stated = Stated(schema.relation_labels, *(column[holds] for column in columns))
        return batch.token_count, documents_of(pieces, batch, labelled, True, stated)


def _is_surer_way(found: Decided) -> Array:
    surest = np.argsort(-found.confidences, kind="stable")
    rows = np.column_stack(
        [np.minimum(found.heads, found.tails), np.maximum(found.heads, found.tails), found.relations]
    )
    return np.isin(np.arange(len(surest)), surest[number_keys(row_keys(rows[surest] + 1))[1]])


def typed(found: Found, types_of_labels: Array) -> tuple[Stretches, Array]:
    """The names that may have one of the schema's types, and their chance of each."""
    of_types = found.probabilities @ types_of_labels
    is_wanted = of_types.sum(axis=1) >= DOUBTFUL
    return found.names.only(is_wanted), of_types[is_wanted]


def pack(words: WordTable, tokens: Array, sentence_starts: Array, names: Stretches) -> Packed:
    """The sentences that hold a name, as `er` takes them."""
    homes = np.searchsorted(sentence_starts, names.starts) - 1
    sentences, sizes = np.unique(homes, return_counts=True)
    firsts, lasts = sentence_starts[sentences] + 1, sentence_starts[sentences + 1] - 1
    inside = tokens[positions_in(firsts, lasts)]
    numbers, distinct = number_keys(inside.astype(np.uint64))
    used = ["", *map(to_token, map(words.words.__getitem__, inside[distinct].tolist()))]
    origins = sentence_starts[homes] + 1
    return Packed(used, numbers + 1, lasts - firsts, sizes, names.starts - origins, names.ends - origins)
