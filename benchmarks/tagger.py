"""The tagger's accuracy on CoNLL-2003 and four more data sets, through the command, and its speed beside a peer."""

import re
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

import fstpattern
from benchmarks.harness import arguments, run_command, unpack
from benchmarks.tutorial import Tutorial
from er.annotations import Sentence
from er.scores import score_entities
from fstpattern.tagger.curve import first_tokens

ENGLISH = ("reuters", "wikipedia", "news_small")
FEW_TOKENS = 9400
DATA_SETS = {
    "spanish": ("conll2002/esp.train", "conll2002/esp.testb", "spanish"),
    "bc2gm": ("bc2gm/train.tsv", "bc2gm/test.tsv", "biomed"),
    "bc5cdr": ("bc5cdr/train.tsv", "bc5cdr/test.tsv", "biomed"),
    "german": ("germeval2014/NER-de-dev.tsv", "germeval2014/NER-de-test.tsv", "german"),
}
SENTENCES_IN_A_PARAGRAPH, REPEATS = 8, 7
_AROUND_MARKS = r" (?=[.,;:!?%)\]]|'s\b)|(?<=[(\[¿¡]) "
_INSIDE_WORDS = r"(?<=\d \.) (?=\d)| (?=[-/]|' s\b)|(?<=[-/]) |(?<= ') (?=s\b)"
"""The spaces that only the biomedical sets put in. In the others, a hyphen that stands alone is a dash."""


class Bench:
    """What is made once stays in `work`, so that the parts can share it."""

    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work, self.seeds = data, work, data / "bench/conll_seeds"
        self.train, self.test_a, self.test_b = (
            data / f"labelled/conll2003_en/eng.{n}" for n in ("train", "testa", "testb")
        )

    def made(self, name: str, *command: object) -> Path:
        if not (path := self.work / name).exists():
            cost = run_command(*command, "-o", path)
            print(f"  made {name} in {cost.seconds:.0f} s and {cost.peak_megabytes:,.0f} MB", flush=True)
        return path

    def text(self, corpus: str) -> Path:
        return folder if (folder := self.work / corpus).exists() else unpack(self.data / "text" / corpus, folder)

    def index(self, *corpora: str) -> Path:
        return self.made(f"{'+'.join(corpora)}.index", "index", *map(self.text, corpora))

    def lists(self) -> Path:
        return self.made("conll.run", "expand", self.index(*ENGLISH), "--seeds", self.seeds)

    def full_model(self, name: str, train: Path) -> Path:
        return self.made(name, "tagger", "train", train, "--lists", self.lists(), "--corpus", self.index(*ENGLISH))

    def f1(self, model: Path, test: Path, text: Path | None = None) -> float:
        output = self.work / f"{model.name}.{'jsonl' if text else 'conll'}"
        run_command("tagger", "tag", model, text or test, "-o", output)
        return 100 * fstpattern.score(test, output).entities.micro.f1

    def report(self, title: str, model: Path) -> None:
        print(
            f"{title}: test a {self.f1(model, self.test_a):.2f}, test b {self.f1(model, self.test_b):.2f}", flush=True
        )


def peer_f1(train: Path, test: Path, model: Path) -> float:
    gold = fstpattern.read_sentences(test)
    return 100 * score_entities(gold, Tutorial(fstpattern.read_sentences(train), model).predict(gold)).micro.f1


def conll(bench: Bench) -> None:
    few = bench.work / "few.conll"
    fstpattern.write_labelled(first_tokens(fstpattern.read_labelled(bench.train), FEW_TOKENS), few)
    for train, name in ((bench.train, "conll"), (few, "few")):
        scores = (peer_f1(train, test, bench.work / f"{name}.crfsuite") for test in (bench.test_a, bench.test_b))
        print("The tutorial, from {}: test a {:.2f}, test b {:.2f}".format(train.name, *scores))
    bench.report("Lists and corpus", bench.full_model("full.tagger", bench.train))
    bench.report(f"The same from {FEW_TOKENS:,} tokens", bench.full_model("few.tagger", few))


def curve(bench: Bench) -> None:
    tests = ("--test", bench.test_a, "--test", bench.test_b)
    options = ("--lists", bench.lists(), "--without", "MISC", "--size", FEW_TOKENS, "--size", 44_000)
    print((bench.made("curve", "tagger", "curve", bench.train, *tests, *options) / "curve.tsv").read_text())


