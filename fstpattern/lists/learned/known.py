"""The names whose class is known: a class's seeds, the other classes' seeds, and its rejected names."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array
from fstpattern.lists.matching import FoundSeed
from fstpattern.lists.request import Request, entities_of
from fstpattern.text.keys import MISSING, key_table, look_up, row_keys
from fstpattern.text.words import Phrase

MOST_SEEDS, MOST_RIVALS, MOST_REJECTED = 400, 300, 200
REJECTED = "the rejected names"


class Named(NamedTuple):
    """Distinct names, as rows of word ids, and a number for the entity that each names."""

    names: Array
    entities: Array

    @classmethod
    def of(cls, entities: Mapping[Phrase, object], vocabulary: Vocabulary) -> "Named":
        numbers: dict[object, int] = {}
        entity = [numbers.setdefault(entity, len(numbers)) for entity in entities.values()]
        return cls(vocabulary.rows(entities), np.array(entity, np.uint64))

    def find(self, keys: Array) -> Array:
        """The place here of the name with each key, or `MISSING`."""
        return look_up(key_table(row_keys(self.names)), keys)

    def holds(self, keys: Array) -> Array:
        return np.asarray(self.find(keys) != MISSING)


class Known(NamedTuple):
    label: str
    seeds: Named
    rivals: Named
    rejected: Named
    examples: Sequence[Phrase]
    """The names to learn from: first one spelling of each of `seed_count` seeds, then negatives."""
    seed_count: int
    is_proper: Array
    """For each of those seeds: false for a name accepted from an earlier list, unless there are only such."""
    negatives: dict[str, Array]
    """The places in `examples` of each other class's seeds, and of the rejected names."""


def gather_known(label: str, request: Request, vocabulary: Vocabulary) -> Known:
    own = request.entities[label]
    rejected = {phrase: entity for phrase, entity in request.rejected[label].items() if phrase not in own}
    others = {other: seeds for other, seeds in request.proper_seeds.items() if other != label}
    rivals = {p: (other, seed.entity) for other, seeds in others.items() for seed in seeds for p in seed.phrases}
    examples = dict.fromkeys(_commonest_spellings(request.seeds[label])[:MOST_SEEDS])
    seed_count, negatives = len(examples), {}
    groups = {other: _commonest_spellings(seeds)[: MOST_RIVALS // len(others) + 1] for other, seeds in others.items()}
    for name, phrases in ((REJECTED, list(rejected)[:MOST_REJECTED]), *groups.items()):
        if new := [phrase for phrase in phrases if phrase not in own and phrase not in examples]:
            negatives[name] = np.arange(len(examples), len(examples) + len(new))
            examples |= dict.fromkeys(new)
    rivals = {phrase: entity for phrase, entity in rivals.items() if phrase not in own}
    own_names, rival_names, rejected_names = (Named.of(entities, vocabulary) for entities in (own, rivals, rejected))
    proper = entities_of(request.proper_seeds[label])
    is_proper = np.array([phrase in proper for phrase in list(examples)[:seed_count]])
    is_proper |= not is_proper.any()
    return Known(label, own_names, rival_names, rejected_names, list(examples), seed_count, is_proper, negatives)


def _commonest_spellings(seeds: Sequence[FoundSeed]) -> list[Phrase]:
    """One for each entity, commonest first."""
    spellings: dict[str, Phrase] = {}
    for seed in sorted(seeds, key=lambda seed: (-seed.total, seed.name)):
        if seed.phrases:
            spellings.setdefault(seed.entity, seed.phrases[0])
    return list(dict.fromkeys(spellings.values()))
