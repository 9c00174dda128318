import json
import pickle
import subprocess
import sys
from dataclasses import replace

import pyscipopt
import pytest
from typer.testing import CliRunner

import er
import fstpattern
from fstpattern import Document, InputError, InputWarning, RelationModel, Span
from fstpattern.cli.commands import app
from tests.conftest import FIXTURES, NEWS, SEEDS, files_of

STAFF, SCHEMA = FIXTURES / "relations/staff.json", FIXTURES / "relations/staff.schema"
SENTENCES = fstpattern.read_sentences(STAFF)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    text = [NEWS.read_text("utf-8"), *(" ".join(sentence.tokens) for sentence in SENTENCES)]
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "text.txt").write_text("\n\n".join(text * 2), "utf-8")
    return fstpattern.index(folder / "text.txt", folder / "index").path


@pytest.fixture(scope="module")
def model(index):
    return RelationModel.fit(STAFF, schema=SCHEMA, corpus=index, lists=SEEDS)


def relations(*words):
    result = CliRunner().invoke(app, ["relations", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_saved_or_pickled_model_predicts_the_same(model, tmp_path):
    model.save(tmp_path / "model")
    for copy in (RelationModel.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert copy.predict(SENTENCES) == model.predict(SENTENCES)


def test_training_twice_writes_the_same_bytes(model, index, tmp_path):
    model.save(tmp_path / "first")
    relations("train", STAFF, "--schema", SCHEMA, "--corpus", index, "--lists", SEEDS, "-o", tmp_path / "second")
    assert files_of(tmp_path / "first") == files_of(tmp_path / "second")


@pytest.mark.parametrize(
    "name", ["weights/pair_sparse.npy", "lists.json", "word-classes/keys.npy", "relation-model.json"]
)
def test_a_damaged_model_is_refused(model, tmp_path, name):
    model.save(tmp_path / "model")
    path = tmp_path / "model" / name
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match=f"{name}: damaged"):
        RelationModel.load(tmp_path / "model")


@pytest.mark.parametrize("method", ["default", "joint"])
def test_a_model_in_the_first_format_predicts_what_it_did(method):
    folder = FIXTURES / "format-1/relations"
    predicted = RelationModel.load(folder / method).predict(SENTENCES)
    expected = fstpattern.read_sentences(folder / f"{method}.json")
    for now, then in zip(predicted, expected, strict=True):
        for item, before in zip((*now.entities, *now.relations), (*then.entities, *then.relations), strict=True):
            assert item == (*before[:3], pytest.approx(before.confidence, abs=1e-3))


def test_the_corpus_describes_words_and_names_however_they_were_split(model):
    words = model.knowledge.words.describe_words(["Oslo", "OSLO", "Oslo.", "Oslo-based", "", "Qqq", "a\nb"]).vectors
    assert words[0].any()
    assert (words[:4] == words[0]).all()
    assert not words[4:].any()
    classes, names = model.knowledge.words.describe_names(["Qqq", "Ada Marsh", "Oslo dame Ada Marsh", "Ada Qqq"])
    assert classes[:, -1].tolist() == [0, 2, 1, 0]
    assert names[1].any()
    assert (names[1] == names[2]).all()


def test_predict_keeps_sentences_and_spans_in_order_and_ignores_what_is_given(model, tmp_path):
    model.save(tmp_path / "model")
    records = json.loads(STAFF.read_bytes())
    for record in records:
        record["entities"] = [{**each, "type": "?"} for each in reversed(record["entities"])]
        record["relations"] = [{**each, "type": "?"} for each in record["relations"]]
    (tmp_path / "in.json").write_text(json.dumps(records))
    printed = relations("predict", tmp_path / "model", tmp_path / "in.json", "-o", tmp_path / "o.json")
    assert "in 36 documents" in printed
    for given, written in zip(records, json.loads((tmp_path / "o.json").read_bytes()), strict=True):
        assert (written["tokens"], written["orig_id"]) == (given["tokens"], given["orig_id"])
        assert [each["start"] for each in written["entities"]] == [each["start"] for each in given["entities"]]
        assert all(0 < each["confidence"] <= 1 for each in written["entities"] + written["relations"])
    assert fstpattern.score(STAFF, tmp_path / "o.json").relations.micro.f1 > 0.95
    with pytest.raises(InputError):
        relations("predict", tmp_path / "model", tmp_path / "in.json", "-o", tmp_path / "in.json")


def test_relations_in_a_raw_document_point_at_its_spans(model):
    text = "Omar Said was born in Tunis. It rained. Norvik Steel is based in Bergen."
    names = ["Bergen", "Omar Said", "Norvik Steel", "Tunis"]
    spans = [Span(text.index(name), text.index(name) + len(name), "name", name) for name in names]
    (document,) = model.annotate([Document("news", text, spans, [er.Relation(0, 1, "across sentences")])])
    found = [(document.spans[head].text, name, document.spans[tail].text) for head, tail, name, _ in document.relations]
    assert found == [("Omar Said", "born_in", "Tunis"), ("Norvik Steel", "based_in", "Bergen")]


def test_running_out_of_time_gives_a_warning():
    entities = [er.Entity(0, 1, "person"), er.Entity(2, 3, "city"), er.Entity(4, 5, "city")]
    relations = [er.Relation(0, tail, "born_in") for tail in (1, 2)]
    twice = Document.from_tokens("twice", [["Omar", "of", "Tunis", "or", "Lyon"]], entities, relations)
    unlimited = RelationModel.fit([twice], method="inference")
    once = er.RelationType("born_in", [("person", "city")], tails_per_head=1)
    model = replace(unlimited, schema=er.Schema(unlimited.schema.entities, [once]))
    with pytest.warns(InputWarning, match="Time ran out in 1 sentence, .* twice"):
        (document,) = model.annotate([twice], time_limit=0)
    assert [relation.label for relation in document.relations] == ["born_in"]


def test_the_lp_file_has_the_models_optimum(model, tmp_path):
    pins = [er.pin(0, 1, "none")]
    model.write_lp(tmp_path / "sentence.lp", SENTENCES[2], pins)
    program = pyscipopt.Model()
    program.hideOutput()
    program.readProblem(str(tmp_path / "sentence.lp"))
    program.optimize()
    chosen = {each.name.split("_", 1)[1] for each in program.getVars() if program.getVal(each) > 0.5}
    assert chosen == {"0_person", "1_city", "2_company", "0_2_works_for_person_company"}


def test_crossval_prints_the_tables_and_gives_the_methods_the_same_folds():
    options = {"methods": ["local", "inference"], "objective": "log-softmax", "folds": 3, "shuffles": 2}
    local, inference = fstpattern.crossval(STAFF, **options).values()
    assert local.shuffles[0] != local.shuffles[1]
    assert 0.5 < local["mean F1"].mean < 1
    assert local.shuffles == fstpattern.crossval(STAFF, methods="local", folds=3, shuffles=2)["local"].shuffles
    printed = relations(
        "crossval", STAFF, "--method", "local,inference", "--objective", "log-softmax", "--folds", 3, "--shuffles", 2
    )
    rows = [line.split() for line in printed.splitlines()]
    mean, over_folds, over_shuffles = inference["mean F1"]
    assert ["inference", f"{mean:.3f}", f"±{over_folds:.3f}", f"(±{over_shuffles:.3f})"] in [row[:4] for row in rows]
    assert ["born_in", "local", f"{local['relation', 'born_in', 'accuracy'].mean:.3f}"] in [row[:3] for row in rows]
    assert "against local" in printed


def test_ablate_leaves_out_each_group_that_is_in_use():
    printed = relations("ablate", STAFF, "--method", "local", "--folds", 2, "--without", "length", "--lists", SEEDS)
    assert "without gazetteers" in printed
    assert "without words-between" in printed
    assert not any(f"without {group}" in printed for group in ("length", "tags-before", "related-words"))


@pytest.mark.parametrize(
    ("call", "options", "message"),
    [
        (RelationModel.fit, {"method": "ibt"}, "Choose from: default, local"),
        (RelationModel.fit, {"method": "omniscient"}, "crossval only"),
        (RelationModel.fit, {"objective": "log-softmax"}, "no choice of objective"),
        (RelationModel.fit, {"without": ["colour"]}, 'no feature group "colour". It has: words-before'),
        (fstpattern.crossval, {"folds": 1}, "2 or more folds"),
        (fstpattern.crossval, {"folds": 99}, "too many for 35 sentences"),
    ],
)
def test_a_bad_option_is_refused(call, options, message):
    with pytest.raises(InputError, match=message):
        call(STAFF, **options)


def test_a_corpus_that_the_method_cannot_use_is_passed_over(index):
    with pytest.warns(InputWarning, match="Only the default method uses a corpus"):
        assert RelationModel.fit(STAFF, method="local", corpus=index).knowledge.words is None


def test_an_error_inside_er_ends_the_command_with_one_line(tmp_path):
    words = ["fstpattern", "relations", "train", STAFF, "--schema", "report", "-o", "model"]
    result = subprocess.run([sys.executable, "-m", *words], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert result.stderr.startswith('error: Sentence 1 ("Ada Marsh , chief executive of ..."): the schema has no')
    assert not (tmp_path / "model").exists()


def test_a_relation_between_sentences_is_left_out_with_a_warning():
    text = "We met Ann today. She lives in Rome now."
    spans = [fstpattern.Span(7, 10, "person", "Ann"), fstpattern.Span(31, 35, "city", "Rome")]
    document = fstpattern.Document(1, text, spans, [fstpattern.Relation(0, 1, "lives_in")])
    with pytest.warns(fstpattern.InputWarning, match="1 relation from one sentence to another"):
        sentences = fstpattern.read_sentences(document)
    assert [(len(each.entities), len(each.relations)) for each in sentences] == [(1, 0), (1, 0)]


def test_predict_points_to_annotate_for_a_file():
    with pytest.raises(fstpattern.InputError, match="annotate"):
        fstpattern.RelationModel.fit(SENTENCES, method="local").predict(str(STAFF))
