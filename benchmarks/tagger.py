"""The tagger's accuracy on CoNLL-2003 and four more data sets, through the command."""

import csv
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import fstpattern
from benchmarks.bench import Bench
from benchmarks.measuring import run_command
from benchmarks.models import ENGLISH, conll, conll_lists, conll_seeds, full_tagger, tagger_training, tutorial
from benchmarks.page import DOCS, Table, percent
from benchmarks.tutorial import Tutorial
from er.annotations import Sentence
from er.scores import score_entities
from fstpattern.tagger.curve import first_tokens

FEW_TOKENS, SOME_TOKENS = 9400, 44_000
DATA_SETS = {
    "spanish": ("CoNLL-2002 Spanish, test b", "conll2002/esp.train", "conll2002/esp.testb", "spanish"),
    "bc2gm": ("BC2GM", "bc2gm/train.tsv", "bc2gm/test.tsv", "biomed"),
    "bc5cdr": ("BC5CDR", "bc5cdr/train.tsv", "bc5cdr/test.tsv", "biomed"),
    "german": ("GermEval 2014", "germeval2014/NER-de-dev.tsv", "germeval2014/NER-de-test.tsv", "german"),
}
SENTENCES_IN_A_PARAGRAPH = 8
_AROUND_MARKS = r" (?=[.,;:!?%)\]]|'s\b)|(?<=[(\[¿¡]) "
_INSIDE_WORDS = r"(?<=\d \.) (?=\d)| (?=[-/]|' s\b)|(?<=[-/]) |(?<= ') (?=s\b)"
"""The spaces that only the biomedical sets put in. In the others, a hyphen that stands alone is a dash."""


def tagger(bench: Bench) -> Iterator[Table]:
    """CoNLL-2003 with all its labels, with few and with none, beside the tutorial's tagger."""
    train, tests = conll(bench, "train"), [conll(bench, "testa"), conll(bench, "testb")]
    few, bare = bench.scratch / "few.conll", bench.scratch / "bare.conll"
    fstpattern.write_labelled(first_tokens(fstpattern.read_labelled(train), FEW_TOKENS), few)
    bare.write_text("".join(f"{line.partition(' ')[0]}\n" for line in train.read_text().splitlines()))
    bootstrap = "tagger", "bootstrap", bare, "--seeds", conll_seeds(bench), "--corpus", bench.index(*ENGLISH)

    def ours(model: Path) -> list[str]:
        return [percent(_f1(bench, model, test)) for test in tests]

    def theirs(peer: Tutorial) -> list[str]:
        return [percent(_peer_f1(peer, test)) for test in tests]

    few_tagger = bench.made("few.tagger", *tagger_training(bench, few))
    rows = [
        ("All of eng.train", "Lists and corpus", *ours(full_tagger(bench))),
        (None, "The tutorial", *theirs(tutorial(bench, "conll", train))),
        (f"Its first {FEW_TOKENS:,} tokens", "Lists and corpus", *ours(few_tagger)),
        (None, "The tutorial", *theirs(tutorial(bench, "few", few))),
        ("Its text, with no labels", "`tagger bootstrap`", *ours(bench.made("bootstrap.tagger", *bootstrap))),
    ]
    yield Table(("Trained on", "System", "Test a", "Test b"), rows)


def curve(bench: Bench) -> Iterator[Table]:
    """What lists add as the training data grows. It also renews docs/curve.svg."""
    tests = "--test", conll(bench, "testa"), "--test", conll(bench, "testb")
    options = "--lists", conll_lists(bench), "--without", "MISC", "--size", FEW_TOKENS, "--size", SOME_TOKENS
    folder = bench.made("curve", "tagger", "curve", conll(bench, "train"), *tests, *options)
    shutil.copyfile(folder / "curve.svg", DOCS / "curve.svg")
    scores: dict[tuple[str, int], dict[str, float]] = {}
    for point in csv.DictReader((folder / "curve.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        if point["test"] == "eng.testb":
            scores.setdefault((point["labels"], int(point["tokens"])), {})[point["lists"]] = float(point["f1"])
    conditions = ("no lists", "seed lists", "grown lists")
    rows = [
        (*trial, *(f"{f1[each]:.1f}" for each in conditions), f"{f1['grown lists'] - f1['no lists']:+.1f}")
        for trial, f1 in scores.items()
    ]
    yield Table(("Labels", "Tokens", *map(str.capitalize, conditions), "Grown lists add"), rows)


def other_taggers(bench: Bench) -> Iterator[Table]:
    """Other languages and fields, beside the tutorial's tagger, from tokens and from ordinary text."""
    rows = []
    for name, (title, *files, corpus) in DATA_SETS.items():
        train, test = (bench.data / "labelled" / file for file in files)
        model = bench.made(f"{name}.tagger", "tagger", "train", train, "--corpus", bench.index(corpus))
        text = _ordinary_text(fstpattern.read_sentences(test), is_biomedical=corpus == "biomed")
        (joined := bench.scratch / "joined.txt").write_text(text, "utf-8")
        peer, ours = _peer_f1(tutorial(bench, name, train), test), _f1(bench, model, test)
        from_text = _f1(bench, model, test, joined)
        rows.append((title, corpus, *map(percent, (peer, ours, ours - peer, from_text, ours - from_text))))
    yield Table(("Data", "Corpus", "The tutorial", "Ours", "Lead", "From text", "Loss"), rows)


def _f1(bench: Bench, model: Path, test: Path, text: Path | None = None) -> float:
    output = bench.scratch / ("tagged.jsonl" if text else "tagged.conll")
    run_command("tagger", "tag", model, text or test, "-o", output)
    return fstpattern.score(test, output).entities.micro.f1


def _peer_f1(peer: Tutorial, test: Path) -> float:
    gold = fstpattern.read_sentences(test)
    return score_entities(gold, peer.predict(gold)).micro.f1


def _ordinary_text(sentences: Sequence[Sentence], is_biomedical: bool) -> str:
    spaces = re.compile(f"{_AROUND_MARKS}|{_INSIDE_WORDS}" if is_biomedical else _AROUND_MARKS)
    texts = [spaces.sub("", " ".join(sentence.tokens)) for sentence in sentences]
    firsts = range(0, len(texts), SENTENCES_IN_A_PARAGRAPH)
    return "\n\n".join(" ".join(texts[first : first + SENTENCES_IN_A_PARAGRAPH]) for first in firsts)
