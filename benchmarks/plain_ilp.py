"""The report's integer program, in a fresh SCIP model for each sentence: the peer for speed, and the tests' oracle."""

from itertools import permutations

import numpy as np
from pyscipopt import Model, quicksum

from er.schema import Schema


def solve_plainly(schema: Schema, entity_scores: np.ndarray, relation_scores: np.ndarray) -> float:
    """The highest total score. Where a relation allows several pairs of types, each has a variable."""
    model = Model()
    model.hideOutput()
    entities = range(len(entity_scores))
    is_a = {}
    for entity in entities:
        own = [model.addVar(vtype="B", obj=score) for score in entity_scores[entity].tolist()]
        is_a |= {(entity, label): variable for label, variable in zip(schema.entity_labels, own, strict=False)}
        model.addCons(quicksum(own) == 1)
    holds = {}
    is_typed = relation_scores.shape[2] != len(schema.relation_labels)
    signatures = [(n, *types) for n, relation in enumerate(schema.relations) for types in relation.allowed]
    for head, tail in permutations(entities, 2):
        scores = relation_scores[head, tail].tolist()
        own = [model.addVar(vtype="B", obj=scores[-1])]
        for column, (number, head_type, tail_type) in enumerate(signatures):
            own.append(model.addVar(vtype="B", obj=scores[column if is_typed else number]))
            model.addCons(2 * own[-1] <= is_a[head, head_type] + is_a[tail, tail_type])
            holds.setdefault((number, head, tail), []).append(own[-1])
        model.addCons(quicksum(own) == 1)
    for number, relation in enumerate(schema.relations):
        for one in entities if relation.symmetric or relation.tails_per_head or relation.heads_per_tail else ():
            tails, heads = (
                [quicksum(holds[(number, *(one, other)[::turn])]) for other in entities if other != one]
                for turn in (1, -1)
            )
            for forward, backward in zip(tails, heads, strict=True) if relation.symmetric else ():
                model.addCons(forward == backward)
            for partners, limit in ((tails, relation.tails_per_head), (heads, relation.heads_per_tail)):
                if limit and partners:
                    model.addCons(quicksum(partners) <= limit)
    model.setMaximize()
    model.optimize()
    if model.getStatus() != "optimal":
        raise RuntimeError(f"SCIP ended with: {model.getStatus()}")
    return model.getObjVal()
