"""How good the lists are."""

import random
from collections.abc import Iterator, Sequence
from statistics import mean
from typing import Any
from unittest.mock import patch

import numpy as np

import fstpattern
from benchmarks.bench import Bench, own_data
from benchmarks.page import Table
from benchmarks.tasks import TASKS, Class, Scorer, grow, lists_of, open_run, seeds_of, task_run
from benchmarks.word2vec import word2vec_lists
from fstpattern.lists.learned import method, profiles, scoring, siblings, triggers
from fstpattern.storage.tables import save_table

CLOSED = ("countries", "us_states", "nfl_teams", "mlb_teams", "elements")
SAMPLE = 100


def lists(bench: Bench) -> Iterator[Table]:
    """MAP beside the published method and word2vec."""
    scorer, rows = Scorer(bench), []
    for corpus in TASKS:
        task, index = scorer.task(corpus), fstpattern.Index.open(bench.index(corpus))
        ours = scorer.precisions(grow(index, seeds_of(task)), task)
        published, ranked = scorer.mean_of_grown(index, task, method="paper"), word2vec_lists(bench, corpus)
        worst = min(ours, key=ours.__getitem__)
        scores = mean(ours.values()), published, scorer.mean(ranked, task)
        rows.append((corpus, f"{index.tokens / 1e6:.1f}M", len(task), *scores, f"{worst}, {ours[worst]:.2f}"))
    yield Table(
        ("Task", "Tokens", "Classes", "Default", "Published method", "word2vec", "The default's worst class"), rows
    )


def other_classes(bench: Bench) -> Iterator[Table]:
    """Classes that played no part in tuning."""
    scorer, rows = Scorer(bench), []
    for corpus, task in scorer.held_out().items():
        ours, published = (
            scorer.precisions(grow(bench.index(corpus), seeds_of(task), method=name), task)
            for name in ("learned", "paper")
        )
        rows += [(label, corpus, each.depth, ours[label], published[label]) for label, each in task.items()]
    rows.append(("Mean", None, None, *np.mean([row[3:] for row in rows], axis=0)))
    yield Table(("Class", "Corpus", "Depth", "Default", "Published method"), rows)


def less_help(bench: Bench) -> Iterator[Table]:
    """MAP with fewer classes, fewer seeds and no capitals, and with far more seeds."""
    scorer, rows = Scorer(bench), []
    for corpus in TASKS:
        task, index = scorer.task(corpus), bench.index(corpus)
        together = scorer.mean_of_grown(index, task)
        alone = mean(scorer.mean_of_grown(index, {label: each}) for label, each in task.items())
        triples = [{k: each._replace(seeds=each.seeds[at : at + 3]) for k, each in task.items()} for at in (0, 3, 6)]
        three = mean(scorer.mean_of_grown(index, triple) for triple in triples)
        lower = {label: each._replace(seeds=list(map(str.lower, each.seeds))) for label, each in task.items()}
        caseless = scorer.mean_of_grown([path.read_text("utf-8").lower() for path in bench.files(corpus)], lower)
        rows.append((corpus, *(f"{each:.3f} ({each - together:+.3f})" for each in (alone, three, caseless))))
    yield Table(("Task", "One class at a time", "Three seeds", "Text and seeds in lower case"), rows)

    drugs = scorer.task("biomed")["drugs"]
    lines = (bench.data / "bench/gold/drugs_drugbank.tsv").read_text("utf-8").splitlines()
    half = [line.split("\t")[0].lower() for line in random.Random(0).sample(lines, len(lines) // 2)]
    rows = [
        (len(seeds), scorer.mean_of_grown(bench.index("biomed"), {"drugs": drugs._replace(seeds=seeds)}))
        for seeds in (drugs.seeds, half)
    ]
    yield Table(("Seeds", f"Average precision of the top {drugs.depth} new drugs"), rows, "drugs")


def cut_off(bench: Bench) -> Iterator[Table]:
    """Precision and recall where the closed classes end."""
    scorer, rows = Scorer(bench), []
    for corpus in TASKS:
        task = scorer.task(corpus)
        for label, names in lists_of(fstpattern.load(task_run(bench, corpus))).items():
            if label in CLOSED:
                rows.append((corpus, label, len(names), *_precision_recall(scorer, names, task[label])))
    rows.append(("Mean", None, None, *np.mean([row[3:] for row in rows], axis=0)))
    yield Table(("Task", "Class", "Names", "Precision", "Recall"), rows)


def _precision_recall(scorer: Scorer, names: Sequence[str], wanted: Class) -> tuple[float, float]:
    """As the scorer counts: a seed, or another alias of a counted entity, is skipped."""
    counted, right, wrong = scorer.entities(wanted.seeds, wanted), 0, 0
    for key in dict.fromkeys(map(scorer.key, names)):
        entities = wanted.gold.get(key, set())
        right, wrong = right + (not entities <= counted), wrong + (not entities)
        counted |= entities
    return right / max(right + wrong, 1), min(right / wanted.depth, 1.0)


def ablation(bench: Bench) -> Iterator[Table]:
    """The default method with one part changed."""

    def by_votes(candidates: scoring.Candidates) -> scoring.Scores:
        scores = scoring.score_candidates(candidates)
        return scores._replace(score=np.linspace(0.4, 0, len(scores.score)))

    def no_doubts(sample: Any, *_: Any) -> dict[str, Any]:
        return {"none": np.ones(len(sample.names))}

    changes = {
        f"None: pruning at {triggers.KEEP_RATIO}": (triggers, "KEEP_RATIO", triggers.KEEP_RATIO),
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
    scorer, rows = Scorer(bench), []
    tasks = {bench.index(corpus): scorer.task(corpus) for corpus in TASKS}
    for title, change in changes.items():
        with patch.object(*change):
            rows.append((title, *(scorer.mean_of_grown(index, task) for index, task in tasks.items())))
    yield Table(("Change", *TASKS), rows)


def open_classes(bench: Bench) -> Iterator[Table]:
    """People, organisations and places. It leaves a sample of each list in the work folder, to be judged."""
    rows = []
    for corpus in own_data("open_classes.toml"):
        found = lists_of(fstpattern.load(open_run(bench, corpus)))
        rows.append((corpus, *(len(found[label]) for label in ("people", "organisations", "places"))))
        for label, names in found.items():
            drawn = random.Random(0).sample(names, min(SAMPLE, len(names)))
            save_table(bench.work / f"{corpus}.{label}.sample.tsv", ("name",), zip(drawn))
    yield Table(("Corpus", "People", "Organisations", "Places"), rows)
