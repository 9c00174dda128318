import csv
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import networkx
import pytest

from fstpattern import Document, Graph, InputError, Relation, Span
from tests.conftest import FIXTURES


def marked(text, *relations, id=0):
    """`[Ada|person]` is a span. Its type is "x" unless one is given."""
    plain, spans = "", []
    for place, part in enumerate(re.split(r"[\[\]]", text)):
        if place % 2:
            part, _, label = part.partition("|")
            spans.append(Span(len(plain), len(plain) + len(part), label or "x", part))
        plain += part
    return Document(id, plain, spans, [Relation(*each) for each in relations])


def counts(*texts, **options):
    return {node.name: node.count for node in Graph.of(map(marked, texts), **options).nodes}


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("Lee Harvey Oswald", "Oswald"),
        ("Lee Harvey Oswald", "Lee Oswald"),
        ("Lee Harvey Oswald", "OSWALD"),
        ("Ludwig van Beethoven", "Beethoven"),
        ("Norvik Steel Ltd", "Norvik's"),
        ("Bank of Peru", "BOP"),
        ("Office for Small Firms", "O.S.F."),
        ("Анна Петрова", "Петрова"),
    ],
)
def test_a_short_form_joins_its_name_within_a_document_only(long, short):
    assert counts(f"[{long}] came. [{short}] left.") == {long: 2}
    assert counts(f"[{long}] came.", f"[{short}] left.") == {long: 1, short: 1}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("West Virginia", "Virginia"),
        ("Kansas City", "Kansas"),
        ("Gulf of Mexico", "Mexico"),
        ("Boeing 747", "Boeing"),
        ("breast cancer", "cancer"),
        ("Anna Lind", "Al"),
        ("Iran", "Iraq"),
        ("Mr. Smith", "Mrs. Smith"),
        ("Daniel Anderson", "Daniela Anderson"),
        ("Anna Li", "Ann Ali"),
        ("Time Warner Inc.", "Time Inc"),
        ("IL-2", "IL-12"),
        ("George Washington|person", "Washington|city"),
    ],
)
def test_different_names_stay_apart(one, other):
    assert len(counts(f"[{one}] came. [{other}] left.")) == 2


@pytest.mark.parametrize(
    "spellings",
    [
        ("São Paulo", "Sao Paulo", "SAO PAULO", "São\nPaulo", "São Paulo-based"),
        ("Marks & Lind", "Marks and Lind", "Marks & Lind Inc.", "the Marks & Lind Group", "Marks & Lind Inc MKL"),
        ("O'Brien", "O’Brien"),
        ("Hallett Moor", "HallettMoor", "Hallett-Moor", "Hallet Moor"),
        ("U.S.", "US", "U. S."),
    ],
)
def test_spellings_join_across_documents(spellings):
    assert counts(*(f"[{each}] came." for each in spellings)) == {spellings[0]: len(spellings)}


def test_a_surname_that_two_people_share_joins_neither():
    assert counts("[Lee Oswald] met [Marina Oswald]. [Oswald] left.")["Oswald"] == 1
    assert counts("[Lee Harvey Oswald] is [Lee Oswald]. [Oswald] left.") == {"Lee Harvey Oswald": 3}


def test_names_that_are_related_stay_apart():
    graph = Graph.of([marked("[Norvik] owns [Norvik Marine].", (0, 1, "owns"))])
    assert [(edge.head.name, edge.tail.name) for edge in graph.edges] == [("Norvik", "Norvik Marine")]


def test_the_whole_text_tells_a_short_form_from_a_name_of_its_own():
    assert counts(*["[Lee Oswald] came. [Oswald] left."] * 3, "[Oswald] slept.") == {"Lee Oswald": 7}
    assert counts("[Norvik Marine] grew. [Norvik] too.", *["[Norvik] grew."] * 10) == {"Norvik": 11, "Norvik Marine": 1}


