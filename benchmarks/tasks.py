"""The list tasks, scored by their own scorer, and the held-out tasks that this project wrote."""

import json
import runpy
import statistics
import tomllib
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import fstpattern
from benchmarks.harness import unpack

TASKS = ("reuters", "wikipedia", "biomed", "german", "spanish")
TOP = 1000

Lists = Mapping[str, Sequence[str]]


class Class(NamedTuple):
    seeds: list[str]
    depth: int
    gold: dict[str, set[str]]


class Bench:
    """The data, and a scratch folder in which each corpus is unpacked and indexed once."""

    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch = data, scratch
        self._scorer = runpy.run_path(str(data / "bench/score_lists.py"))
        self.key: Callable[[str], str] = self._scorer["key"]
        self.text, self.index, self.task = cache(self._text), cache(self._index), cache(self._task)

    def grow(self, corpus: str, seeds: Lists, **options: Any) -> fstpattern.Run:
        with warnings.catch_warnings(action="ignore", category=fstpattern.InputWarning):
            return fstpattern.expand(self.index(corpus), seeds, **{"top": TOP} | options)

    def precisions(self, lists: Lists, classes: Mapping[str, Class]) -> dict[str, float]:
        """Each class's average precision."""
        score = self._scorer["average_precision"]
        return {label: score(lists[label], each.gold, each.seeds, each.depth) for label, each in classes.items()}

    def mean_precision(self, corpus: str, classes: Mapping[str, Class], **options: Any) -> float:
        return statistics.mean(
            self.precisions(lists_of(self.grow(corpus, seeds_of(classes), **options)), classes).values()
        )

    def held_out(self) -> dict[str, dict[str, Class]]:
        """By corpus. The first ten names of a class are its seeds."""
        tasks: dict[str, dict[str, Class]] = {}
        for label, spec in own_data("held_out.toml").items():
            entities = [entity.split("/") for entity in names_in(spec["names"])]
            gold = {self.key(alias): {self.key(aliases[0])} for aliases in entities for alias in aliases}
            seeds = [aliases[0] for aliases in entities[:10]]
            tasks.setdefault(spec["corpus"], {})[label] = Class(seeds, spec["depth"], gold)
        return tasks

    def _text(self, corpus: str) -> Path:
        return unpack(self.data / "text" / corpus, self.scratch / corpus)

    def _index(self, corpus: str) -> fstpattern.Index:
        """`reuters.lower` is reuters in lower case."""
        name, _, case = corpus.partition(".")
        files = sorted(self.text(name).iterdir())
        text = [path.read_text("utf-8").lower() for path in files] if case else files
        return fstpattern.index(text, self.scratch / f"{corpus}.index")

    def _task(self, corpus: str) -> dict[str, Class]:
        folder = self.data / "bench"
        return {
            label: Class(
                spec["seeds"], spec["depth"], self._scorer["read_gold"](folder / path for path in spec["gold"])
            )
            for label, spec in json.loads((folder / f"{corpus}.json").read_bytes())["classes"].items()
        }


def own_data(file: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(file).read_text("utf-8"))


def names_in(text: str) -> list[str]:
    return [" ".join(name.split()) for name in text.split(",")]


def seeds_of(classes: Mapping[str, Class]) -> Lists:
    return {label: each.seeds for label, each in classes.items()}


def lists_of(run: fstpattern.Run) -> Lists:
    return {label: [name.name for name in each.names] for label, each in run.items()}


def print_row(title: str, *cells: object) -> None:
    print(f"| {title} |", *(f"{cell:.3f} |" if isinstance(cell, float) else f"{cell} |" for cell in cells), flush=True)
