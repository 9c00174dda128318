"""`extract` on CoNLL04 from bare tokens, beside two pipelines, and its speed on Reuters beside a peer."""

import statistics
import time
from pathlib import Path

import numpy as np

import fstpattern
from benchmarks.harness import run_command
from benchmarks.tagger import ENGLISH, Bench, articles, run_parts
from benchmarks.tutorial import Tutorial

PEER_REPEATS = 3


def conll04(bench: Bench, part: str) -> Path:
    return bench.data / f"labelled/conll04_spert/conll04_{part}.json"


def relation_model(bench: Bench) -> Path:
    train = conll04(bench, "train"), conll04(bench, "dev")
    return bench.made("conll04.relations", "relations", "train", *train, "--corpus", bench.index(*ENGLISH))


def conll04_tagger(bench: Bench) -> Path:
    train = conll04(bench, "train"), conll04(bench, "dev")
    return bench.made(
        "conll04.tagger", "tagger", "train", *train, "--lists", bench.lists(), "--corpus", bench.index(*ENGLISH)
    )


def accuracy(bench: Bench) -> None:
    tagger, model, gold = conll04_tagger(bench), relation_model(bench), conll04(bench, "test")
    bare, tagged, graph = bench.work / "conll04.conll", bench.work / "conll04.tagged.json", bench.work / "conll04.graph"
    sentences = fstpattern.read_sentences(gold)
    bare.write_text("".join("-DOCSTART-\n\n" + "\n".join(each.tokens) + "\n\n" for each in sentences), "utf-8")

    run_command("tagger", "tag", tagger, bare, "-o", tagged)
    run_command("relations", "predict", model, tagged, "-o", retyped := bench.work / "conll04.retyped.json")
    run_command("extract", bare, "--tagger", tagger, "--relations", model, "-o", graph)
    results = {
        "Pipeline: the tagger's spans and types, then relations": _with_fixed_types(model, tagged),
        "Pipeline: the tagger's spans, then relations predict": retyped,
        "extract": graph / "documents.jsonl",
    }
    for name, predicted in results.items():
        scores = fstpattern.score(gold, predicted)
        print(f"{name}: entities {100 * scores.entities.micro.f1:.2f}, relations {100 * scores.relations.micro.f1:.2f}")


def _with_fixed_types(folder: Path, tagged: Path) -> list[fstpattern.Document]:
    model, sentences = fstpattern.RelationModel.load(folder), fstpattern.read_sentences(tagged)
    certain = np.eye(len(model.schema.entities))
    rows = [certain[[model.schema.entity_number(entity.label) for entity in each.entities]] for each in sentences]
    predicted = model.predict(sentences, entity_probabilities=rows, outside_weight=1)
    return [fstpattern.Document.from_tokens(0, [each.tokens], each.entities, each.relations) for each in predicted]


def speed(bench: Bench) -> None:
    """The peer has its tokens in memory and writes nothing. The command starts from raw text and writes every file."""
    models = "--tagger", bench.full_model("full.tagger", bench.train), "--relations", relation_model(bench)
    peer = Tutorial(fstpattern.read_sentences(bench.train), bench.work / "conll.crfsuite")
    sentences = [[token.word for token in each] for text in articles(bench) for each in fstpattern.tokenize(text)]

    def peer_rate() -> float:
        started = time.perf_counter()
        tokens = sum(len(peer.tag(sentence)) for sentence in sentences)
        return tokens / (time.perf_counter() - started)

    tokens = fstpattern.Index.open(bench.index("reuters")).tokens
    for cores, jobs in (("every core", ()), ("one core", ("--jobs", 1))):
        rates = [peer_rate() for _ in range(PEER_REPEATS)]
        options = (*models, "--map", "PER=Peop,MISC=Other", *jobs, "-o", bench.work / "reuters.graph")
        cost = run_command("extract", bench.text("reuters"), *options)
        rate, theirs = tokens / cost.seconds, statistics.median(rates + [peer_rate() for _ in range(PEER_REPEATS)])
        print(
            f"extract on {cores}: {tokens:,} tokens in {cost.seconds:.0f} s and {cost.peak_megabytes:,.0f} MB. "
            f"{rate:,.0f} a second, {rate / theirs:.2f} times the tutorial's {theirs:,.0f}",
            flush=True,
        )


if __name__ == "__main__":
    run_parts(__doc__, {"accuracy": accuracy, "speed": speed})
