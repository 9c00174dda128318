"""Which entity types there are, and which relations may hold between them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from er.annotations import Sentence
from er.errors import InputError, some_of
from er.kernels import Array

NOT_AN_ENTITY = "not an entity"
"""The label of a span that inference turns down. No relation allows it."""
UNRELATED = -1
"""Where arrays hold the numbers of relations, this stands for none. As an index it is the last column."""
UNKNOWN = -2
"""In partial labels, a pair that is not marked either way."""

MEANS_UNRELATED = re.compile(r"(?i)no[-_ ]?rel(ation)?|not[-_ ]?related|unrelated|none|null|nil|n/?a|o|other")
MOST_TYPES, MOST_SIGNATURES = 1_000, 5_000
"""Each entity has a score for each type, and each pair of entities one for each signature."""
_UNLIMITED = 2**31


@dataclass(frozen=True)
class RelationType:
    """`RelationType("birthplace", [("person", "city"), ("person", "country")], tails_per_head=1)`."""

    name: str
    arguments: Sequence[tuple[str, str]]
    """The types that the head and the tail may have together."""
    symmetric: bool = False
    tails_per_head: int | None = None
    heads_per_tail: int | None = None
    words: Sequence[str] = ()
    """Words that hint at the relation, in any case."""

    @cached_property
    def allowed(self) -> list[tuple[str, str]]:
        turned = [(tail, head) for head, tail in self.arguments if self.symmetric]
        return list(dict.fromkeys([*((head, tail) for head, tail in self.arguments), *turned]))


class Signatures(NamedTuple):
    """Each relation with each pair of types that it allows: signature k is `relation[k](head[k], tail[k])`."""

    relation: Array
    head: Array
    tail: Array
    mirror: Array
    """For a symmetric relation, the signature with the two types swapped. Otherwise -1."""
    limits: Array
    """For each relation, its most tails per head and its most heads per tail."""


@dataclass(frozen=True)
class Schema:
    entities: Sequence[str]
    relations: Sequence[RelationType] = ()
    no_relation: str = "none"
    """What tables call an unrelated pair. Data may give it as a label."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Labels in the data, each with the schema's name for it."""

    def __post_init__(self) -> None:
        if not self.entities:
            raise InputError("A schema needs at least one entity type.")
        if len(self.entities) > MOST_TYPES:
            raise InputError(f"Found {len(self.entities):,} entity types. The most is {MOST_TYPES:,}, so merge some.")
        if (count := sum(len(relation.allowed) for relation in self.relations)) > MOST_SIGNATURES:
            raise InputError(
                f"The relations allow {count:,} pairs of types in all. The most is {MOST_SIGNATURES:,}, so merge "
                "some types, or leave out some relations."
            )
        for names in (self.entity_labels, self.relation_labels):
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                raise InputError(f'The label "{repeated[0]}" is used twice. Rename or remove one.')
        for relation in self.relations:
            self._check(relation)
        for alias, name in self.aliases.items():
            if name not in (known := [*self.entities, *self.relation_labels]):
                raise InputError(f'The alias "{alias}" stands for "{name}", which is none of: {some_of(known, 20)}.')

    @classmethod
    def read_off(cls, sentences: Iterable[Sentence]) -> "Schema":
        """The types and signatures that occur. Labels such as "no_relation" and "other" mean an unrelated pair."""
        types: set[str] = set()
        arguments: dict[str, set[tuple[str, str]]] = {}
        for sentence in sentences:
            labels = [entity.label for entity in sentence.entities]
            types.update(labels)
            for head, tail, label, _ in sentence.relations:
                arguments.setdefault(label, set()).add((labels[head], labels[tail]))
        unrelated = sorted(filter(MEANS_UNRELATED.fullmatch, arguments)) or ["none"]
        relations = [RelationType(name, sorted(arguments[name])) for name in sorted(arguments) if name not in unrelated]
        return cls(sorted(types), relations, unrelated[0])

    @cached_property
    def entity_labels(self) -> list[str]:
        """In the order of the columns of entity scores, where the last may be left out."""
        return [*self.entities, NOT_AN_ENTITY]

    @cached_property
    def relation_labels(self) -> list[str]:
        """In the order of the columns of relation scores."""
        return [*(relation.name for relation in self.relations), self.no_relation]

    @property
    def symmetric(self) -> list[str]:
        return [relation.name for relation in self.relations if relation.symmetric]

    def entity_number(self, label: str) -> int:
        return self._number(label, self.entity_labels, "entity type")

    def relation_number(self, label: str) -> int:
        if label not in self.relation_labels and label not in self.aliases and MEANS_UNRELATED.fullmatch(label):
            return UNRELATED
        number = self._number(label, self.relation_labels, "relation")
        return number if number < len(self.relations) else UNRELATED

    @cached_property
    def signatures(self) -> Signatures:
        types = self.entity_labels.index
        rows = [(n, types(head), types(tail)) for n, each in enumerate(self.relations) for head, tail in each.allowed]
        places = {row: place for place, row in enumerate(rows)}
        mirror = [places[n, tail, head] if self.relations[n].symmetric else -1 for n, head, tail in rows]
        limits = [(each.tails_per_head or _UNLIMITED, each.heads_per_tail or _UNLIMITED) for each in self.relations]
        relation, head, tail = np.array(rows, np.int64).reshape(-1, 3).T.copy()
        return Signatures(relation, head, tail, np.array(mirror, np.int64), np.array(limits, np.int64).reshape(-1, 2))

    def _number(self, label: str, labels: list[str], kind: str) -> int:
        name = label if label in labels else self.aliases.get(label)
        if name not in labels:
            raise InputError(f'the schema has no {kind} "{label}". It has: {some_of(labels[:-1], 20) or "none"}.')
        return labels.index(name)

    def _check(self, relation: RelationType) -> None:
        place = f'The relation "{relation.name}"'
        if not relation.arguments:
            raise InputError(f"{place} allows no arguments. Give it a pair of entity types.")
        for name in (name for pair in relation.arguments for name in pair if name not in self.entities):
            raise InputError(f'{place} takes "{name}", which is none of the entities: {some_of(self.entities, 20)}.')
        for limit in (relation.tails_per_head, relation.heads_per_tail):
            if limit is not None and (type(limit) is not int or not 1 <= limit <= _UNLIMITED):
                raise InputError(f"{place} has a limit of {limit!r}. Give a whole number from 1, or leave it out.")
