import math
from itertools import permutations

import numpy as np
import pyscipopt
import pytest

from benchmarks.plain_ilp import solve_plainly
from er.errors import InputError
from er.inference.beliefs import propagate
from er.inference.constraints import Constraint, pin
from er.inference.graph import Pairs, Scores
from er.inference.solutions import Inference, Overturned
from er.schema import NOT_AN_ENTITY, RelationType, Schema
from tests.labellings import both_ways, keeps_to, random_schema, random_scores, total_score, valid_labellings

BIRTH = Schema(["person", "city"], [RelationType("born", [("person", "city")], tails_per_head=1)])
MARRIAGE = Schema(["person"], [RelationType("married", [("person", "person")], symmetric=True, tails_per_head=1)])


def relation_scores(count, gains):
    scores = np.zeros((count, count, 2))
    scores[..., 0] = -5
    for pair, gain in gains.items():
        scores[pair][0] = gain
    return scores


def checked(schema, scores, solution):
    """The solution's labels, which must be valid and score what it says."""
    labels = solution.types, both_ways(schema, solution.relations)
    assert keeps_to(schema, *labels)
    assert solution.objective == pytest.approx(total_score(schema, scores, *labels), abs=1e-6)
    return labels


def random_constraint(random, schema, count, name):
    choices = [(entity, label) for entity in range(count) for label in schema.entity_labels]
    choices += [(*pair, label) for pair in permutations(range(count), 2) for label in schema.relation_labels]
    chosen = [choices[n] for n in random.choice(len(choices), random.integers(1, 4))]
    if random.random() < 0.4:
        return pin(*chosen[0])
    weights = {choice: float(random.choice([-1, 1, 1, 2])) for choice in chosen}
    return Constraint(name, weights, **{random.choice(["at_least", "at_most"]): int(random.integers(2))})


def satisfies(constraint, types, related):
    made = {*enumerate(types), *((*pair, related.get(pair, "none")) for pair in permutations(range(len(types)), 2))}
    total = sum(weight for choice, weight in constraint.weights.items() if choice in made)
    return constraint.at_least <= total <= constraint.at_most


def test_a_sure_relation_overturns_a_doubtful_type():
    solution = Inference(BIRTH).solve([[0, 1], [0, 3]], relation_scores(2, {(0, 1): 2}))
    assert solution == (["person", "city"], [(0, 1, "born", None)], 5, True, [Overturned((0,), "city", "person")])


def test_a_limit_overturns_the_weaker_relation():
    solution = Inference(BIRTH).solve([[3, 0], [0, 3], [0, 3]], relation_scores(3, {(0, 1): 1, (0, 2): 2}))
    assert solution.relations == [(0, 2, "born", None)]
    assert solution.overturned == [Overturned((0, 1), "born", "none")]


def test_a_relation_saves_one_doubtful_span_and_another_is_dropped():
    entities = [[0, -math.inf, 1], [0, 3, 0], [0, 0, 1]]
    assert Inference(BIRTH).solve(entities, relation_scores(3, {(0, 1): 2})).types == ["person", "city", NOT_AN_ENTITY]


def test_agreeing_and_dominated_relations_need_no_solver():
    inference = Inference(BIRTH)
    solution = inference.solve([[3, 0], [0, 3], [0, 3]], relation_scores(3, {(0, 1): 2, (1, 2): 2}))
    assert solution.relations == [(0, 1, "born", None)]
    assert not inference.solver.solved


def test_each_component_is_solved_by_itself():
    inference = Inference(BIRTH)
    inference.solve([[0, 1], [0, 3]] * 2, relation_scores(4, {(0, 1): 2, (2, 3): 2}))
    assert inference.solver.solved == {"relaxation": 2}


def test_a_triangle_makes_the_relaxation_fractional():
    inference = Inference(MARRIAGE)
    solution = inference.solve(np.zeros((3, 1)), relation_scores(3, dict.fromkeys(permutations(range(3), 2), 1)))
    assert (solution.objective, len(solution.relations), solution.is_optimal) == (2, 1, True)
    assert inference.solver.solved["integer"] == 1


def test_the_objective_is_that_of_brute_force():
    for seed in range(250):
        random = np.random.default_rng(seed)
        schema, count = random_schema(random), seed % 4
        scores = random_scores(random, schema, count)
        solution = Inference(schema).solve(*scores)
        checked(schema, scores, solution)
        best = max(total_score(schema, scores, *each) for each in valid_labellings(schema, count, scores[0].shape[1]))
        assert solution.objective == pytest.approx(best, abs=1e-6), seed


def test_the_objective_is_that_of_the_plain_program_also_where_the_relaxation_is_fractional():
    fractional = 0
    for seed in range(60):
        random = np.random.default_rng(seed)
        schema = random_schema(random)
        inference = Inference(schema)
        for count in (4, 6):
            scores = random_scores(random, schema, count)
            solution = inference.solve(*scores)
            checked(schema, scores, solution)
            assert solution.objective == pytest.approx(solve_plainly(schema, *scores), abs=1e-5), seed
        fractional += inference.solver.solved["integer"]
    assert fractional >= 10


