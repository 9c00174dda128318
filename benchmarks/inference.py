"""The speed of inference, beside a fresh SCIP model for each sentence."""

import os
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np
from threadpoolctl import threadpool_limits

import er
import fstpattern
from benchmarks.bench import Bench
from benchmarks.measuring import in_turns, megabytes
from benchmarks.page import Cell, Table
from benchmarks.plain_ilp import solve_plainly
from benchmarks.relation_data import report_sentences, small_gazetteers, train_and_test
from er.model import Model

SOLVES, ROUND, MANY_SENTENCES = 1_000_000, 1000, 20_000


def inference_speed(bench: Bench) -> Iterator[Table]:
    """Inference on one core beside fresh SCIP models, and its memory over a million solves."""
    train, test = train_and_test(bench, "CoNLL04")
    models = {method: er.fit(train, settings=er.Settings(method)) for method in ("inference", "default")}
    with threadpool_limits(1):
        rows = [(f"CoNLL04 test, `{name}`", *_side_by_side(model, test, 20)) for name, model in models.items()]
        for entities in (25, 50, 100):
            in_turn = cycle(test)
            sentences = [_joined(in_turn, entities) for _ in range(3)]
            rows.append((f"{entities} entities", *_side_by_side(models["inference"], sentences, 5)))
        yield Table(("Scores", "A sentence", "With a fresh model", "Ratio", "LPs", "Integer programs"), rows)

        rows = [*_joint_training(bench), *_memory(models["inference"], test)]
        many = list(islice(cycle(test), MANY_SENTENCES))
        for name, model in models.items():
            (seconds,) = in_turns(lambda model=model: model.predict(many))
            rows.append((f"`predict` with `{name}`, features included", f"{len(many) / seconds:,.0f} sentences/s"))
        yield Table(("Work", "Measured"), rows, "more")


def _side_by_side(model: Model, sentences: Sequence[er.Sentence], repeats: int) -> tuple[Cell, ...]:
    scores, inference = [model.scores(sentence) for sentence in sentences], er.Inference(model.schema)
    objectives = [inference.solve(*each).objective for each in scores]
    relaxations, integers = (inference.solver.solved[kind] for kind in ("relaxation", "integer"))

    def solve_afresh() -> None:
        if not np.allclose(objectives, [solve_plainly(model.schema, *each) for each in scores], rtol=0, atol=1e-4):
            raise RuntimeError("The objectives differ.")

    ours, theirs = in_turns(lambda: [inference.solve(*each).objective for each in scores * repeats], solve_afresh)
    ours, theirs = 1000 * ours / repeats / len(scores), 1000 * theirs / len(scores)
    return f"{ours:.3f} ms", f"{theirs:,.1f} ms", round(theirs / ours), relaxations, integers


def _joined(sentences: Iterator[er.Sentence], entities: int) -> er.Sentence:
    """Sentences run together until they have so many entities."""
    tokens, spans = [], []
    while len(spans) < entities:
        sentence = next(sentences)
        spans += [er.Entity(len(tokens) + start, len(tokens) + end, "") for start, end, *_ in sentence.entities]
        tokens += sentence.tokens
    return er.Sentence(tokens, spans[:entities])


def _joint_training(bench: Bench) -> Iterator[tuple[str, str]]:
    sentences, options = report_sentences(bench), {"schema": "report", "lists": small_gazetteers(bench)}
    model = fstpattern.RelationModel.fit(sentences, method="joint", **options)
    scores = [model.scores(sentence) for sentence in sentences]
    ours, theirs = in_turns(
        lambda: fstpattern.crossval(sentences, methods="joint", shuffles=1, **options),
        lambda: [solve_plainly(model.schema, *each) for each in scores],
    )
    yield "Five folds of `joint` on the report's data, with features and all epochs", f"{ours:.1f} s"
    yield "One pass of fresh models over those sentences", f"{theirs:.1f} s"


def _memory(model: Model, sentences: Sequence[er.Sentence]) -> Iterator[tuple[str, str]]:
    """The last solve of each round is of a triangle, which needs the integer program."""
    marriage = er.Schema(["person"], [er.RelationType("married", [("person", "person")], True, 1)])
    usual, hard = er.Inference(model.schema), er.Inference(marriage)
    scores, sizes = cycle([model.scores(sentence) for sentence in sentences]), []
    for _ in range(SOLVES // ROUND):
        for each in islice(scores, ROUND - 1):
            usual.solve(*each)
        hard.solve(np.zeros((3, 1)), np.tile([1, 0], (3, 3, 1)))
        sizes.append(megabytes(os.getpid(), "VmRSS"))
    relaxations = (usual.solver.solved + hard.solver.solved)["relaxation"]
    title = f"Growth in memory from solve {10 * ROUND:,} to solve {SOLVES:,}, with {relaxations:,} LPs"
    yield title, f"{sizes[-1] - sizes[9]:.1f} MB"
