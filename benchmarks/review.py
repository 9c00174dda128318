"""What a review is worth: the gold lists judge the top of each list, and the run grows again with their answers."""

import random
from collections.abc import Iterator, Mapping, Sequence
from statistics import mean
from typing import NamedTuple

from benchmarks.bench import Bench, Lists
from benchmarks.page import Table
from benchmarks.tasks import TASKS, Class, Scorer, Task, grow, seeds_of
from fstpattern.storage.tables import save_table

REVIEWED, DRAWS = 30, 6


class Outcome(NamedTuple):
    accepted: int
    depth: int
    before: float
    after: float


def review(bench: Bench) -> Iterator[Table]:
    """A simulated review of the top of each list."""
    scorer = Scorer(bench)
    outcomes = _simulate(bench, scorer, "reuters", scorer.task("reuters"))
    draws = [_means(_simulate(bench, scorer, "reuters", task)) for task in _with_other_seeds(bench, scorer, "reuters")]
    gains = sum(after > before for before, after in draws)
    results = {
        "reuters, the task's own seeds": _means(outcomes),
        f"reuters, {DRAWS} sets of other seeds, of which {gains} gain": map(mean, zip(*draws, strict=True)),
        **{corpus: _means(_simulate(bench, scorer, corpus, scorer.task(corpus))) for corpus in TASKS[1:]},
    }
    rows = [(title, before, after, f"{after - before:+.3f}") for title, (before, after) in results.items()]
    yield Table(("MAP", "Before", "After", "Change"), rows)
    rows = [(label, *outcome) for label, outcome in outcomes.items()]
    yield Table(("Class", "Accepted", "Depth", "Before", "After"), rows, "classes")


def _simulate(bench: Bench, scorer: Scorer, corpus: str, task: Task) -> dict[str, Outcome]:
    """For each class with gold names left."""
    before = grow(bench.index(corpus), seeds_of(task))
    reviewed = {label: names[:REVIEWED] for label, names in before.items()}
    accepted = {label: [name for name in reviewed[label] if scorer.key(name) in task[label].gold] for label in task}
    rows = [(label, seed, "seed") for label, each in task.items() for seed in each.seeds]
    for label, names in reviewed.items():
        rows += [(label, name, "accept" if name in accepted[label] else "reject") for name in names]
    save_table(decisions := bench.scratch / "decisions.tsv", ("class", "name", "decision"), rows)
    after = grow(bench.index(corpus), decisions)

    left = {label: _left_of(scorer, each, accepted[label]) for label, each in task.items()}
    left = {label: each for label, each in left.items() if each.depth > 0}
    first, second = (scorer.precisions(_without(scorer, lists, reviewed), left) for lists in (before, after))
    return {k: Outcome(len(accepted[k]), each.depth, first[k], second[k]) for k, each in left.items()}


def _left_of(scorer: Scorer, wanted: Class, accepted: Sequence[str]) -> Class:
    """The scorer skips every alias of a seed, so the accepted names join the seeds. The depth loses what they found."""
    found = scorer.entities(accepted, wanted) - scorer.entities(wanted.seeds, wanted)
    return Class([*wanted.seeds, *accepted], wanted.depth - len(found), wanted.gold)


def _without(scorer: Scorer, lists: Lists, reviewed: Lists) -> Lists:
    gone = {label: set(map(scorer.key, names)) for label, names in reviewed.items()}
    return {label: [name for name in names if scorer.key(name) not in gone[label]] for label, names in lists.items()}


def _with_other_seeds(bench: Bench, scorer: Scorer, corpus: str) -> Iterator[Task]:
    """The classes that outlast a review, each time with another ten of the right names in their lists for seeds."""
    task = scorer.task(corpus)
    lists = grow(bench.index(corpus), seeds_of(task))
    right = {
        label: [name for name in lists[label][: 2 * each.depth] if scorer.key(name) in each.gold]
        for label, each in task.items()
        if each.depth > REVIEWED
    }
    for generator in map(random.Random, range(1, DRAWS + 1)):
        yield {label: task[label]._replace(seeds=generator.sample(names, 10)) for label, names in right.items()}


def _means(outcomes: Mapping[str, Outcome]) -> tuple[float, float]:
    return mean(each.before for each in outcomes.values()), mean(each.after for each in outcomes.values())
