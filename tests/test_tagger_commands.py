import csv
import json
import re
import shutil
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

import fstpattern
from fstpattern import InputError
from fstpattern.cli.commands import app
from tests.conftest import files_of
from tests.stories import NAMES, ONE_WORD_NAMES, VAGUE, part_of, stories

SENTENCE = "The mayor of Quilmo thanked Dora Vasek warmly."


def command(*words, input=None):
    return CliRunner().invoke(app, ["tagger", *map(str, words)], input, catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    fstpattern.write_labelled(stories(40, part_of(NAMES, 0, 100)), folder / "train.conll")
    printed = command("train", folder / "train.conll", "--dev", folder / "train.conll", "-o", folder / "model")
    assert "person, town" in printed and "100.00" in printed
    return folder / "model"


def test_a_column_file_keeps_its_lines_and_gains_a_column(model, tmp_path):
    lines = ["-DOCSTART-", "", *(f"{token} x" for token in SENTENCE.replace(".", " .").split()), ""]
    (tmp_path / "in.conll").write_bytes("\r\n".join(lines).encode())
    command("tag", model, tmp_path / "in.conll", "-o", tmp_path / "out.testb")
    tags = ["", "", " O", " O", " O", " B-town", " O", " B-person", " I-person", " O", " O", ""]
    assert (tmp_path / "out.testb").read_bytes().decode().split("\r\n") == list(map(str.__add__, lines, tags))


@pytest.mark.parametrize("name", ["out.jsonl", "out.conll", "out.json", "out/"])
@pytest.mark.parametrize("source", ["text.txt", "gold.jsonl", "gold.json", "gold.conll", "brat/"])
def test_any_input_to_any_output(model, tmp_path, source, name):
    gold = stories(5, part_of(NAMES, 100))
    if source == "text.txt":
        (tmp_path / source).write_text("\n\n".join(each.text for each in gold))
    else:
        fstpattern.write_labelled(gold, f"{tmp_path}/{source}")
    command("tag", model, tmp_path / source, "-o", f"{tmp_path}/{name}")
    assert fstpattern.score(gold, tmp_path / name, predicted_column=-1).entities.micro.f1 == 1


def test_standard_input_to_standard_output(model):
    (span, _) = json.loads(command("tag", model, "-", input=SENTENCE))["spans"]
    assert span | {"confidence": 1} == {"start": 13, "end": 19, "label": "town", "text": "Quilmo", "confidence": 1}


def test_the_input_is_never_overwritten(model, tmp_path):
    (text := tmp_path / "text.txt").write_text(SENTENCE)
    with pytest.raises(InputError, match="part of the input"):
        command("tag", model, text, "-o", text)
    assert text.read_text() == SENTENCE


def test_an_empty_file_is_an_error_and_leaves_the_earlier_output(model, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "out.jsonl").write_text("earlier")
    with pytest.raises(InputError, match="empty"):
        command("tag", model, tmp_path / "empty.txt", "-o", tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == "earlier"


def test_a_labelled_file_as_a_corpus_gives_its_tokens_and_not_its_tags(tmp_path):
    fstpattern.write_labelled(stories(5, NAMES), train := tmp_path / "eng.conll")
    shutil.copy(train, tmp_path / "eng.testa")
    (tmp_path / "bare.conll").write_text(re.sub("\t.*", "", train.read_text()))
    for corpus in ("eng.testa", "bare.conll"):
        command("train", train, "--corpus", tmp_path / corpus, "-o", tmp_path / f"{corpus}.model")
    assert files_of(tmp_path / "eng.testa.model") == files_of(tmp_path / "bare.conll.model")


def test_the_model_is_never_overwritten(model, tmp_path):
    with pytest.raises(InputError, match="part of a tagger"):
        command("tag", model, "-", "-o", model / "tagger-model.json", input=SENTENCE)


def test_label_studio_tasks_that_nobody_labelled_are_tagged(model, tmp_path):
    (tmp_path / "tasks.json").write_text(json.dumps([{"id": 7, "data": {"text": SENTENCE}, "annotations": []}]))
    tagged = json.loads(command("tag", model, tmp_path / "tasks.json"))
    assert (tagged["id"], len(tagged["spans"])) == (7, 2)


def test_a_curve_counts_a_class_that_only_the_test_set_has():
    training = stories(20, NAMES, ["We drove north to {town} on Friday."])
    test = stories(5, NAMES, ["The mayor of {town} thanked {person} warmly."])
    assert fstpattern.learning_curve(training, {"test": test}).points[-1].recall <= 50


def test_explain(model):
    assert command("explain", model, SENTENCE).startswith("Quilmo  town  0.9")
    assert "no span" in command("explain", model, "")


def test_bootstrap_ignores_the_tags_of_a_column_file(tmp_path):
    fstpattern.write_labelled(stories(80, part_of(NAMES, 0, 40)), tmp_path / "text.conll")
    (tmp_path / "place.txt").write_text("\n".join(NAMES["town"][:20]))
    assert "of place in" in command(
        "bootstrap", tmp_path / "text.conll", "--lists", tmp_path / "place.txt", "-o", tmp_path / "model"
    )
    assert ("place", "Quilmo") in [span[2:4] for span in fstpattern.Tagger.load(tmp_path / "model")(SENTENCE)]


def test_a_curve_shows_that_grown_lists_help(tmp_path):
    names = part_of(ONE_WORD_NAMES, 0, 120)
    fstpattern.expand([each.text for each in stories(1000, names)], part_of(names, 0, 10)).save(tmp_path / "run")
    fstpattern.write_labelled(stories(60, part_of(names, 0, 60), VAGUE), tmp_path / "train.conll")
    fstpattern.write_labelled(stories(30, part_of(names, 60), VAGUE), tmp_path / "$<b>$.conll")
    options = ("--test", tmp_path / "$<b>$.conll", "--lists", tmp_path / "run", "--size", 500, "--without", "town")
    printed = command("curve", tmp_path / "train.conll", *options, "-o", tmp_path / "curve")
    with (tmp_path / "curve/curve.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    f1 = {(row["labels"], row["lists"], row["tokens"]): float(row["f1"]) for row in rows}
    assert len(f1) == 12 and {tokens for _, _, tokens in f1} == {"497", "1680"}
    assert f1["person, town", "grown lists", "497"] > 90 > 70 > f1["person, town", "seed lists", "497"]
    assert f"{f1['person', 'no lists', '1680']:.2f}" in printed
    assert "$<b>$.conll: person" in [each.text for each in ElementTree.parse(tmp_path / "curve/curve.svg").iter()]
    with pytest.raises(InputError, match='No span has the label "city"'):
        command("curve", tmp_path / "train.conll", *options, "--without", "city", "-o", tmp_path / "curve")
