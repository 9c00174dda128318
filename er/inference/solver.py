"""Exact inference: screen, then the linear relaxation, and only then the integer program."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from er.errors import InputError
from er.inference.constraints import Constraint
from er.inference.graph import Labels, Scores
from er.inference.program import Candidate, Program
from er.inference.scip import Answer, Relaxation, lp_text, solve_integer
from er.inference.screening import SETTLED, Screened, screen
from er.schema import Schema


class Decision(NamedTuple):
    labels: Labels
    unproved: list[int]
    """The entities of the components in which time ran out."""


class Solver:
    """Finds the labels with the highest total score that keep to the schema. Use one on each thread.

    `time_limit` is in seconds, for each connected component that needs SCIP.
    """

    def __init__(self, schema: Schema, time_limit: float | None = None) -> None:
        if time_limit is not None and not time_limit >= 0:
            raise InputError(f"The time limit must be 0 seconds or more, not {time_limit}.")
        self.schema, self.time_limit = schema, math.inf if time_limit is None else time_limit
        self.solved: Counter[str] = Counter()
        """How many components went to the "relaxation", and how many on to the "integer" program."""

    def decide(self, scores: Scores, constraints: Sequence[Constraint] = ()) -> Decision:
        is_named = np.zeros(len(scores.entities), bool)
        for constraint in constraints:
            is_named[list(constraint.entities(len(is_named)))] = True
        screened = screen(scores, self.schema.signatures, is_named)
        unproved = []
        for entities, candidates in _components(scores, screened) if screened.is_disputed else ():
            own = constraints if constraints and is_named[entities].any() else ()
            program = Program(self.schema, scores, entities, candidates, own)
            values, is_proved = self._solve(program)
            if values is None:
                raise InputError(_contradiction(program))
            program.write_answer(values, screened.labels)
            unproved += [] if is_proved else entities
        return Decision(screened.labels, unproved)

    def lp_text(self, scores: Scores, constraints: Sequence[Constraint] = ()) -> str:
        """The whole program, with nothing dropped, as an `.lp` file holds it."""
        for constraint in constraints:
            constraint.entities(len(scores.entities))
        mirror = self.schema.signatures.mirror
        candidates = [(pair, way, k) for pair, way, k in np.ndindex(scores.gains.shape) if way == 0 or mirror[k] < 0]
        return lp_text(Program(self.schema, scores, list(range(len(scores.entities))), candidates, constraints))

    @cached_property
    def _relaxation(self) -> Relaxation:
        return Relaxation()

    def _solve(self, program: Program) -> Answer:
        deadline = time.monotonic() + self.time_limit
        self.solved["relaxation"] += 1
        if values := self._relaxation.solve(program, self.time_limit):
            return Answer(values, True)
        self.solved["integer"] += 1
        seconds = deadline - time.monotonic()
        answer = solve_integer(program.objective, program.rows, seconds) if seconds > 0 else Answer(None, False)
        return answer if answer.is_proved else Answer(_best_so_far(program, answer.values), False)


def _components(scores: Scores, screened: Screened) -> Iterator[tuple[list[int], list[Candidate]]]:
    members: defaultdict[int, tuple[list[int], list[Candidate]]] = defaultdict(lambda: ([], []))
    for entity in np.flatnonzero(screened.components != SETTLED).tolist():
        members[screened.components.item(entity)][0].append(entity)
    of_pair = screened.components[scores.pairs.left]
    disputed = np.flatnonzero(of_pair != SETTLED)
    for place, direction, signature in np.argwhere(screened.gains[disputed]).tolist():
        pair = disputed.item(place)
        members[of_pair.item(pair)][1].append((pair, direction, signature))
    return iter(members.values())


def _best_so_far(program: Program, found: list[float] | None) -> list[float] | None:
    """SCIP's answer or a greedy one. If users' constraints leave neither, solve for just the relations they name."""
    answers = [values for values in (found, _greedy(program)) if values and _is_valid(program, values)]
    if not answers:
        unnamed = {link.column for link in program.links} - {n for row in program.user_rows for n, _ in row.terms}
        objective = [-1.0 if column in unnamed else score for column, score in enumerate(program.objective)]
        return solve_integer(objective, program.rows).values
    return max(answers, key=lambda values: float(np.dot(values, program.objective)))


def _greedy(program: Program) -> list[float]:
    """Each entity's own best type, and then each relation that still fits, best first."""
    values = [0.0] * len(program.objective)
    room = [row.upper for row in program.rows]
    rows_of = defaultdict(list)
    for number, row in enumerate(program.rows):
        for column, weight in row.terms:
            rows_of[column].append((number, weight))
    types = [program.column_of(entity, int(program.scores.entities[entity].argmax())) for entity in program.entities]
    gaining = {link.column for link in program.links if program.objective[link.column] > 0}
    for column in types + sorted(gaining, key=lambda column: -program.objective[column]):
        if column not in gaining or all(weight <= room[number] for number, weight in rows_of[column]):
            values[column] = 1.0
            for number, weight in rows_of[column]:
                room[number] -= weight
    return values


def _is_valid(program: Program, values: list[float]) -> bool:
    totals = ((row, sum(values[column] * weight for column, weight in row.terms)) for row in program.rows)
    return all(row.lower - 1e-6 <= total <= row.upper + 1e-6 for row, total in totals)


def _contradiction(program: Program) -> str:
    """Names a set of constraints that cannot hold together, and could without any one of them."""
    needed = dict(enumerate(program.user_rows))
    for number in list(needed):
        others = [row for other, row in needed.items() if other != number]
        if solve_integer([0.0] * len(program.objective), program.schema_rows + others).values is None:
            del needed[number]
    names = " and ".join(f'"{program.constraints[number].name}"' for number in needed)
    if len(needed) == 1:
        return f"The constraint {names} cannot hold under the schema. Remove or loosen it."
    return f"The constraints {names} cannot hold together under the schema. Remove or loosen one."
