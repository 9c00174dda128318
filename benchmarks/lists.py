"""How good and how quick the lists are. Each part prints the rows of one table in docs/benchmarks.md."""

import random
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np

import fstpattern
from benchmarks.harness import arguments, run_command
from benchmarks.tasks import TASKS, Bench, Class, lists_of, names_in, own_data, print_row, seeds_of
from fstpattern.lists.learned import method, profiles, scoring, siblings, triggers

CLOSED = ("countries", "us_states", "nfl_teams", "mlb_teams", "elements")
REPEATS = 5


def peers(bench: Bench) -> None:
    """MAP beside the published method and word2vec, and on reuters the time beside word2vec's training."""
    costs = _time_ours(bench)
    from benchmarks.word2vec import rank_by_word2vec  # Only now, or its memory would count towards our peaks.

    print_row("Task", "Default", "Published", "word2vec", "Worst class")
    training = {}
    for corpus in TASKS:
        classes = bench.task(corpus)
        run = bench.grow(corpus, seeds_of(classes))
        ours = bench.precisions(lists_of(run), classes)
        ranked, training[corpus] = rank_by_word2vec(bench.index(corpus), run, bench.scratch)
        means = (statistics.mean(each.values()) for each in (ours, bench.precisions(ranked, classes)))
        worst, published = min(ours, key=ours.__getitem__), bench.mean_precision(corpus, classes, method="paper")
        print_row(corpus, next(means), published, next(means), f"{worst}, {ours[worst]:.2f}")
    print(f"\nTraining word2vec on reuters: {training['reuters']:.0f} s")
    for work, (seconds, megabytes) in costs.items():
        print_row(
            work,
            f"{seconds:.2f} s",
            f"{megabytes:.0f} MB" * bool(megabytes),
            f"{training['reuters'] / seconds:.0f} times",
        )


def _time_ours(bench: Bench) -> dict[str, tuple[float, float]]:
    seeds, folder, index = seeds_of(bench.task("reuters")), bench.scratch / "seeds", bench.scratch / "timed.index"
    folder.mkdir()
    for label, names in seeds.items():
        (folder / f"{label}.txt").write_text("\n".join(names), "utf-8")
    run_command("index", bench.text("reuters"), "-o", index)
    costs = {}
    for work, text in (("From raw text", bench.text("reuters")), ("From an index", index)):
        runs = [run_command("expand", text, "--seeds", folder, "-o", bench.scratch / "run") for _ in range(REPEATS)]
        costs[work] = statistics.median(run.seconds for run in runs), max(run.peak_megabytes for run in runs)
    fstpattern.expand(index, {"first": ["Microsoft", "Boeing", "Nestle"]})
    live = []
    for label, names in seeds.items():
        started = time.perf_counter()
        fstpattern.expand(index, {label: names})
        live.append((time.perf_counter() - started, label))
    slowest, label = max(live)
    return costs | {"One new class": (statistics.median(t for t, _ in live), 0), f"The slowest, {label}": (slowest, 0)}


