import csv
import json

import networkx
import numpy as np
import pandas
import pytest
from typer.testing import CliRunner

import fstpattern
from er.features.packed import Packed
from er.model import REACH
from fstpattern import Extractor, InputError, InputWarning, RelationModel, Tagger
from fstpattern.cli.commands import app
from fstpattern.tagger.matches import Stretches
from fstpattern.tagger.model import Found
from fstpattern.tagger.splitting import Splitting
from tests.conftest import FIXTURES, files_of

STAFF, SCHEMA, TEXT = (FIXTURES / f"relations/staff.{ending}" for ending in ("json", "schema", "txt"))
LISTS = {
    "person": ["Greta Holm", "Holm", "Anton Berg", "Rosa Klein", "Ada Marsh", "Omar Said", "Florence"],
    "company": ["Lumen Paper", "Norvik Steel", "Belmar Shipping"],
    "city": ["Tartu", "Riga", "Porto", "Bergen", "Florence"],
}


@pytest.fixture(scope="module")
def model():
    return RelationModel.fit(STAFF, schema=SCHEMA)


@pytest.fixture(scope="module")
def tagger():
    return Tagger.fit(STAFF)


def facts(graph):
    return {(edge.head.name, edge.relation, edge.tail.name): edge.count for edge in graph.edges}


