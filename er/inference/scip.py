"""The calls to SCIP: a reused LP, the integer program, and `.lp` text."""

import math
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pyscipopt.scip import LP, PY_SCIP_LPPARAM, PY_SCIP_PARAMSETTING, ExprCons, Model, quicksum

from er.inference.program import Program, Row

_INTEGRAL = 1e-6


class Answer(NamedTuple):
    values: list[float] | None
    """None if no valid answer was found. If that is proved, there is none."""
    is_proved: bool


class Relaxation:
    """One LP that is emptied and filled for each program, which takes a small part of the time of a new model."""

    def __init__(self) -> None:
        self._lp = LP(sense="maximize")

    def solve(self, program: Program, seconds: float) -> list[float] | None:
        """The optimum of the linear relaxation, if it is found in time and is integral."""
        lp, rows, count, infinity = self._lp, program.rows, len(program.objective), self._lp.infinity()
        if not seconds > 0 or not all(row.terms for row in rows):
            return None
        lp.clear()
        lp.setRealParam(PY_SCIP_LPPARAM.LPTILIM, min(seconds, infinity))
        lp.addCols([[]] * count, program.objective, [0.0] * count, [1.0] * count)
        lower, upper = [max(row.lower, -infinity) for row in rows], [min(row.upper, infinity) for row in rows]
        lp.addRows([row.terms for row in rows], lower, upper)
        lp.solve()
        if not lp.isOptimal():
            return None
        values: list[float] = lp.getPrimal()
        return None if any(_INTEGRAL < value < 1 - _INTEGRAL for value in values) else values


def solve_integer(objective: Sequence[float], rows: Sequence[Row], seconds: float = math.inf) -> Answer:
    model, variables = _model(objective, rows)
    model.setParam("limits/time", min(max(seconds, 0), model.infinity()))
    # On programs this small and tight, presolving and cuts take longer than the branching that they save.
    model.setPresolve(PY_SCIP_PARAMSETTING.OFF)
    model.setSeparating(PY_SCIP_PARAMSETTING.OFF)
    model.setHeuristics(PY_SCIP_PARAMSETTING.FAST)
    model.optimize()
    status = model.getStatus()
    if status == "userinterrupt":
        raise KeyboardInterrupt
    values = [round(model.getVal(variable)) * 1.0 for variable in variables] if model.getNSols() else None
    model.free()  # A model and its variables refer to each other, and would wait for the collector.
    return Answer(values, status in ("optimal", "infeasible"))


def lp_text(program: Program) -> str:
    """In the CPLEX LP format. Names keep only ASCII letters and digits, and a number keeps them apart."""
    types, relations = program.schema.entity_labels, program.schema.relation_labels
    names = {program.column_of(e, t): f"{e} {types[t]}" for e in program.entities for t in range(program.width)}
    for link in reversed(program.links):
        arguments = f"{types[link.head_type]} {types[link.tail_type]}"
        names[link.column] = f"{link.head} {link.tail} {relations[link.relation]} {arguments}"
    row_names = ["schema"] * len(program.schema_rows) + [constraint.name for constraint in program.constraints]
    model, _ = _model(program.objective, program.rows, [names[column] for column in sorted(names)], row_names)
    model.addObjoffset(program.scores.unrelated)
    with tempfile.TemporaryDirectory() as folder:
        model.writeProblem(f"{folder}/sentence.lp", verbose=False)
        return Path(folder, "sentence.lp").read_text("ascii")


def _model(
    objective: Sequence[float], rows: Sequence[Row], names: Sequence[str] = (), row_names: Sequence[str] = ()
) -> tuple[Any, list[Any]]:
    model = Model("sentence")
    model.hideOutput()
    model.setMaximize()
    variables = [model.addVar(_name("x", n, names), vtype="B", obj=score) for n, score in enumerate(objective)]
    for number, (terms, lower, upper) in enumerate(rows):
        total = quicksum(weight * variables[column] for column, weight in terms)
        bounds = (bound if math.isfinite(bound) else None for bound in (lower, upper))
        model.addCons(ExprCons(total, *bounds), _name("c", number, row_names))
    return model, variables


def _name(letter: str, number: int, names: Sequence[str]) -> str:
    return f"{letter}{number}" + (re.sub("[^A-Za-z0-9]+", "_", f" {names[number]}")[:100] if names else "")