def no_labels(bench: Bench) -> None:
    bare = bench.work / "bare.conll"
    bare.write_text("".join(f"{line.partition(' ')[0]}\n" for line in bench.train.read_text().splitlines()))
    options = ("--seeds", bench.seeds, "--corpus", bench.index(*ENGLISH))
    bench.report("No labels", bench.made("bootstrap.tagger", "tagger", "bootstrap", bare, *options))


def other_data(name: str) -> Callable[[Bench], None]:
    def compare(bench: Bench) -> None:
        train, test = (bench.data / "labelled" / path for path in DATA_SETS[name][:2])
        model = bench.made(f"{name}.tagger", "tagger", "train", train, "--corpus", bench.index(DATA_SETS[name][2]))
        gold, joined = fstpattern.read_sentences(test), bench.work / f"{name}.joined.txt"
        peer = peer_f1(train, test, bench.work / f"{name}.crfsuite")
        joined.write_text(ordinary_text(gold, is_biomedical=DATA_SETS[name][2] == "biomed"), "utf-8")
        ours, from_text = bench.f1(model, test), bench.f1(model, test, joined)
        print(f"{name}: tutorial {peer:.2f}, ours {ours:.2f}, from text {from_text:.2f}", flush=True)

    return compare


def ordinary_text(sentences: Sequence[Sentence], is_biomedical: bool) -> str:
    spaces = re.compile(f"{_AROUND_MARKS}|{_INSIDE_WORDS}" if is_biomedical else _AROUND_MARKS)
    texts = [spaces.sub("", " ".join(sentence.tokens)) for sentence in sentences]
    firsts = range(0, len(texts), SENTENCES_IN_A_PARAGRAPH)
    return "\n\n".join(" ".join(texts[first : first + SENTENCES_IN_A_PARAGRAPH]) for first in firsts)


def speed(bench: Bench) -> None:
    """From lists of tokens in memory, on one core. The two take turns, and each figure is a median."""
    tagger = fstpattern.Tagger.load(bench.full_model("full.tagger", bench.train))
    peer = Tutorial(fstpattern.read_sentences(bench.train), bench.work / "conll.crfsuite")
    news = [[[token.word for token in each] for each in fstpattern.tokenize(text)] for text in articles(bench)]
    inputs = {"Test b": [bench.test_b], "All of CoNLL-2003": [bench.train, bench.test_a, bench.test_b]}
    texts = {name: [d.sentences() for d in fstpattern.read_labelled(p)] for name, p in inputs.items()}
    for name, documents in (texts | {"Reuters": news}).items():
        runs = {
            "tutorial": lambda documents=documents: [peer.tag(each) for document in documents for each in document],
            "ours": lambda documents=documents: list(tagger.predict(documents, confidence=False, jobs=1)),
            "with confidences": lambda documents=documents: list(tagger.predict(documents, jobs=1)),
        }
        with threadpool_limits(1):
            turns = [[_seconds(run) for run in runs.values()] for _ in range(REPEATS)]
        seconds = [statistics.median(column) for column in zip(*turns, strict=True)]
        tokens = sum(len(sentence) for document in documents for sentence in document)
        rates = (
            f"{run} {tokens / own:,.0f} ({seconds[0] / own:.1f} times)" for run, own in zip(runs, seconds, strict=True)
        )
        print(f"{name}, {tokens:,} tokens. Tokens a second: {', '.join(rates)}", flush=True)
    cost = run_command(
        "tagger", "tag", bench.work / "full.tagger", bench.text("reuters"), "-o", bench.work / "spans.jsonl"
    )
    print(f"The command on all of Reuters, on every core: {cost.seconds:.0f} s, {cost.peak_megabytes:,.0f} MB")


def articles(bench: Bench) -> list[str]:
    with min(bench.text("reuters").iterdir()).open(encoding="utf-8") as file:
        return file.read(5_000_000).split("\n\n")


def _seconds(run: Callable[[], object]) -> float:
    started = time.perf_counter()
    run()
    return time.perf_counter() - started


PARTS = {
    "conll": conll,
    "curve": curve,
    "no-labels": no_labels,
    **{n: other_data(n) for n in DATA_SETS},
    "speed": speed,
}


def run_parts(description: str | None, parts: Mapping[str, Callable[[Bench], None]]) -> None:
    parser = arguments(description)
    parser.add_argument("--work", type=Path, help="a folder in which to keep indexes and models for the next run")
    parser.add_argument("--part", action="append", choices=parts, help="by default, all of them")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        (work := options.work or Path(folder)).mkdir(parents=True, exist_ok=True)
        for part in options.part or parts:
            parts[part](Bench(options.data, work))


if __name__ == "__main__":
    run_parts(__doc__, PARTS)
