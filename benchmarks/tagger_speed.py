"""How quickly the tagger tags and trains."""

from collections.abc import Iterator, Sequence

from threadpoolctl import threadpool_limits

import fstpattern
from benchmarks.bench import Bench
from benchmarks.measuring import in_turns, run_command, seconds_of
from benchmarks.models import conll, full_tagger, news_documents, tagger_training, tutorial
from benchmarks.page import Cell, Table
from benchmarks.tutorial import train_tutorial

REPEATS = 5


def tagger_speed(bench: Bench) -> Iterator[Table]:
    """Tagging on one core beside the tutorial's tagger, and the command on all of reuters."""
    tagger, peer = fstpattern.Tagger.load(full_tagger(bench)), tutorial(bench, "conll", conll(bench, "train"))

    def labelled(*parts: str) -> list[list[list[str]]]:
        return [each.sentences() for each in fstpattern.read_labelled([conll(bench, part) for part in parts])]

    def row(title: str, documents: Sequence[Sequence[Sequence[str]]]) -> tuple[Cell, ...]:
        with threadpool_limits(1):
            theirs, ours, with_confidences = in_turns(
                lambda: [peer.tag(sentence) for document in documents for sentence in document],
                lambda: list(tagger.predict(documents, confidence=False, jobs=1)),
                lambda: list(tagger.predict(documents, jobs=1)),
                repeats=REPEATS,
            )
        tokens = sum(len(sentence) for document in documents for sentence in document)
        rates = (int(round(tokens / seconds, -3)) for seconds in (theirs, ours))
        return title, tokens, *rates, f"{theirs / ours:.1f}", f"{theirs / with_confidences:.1f}"

    rows = [
        row("Test b", labelled("testb")),
        row("All of CoNLL-2003", labelled("train", "testa", "testb")),
        row("reuters", news_documents(bench)),
    ]
    yield Table(("Text", "Tokens", "The tutorial", "Ours", "Ratio", "With confidences"), rows)

    cost = run_command("tagger", "tag", full_tagger(bench), bench.text("reuters"), "-o", bench.scratch / "spans.jsonl")
    rows = [("`tagger tag`, from all of raw reuters to JSON Lines", round(cost.seconds), cost.peak_megabytes)]
    yield Table(("On every core", "Seconds", "Peak MB"), rows)


def training_speed(bench: Bench) -> Iterator[Table]:
    """Training on CoNLL-2003, beside the tutorial's tagger."""
    train = conll(bench, "train")
    peer = seconds_of(lambda: train_tutorial(fstpattern.read_sentences(train), bench.scratch / "crfsuite"))
    cost = run_command(*tagger_training(bench, train), "-o", bench.scratch / "tagger")
    rows = [("The tutorial", round(peer), None), ("Lists and corpus", round(cost.seconds), cost.peak_megabytes)]
    yield Table(("Training on eng.train", "Seconds", "Peak MB"), rows)