@pytest.mark.parametrize("time_limit", [None, 0])
def test_constraints_hold_or_a_least_contradictory_set_is_named(time_limit):
    contradictions = 0
    for seed in range(150):
        random = np.random.default_rng(seed)
        schema, count = random_schema(random), 2 + seed % 2
        scores = random_scores(random, schema, count)
        constraints = list({c.name: c for c in (random_constraint(random, schema, count, n) for n in "xy")}.values())
        valid = list(valid_labellings(schema, count, scores[0].shape[1]))

        def allowed_by(some, valid=valid):
            return [labels for labels in valid if all(satisfies(constraint, *labels) for constraint in some)]

        if allowed := allowed_by(constraints):
            solution = Inference(schema, time_limit).solve(*scores, constraints)
            assert all(satisfies(constraint, *checked(schema, scores, solution)) for constraint in constraints), seed
            best = max(total_score(schema, scores, *labels) for labels in allowed)
            assert time_limit == 0 or solution.objective == pytest.approx(best, abs=1e-6), seed
            continue
        with pytest.raises(InputError, match="cannot hold") as error:
            Inference(schema, time_limit).solve(*scores, constraints)
        named = [constraint for constraint in constraints if f'"{constraint.name}"' in str(error.value)]
        assert not allowed_by(named)
        assert all(allowed_by([other for other in named if other is not one]) for one in named)
        contradictions += 1
    assert contradictions >= 10


def test_a_contradiction_leaves_out_the_innocent():
    pins = [pin(0, "city"), pin(2, "person"), pin(0, 1, "born")]
    with pytest.raises(InputError, match='constraints "0 is city" and "0 -> 1 is born" cannot hold together'):
        Inference(BIRTH).solve(np.zeros((3, 2)), relation_scores(3, {}), pins)


def test_with_no_time_the_answer_is_greedy_valid_and_marked():
    scores = [[3, 0], [0, 3], [0, 3]], relation_scores(3, {(0, 1): 1, (0, 2): 2})
    solution = Inference(BIRTH, time_limit=0).solve(*scores)
    assert (solution.relations, solution.is_optimal) == ([(0, 2, "born", None)], False)


def test_a_hard_program_that_is_cut_short_stays_valid():
    random = np.random.default_rng(0)
    schema = Schema(list("ABC"), [RelationType(a + b, [(a, b)]) for a, b in permutations("ABC", 2)])
    scores = random.normal(size=(30, 3)), random.normal(size=(30, 30, 7))
    solution = Inference(schema, time_limit=0.3).solve(*scores)
    checked(schema, scores, solution)
    assert not solution.is_optimal


def test_scip_reads_the_lp_file_back_to_the_same_optimum_whatever_the_labels(tmp_path):
    types = ["a + b >= 1\nEnd", "ünï", "üní"]
    schema = Schema(types, [RelationType("\\ r: x" * 99, [types[:2], types[1:]], symmetric=True, tails_per_head=1)])
    random = np.random.default_rng(1)
    scores = random.normal(size=(4, 3)), random.normal(size=(4, 4, 2))
    constraints = [pin(0, types[0]), Constraint("Subject to\n", {(1, 2, "none"): 1, (1, "ünï"): -1}, 0, 0)]
    (tmp_path / "sentence.lp").write_text(Inference(schema).lp_text(*scores, constraints), "ascii")
    model = pyscipopt.Model()
    model.hideOutput()
    model.readProblem(str(tmp_path / "sentence.lp"))
    model.optimize()
    assert model.getObjVal() == pytest.approx(Inference(schema).solve(*scores, constraints).objective)


@pytest.mark.parametrize(
    ("entities", "constraints", "message"),
    [
        ([[0, math.nan], [0, 0]], [], "NaN"),
        ([[0], [0]], [], "Give each entity 2 or 3"),
        ([[0, 0]], [], r"\(1, 1, 2\) is wanted"),
        ([[0, 0], [0, 0]], [pin(2, "city")], '"2 is city" names entity 2, but the sentence has 2'),
        ([[0, 0], [0, 0]], [pin(0, "town")], '"0 is town": the schema has no entity type "town". It has: person, city'),
        ([[0, 0], [0, 0]], [pin(0, 0, "born")], "to itself"),
    ],
)
def test_bad_scores_and_constraints_are_refused(entities, constraints, message):
    with pytest.raises(InputError, match=message):
        Inference(BIRTH).solve(entities, relation_scores(2, {}), constraints)


def test_beliefs_are_the_exact_marginals_on_a_chain():
    pairs = Pairs.within(np.array([3]))
    for seed in range(40):
        random = np.random.default_rng(seed)
        schema = random_schema(random, limits=False)
        signatures = schema.signatures
        scores = random.normal(size=(3, len(schema.entities))), random.normal(size=(3, 3, len(signatures.head) + 1))
        scores[1][[0, 2], [2, 0], :-1] = -50
        by_pair = scores[1][pairs.heads, pairs.tails]
        beliefs = propagate(Scores.of(pairs, scores[0], by_pair, np.arange(len(signatures.head))), signatures)
        entities, relations = np.zeros_like(scores[0]), np.zeros((3, 3, len(schema.relation_labels)))
        for types, related in valid_labellings(schema, 3, len(schema.entities)):
            weight = math.exp(total_score(schema, scores, types, related))
            entities[range(3), list(map(schema.entities.index, types))] += weight
            for pair in permutations(range(3), 2):
                relations[pair][schema.relation_labels.index(related.get(pair, "none"))] += weight
        assert beliefs.entities == pytest.approx(entities / entities[0].sum(), abs=1e-3)
        assert beliefs.relations == pytest.approx(relations[pairs.heads, pairs.tails] / entities[0].sum(), abs=1e-3)
