"""How time, memory and disk grow with the text, and what survives a kill. The parts print docs/scaling.md's figures."""

import os
import random
import re
import shutil
import statistics
import subprocess
import time
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

import fstpattern
from benchmarks.generating import SEEDS, generate, planted_names
from benchmarks.harness import arguments, run_command, start_command, watch_command
from benchmarks.loopback import loopback_cluster
from benchmarks.tasks import Bench, lists_of, print_row, seeds_of
from fstpattern.storage.manifest import INDEX, Manifest

REPEATS, KILLS, COPIES, TINY_FILES = 3, 50, 500, 200_000


def billion(bench: Bench, sizes: Sequence[int] = (10**8, 10**9)) -> None:
    """It needs 22 GB of disk. Ordinary classes grow beside the planted ones, so that the work is a real run's."""
    sources = [path for corpus in ("reuters", "wikipedia", "biomed") for path in sorted(bench.text(corpus).iterdir())]
    planted, classes = planted_names(), bench.task("reuters")
    seeds = _write_seeds({label: names[:SEEDS] for label, names in planted.items()} | seeds_of(classes), bench.scratch)
    print_row("Tokens", "Index: s", "MB", "Expand: s", "MB", "Disk: MB", "s for a million", "Planted found", "Wrong")
    for size in sizes:
        text, index = generate(sources, size, bench.scratch / "generated"), bench.scratch / "generated.index"
        os.sync()  # Or writing the text would count towards indexing it.
        costs = watch_command("index", text, "-o", index)
        shutil.rmtree(text)
        costs += watch_command("expand", index, "--seeds", seeds, "-o", run := bench.scratch / f"run-{size}")
        lists, tokens = lists_of(fstpattern.load(run)), fstpattern.Index.open(index).tokens
        right = sum(len(set(lists[label]) & set(names)) for label, names in planted.items())
        print_row(
            f"{tokens:,}",
            *(f"{figure:,.1f}" for figure in (*costs, _megabytes(index))),
            (costs[0] + costs[2]) / tokens * 1e6,
            f"{right} of {sum(len(names) - SEEDS for names in planted.values())}",
            sum(len(lists[label]) for label in planted) - right,
        )
        print(f"MAP of the reuters classes: {statistics.mean(bench.precisions(lists, classes).values()):.3f}")
        print(f"Distinct words: {_count_words(index):,}")
        shutil.rmtree(index)


def beyond(bench: Bench) -> None:
    """More than 2^32 tokens, in an index that links to the same shards many times. Counts must be exact multiples."""
    small, folder = bench.index("reuters"), bench.scratch / "linked.index"
    manifest, times, checksums = Manifest.read(small.path, INDEX), 2**32 // small.tokens + 1, {}
    for number in range(times * small.shards):
        shard = small.stored[number % small.shards]
        (folder / f"shards/{number:06d}").mkdir(parents=True)
        for name, checksum in shard.checksums.items():
            (folder / f"shards/{number:06d}/{name}").hardlink_to(shard.folder / name)
            checksums[f"shards/{number:06d}/{name}"] = checksum
    Manifest(folder, INDEX, checksums, {name: count * times for name, count in manifest.details.items()}).write()
    seeds = {"countries": bench.task("reuters")["countries"].seeds}
    run = bench.scratch / "linked.run"
    cost = watch_command("expand", folder, "--seeds", _write_seeds(seeds, bench.scratch), "-o", run)
    once, many = fstpattern.expand(small, seeds)["countries"], fstpattern.load(run)["countries"]
    is_exact = [seed.count * times for seed in once.seeds] == [seed.count for seed in many.seeds]
    score = bench.precisions(lists_of(fstpattern.load(run)), {"countries": bench.task("reuters")["countries"]})
    print(f"{small.tokens * times:,} tokens: {cost[0]:.0f} s, {cost[1]:.0f} MB; counts exact: {is_exact}; {score}")


