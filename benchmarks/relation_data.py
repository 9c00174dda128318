"""The data of the relation benchmarks."""

import fstpattern

REPORT_SENTENCES = 926
_SPLITS = {
    "CoNLL04": "conll04_spert/conll04_{}.json",
    "SciERC": "scierc/spert/scierc_joint_er_{}.json",
    "ADE": "ade/ade_fold0_{}.json",
}


def report_documents(data):
    return list(fstpattern.read_labelled(data / "labelled/conll04/conll04.corp"))[-REPORT_SENTENCES:]


def small_gazetteers(data):
    """Under 100 KB each, as the report's were."""
    people = [data / "labelled/gazetteers/grobid" / name for name in ("firstname.5k", "lastname.5k")]
    places = [data / f"bench/gold/{name}.tsv" for name in ("cities_large", "us_states", "countries_and_territories")]
    return {
        label: [name for path in paths for name in path.read_text("utf-8").replace("\t", "\n").splitlines() if name]
        for label, paths in (("person", people), ("location", places))
    }


def train_and_test(data, name):
    """The dev set is part of the training data."""
    train, dev, test = (data / "labelled" / _SPLITS[name].format(part) for part in ("train", "dev", "test"))
    return fstpattern.read_sentences([train, dev]), fstpattern.read_sentences(test)
