"""The data of the relation benchmarks."""

import fstpattern
from benchmarks.bench import Bench, Lists
from er.annotations import Sentence

REPORT_SENTENCES = 926
_SPLITS = {
    "CoNLL04": "conll04_spert/conll04_{}.json",
    "SciERC": "scierc/spert/scierc_joint_er_{}.json",
    "ADE": "ade/ade_fold0_{}.json",
}


def report_sentences(bench: Bench) -> list[Sentence]:
    documents = list(fstpattern.read_labelled(bench.data / "labelled/conll04/conll04.corp"))
    return fstpattern.read_sentences(documents[-REPORT_SENTENCES:])


def small_gazetteers(bench: Bench) -> Lists:
    """Under 100 KB each, as the report's were."""
    people = [bench.data / "labelled/gazetteers/grobid" / name for name in ("firstname.5k", "lastname.5k")]
    places = [
        bench.data / f"bench/gold/{name}.tsv" for name in ("cities_large", "us_states", "countries_and_territories")
    ]
    return {
        label: [name for path in paths for name in path.read_text("utf-8").replace("\t", "\n").splitlines() if name]
        for label, paths in (("person", people), ("location", places))
    }


def train_and_test(bench: Bench, name: str) -> tuple[list[Sentence], list[Sentence]]:
    """The dev set is part of the training data."""
    train, dev, test = (bench.data / "labelled" / _SPLITS[name].format(part) for part in ("train", "dev", "test"))
    return fstpattern.read_sentences([train, dev]), fstpattern.read_sentences(test)