def shapes(bench: Bench) -> None:
    """The same text in files of other sizes, and then one more file for its index."""
    files = sorted(bench.text("reuters").iterdir())
    text, size = "".join(path.read_text("utf-8") for path in files), sum(path.stat().st_size for path in files)
    (bench.scratch / "file.txt").write_text(text, "utf-8")
    (bench.scratch / "line.txt").write_text(text.replace("\n", " "), "utf-8")
    for number in range(TINY_FILES):
        (folder := bench.scratch / f"tiny/{number // 1000:03d}").mkdir(parents=True, exist_ok=True)
        part = text[number * len(text) // TINY_FILES : (number + 1) * len(text) // TINY_FILES]
        (folder / f"{number:06d}.txt").write_text(part, "utf-8")
    del text
    os.sync()
    index = bench.scratch / "shaped.index"
    for name in ("file.txt", "line.txt", "tiny", "reuters"):
        costs = []
        for _ in range(REPEATS):
            shutil.rmtree(index, ignore_errors=True)
            costs.append(watch_command("index", bench.scratch / name, "-o", index))
        seconds = statistics.median(seconds for seconds, _ in costs)
        print_row(name, f"{seconds:.2f} s", f"{size / seconds / 1e6:.0f} MB/s", f"{max(mb for _, mb in costs):.0f} MB")
    added = shutil.copy(files[0], bench.scratch / "added.txt")
    for title in ("One more file", "Nothing new"):
        print_row(title, f"{run_command('index', *files, added, '-o', index).seconds:.2f} s")


def cluster(bench: Bench) -> None:
    """Two workers against two threads. The workers have run once before, as those of a standing cluster have."""
    seeds, run = _write_seeds(seeds_of(bench.task("reuters")), bench.scratch), bench.scratch / "run"
    text, index = bench.text("reuters"), bench.index("reuters").path

    def timed(*words: object) -> float:
        shutil.rmtree(run, ignore_errors=True)
        return run_command(*words, "-o", run).seconds

    with loopback_cluster() as dask:
        remote = "--scheduler", dask.address
        print(f"The workers' first run: {timed('expand', text, '--seeds', seeds, *remote):.2f} s")
        print_row("Work", "Threads: s", "Dask: s", "Ratio", "Identical", "MB over the network")
        for title, words in {
            "index": ("index", text),
            "expand, from raw text": ("expand", text, "--seeds", seeds),
            "expand, from an index": ("expand", index, "--seeds", seeds),
        }.items():
            local, on_dask = [], []
            for _ in range(REPEATS + 2):
                local.append(timed(*words))
                expected, before = _contents(run), _network_bytes()
                on_dask.append(timed(*words, *remote))
            medians, sent = (statistics.median(local), statistics.median(on_dask)), _network_bytes() - before
            print_row(title, *medians, medians[1] / medians[0], _contents(run) == expected, f"{sent / 1e6:.1f}")
        shutil.rmtree(run)
        child = start_command("expand", text, "--seeds", seeds, "-o", run, *remote)
        time.sleep(medians[1] / 2)
        dask.workers[0].kill()
        print(f"With a worker killed part-way: exit {child.wait()}, identical: {_contents(run) == expected}")


def kills(bench: Bench) -> None:
    """Half the kills come while an earlier output is being replaced. What loads must be that one, or the new one."""
    generator, files = random.Random(0), sorted(bench.text("biomed").iterdir())
    seeds, output = _write_seeds(seeds_of(bench.task("biomed")), bench.scratch), bench.scratch / "killed/output"
    for command, options, load in (
        ("index", (), fstpattern.Index.open),
        ("expand", ("--seeds", seeds), fstpattern.load),
    ):
        older, words = bench.scratch / f"older.{command}", (command, *files, *options, "-o", output)
        run_command(command, files[0], *options, "-o", older)
        seconds = run_command(*words).seconds
        clean, states = _contents(output), []
        for number in range(KILLS):
            shutil.rmtree(output)
            if number % 2:
                shutil.copytree(older, output)
            child = start_command(*words)
            time.sleep(generator.uniform(0.2, 1) * seconds)
            child.kill()
            child.wait()
            states.append(_state(output, load, {"earlier": _contents(older), "new": clean}))
            run_command(*words)
            states += ["RERUN DIFFERS"] * (_contents(output) != clean or list(output.parent.iterdir()) != [output])
        print_row(command, *(f"{state}: {states.count(state)}" for state in sorted(set(states))))
        shutil.rmtree(output)


def boilerplate(bench: Bench) -> None:
    """For each class, the story that has most of its seeds is copied 500 times, at random places in the text."""
    print_row("Task", "Method", "MAP", "With copies", "Of the top 50, still there")
    for corpus in ("reuters", "biomed", "spanish"):
        classes, paths = bench.task(corpus), sorted(bench.text(corpus).iterdir())
        stories = [story for path in paths for story in path.read_text("utf-8").split("\n\n")]
        copied, generator = stories.copy(), random.Random(0)
        for each in classes.values():
            find = re.compile("|".join(map(re.escape, each.seeds))).findall
            story = max((story for story in stories if len(story) < 8000), key=lambda story: len(set(find(story))))
            for _ in range(COPIES):
                copied.insert(generator.randrange(len(copied)), story)
        for method in ("learned", "paper"):
            with warnings.catch_warnings(action="ignore"):
                runs = [
                    fstpattern.expand(text, seeds_of(classes), method=method, top=1000) for text in (stories, copied)
                ]
            plain, flooded = map(lists_of, runs)
            kept = statistics.mean(len({*plain[label][:50]} & {*flooded[label][:50]}) for label in classes)
            scores = (statistics.mean(bench.precisions(lists, classes).values()) for lists in (plain, flooded))
            print_row(corpus, method, *scores, f"{kept:.1f}")


def _write_seeds(seeds: Mapping[str, Sequence[str]], scratch: Path) -> Path:
    shutil.rmtree(folder := scratch / "seeds", ignore_errors=True)
    folder.mkdir()
    for label, names in seeds.items():
        (folder / f"{label}.txt").write_text("\n".join(names), "utf-8")
    return folder


def _contents(folder: Path) -> dict[Path, int]:
    return {path.relative_to(folder): hash(path.read_bytes()) for path in folder.rglob("*") if path.is_file()}


def _state(output: Path, load, known: Mapping[str, object]) -> str:
    try:
        load(output)
    except fstpattern.InputError:
        return "does not load"
    return next((name for name, contents in known.items() if _contents(output) == contents), "WRONG")


def _megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*")) / 1e6


def _count_words(index: Path) -> int:
    words = index.glob("shards/*/words.txt")
    return subprocess.check_output(["sort", "-u", *words], env={**os.environ, "LC_ALL": "C"}).count(b"\n")


def _network_bytes() -> int:
    return psutil.net_io_counters(pernic=True)["lo"].bytes_sent


PARTS = {part.__name__: part for part in (billion, beyond, shapes, cluster, kills, boilerplate)}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    given = parser.parse_args()
    for name in given.only:
        print(f"\n## {name}\n")
        with TemporaryDirectory() as scratch:
            PARTS[name](Bench(given.data, Path(scratch)))


if __name__ == "__main__":
    main()