def test_aliases_have_the_last_word(tmp_path):
    texts = "[Big Blue|thing] grew.", "[I.B.M.|firm] grew. [IBM Corp|firm] too.", "[Apple Records] sued [Apple]."
    expected = {"IBM": 3, "Apple Records": 1, "Apple": 1}
    assert counts(*texts, aliases={"IBM": ["Blue"], "Blue": ["big blue"], "Apple": []}) == expected
    (tmp_path / "a.csv").write_text(
        "Alias;Name;Type\r\nBig Blue;IBM;\r\n;Apple;x\r\nApple Records;EMI;firm", "utf-8-sig"
    )
    assert counts(*texts, aliases=tmp_path / "a.csv") == expected


@pytest.mark.parametrize(
    ("aliases", "message"),
    [({"A": ["C"], "B": ["C"]}, "alias of both"), ({"A": ["B"], "B": ["A"]}, "each an alias"), ({"A": "B"}, "a list")],
)
def test_aliases_that_contradict_are_refused(aliases, message):
    with pytest.raises(InputError, match=message):
        counts("[A]", aliases=aliases)


def test_an_edge_counts_all_statements_and_keeps_the_surest_distinct_ones():
    said = [(f"[Ann] wed [Bo] on day {n % 7}.", (0, 1, "married_to", n / 100)) for n in range(20)]
    documents = [marked(*each, id=n) for n, each in enumerate([*said, ("[Bo] wed [Ann].", (0, 1, "married_to", 0.5))])]
    (edge,) = Graph.of(documents, schema=FIXTURES / "relations/staff.schema").edges
    assert (edge.count, edge.confidence) == (21, 0.5)
    assert [each.document for each in edge.evidence] == [20, 19, 18, 17, 16]
    assert [edge.count for edge in Graph.of(documents).edges] == [20, 1]


def test_names_stay_text_in_every_file(tmp_path):
    names = ["=cmd(1)", '</data><b a="&">{0}', "C:\\", "a\x01b\ud83d"]
    text = " and ".join(f"[{name}]" for name in names)
    Graph.of([marked(text, (0, 1, "<r>"), (2, 3, "@r"), id="=1+1")]).save(tmp_path / "g")
    graph = networkx.read_graphml(tmp_path / "g/graph.graphml")
    assert {label for _, label in graph.nodes(data="label")} == {*names[:3], "a b?"}
    lines = (tmp_path / "g/nodes.jsonl").read_text().splitlines()
    assert {json.loads(line)["name"] for line in lines} == {*names[:3], "a\x01b?"}
    for table in ("nodes", "edges"):
        with (tmp_path / f"g/{table}.csv").open(newline="") as file:
            cells = [cell for row in csv.reader(file, escapechar="\\") for cell in row]
        assert {"'=cmd(1)", "C:\\"} < {*cells}
        assert not [cell for cell in cells if cell.startswith(("=", "@"))]


def test_the_documented_cypher_undoes_the_guard_against_formulas(tmp_path):
    names = ["@ada", "=x", "'-y", "'t Hart", "# 1", "Oslo"]
    Graph.of([marked(" and ".join(f"[{name}]" for name in names))]).save(tmp_path / "g")
    (guard,) = re.findall(r':param guard => "(.*)"', (FIXTURES.parent / "docs/graphs.md").read_text("utf-8"))
    with (tmp_path / "g/nodes.csv").open(newline="") as file:
        labels = [row["label"] for row in csv.DictReader(file)]
    assert "'@ada" in labels
    assert {label[1:] if re.fullmatch(guard, label) else label for label in labels} == {*names}


def test_graphml_tells_parallel_edges_apart_and_marks_those_with_no_direction(tmp_path):
    graph = Graph.of([marked("[Ada] and [Bo]", (0, 1, 'met "at"'), (0, 1, "hired"))])
    replace(graph, symmetric=['met "at"']).save(tmp_path / "g")
    edges = ElementTree.parse(tmp_path / "g/graph.graphml").iterfind(".//{*}edge")
    assert {(edge.get("label"), edge.get("directed")) for edge in edges} == {('met "at"', "false"), ("hired", None)}
