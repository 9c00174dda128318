"""The list tasks, scored by their own scorer, and the held-out tasks that this project wrote."""

import json
import runpy
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import fstpattern
from benchmarks.bench import Bench, Lists, names_in, own_data

TASKS = ("reuters", "wikipedia", "biomed", "german", "spanish")
TOP = 1000


class Class(NamedTuple):
    seeds: list[str]
    depth: int
    gold: dict[str, set[str]]
    """The entities that each name's key may mean."""


Task = Mapping[str, Class]


class Scorer:
    """The gold lists, and the scorer that comes with them."""

    def __init__(self, bench: Bench) -> None:
        self._folder = bench.data / "bench"
        self._script = runpy.run_path(str(self._folder / "score_lists.py"))
        self.key: Callable[[str], str] = self._script["key"]

    def task(self, corpus: str) -> Task:
        return {
            label: Class(
                spec["seeds"], spec["depth"], self._script["read_gold"](self._folder / path for path in spec["gold"])
            )
            for label, spec in json.loads((self._folder / f"{corpus}.json").read_bytes())["classes"].items()
        }

    def held_out(self) -> Mapping[str, Task]:
        """By corpus. The first ten names of a class are its seeds."""
        tasks: dict[str, dict[str, Class]] = {}
        for label, spec in own_data("held_out.toml").items():
            entities = [entity.split("/") for entity in names_in(spec["names"])]
            gold = {self.key(alias): {self.key(aliases[0])} for aliases in entities for alias in aliases}
            seeds = [aliases[0] for aliases in entities[:10]]
            tasks.setdefault(spec["corpus"], {})[label] = Class(seeds, spec["depth"], gold)
        return tasks

    def entities(self, names: Sequence[str], wanted: Class) -> set[str]:
        return {entity for name in names for entity in wanted.gold.get(self.key(name), ())}

    def precisions(self, lists: Lists, task: Task) -> dict[str, float]:
        """Each class's average precision."""
        score = self._script["average_precision"]
        return {label: score(lists[label], each.gold, each.seeds, each.depth) for label, each in task.items()}

    def mean(self, lists: Lists, task: Task) -> float:
        return mean(self.precisions(lists, task).values())

    def mean_of_grown(self, text: Any, task: Task, **options: Any) -> float:
        return self.mean(grow(text, seeds_of(task), **options), task)


def grow(text: Any, seeds: Lists | Path, **options: Any) -> Lists:
    return lists_of(fstpattern.expand(text, seeds, **{"top": TOP} | options))


def task_seeds(bench: Bench, corpus: str) -> Path:
    return bench.seeds_file(seeds_of(Scorer(bench).task(corpus)))


def task_run(bench: Bench, corpus: str) -> Path:
    """A saved run, to the default cut-off."""
    return bench.made(f"{corpus}.run", "expand", bench.index(corpus), "--seeds", task_seeds(bench, corpus))


def open_run(bench: Bench, corpus: str) -> Path:
    """People, organisations and places."""
    seeds = {label: names_in(names) for label, names in own_data("open_classes.toml")[corpus].items()}
    return bench.made(f"{corpus}.open.run", "expand", bench.index(corpus), "--seeds", bench.seeds_file(seeds))


def seeds_of(task: Task) -> Lists:
    return {label: each.seeds for label, each in task.items()}


def lists_of(run: fstpattern.Run) -> Lists:
    return {label: [name.name for name in each.names] for label, each in run.items()}
