"""`extract`: its accuracy from bare tokens, and its speed."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import fstpattern
from benchmarks.bench import Bench
from benchmarks.measuring import in_turns, run_command
from benchmarks.models import (
    bare_tokens,
    conll,
    conll04,
    conll04_tagger,
    full_tagger,
    news_documents,
    relation_model,
    tutorial,
)
from benchmarks.page import Table, percent

NEWS_GRAPH = "reuters.graph"


def extract(bench: Bench) -> Iterator[Table]:
    """The CoNLL04 test set from bare tokens, beside two pipelines."""
    tagger, model, gold = conll04_tagger(bench), relation_model(bench), conll04(bench, "test")
    bare = bare_tokens(fstpattern.read_sentences(gold), bench.scratch / "bare.conll", opening="-DOCSTART-\n\n")
    run_command("tagger", "tag", tagger, bare, "-o", tagged := bench.scratch / "tagged.json")
    run_command("relations", "predict", model, tagged, "-o", retyped := bench.scratch / "retyped.json")
    run_command("extract", bare, "--tagger", tagger, "--relations", model, "-o", graph := bench.scratch / "graph")
    results = {
        "Pipeline: the tagger's spans and types, then relations": _with_fixed_types(model, tagged),
        "Pipeline: the tagger's spans, then `relations predict`": retyped,
        "`extract`": graph / "documents.jsonl",
    }
    scores = {name: fstpattern.score(gold, predicted) for name, predicted in results.items()}
    rows = [(name, percent(each.entities.micro.f1), percent(each.relations.micro.f1)) for name, each in scores.items()]
    yield Table(("System", "Entity F1", "Strict relation F1"), rows)


def _with_fixed_types(folder: Path, tagged: Path) -> list[fstpattern.Document]:
    model, sentences = fstpattern.RelationModel.load(folder), fstpattern.read_sentences(tagged)
    certain = np.eye(len(model.schema.entities))
    rows = [certain[[model.schema.entity_number(entity.label) for entity in each.entities]] for each in sentences]
    predicted = model.predict(sentences, entity_probabilities=rows, outside_weight=1)
    return [fstpattern.Document.from_tokens(0, [each.tokens], each.entities, each.relations) for each in predicted]


def news_extraction(bench: Bench) -> tuple[object, ...]:
    """The command that makes a graph of all of reuters."""
    models = "--tagger", full_tagger(bench), "--relations", relation_model(bench)
    return "extract", bench.text("reuters"), *models, "--map", "PER=Peop,MISC=Other"


def extract_speed(bench: Bench) -> Iterator[Table]:
    """All of reuters, beside the tutorial's tagger."""
    peer, tokens = tutorial(bench, "conll", conll(bench, "train")), fstpattern.Index.open(bench.index("reuters")).tokens
    sentences = [sentence for document in news_documents(bench) for sentence in document]
    usual = run_command(*news_extraction(bench), "-o", bench.work / NEWS_GRAPH)
    (seconds,) = in_turns(lambda: [peer.tag(sentence) for sentence in sentences], repeats=5)
    on_one = run_command(*news_extraction(bench), "--jobs", 1, "-o", bench.scratch / "graph")
    theirs = sum(map(len, sentences)) / seconds
    rows = [("The tutorial, on one core", None, None, int(round(theirs, -3)), None)]
    for title, cost in (("`extract`", usual), ("`extract --jobs 1`", on_one)):
        rate = tokens / cost.seconds
        rows.append((title, round(cost.seconds), cost.peak_megabytes, int(round(rate, -3)), f"{rate / theirs:.2f}"))
    yield Table(("Work", "Seconds", "Peak MB", "Tokens/s", "Ratio"), rows)