def test_from_raw_text_to_a_graph(model):
    graph = fstpattern.extract(TEXT, lists=LISTS, relations=model)
    assert facts(graph) == {
        ("Ada Marsh", "works_for", "Norvik Steel"): 2,
        ("Greta Holm", "works_for", "Lumen Paper"): 1,
        ("Anton Berg", "works_for", "Lumen Paper"): 1,
        ("Omar Said", "works_for", "Belmar Shipping"): 1,
        ("Greta Holm", "born_in", "Tartu"): 1,
        ("Lumen Paper", "based_in", "Riga"): 1,
        ("Norvik Steel", "based_in", "Bergen"): 1,
        ("Anton Berg", "married_to", "Rosa Klein"): 1,
    }
    stories = TEXT.read_text().split("\n\n")
    for edge in graph.edges:
        for document, start, text, spans, _, relation in edge.evidence:
            story = stories[int(document.rpartition(":")[2]) // 2]
            assert story[start:].startswith(text) and text.endswith(".")
            assert all(text[span.start : span.end] == span.text for span in spans)
            assert {spans[relation.head].label, spans[relation.tail].label} == {edge.head.type, edge.tail.type}


def test_the_command_writes_files_that_agree(model, tagger, tmp_path):
    model.save(tmp_path / "model")
    tagger.save(tmp_path / "tagger")
    words = ["extract", TEXT, "--tagger", tmp_path / "tagger", "--relations", tmp_path / "model", "-o", tmp_path / "g"]
    result = CliRunner().invoke(app, list(map(str, words)))
    assert "Ada Marsh -> Norvik Steel  (2 times)" in result.stdout

    graph = fstpattern.extract(TEXT, tagger=tagger, relations=model)
    records = map(json.loads, (tmp_path / "g/edges.jsonl").read_text().splitlines())
    assert {(r["head"]["name"], r["relation"], r["tail"]["name"]): r["count"] for r in records} == facts(graph)
    with (tmp_path / "g/nodes.csv").open() as nodes, (tmp_path / "g/edges.csv").open() as edges:
        names = {row["id"]: row["label"] for row in csv.DictReader(nodes)}
        rows = {(names[r["source"]], r["label"], names[r["target"]]): int(r["weight"]) for r in csv.DictReader(edges)}
    assert rows == facts(graph)
    one_way = (tmp_path / "g/graph.graphml").read_text().replace(' directed="false"', "")  # networkx mixes no kinds.
    for each in (networkx.parse_graphml(one_way), graph.to_networkx()):
        name = dict(each.nodes(data="label"))
        assert {(name[a], own["label"], name[b]): own["weight"] for a, b, own in each.edges(data=True)} == facts(graph)
    assert facts(fstpattern.Graph.of(tmp_path / "g/documents.jsonl", schema=SCHEMA)) == facts(graph)
    assert graph.to_pandas()["head"].tolist() == [edge.head.name for edge in graph.edges]
    assert "Norvik Steel" in graph._repr_html_()


def test_batches_threads_and_an_index_change_nothing(model, tagger, tmp_path, monkeypatch):
    fstpattern.extract(TEXT, tagger=tagger, relations=model, output=tmp_path / "whole")
    fstpattern.extract(
        fstpattern.index(TEXT, tmp_path / "i"), tagger=tagger, relations=model, output=tmp_path / "index"
    )
    monkeypatch.setattr("fstpattern.tagger.streaming.BATCH_CHARACTERS", 1)
    fstpattern.extract(TEXT, tagger=tagger, relations=model, output=tmp_path / "parts", jobs=3)
    assert files_of(tmp_path / "whole") == files_of(tmp_path / "parts") == files_of(tmp_path / "index")


def test_a_long_document_keeps_its_relations_and_offsets(model, monkeypatch):
    text = "Zoë said no. " + " ".join(TEXT.read_text().split()).replace(". ", ".\n")
    whole = Extractor(lists=LISTS, relations=model)(text)
    monkeypatch.setattr("fstpattern.text.documents.PASSAGE_CHARACTERS", 150)
    monkeypatch.setattr("fstpattern.tagger.streaming.BATCH_CHARACTERS", 100)
    assert Extractor(lists=LISTS, relations=model)(text) == whole
    assert len(whole.relations) == 9


def test_a_relation_settles_the_type_of_a_name_in_two_lists(model):
    extractor = Extractor(lists=LISTS, relations=model)
    assert extractor("Omar Said was born in Florence.").spans[1].label == "city"
    assert extractor("Florence works for Lumen Paper.").spans[0].label == "person"


class Doubter:
    """A finder of "Omar Said works for Lumen Paper", with set opinions of the last two words."""

    labels, splitting = ("person", "company", "city"), Splitting()

    def __init__(self, last):
        self.rows = np.array([[1, 0, 0], last])

    def candidates(self, batch, least):
        return Found(Stretches(np.array([1, 5]), np.array([3, 7])), self.rows.argmax(axis=1), self.rows)


@pytest.mark.parametrize(
    ("verb", "last", "labels"),
    [
        ("works for", [0, 0.3, 0.7], ["person", "company"]),
        ("works for", [0, 0.35, 0], ["person", "company"]),
        ("flew to", [0, 0.35, 0], ["person"]),
    ],
)
def test_a_relation_corrects_a_type_and_a_doubtful_span_needs_one(model, monkeypatch, verb, last, labels):
    monkeypatch.setattr("fstpattern.api.extracting.finder_of", lambda *given: Doubter(last))
    document = Extractor(relations=model)(f"Omar Said {verb} Lumen Paper.")
    assert [span.label for span in document.spans] == labels
    assert len(document.relations) == len(labels) - 1


def test_without_haste_arrays_are_decided_as_sentences_are(model, monkeypatch):
    monkeypatch.setattr("er.learning.default._NEGLIGIBLE", 0)
    sentences = fstpattern.read_sentences(STAFF)
    generator = np.random.default_rng(0)
    rows = [generator.dirichlet([0.3] * 4, len(each.entities)) for each in sentences]
    expected = model.predict(sentences, entity_probabilities=rows)
    found = model.decide_packed(Packed.of(sentences), np.concatenate(rows), 0.5)
    assert [model.schema.entity_labels[n] for n in found.types] == [e.label for s in expected for e in s.entities]
    assert sorted(model.schema.relation_labels[n] for n in found.relations) == sorted(
        relation.label for each in expected for relation in each.relations
    )


def test_a_sentence_may_hold_any_number_of_names(model):
    text = "Omar Said works for Lumen Paper" + ", Riga" * 1000 + "."
    with pytest.warns(InputWarning, match="no relation in 499,500 pairs of names .* in 1 sentence"):
        document = Extractor(lists=LISTS, relations=model)(text)
    assert len(document.spans) == 1002
    assert (0, 1, "works_for") in [each[:3] for each in document.relations]
    assert all(abs(each.head - each.tail) <= REACH for each in document.relations)
    with pytest.warns(InputWarning):
        graph = fstpattern.extract([text], lists=LISTS, relations=model)
    assert max(len(each.text) for edge in graph.edges for each in edge.evidence) < 400
    with pytest.warns(InputWarning, match="no relation in 21 pairs"):
        fstpattern.extract(["Omar Said" + ", Riga" * 25 + " works for Lumen Paper."], lists=LISTS, relations=model)


@pytest.mark.parametrize("text", ["", "nothing here", "Riga"])
def test_text_with_no_relation_gives_an_empty_graph(model, tagger, tmp_path, text):
    for finder in ({"lists": LISTS}, {"tagger": tagger}):
        assert not fstpattern.extract([text], relations=model, output=tmp_path / "g", **finder).edges
        assert not networkx.read_graphml(tmp_path / "g/graph.graphml").edges


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("LUMEN PAPER GROWS. Then Riga grew.", ["LUMEN PAPER", "Riga"]),
        ("They met Denzel Bergen at the Riga Philharmonic.", []),
        ("They bought riga and porto.", []),
        ("Lumen Paper Ltd and Coal Bergen Ltd fell.", ["Lumen Paper Ltd"]),
        ("Sie lobt die Stadt Riga.", ["Riga"]),
    ],
)
def test_lists_match_in_a_headline_but_not_inside_another_name(model, text, names):
    assert [span.text for span in Extractor(lists=LISTS, relations=model)(text).spans] == names


