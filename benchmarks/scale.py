"""How time, memory and disk grow with the text, on one machine and on a cluster."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

import fstpattern
from benchmarks.bench import Bench
from benchmarks.faults import contents
from benchmarks.generating import SEEDS, generate, planted_names
from benchmarks.measuring import REPEATS, Cost, bytes_in, commands_in_turns, run_command, start_command
from benchmarks.page import Table
from benchmarks.tasks import Scorer, lists_of, seeds_of, task_seeds
from fstpattern.storage.manifest import INDEX, Manifest

SIZES, PROJECTED = (10**8, 10**9), 18 * 10**9


class Trial(NamedTuple):
    """One text, indexed and expanded. Sizes are in bytes."""

    tokens: int
    words: int
    shards: int
    text: int
    disk: int
    word_ids: int
    index: Cost
    expand: Cost
    run: fstpattern.Run

    @property
    def seconds_a_token(self) -> float:
        return (self.index.seconds + self.expand.seconds) / self.tokens


def billion(bench: Bench) -> Iterator[Table]:
    """A billion generated tokens with planted names, beside a hundred million. It needs 22 GB of disk."""
    scorer, planted = Scorer(bench), planted_names()
    task = scorer.task("reuters")  # Ordinary classes grow beside the planted ones, so that the work is a real run's.
    seeds = bench.seeds_file({label: names[:SEEDS] for label, names in planted.items()} | seeds_of(task))
    trials, costs, answers = [_trial(bench, size, seeds) for size in SIZES], [], []
    for each in trials:
        lists, tokens = lists_of(each.run), f"{each.tokens / 1e6:,.0f}M"
        commands = (f"{cost.seconds:.1f} s, {cost.own_megabytes:,} MB" for cost in (each.index, each.expand))
        costs.append((tokens, each.words, *commands, f"{each.seconds_a_token / trials[0].seconds_a_token:.2f}"))
        right = sum(len(set(lists[label]) & set(names)) for label, names in planted.items())
        found = f"{right} of {sum(len(names) - SEEDS for names in planted.values())}"
        answers.append((tokens, found, sum(len(lists[label]) for label in planted) - right, scorer.mean(lists, task)))
    yield Table(("Tokens", "Distinct words", "`index`", "`expand`", "Relative time for a token"), costs)
    yield Table(("Tokens", "Planted names found", "Wrong names", "MAP of the other classes"), answers)
    yield _for_a_million(trials)
    yield _projection(trials[-1])


def generated_text(bench: Bench, size: int) -> Path:
    sources = [path for corpus in ("reuters", "wikipedia", "biomed") for path in bench.files(corpus)]
    return bench.once(f"generated-{size}", partial(generate, sources, size))


def _trial(bench: Bench, size: int, seeds: Path) -> Trial:
    text, folder, run = generated_text(bench, size), bench.scratch / "index", bench.scratch / f"{size}.run"
    os.sync()  # Or writing the text would count towards indexing it.
    for path in text.iterdir():
        path.read_bytes()  # Both sizes start in the system's cache, whether or not they were just written.
    costs = run_command("index", text, "-o", folder), run_command("expand", folder, "--seeds", seeds, "-o", run)
    words = subprocess.check_output(["sort", "-u", *folder.rglob("words.txt")], env={**os.environ, "LC_ALL": "C"})
    index, sizes = fstpattern.Index.open(folder), (bytes_in(text), bytes_in(folder), bytes_in(folder, "tokens.npy"))
    shutil.rmtree(folder)
    return Trial(index.tokens, words.count(b"\n"), index.shards, *sizes, *costs, fstpattern.load(run))


def _for_a_million(trials: list[Trial]) -> Table:
    rows = []
    for each in trials:
        millions, costs = each.tokens / 1e6, (each.index, each.expand)
        times = (f"{1000 * cost.seconds / millions:.0f} ms" for cost in costs)
        sizes = (f"{size / millions:.1f} MB" for size in (*(cost.own_megabytes for cost in costs), each.disk / 1e6))
        rows.append((f"At {millions:,.0f} million", *times, *sizes))
    header = ("For a million tokens", "`index`", "`expand`", "Memory of `index`", "Memory of `expand`", "Disk")
    return Table(header, rows, "for-a-million")


def _projection(trial: Trial) -> Table:
    times = PROJECTED / trial.tokens
    rows = [
        ("Text", f"{times * trial.text / 1e9:.0f} GB"),
        ("Index", f"{times * trial.disk / 1e9:.0f} GB, in {round(times * trial.shards, -2):,.0f} shards"),
        ("Of that, word ids", f"{times * trial.word_ids / 1e9:.0f} GB"),
        ("`index`", f"{times * trial.index.seconds / 60:.0f} minutes"),
        ("`expand`, ten classes", f"{times * trial.expand.seconds / 60:.0f} minutes"),
    ]
    return Table(("On the same machine", "Projected"), rows, "projection")


def four_billion(bench: Bench) -> Iterator[Table]:
    """More than 2^32 tokens, in an index that links to the same shards many times."""
    small, folder = fstpattern.Index.open(bench.index("reuters")), bench.scratch / "index"
    manifest, times, checksums = Manifest.read(small.path, INDEX), 2**32 // small.tokens + 1, {}
    for number in range(times * small.shards):
        shard = small.stored[number % small.shards]
        (folder / f"shards/{number:06d}").mkdir(parents=True)
        for name, checksum in shard.checksums.items():
            (folder / f"shards/{number:06d}/{name}").hardlink_to(shard.folder / name)
            checksums[f"shards/{number:06d}/{name}"] = checksum
    Manifest(folder, INDEX, checksums, {name: count * times for name, count in manifest.details.items()}).write()
    seeds, run = {"countries": Scorer(bench).task("reuters")["countries"].seeds}, bench.scratch / "run"
    cost = run_command("expand", folder, "--seeds", bench.seeds_file(seeds), "-o", run)
    once, many = fstpattern.expand(small, seeds)["countries"], fstpattern.load(run)["countries"]
    is_exact = [seed.count * times for seed in once.seeds] == [seed.count for seed in many.seeds]
    row = times, small.tokens * times, cost.own_megabytes, is_exact
    yield Table(("Copies", "Tokens", "Own MB", "Each seed's count is an exact multiple"), [row])


def cluster(bench: Bench) -> Iterator[Table]:
    """Two Dask workers beside two threads, and with one of them killed."""
    from benchmarks.loopback import loopback_cluster

    seeds, output = task_seeds(bench, "reuters"), bench.scratch / "output"
    from_text = "expand", bench.text("reuters"), "--seeds", seeds
    commands = {
        "`index`": ("index", bench.text("reuters")),
        "`expand`, from an index": ("expand", bench.index("reuters"), "--seeds", seeds),
        "`expand`, from raw text": from_text,
    }

    with loopback_cluster() as dask:
        remote, rows, traffic = ("--scheduler", dask.address), [], []
        first = run_command(*from_text, *remote, "-o", output)
        first_output = contents(output)
        for title, command in commands.items():
            commands_in_turns(output, command, repeats=1)
            expected, before = contents(output), _loopback_bytes()
            local, on_dask = commands_in_turns(output, command, (*command, *remote))
            traffic.append((title, f"{(_loopback_bytes() - before) / REPEATS / 1e6:,.1f}"))
            figures = local.seconds, on_dask.seconds, on_dask.seconds / local.seconds
            rows.append((title, *(f"{figure:.2f}" for figure in figures), contents(output) == expected))
        shutil.rmtree(output)
        child = start_command(*from_text, *remote, "-o", output)
        time.sleep(on_dask.seconds / 2)
        dask.workers[0].kill()
        child.wait()
    rows.append(("The same, as the workers' first run", None, f"{first.seconds:.2f}", None, first_output == expected))
    rows.append(("The same, with a worker killed half-way", None, None, None, contents(output) == expected))
    yield Table(("Work", "Threads, s", "Dask, s", "Ratio", "Identical"), rows)
    yield Table(("On reuters", "Over the network, MB"), traffic, "network")


def _loopback_bytes() -> int:
    return psutil.net_io_counters(pernic=True)["lo"].bytes_sent
