import pickle
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser

import pytest

import er
import fstpattern
from fstpattern import Document, InputError, Name, Relation, Span
from fstpattern.formats.document import Spans
from fstpattern.graph.results import Edge, Node
from fstpattern.report.graph_display import graph_html
from fstpattern.tagger.curve import Point
from tests.browser import AWKWARD
from tests.conftest import names_of

SENTENCE = er.Sentence(
    ["Ada", "Byron", "left", "Acme", "for", "Oslo"],
    [er.Entity(5, 6, "LOC"), er.Entity(0, 2, "PER", 0.75), er.Entity(3, 4, "ORG")],
    [Relation(1, 2, "works_for", 0.5), Relation(0, 1, "home_of")],
)
DOCUMENT = Document.from_tokens("d", [SENTENCE.tokens], SENTENCE.entities, SENTENCE.relations)


class Shown(HTMLParser):
    """What a browser would make of an output."""

    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup.encode().decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_a_sentence_and_its_document_show_the_same_marks_and_arcs():
    assert SENTENCE._repr_html_() == DOCUMENT._repr_html_()
    assert Shown(DOCUMENT._repr_html_()).text == "Ada Byron PER left Acme ORG for Oslo LOCworks_forhome_of"


def test_an_arc_runs_between_its_spans_and_points_at_its_tail():
    _, short, long = DOCUMENT._repr_html_().split("position:relative")
    assert "grid-area:2/2/3/5;position" in DOCUMENT._repr_html_()
    assert "grid-area:1/2/3/8;position" in DOCUMENT._repr_html_()
    assert "inset-inline-end" in short
    assert "inset-inline-start" in long


def test_what_cannot_be_drawn_is_said():
    spans = [Span(4, 8, "LOC", "York"), Span(0, 14, "ORG", "New York Times")]
    shown = Shown(Document(0, "New York Times", spans, [Relation(1, 0, "in")])._repr_html_())
    assert shown.text == "New York Times ORGOverlapping, and so not marked: York (LOC). 1 relation not drawn."


def test_outputs_are_bounded(run):
    spans = [Span(start, start + 1, "X", "a") for start in range(0, 200_000, 2)]
    long = Document(0, "a " * 100_000, spans, [Relation(0, tail, "r") for tail in range(1, 5000)])
    assert "The first 600 of 200,000 characters. 4,939 relations not drawn." in long._repr_html_()
    many = replace(run["city"], names=[Name("x" * 1000, 1, 1, {}, [])] * 50_000)
    assert "And 49,985 more." in many._repr_html_()
    for each in (long, many, Document(0, "a" * 10**6)):
        assert len(each._repr_html_()) < 200_000


@pytest.mark.parametrize("text", [*AWKWARD, "a\ud800\x00"], ids=ascii)
def test_any_text_stays_text(run, text):
    names = replace(run["city"], label=text, names=[Name(text, 1, 1, {text: 1}, [])])
    node = Node(0, text, text, 1, [])
    outputs = [
        names._repr_html_(),
        fstpattern.Run([names], run.grammar, {}, run.words)._repr_html_(),
        er.Sentence([text, text], [er.Entity(0, 1, text), er.Entity(1, 2, text)], [Relation(0, 1, text)])._repr_html_(),
        graph_html([node], []),
        graph_html([node], [Edge(node, text, node, 1, 1.0, [])]),
    ]
    for shown in map(Shown, outputs):
        assert text.replace("\ud800\x00", "��") in shown.text
        assert {"script"}.isdisjoint(shown.tags)
        assert shown.tags.count("b") <= 1  # The title.


def test_a_graph_is_drawn_with_its_relations():
    nodes = [Node(id, f"N{id}", "T", 1, []) for id in range(100)]
    markup = graph_html(nodes, [Edge(node, "knows", nodes[0], 1, 0.5, []) for node in nodes[1:]])
    assert markup.count(">knows</text>") == 15
    assert "99 edges among 100 names" in markup


def test_spans_are_a_list_that_shows_its_text():
    spans = Spans(DOCUMENT.spans[:1], DOCUMENT.text)
    assert (spans, repr(spans)) == (DOCUMENT.spans[:1], repr(DOCUMENT.spans[:1]))
    assert Shown(pickle.loads(pickle.dumps(spans))._repr_html_()).text == "Ada Byron left Acme for Oslo LOC"
    assert spans.to_pandas()["text"].tolist() == ["Oslo"]


def test_what_a_tagger_finds_shows_in_its_text():
    found = fstpattern.Tagger.fit([DOCUMENT] * 5)("Ada Byron left Acme for Oslo")
    assert isinstance(found, list)
    assert Shown(found._repr_html_()).text == "Ada Byron PER left Acme ORG for Oslo LOC"


def test_a_runs_tables(run):
    city = run["city"]
    assert city.to_pandas()["name"].tolist() == names_of(city)
    assert city.to_pandas("patterns")["score"].tolist() == [pattern.score for pattern in city.patterns]
    assert city.to_pandas("seeds")["count"].tolist() == [seed.count for seed in city.seeds]
    assert city.to_pandas("examples")["sentence"][0] == city.names[0].examples[0].sentence
    assert run.to_pandas().groupby("class")["name"].agg(list).to_dict() == {key: names_of(run[key]) for key in run}
    assert list(replace(city, names=[]).to_pandas()) == list(city.to_pandas())
    with pytest.raises(InputError, match="Known: names, patterns"):
        run.to_pandas("nmaes")


def test_the_tables_of_documents_scores_and_curves():
    assert DOCUMENT.to_pandas().iloc[1].tolist() == ["d", 0, 9, "PER", "Ada Byron", 0.75]
    relation = DOCUMENT.to_pandas("relations").iloc[0]
    assert relation[["head", "relation", "tail", "tail_start"]].tolist() == ["Ada Byron", "works_for", "Acme", 15]
    scores = fstpattern.score([DOCUMENT], [replace(DOCUMENT, relations=DOCUMENT.relations[:1])])
    recalls = scores.to_pandas().set_index(["kind", "label"])["recall"]
    assert (recalls["entities", "PER"], recalls["relations", "home_of"]) == (1, 0)
    assert scores.entities.to_pandas()["label"].tolist() == ["LOC", "ORG", "PER"]
    assert fstpattern.Curve([Point("test", "PER", "lists", 10, 1, 2, 3)]).to_pandas()["f1"].tolist() == [3]


def test_without_pandas_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        DOCUMENT.to_pandas()


def test_opening_a_run_imports_neither_pandas_nor_jinja():
    code = "import sys, fstpattern; fstpattern.load; print({'pandas', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
