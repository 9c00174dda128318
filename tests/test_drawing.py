import math
import re
from xml.etree import ElementTree

import pygraphviz
import pynini
import pytest

import fstpattern
from fstpattern import InputError
from fstpattern.automata.arcs import paths_fst
from fstpattern.automata.symbols import symbol_table


def edges(source, tmp_path, **options):
    fstpattern.draw(source, tmp_path / "a.dot", **options)
    graph = pygraphviz.AGraph(tmp_path / "a.dot")
    return {edge.attr["label"].strip(): dict(edge.attr) for edge in graph.edges()}, graph.graph_attr["label"]


def weighted(paths):
    return paths_fst(paths.items(), symbol_table(word for path in paths for word in path))


@pytest.mark.parametrize(("suffix", "magic"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_pictures_need_no_system_graphviz(run, tmp_path, monkeypatch, capfd, suffix, magic):
    monkeypatch.setenv("PATH", "")
    assert fstpattern.draw(run, tmp_path / f"a.{suffix}", label="country") == "country: government"
    assert (tmp_path / f"a.{suffix}").read_bytes().startswith(magic)
    assert capfd.readouterr() == ("", "")


def test_the_slot_is_marked_and_width_follows_the_posterior(tmp_path):
    drawn, _ = edges(weighted({("often", "<ENT>"): -math.log(0.9), ("rarely",): -math.log(0.1)}), tmp_path)
    assert float(drawn["often"]["penwidth"]) > 3 * float(drawn["rarely"]["penwidth"])
    assert drawn["<ENT>"]["color"] != drawn["often"]["color"]


def test_what_pruning_removed_is_greyed_in(tmp_path):
    text = [f"exports to {name} {verb}" for name in ("Peru", "Chad", "Kenya") for verb in ["rose"] * 9 + ["fell"]]
    automaton = fstpattern.expand([*text, *["to"] * 9], {"c": ["Peru", "Chad"]}, method="paper")["c"].automata[
        "exports"
    ]
    assert set(edges(automaton, tmp_path)[0]) == {"exports", "to", "<ENT>", "rose"}
    drawn, _ = edges(automaton, tmp_path, show_pruned=True)
    assert [label for label, style in drawn.items() if style.get("style") == "dashed"] == ["fell"]


def test_a_large_automaton_shows_its_strongest_whole_paths(tmp_path):
    fst = weighted({(f"a{rank}", f"b{rank}"): rank / 100 for rank in reversed(range(1000))})
    drawn, caption = edges(fst, tmp_path, max_arcs=7)
    assert set(drawn) == {"a0", "b0", "a1", "b1", "a2", "b2"}
    assert "1,994 of 2,000 arcs hidden" in caption


def test_words_stay_text(tmp_path):
    words = ["<b>x</b>", '"];', "\\N", "a\\", "&amp;", "é"]
    fstpattern.draw(weighted({tuple(words): 0.0}), tmp_path / "a.svg")
    texts = ElementTree.parse(tmp_path / "a.svg").iter("{http://www.w3.org/2000/svg}text")
    assert set(words) <= {text.text.strip() for text in texts}


@pytest.mark.parametrize(
    ("fst", "labels", "caption"),
    [
        (pynini.cross("a", "bc"), {"97:98", "ε:99"}, "posterior"),
        (pynini.accep("a", arc_type="log"), {"97"}, "posterior"),
        (pynini.accep("a").star.optimize(), {"97"}, "no posteriors"),
        (pynini.Fst(), set(), "posterior"),
    ],
)
def test_any_openfst_file(tmp_path, fst, labels, caption):
    fst.write(tmp_path / "any.fst")
    drawn, text = edges(tmp_path / "any.fst", tmp_path)
    assert set(drawn) == labels and caption in text


def test_an_automaton_draws_itself_in_a_notebook(run):
    assert re.search(r"(?s)<svg.*government", run["country"].automata["government"]._repr_svg_())


@pytest.mark.parametrize(
    ("options", "message"), [({"label": "x"}, "has: city, country, drug"), ({"trigger": "x"}, "It has: .*mayor")]
)
def test_an_unknown_choice_comes_with_the_known_ones(run, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        fstpattern.draw(run, tmp_path / "a.svg", **options)
