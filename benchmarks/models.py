"""The labelled data, and the models that several parts use."""

from collections.abc import Iterable
from pathlib import Path

import fstpattern
from benchmarks.bench import Bench
from benchmarks.tutorial import Tutorial, train_tutorial
from er.annotations import Sentence

ENGLISH = ("reuters", "wikipedia", "news_small")


def conll(bench: Bench, part: str) -> Path:
    return bench.data / f"labelled/conll2003_en/eng.{part}"


def conll04(bench: Bench, part: str) -> Path:
    return bench.data / f"labelled/conll04_spert/conll04_{part}.json"


def conll04_training(bench: Bench) -> list[Path]:
    return [conll04(bench, "train"), conll04(bench, "dev")]


def conll_seeds(bench: Bench) -> Path:
    return bench.data / "bench/conll_seeds"


def conll_lists(bench: Bench) -> Path:
    return bench.made("conll.run", "expand", bench.index(*ENGLISH), "--seeds", conll_seeds(bench))


def tagger_training(bench: Bench, *labelled: Path) -> tuple[object, ...]:
    """The command that trains a tagger with lists and corpus."""
    return "tagger", "train", *labelled, "--lists", conll_lists(bench), "--corpus", bench.index(*ENGLISH)


def full_tagger(bench: Bench) -> Path:
    return bench.made("full.tagger", *tagger_training(bench, conll(bench, "train")))


def conll04_tagger(bench: Bench) -> Path:
    return bench.made("conll04.tagger", *tagger_training(bench, *conll04_training(bench)))


def relation_model(bench: Bench) -> Path:
    training = conll04_training(bench)
    return bench.made("conll04.relations", "relations", "train", *training, "--corpus", bench.index(*ENGLISH))


def tutorial(bench: Bench, name: str, labelled: Path) -> Tutorial:
    return Tutorial(
        bench.once(f"{name}.crfsuite", lambda path: train_tutorial(fstpattern.read_sentences(labelled), path))
    )


def news_documents(bench: Bench) -> list[list[list[str]]]:
    """The tokens of about a million words of reuters, by document and sentence."""
    with bench.files("reuters")[0].open(encoding="utf-8") as file:
        texts = file.read(5_000_000).split("\n\n")
    return [[[token.word for token in each] for each in fstpattern.tokenize(text)] for text in texts]


def bare_tokens(sentences: Iterable[Sentence], path: Path, opening: str = "") -> Path:
    """A column file without labels. `opening` stands before each sentence."""
    path.write_text("".join(opening + "\n".join(each.tokens) + "\n\n" for each in sentences), "utf-8")
    return path