def robustness(bench: Bench) -> None:
    """With less help, with far more, and at the default cut-off."""
    print_row("Task", "Together", "One class at a time", "Three seeds", "In lower case")
    at_cut_off = []
    for corpus in TASKS:
        classes = bench.task(corpus)
        alone = [bench.mean_precision(corpus, {label: each}) for label, each in classes.items()]
        triples = [{k: c._replace(seeds=c.seeds[at : at + 3]) for k, c in classes.items()} for at in (0, 3, 6)]
        three = [bench.mean_precision(corpus, triple) for triple in triples]
        together = bench.mean_precision(corpus, classes)
        lists = lists_of(bench.grow(corpus, seeds_of(classes), top=None))
        at_cut_off += [
            (corpus, k, len(lists[k]), *_precision_recall(bench, lists[k], c))
            for k, c in classes.items()
            if k in CLOSED
        ]
        lower = {label: each._replace(seeds=list(map(str.lower, each.seeds))) for label, each in classes.items()}
        print_row(
            corpus,
            together,
            statistics.mean(alone),
            statistics.mean(three),
            bench.mean_precision(f"{corpus}.lower", lower),
        )
    print()
    for corpus, label, *figures in at_cut_off:
        print_row(f"{corpus} {label}", *figures)
    print_row("Mean", "", *np.mean([row[3:] for row in at_cut_off], axis=0).tolist())

    drugs = bench.task("biomed")["drugs"]
    lines = (bench.data / "bench/gold/drugs_drugbank.tsv").read_text("utf-8").splitlines()
    half = [line.split("\t")[0].lower() for line in random.Random(0).sample(lines, len(lines) // 2)]
    figures = (bench.mean_precision("biomed", {"drugs": drugs._replace(seeds=seeds)}) for seeds in (drugs.seeds, half))
    print()
    print_row(f"Drugs from 10 seeds, and from {len(half)}", *figures)


def _precision_recall(bench: Bench, names: Any, task: Class) -> tuple[float, float]:
    """As the scorer counts: a seed, or another alias of a counted entity, is skipped."""
    counted = {entity for seed in task.seeds for entity in task.gold.get(bench.key(seed), ())}
    right = wrong = 0
    for key in dict.fromkeys(map(bench.key, names)):
        entities = task.gold.get(key, set())
        right, wrong = right + (not entities <= counted), wrong + (not entities)
        counted |= entities
    return right / max(right + wrong, 1), min(right / task.depth, 1.0)


def held_out(bench: Bench) -> None:
    """Classes that played no part in tuning."""
    print_row("Class", "Corpus", "Depth", "Default", "Published")
    rows = []
    for corpus, classes in bench.held_out().items():
        both = [
            bench.precisions(lists_of(bench.grow(corpus, seeds_of(classes), method=m)), classes)
            for m in ("learned", "paper")
        ]
        for label, each in classes.items():
            rows.append([scores[label] for scores in both])
            print_row(label, corpus, each.depth, *rows[-1])
    print_row("Mean", "", "", *np.mean(rows, axis=0).tolist())


def ablation(bench: Bench) -> None:
    """The default method with one part changed."""

    def by_votes(candidates: scoring.Candidates) -> scoring.Scores:
        scores = scoring.score_candidates(candidates)
        return scores._replace(score=np.linspace(0.4, 0, len(scores.score)))

    def no_doubts(sample: Any, *_: Any) -> dict[str, Any]:
        return {"none": np.ones(len(sample.names))}

    changes = {
        "The default": (triggers, "KEEP_RATIO", triggers.KEEP_RATIO),
        "No pruning": (triggers, "KEEP_RATIO", 0),
        "Pruning at 0.5": (triggers, "KEEP_RATIO", 0.5),
        "Pruning at 1": (triggers, "KEEP_RATIO", 1),
        "The automata's votes alone": (method, "score_candidates", by_votes),
        "No promotion": (scoring, "ROUNDS", 0),
        "No siblings": (siblings, "MOST_SIBLINGS", 0),
        "No coordination": (scoring, "_company", lambda _, is_member: {"none": np.ones(len(is_member))}),
        "No topic": (profiles, "TOPIC_WEIGHT", 0),
        "No spelling": (profiles, "SPELLING_WEIGHT", 0),
        "No doubts about boundaries": (method, "find_doubts", no_doubts),
    }
    print_row("Change", *TASKS)
    for title, change in changes.items():
        with patch.object(*change):
            print_row(title, *(bench.mean_precision(corpus, bench.task(corpus)) for corpus in TASKS))


def slides(bench: Bench) -> None:
    """People, organisations and places: each list's size, and a random 100 of it to label."""
    for corpus, classes in own_data("open_classes.toml").items():
        seeds = {label: names_in(names) for label, names in classes.items()}
        for label, names in lists_of(bench.grow(corpus, seeds, top=None)).items():
            print_row(corpus, label, len(names), "; ".join(random.Random(0).sample(names, min(100, len(names)))))


PARTS = {part.__name__: part for part in (peers, robustness, held_out, ablation, slides)}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        bench = Bench(options.data, Path(scratch))
        for name in options.only:
            print(f"\n## {PARTS[name].__doc__}\n")
            PARTS[name](bench)


if __name__ == "__main__":
    main()
