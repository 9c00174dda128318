"""How long a user waits: for a first run, for each command, for one sentence, and for many."""

import os
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import spacy

import fstpattern
from benchmarks.bench import HERE, Bench
from benchmarks.measuring import in_turns, run_command, seconds_of
from benchmarks.models import conll04, full_tagger, relation_model
from benchmarks.page import Table
from benchmarks.tasks import task_run
from er.annotations import Sentence

FIXTURES = HERE.parent / "fixtures"
TYPES = {"PER": "Peop", "LOC": "Loc", "ORG": "Org", "MISC": "Other"}
ONE_BY_ONE, TOGETHER = 200, 30_000


def interfaces(bench: Bench) -> Iterator[Table]:
    """Start-up and compiling, loading, and each way to use a model, on one sentence and on many."""
    yield start_up(bench.scratch)
    yield saved_run(bench)
    yield by_sentence(bench)


def start_up(scratch: Path) -> Table:
    """The tutorial's commands in their order, first with nothing compiled."""
    news, seeds, pairs = (FIXTURES / f"tutorial/{name}.csv" for name in ("news", "seeds", "pairs"))
    staff = FIXTURES / "relations/staff.json"
    run = scratch / "run"
    tagger = scratch / "tagger"
    model = scratch / "model"
    commands = {
        "--help": (),
        "index": (news, "-o", scratch / "index"),
        "expand": (news, "--seeds", seeds, "-o", run),
        "apply": (run, news),
        "tagger bootstrap": (news, "--lists", run, "-o", tagger),
        "tagger tag": (tagger, news),
        "relations bootstrap": (news, "--tagger", tagger, "--pairs", pairs, "-o", model),
        "extract": (news, "--tagger", tagger, "--relations", model, "-o", scratch / "graph"),
        "convert": (staff, "-o", scratch / "staff.jsonl"),
        "score": (staff, staff),
    }
    rows = []
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(scratch / "kernels")):
        for name, words in commands.items():
            first, *later = (run_command(*name.split(), *words).seconds for _ in range(3))
            rows.append((f"`{name}`", f"{first:.1f}", f"{min(later):.2f}"))
    return Table(("On thirty stories", "First run, seconds", "Later runs"), rows)


def saved_run(bench: Bench) -> Table:
    folder = task_run(bench, "wikipedia")
    run = fstpattern.load(folder)
    works: dict[str, Callable[[], object]] = {
        "`Tagger.load`": partial(fstpattern.Tagger.load, full_tagger(bench)),
        "`RelationModel.load`": partial(fstpattern.RelationModel.load, relation_model(bench)),
        "`load`, eight classes": partial(fstpattern.load, folder),
        "`Run.save`, with the report": partial(run.save, bench.scratch / "saved"),
        "`explain`": partial(fstpattern.explain, run, run["countries"].names[0].name),
        "`draw`": partial(fstpattern.draw, run, bench.scratch / "automaton.svg"),
        "`export`": partial(fstpattern.export, run, bench.scratch / "automata"),
    }
    rows = [(name, round(1000 * seconds)) for name, seconds in zip(works, in_turns(*works.values()), strict=True)]
    return Table(("Once", "Milliseconds"), rows)


def by_sentence(bench: Bench) -> Table:
    """Each sentence of wikipedia is a document of its own."""
    run, tagger = fstpattern.load(task_run(bench, "wikipedia")), fstpattern.Tagger.load(full_tagger(bench))
    model = fstpattern.RelationModel.load(relation_model(bench))
    extractor = fstpattern.Extractor(tagger=tagger, relations=model, map=TYPES)
    nlp = spacy.blank("en")
    nlp.add_pipe("fstpattern", config={"model": str(full_tagger(bench))})
    texts, marked = _sentences(bench), fstpattern.read_sentences(conll04(bench, "test"))

    def row(name: str, work: Callable[[list], object], items: list[str] | list[Sentence]) -> tuple[str, str, int]:
        alone = statistics.median(seconds_of(partial(work, [item])) for item in items[:ONE_BY_ONE])
        return name, f"{1000 * alone:.1f}", int(round(len(items) / seconds_of(partial(work, items)), -2))

    rows = [
        row("`apply`, eight classes", partial(fstpattern.apply, run), texts),
        row("`Tagger.predict`", lambda some: list(tagger.predict(some)), texts),
        row("The spaCy component, with spaCy's tokenizer", lambda some: list(nlp.pipe(some)), texts),
        row("`RelationModel.predict`, on CoNLL04", model.predict, marked),
        row("`Extractor.predict`", lambda some: list(extractor.predict(some)), texts),
    ]
    return Table(("Sentences", "One in a call, milliseconds", "Many in a call, each second"), rows)


def _sentences(bench: Bench) -> list[str]:
    with bench.files("wikipedia")[0].open(encoding="utf-8") as file:
        text = file.read(200 * TOGETHER)
    return [text[each[0].start : each[-1].end] for each in fstpattern.tokenize(text)[:TOGETHER]]
