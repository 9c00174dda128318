import random

import pytest

from fstpattern import Relation, Span
from fstpattern.graph.results import Edge, Evidence, Node
from fstpattern.report import graph_page
from tests import browser
from tests.browser import AWKWARD, fits_the_window, has_focus, heading, overlapping, press, row_count, search, texts

browser.skip_module_without_chromium()

FACTS = [
    ("Ada", "works_for", "Acme"),
    ("Acme", "based_in", "Oslo"),
    ("Bo", "works_for", "Acme"),
    ("Bo", "lives_in", "Oslo"),
    ("Cy", "lives_in", "Lima"),
]


@pytest.fixture(scope="module")
def chromium():
    with browser.chromium() as started:
        yield started


@pytest.fixture
def show(chromium, tmp_path):
    def show(facts, alone=(), symmetric=(), **options):
        graph_page.write_graph_page(tmp_path / "page.html", *graph_of(facts, alone), symmetric)
        return visit(tmp_path / "page.html", **options)

    with browser.visits(chromium) as visit:
        yield show


def graph_of(facts, alone):
    names = dict.fromkeys([*(name for head, _, tail in facts for name in (head, tail)), *alone])
    nodes = {name: Node(id, name, name[:1], 1, [f"{name} Jr"]) for id, name in enumerate(names)}
    edges = []
    for number, (head, label, tail) in enumerate(facts):
        # The emoji is two characters to JavaScript, and one to Python.
        text, relation = f"🙂 {head} is known for {tail}.", Relation(0, 1, label, 0.9)
        spans = [Span(2, 2 + len(head), head[:1], head), Span(len(text) - 1 - len(tail), len(text) - 1, tail[:1], tail)]
        evidence = Evidence(number, 10, text, spans, [relation], relation)
        edges.append(Edge(nodes[head], label, nodes[tail], len(facts) - number, 0.9, [evidence]))
    return list(nodes.values()), edges


def drawn(page):
    return sorted(texts(page, "#picture .node text"))


def test_an_edge_shows_its_sentence_with_an_arrow_onto_its_tail(show):
    page = show(FACTS)
    assert drawn(page) == ["Acme", "Ada", "Bo", "Cy", "Lima", "Oslo"]
    page.get_by_role("button", name="Bo, lives_in, Oslo").locator("rect").click()
    assert (heading(page), texts(page, "blockquote mark")) == ("Bo lives_in Oslo", ["Bo", "Oslo"])
    assert "Document 3, characters 10–33" in texts(page, "figcaption")[0]
    arrow, tail = page.locator(".arcs .arrow").bounding_box(), page.locator(".span").last.bounding_box()
    assert tail["x"] < arrow["x"] < tail["x"] + tail["width"]
    assert arrow["y"] + arrow["height"] == pytest.approx(tail["y"], abs=2)
    assert texts(page, ".arcs text") == ["lives_in"]


def test_the_picture_follows_the_filter_and_the_search(show):
    page = show(FACTS)
    page.get_by_label("Relation").select_option("lives_in")
    assert (row_count(page), drawn(page)) == (2, ["Bo", "Cy", "Lima", "Oslo"])
    page.get_by_role("searchbox").fill("lima jr")
    assert (row_count(page), drawn(page)) == (1, ["Cy", "Lima"])
    page.get_by_role("searchbox").fill("nobody")
    assert (row_count(page), drawn(page)) == (0, [])
    page.get_by_role("button", name="Back to overview").click()
    assert (row_count(page), heading(page)) == (5, "Ada works_for Acme")


def test_it_works_by_keyboard_alone(show):
    page = show(FACTS, alone=["Zed"])
    press(page, "t")
    assert (row_count(page), drawn(page)) == (3, ["Acme", "Ada", "Bo", "Oslo"])
    press(page, "p ArrowRight Enter")
    assert heading(page) == "Acme based_in Oslo"
    press(page, "ArrowRight Enter")
    assert drawn(page) == ["Acme", "Bo", "Oslo"]
    assert has_focus(page.get_by_role("button", name="Oslo (O)"))
    press(page, "o 2")
    search(page, "zed")
    assert (heading(page), drawn(page)) == ("Zed", ["Zed"])
    search(page, "cy")
    press(page, "Enter")
    assert (heading(page), has_focus(page.get_by_role("grid"))) == ("Cy lives_in Lima", True)


def test_any_text_stays_text(show):
    page = show([(text, text, f"{text}!") for text in AWKWARD])
    assert sorted(texts(page, "option")[1:]) == sorted(AWKWARD)
    for text in AWKWARD:
        assert (heading(page), texts(page, "blockquote mark")) == (f"{text} {text} {text}!", [text, f"{text}!"])
        assert texts(page, "#picture [aria-current] title")[0].startswith(f"{text}, {text}, {text}!")
        assert not page.locator("b").count()
        press(page, "j")


def test_a_symmetric_relation_has_no_arrowhead(show):
    page = show([("Ada", "married", "Bo"), ("Ada", "lives_in", "Oslo")], symmetric=["married"])
    assert texts(page, ".edge:has(.arrow) text") == ["lives_in"]


@pytest.mark.parametrize("width", [340, 1400])
def test_nothing_overlaps_in_a_tangle_of_cycles_and_loops(show, width):
    generator = random.Random(width)
    facts = {(f"N{generator.randrange(9)}", generator.choice("ab"), f"N{generator.randrange(9)}") for _ in range(45)}
    page = show(sorted(facts), width=width)
    for keys in ["", "End", "h", "j j t"]:
        press(page, keys)
        assert page.locator("#picture [aria-current]").count() == 1
        assert overlapping(page, "#picture rect") == 0
        assert fits_the_window(page)


@pytest.mark.parametrize("alone", [[], ["Zed"]])
def test_a_graph_without_edges_has_a_page(show, alone):
    page = show([], alone)
    assert drawn(page) == alone
    press(page, "h p o j")
    assert texts(page, ".nothing") == ["There are none."]


def test_fifty_thousand_edges_stay_virtual_and_the_page_says_what_it_leaves_out(show, monkeypatch):
    monkeypatch.setattr(graph_page, "MOST_NODES", 10)
    page = show([(f"P{number}", "lives_in", f"T{number % 7}") for number in range(50_003)])
    assert "the best 50,000 of 50,003 edges and 50,007 of 50,010 names" in page.locator("#bound").text_content()
    press(page, "End")
    assert (row_count(page), texts(page, "blockquote mark")) == (50_000, ["P49999", "T5"])
    press(page, "t")
    assert row_count(page) == 7143
    assert page.get_by_role("row").count() < 60
    assert len(drawn(page)) < 40
    press(page, "2")
    search(page, "T0")
    assert "leaves out 1 of its edges" in page.locator("#detail").text_content()