def test_labels_that_the_schema_lacks_need_a_map(model):
    lists = {"PER": LISTS["person"], "Company": LISTS["company"], "city": LISTS["city"], "weather": ["rained"]}
    with pytest.raises(InputError, match=r"no type PER, weather\..*--map PER=person --map weather= "):
        Extractor(lists=lists, relations=model)
    mapped = fstpattern.extract(TEXT, lists=lists, relations=model, map={"PER": "person", "weather": None})
    assert mapped == fstpattern.extract(TEXT, lists=LISTS, relations=model)
    with pytest.raises(InputError, match='no type "human"'):
        Extractor(lists=lists, relations=model, map={"PER": "human"})
    with pytest.raises(InputError, match='no label "LOC"'):
        Extractor(lists=lists, relations=model, map={"LOC": "city"})
    with pytest.warns(InputWarning, match="types for based_in, born_in"):
        Extractor(lists=LISTS, relations=model, map={"city": ""})


@pytest.mark.parametrize("finders", [{}, {"lists": LISTS, "tagger": "tagger"}])
def test_names_come_from_just_one_source(model, finders):
    with pytest.raises(InputError, match="either --tagger or --lists"):
        Extractor(relations=model, **finders)


def test_a_graph_is_made_again_in_its_own_folder_which_is_no_text(model, tmp_path):
    (tmp_path / "a.txt").write_text("Anton Berg married Rosa Klein in Porto. Rosa Klein married Anton Berg in Riga.")
    fstpattern.extract(tmp_path, lists=LISTS, relations=model, output=tmp_path / "g")
    with pytest.warns(InputWarning, match="Skipped 1 item"):
        graph = fstpattern.extract(tmp_path, lists=LISTS, relations=model, output=tmp_path / "g")
    before = files_of(tmp_path)
    fstpattern.Graph.of(tmp_path / "g/documents.jsonl").save(tmp_path / "g")
    assert files_of(tmp_path) == before and list(facts(graph).values()) == [2]


def test_aliases_may_be_a_frame_and_their_types_must_exist(model):
    aliases = pandas.DataFrame({"name": ["NS"], "alias": ["Norvik Steel"], "type": ["company"]})
    assert facts(fstpattern.extract(TEXT, lists=LISTS, relations=model, aliases=aliases))["NS", "based_in", "Bergen"]
    with pytest.raises(InputError, match='the type "org"'):
        fstpattern.extract(TEXT, lists=LISTS, relations=model, aliases=aliases.assign(type="org"))


def test_a_failure_leaves_the_earlier_graph(model, tmp_path):
    fstpattern.extract(TEXT, lists=LISTS, relations=model, output=tmp_path / "g")
    before = files_of(tmp_path)
    with pytest.raises(InputError):
        fstpattern.extract([TEXT, tmp_path / "absent.txt"], lists=LISTS, relations=model, output=tmp_path / "g")
    assert files_of(tmp_path) == before
