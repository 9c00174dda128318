"""The accuracy of entity types and relations: the tables in docs/relation-benchmarks.md."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean, stdev

import er
import fstpattern
from benchmarks.harness import arguments
from benchmarks.relation_data import report_documents, small_gazetteers, train_and_test
from er.scores import score_entities, score_relations
from fstpattern.api.tagger_inputs import word_classes_of
from fstpattern.api.word_features import CorpusFeatures
from fstpattern.progress import silent

PUBLISHED = "local,inference,joint,belief,omniscient"
SEEDS = 3


def on_the_reports_data(data, commands):
    with tempfile.TemporaryDirectory() as folder:
        fstpattern.write_labelled(report_documents(data), Path(folder, "report.json"))
        Path(folder, "names").mkdir()
        for label, names in small_gazetteers(data).items():
            Path(folder, f"names/{label}.txt").write_text("\n".join(names), "utf-8")
        for command, *options in commands:
            words = ["fstpattern", "relations", command, "report.json", "--schema", "report", *map(str, options)]
            print("\n$", *words, flush=True)
            subprocess.run([sys.executable, "-m", *words], cwd=folder, check=True)


def on_test_sets(data, english, biomed):
    print("| Data | Corpus | Entity F1 | Strict relation F1 | Types aside | Strict, on unseen sentences | Training |")
    for corpus, names in ((english, ["CoNLL04", "SciERC"]), (biomed, ["ADE"]), (None, ["CoNLL04", "SciERC", "ADE"])):
        knowledge = er.Knowledge(corpus and CorpusFeatures(word_classes_of(corpus, "utf-8", None, silent)))
        for name in names:
            train, test = train_and_test(data, name)
            *scores, seconds = zip(*(_tested(train, test, knowledge, seed) for seed in range(SEEDS)), strict=True)
            cells = " | ".join(f"{100 * fmean(each):.1f} ± {100 * stdev(each):.1f}" for each in scores)
            print(f"| {name} | {corpus.name if corpus else 'none'} | {cells} | {fmean(seconds):.0f} s |", flush=True)


def _tested(train, test, knowledge, seed):
    started = time.process_time()
    model = er.fit(train, None, er.Settings(seed=seed), knowledge)
    seconds, predicted = time.process_time() - started, model.predict(test)
    seen = {tuple(sentence.tokens) for sentence in train}
    unseen = ([each for each in side if tuple(each.tokens) not in seen] for side in (test, predicted))
    scores = [score_entities(test, predicted), score_relations(test, predicted)]
    scores += [score_relations(test, predicted, strict=False), score_relations(*unseen)]
    return *(each.micro.f1 for each in scores), seconds


def main():
    parser = arguments(__doc__)
    parser.add_argument("part", choices=["published", "default", "default-ablation", "test-sets"])
    parser.add_argument("--english", type=Path, help="an index of reuters, wikipedia and news_small")
    parser.add_argument("--biomed", type=Path, help="an index of biomed, for test-sets")
    given = parser.parse_args()
    if (given.part != "published" and not given.english) or (given.part == "test-sets" and not given.biomed):
        parser.error("every part but published needs --english, and test-sets needs --biomed too")
    if given.part == "test-sets":
        on_test_sets(given.data, given.english, given.biomed)
        return
    lists, corpus = ["--lists", "names"], ["--corpus", given.english and given.english.resolve()]
    commands = {
        "published": [
            ["crossval", *lists, "--method", PUBLISHED],
            ["crossval", *lists, "--method", "inference,joint", "--objective", "log-softmax"],
            ["crossval", *lists, "--method", PUBLISHED, "--copies-together"],
            ["ablate", *lists, "--method", "inference", "--shuffles", 3],
        ],
        "default": [
            ["crossval", "--method", "default", *corpus],
            ["crossval", "--method", "default", *corpus, "--copies-together"],
            ["crossval", "--method", "inference,default", *lists],
        ],
        "default-ablation": [["ablate", *corpus]],
    }
    on_the_reports_data(given.data, commands[given.part])


if __name__ == "__main__":
    main()
