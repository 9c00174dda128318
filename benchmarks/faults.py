"""What survives a kill, and a flood of copies."""

import random
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean

import fstpattern
from benchmarks.bench import Bench
from benchmarks.measuring import commands_in_turns, run_command, start_command
from benchmarks.page import Table
from benchmarks.tasks import Scorer, grow, seeds_of, task_seeds

KILLS, COPIES = 50, 500
NOTHING, EARLIER, NEW, WRONG = "Nothing loads", "The earlier output", "The new output", "Loads, but is wrong"
CLEAN = "Reruns equal to a clean run"


def kills(bench: Bench) -> Iterator[Table]:
    """`index` and `expand`, killed at random moments. Half the kills come while an earlier output is being replaced."""
    generator, files, output = random.Random(0), bench.files("biomed"), bench.scratch / "killed/output"
    columns, rows = (NOTHING, EARLIER, NEW, WRONG, CLEAN), []
    for name, options, load in (
        ("index", (), fstpattern.Index.open),
        ("expand", ("--seeds", task_seeds(bench, "biomed")), fstpattern.load),
    ):
        earlier, command = bench.scratch / name, (name, *files, *options)
        run_command(name, files[0], *options, "-o", earlier)
        (cost,) = commands_in_turns(output, command)
        known, outcomes, killed = {EARLIER: contents(earlier), NEW: contents(output)}, Counter[str](), 0
        while killed < KILLS:
            shutil.rmtree(output.parent)
            if killed % 2:
                shutil.copytree(earlier, output)
            if _is_killed((*command, "-o", output), after=generator.uniform(0.2, 1.1) * cost.seconds):
                killed += 1
                outcomes[_state(output, load, known)] += 1
                run_command(*command, "-o", output)
                outcomes[CLEAN] += contents(output) == known[NEW] and list(output.parent.iterdir()) == [output]
        rows.append((f"`{name}`", killed, *(outcomes[column] for column in columns)))
    yield Table(("Command", "Kills", *columns), rows)


def _is_killed(command: Sequence[object], after: float) -> bool:
    """False if it ended first."""
    child = start_command(*command)
    try:
        child.wait(after)
    except subprocess.TimeoutExpired:
        child.kill()
    return child.wait() < 0


def _state(output: Path, load: Callable[[Path], object], known: Mapping[str, object]) -> str:
    try:
        load(output)
    except fstpattern.InputError:
        return NOTHING
    return next((name for name, expected in known.items() if contents(output) == expected), WRONG)


def contents(folder: Path) -> dict[Path, int]:
    return {path.relative_to(folder): hash(path.read_bytes()) for path in folder.rglob("*") if path.is_file()}


def boilerplate(bench: Bench) -> Iterator[Table]:
    """For each class, the story that has most of its seeds is copied 500 times, at random places in the text."""
    scorer, rows = Scorer(bench), []
    for corpus in ("reuters", "biomed", "spanish"):
        task = scorer.task(corpus)
        stories = [story for path in bench.files(corpus) for story in path.read_text("utf-8").split("\n\n")]
        copied, generator = stories.copy(), random.Random(0)
        for each in task.values():
            find = re.compile("|".join(map(re.escape, each.seeds))).findall
            story = max((story for story in stories if len(story) < 8000), key=lambda story: len(set(find(story))))
            for _ in range(COPIES):
                copied.insert(generator.randrange(len(copied)), story)
        for method in ("learned", "paper"):
            plain, flooded = (grow(text, seeds_of(task), method=method) for text in (stories, copied))
            kept = mean(len({*plain[label][:50]} & {*flooded[label][:50]}) for label in task)
            rows.append((corpus, f"`{method}`", scorer.mean(plain, task), scorer.mean(flooded, task), f"{kept:.1f}"))
    yield Table(("Task", "Method", "MAP", "With the copies", "Of each list's top 50, still there"), rows)
