"""The integer linear program of some entities and the relations that may hold between them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from er.inference.constraints import Choice, Constraint
from er.inference.graph import Labels, Scores
from er.schema import UNRELATED, Schema

Candidate = tuple[int, int, int]
"""A pair, a direction and a signature. A symmetric relation is a candidate in direction 0 alone."""


class Row(NamedTuple):
    """Bounds on a sum of (column, weight) terms."""

    terms: list[tuple[int, float]]
    lower: float
    upper: float


class Link(NamedTuple):
    """A candidate's claim on one direction of its pair."""

    column: int
    pair: int
    direction: int
    head: int
    tail: int
    relation: int
    head_type: int
    tail_type: int


class Program:
    """Binary columns: one for each entity and type, and then one for each candidate.

    For each ordered pair, the candidates that need an argument to have a type sum to at most that type's column. That
    also gives the pair one label at most, and is far tighter than the report's `2x <= a + b`: the linear relaxation
    is nearly always integral.
    """

    def __init__(
        self,
        schema: Schema,
        scores: Scores,
        entities: Sequence[int],
        candidates: Iterable[Candidate],
        constraints: Sequence[Constraint] = (),
    ) -> None:
        self.schema, self.scores, self.entities, self.constraints = schema, scores, entities, constraints
        self.width: int = scores.entities.shape[1]
        self._first_column: dict[int, int] = {entity: place * self.width for place, entity in enumerate(entities)}
        self.objective: list[float] = scores.entities[entities].ravel().tolist()
        self.links: list[Link] = []
        self._columns: dict[Candidate, int] = {}
        for candidate in candidates:
            self._column(candidate)
        self.user_rows = [self._user_row(constraint) for constraint in constraints]
        self.schema_rows = [*self._one_type_each(), *self._arguments_fit(), *self._within_limits()]

    @property
    def rows(self) -> list[Row]:
        return self.schema_rows + self.user_rows

    def column_of(self, entity: int, type_: int) -> int:
        return self._first_column[entity] + type_

    def write_answer(self, values: Sequence[float], labels: Labels) -> None:
        for entity, first in self._first_column.items():
            labels.types[entity] = max(range(self.width), key=values[first : first + self.width].__getitem__)
        for link in self.links:
            labels.relations[link.pair] = UNRELATED
        for link in self.links:
            if values[link.column] > 0.5:
                labels.relations[link.pair, link.direction] = link.relation

    def _column(self, candidate: Candidate) -> int:
        if candidate not in self._columns:
            pair, direction, signature = candidate
            relation, *types, mirror = (column.item(signature) for column in self.schema.signatures[:4])
            ends = [side.item(pair) for side in self.scores.pairs][:: -1 if direction else 1]
            column = self._columns[candidate] = len(self.objective)
            self.objective.append(self.scores.gains.item(candidate))
            self.links.append(Link(column, pair, direction, ends[0], ends[1], relation, types[0], types[1]))
            if mirror >= 0:
                self.objective[column] += self.scores.gains.item(pair, 1, mirror)
                self.links.append(Link(column, pair, 1, ends[1], ends[0], relation, types[1], types[0]))
        return self._columns[candidate]

    def _one_type_each(self) -> Iterator[Row]:
        for first in self._first_column.values():
            yield Row([(column, 1.0) for column in range(first, first + self.width)], 1, 1)

    def _arguments_fit(self) -> Iterator[Row]:
        needs = defaultdict(list)
        for link in self.links:
            needs[link.pair, link.direction, self.column_of(link.head, link.head_type)].append((link.column, 1.0))
            needs[link.pair, link.direction, self.column_of(link.tail, link.tail_type)].append((link.column, 1.0))
        return (Row([*terms, (needed, -1.0)], -math.inf, 0) for (_, _, needed), terms in needs.items())

    def _within_limits(self) -> Iterator[Row]:
        uses = defaultdict(list)
        for link in self.links:
            uses[link.relation, 0, link.head].append((link.column, 1.0))
            uses[link.relation, 1, link.tail].append((link.column, 1.0))
        for (relation, side, _), terms in uses.items():
            if len(terms) > (limit := self.schema.signatures.limits.item(relation, side)):
                yield Row(terms, -math.inf, limit)

    def _user_row(self, constraint: Constraint) -> Row:
        weights: defaultdict[int, float] = defaultdict(float)
        constant = 0.0
        for choice, weight in constraint.weights.items():
            with constraint.blamed():
                columns, is_negated = self._columns_of(choice)
            constant += weight * is_negated
            for column in columns:
                weights[column] += -weight if is_negated else weight
        terms = [(column, weight) for column, weight in weights.items() if weight]
        return Row(terms, constraint.at_least - constant, constraint.at_most - constant)

    def _columns_of(self, choice: Choice) -> tuple[list[int], bool]:
        """The choice is the sum of these columns or, for no relation, one less that sum. A named candidate stays."""
        if len(choice) == 2:
            type_ = self.schema.entity_number(choice[1])
            return [self.column_of(choice[0], type_)] if type_ < self.width else [], False
        head, tail, label = choice
        wanted, pairs, signatures = self.schema.relation_number(label), self.scores.pairs, self.schema.signatures
        pair, direction, *_ = next(pairs.directed((pairs.heads == head) & (pairs.tails == tail)))
        columns = [
            self._column((pair, 0 if signatures.mirror[signature] >= 0 else direction, signature))
            for signature, relation in enumerate(signatures.relation)
            if wanted in (relation, UNRELATED)
        ]
        return columns, wanted == UNRELATED
