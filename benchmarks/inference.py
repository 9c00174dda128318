"""The speed of inference beside a fresh SCIP model for each sentence, in processor time on one core."""

import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import er
import fstpattern
from benchmarks.harness import arguments
from benchmarks.plain_ilp import solve_plainly
from benchmarks.relation_data import report_documents, small_gazetteers, train_and_test

SOLVES = 1_000_000


def timed(*rivals):
    """The best of three times for each. They take turns, so that a busy spell does not fall on one alone."""

    def once(work):
        started = time.process_time()
        work()
        return time.process_time() - started

    return np.min([[once(work) for work in rivals] for _ in range(3)], axis=0)


def side_by_side(title, model, sentences, repeats):
    scores, inference = [model.scores(sentence) for sentence in sentences], er.Inference(model.schema)
    objectives = [inference.solve(*each).objective for each in scores]
    relaxations, integers = (inference.solver.solved[kind] for kind in ("relaxation", "integer"))

    def solve_afresh():
        if not np.allclose(objectives, [solve_plainly(model.schema, *each) for each in scores], rtol=0, atol=1e-4):
            raise SystemExit(f"{title}: the objectives differ")

    ours, theirs = timed(lambda: [inference.solve(*each).objective for each in scores * repeats], solve_afresh)
    ours, theirs = 1000 * ours / repeats / len(scores), 1000 * theirs / len(scores)
    print(f"| {title} | {ours:.3f} ms | {theirs:,.1f} ms | {theirs / ours:,.0f} | {relaxations} | {integers} |")


def joined(sentences, entities):
    """Sentences run together until they have so many entities."""
    tokens, spans = [], []
    while len(spans) < entities:
        sentence = next(sentences)
        spans += [er.Entity(len(tokens) + start, len(tokens) + end, "") for start, end, *_ in sentence.entities]
        tokens += sentence.tokens
    return er.Sentence(tokens, spans[:entities])


def resident_megabytes():
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def memory(model, sentences):
    """One solve in a thousand is of a triangle, which needs the integer program."""
    marriage = er.Schema(["person"], [er.RelationType("married", [("person", "person")], True, 1)])
    usual, hard = er.Inference(model.schema), er.Inference(marriage)
    scores, sizes = cycle([model.scores(sentence) for sentence in sentences]), []
    for _ in range(SOLVES // 1000):
        for each in islice(scores, 999):
            usual.solve(*each)
        hard.solve(np.zeros((3, 1)), np.tile([1, 0], (3, 3, 1)))
        sizes.append(resident_megabytes())
    solved = usual.solver.solved + hard.solver.solved
    print(f"Resident: {sizes[9]:.1f} MB after 10,000 solves, {sizes[-1]:.1f} MB after {SOLVES:,}; {dict(solved)}")


def joint_training(data):
    sentences = fstpattern.read_sentences(report_documents(data))
    options = {"schema": "report", "lists": small_gazetteers(data)}
    model = fstpattern.RelationModel.fit(sentences, method="joint", **options)
    scores = [model.scores(sentence) for sentence in sentences]
    ours, theirs = timed(
        lambda: fstpattern.crossval(sentences, methods="joint", shuffles=1, **options),
        lambda: [solve_plainly(model.schema, *each) for each in scores],
    )
    print(f"Five folds of joint, all epochs: {ours:.1f} s. One pass of fresh models over the sentences: {theirs:.1f} s")


def main():
    data = arguments(__doc__).parse_args().data
    train, test = train_and_test(data, "CoNLL04")
    published, default = (er.fit(train, settings=er.Settings(method)) for method in ("inference", "default"))
    print("| Scores | A sentence | With a fresh model | Ratio | LPs | Integer programs |")
    side_by_side("CoNLL04 test, `inference`", published, test, repeats=20)
    side_by_side("CoNLL04 test, `default`", default, test, repeats=20)
    for entities in (25, 50, 100):
        in_turn = cycle(test)
        side_by_side(f"{entities} entities", published, [joined(in_turn, entities) for _ in range(3)], repeats=5)
    joint_training(data)
    many = list(islice(cycle(test), 20_000))
    for model in (published, default):
        (seconds,) = timed(lambda model=model: model.predict(many))
        print(f"predict, {model.settings.method}: {len(many) / seconds:,.0f} sentences a second")
    memory(published, test)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
