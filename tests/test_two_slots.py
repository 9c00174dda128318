import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fstpattern
from er.annotations import Entity, Sentence
from er.features.packed import Packed
from er.schema import Schema
from fstpattern import InputError, InputWarning, RelationModel
from fstpattern.automata.pattern_files import load_patterns
from fstpattern.graph.pairs.harvest import Harvest
from fstpattern.graph.pairs.matching import Matcher
from fstpattern.graph.pairs.names import Names
from fstpattern.graph.pairs.planning import relation_of, requests
from fstpattern.graph.pairs.views import Places
from fstpattern.graph.pairs.windows import Masked

LISTS = {
    "person": ["Ada Marsh", "Ivo Brandt"],
    "company": ["Norvik", "Halden Bank", "Tarn"],
    "place": ["Oslo", "Norway", "Bergen"],
}


def found_by(patterns, text, **options):
    model = RelationModel.bootstrap([text], lists=LISTS, patterns=patterns, **options)
    return {(pair.first, pair.second) for own in model.pair_lists.values() for pair in own.pairs}


@pytest.fixture(scope="module")
def starter_model():
    texts = [
        "Ivo Brandt, chairman of Tarn, met Ada Marsh.",
        "Halden Bank bought Tarn.",
        "Norvik and Tarn fell in Oslo.",
    ]
    return RelationModel.bootstrap(texts, lists=LISTS, patterns=["works-for", "acquired"])


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "r.patterns").write_text(text, "utf-8")
        return tmp_path / "r.patterns"

    return write


# Each pattern, and a regular expression for what stands before the head or tail, between the two, and after.
ORACLES = {
    "<p:1> a <q:2>": ("p", "q", "", "a", ""),
    "<q:2> (a | b)* <p:1> b": ("q", "p", "", "[ab]*", "b"),
    "<s> <p:1> <_>? <q:2>": ("p", "q", "^", "[ab]?", ""),
    "a <p:1> <_>* <q> <_>* <p:2> </s>": ("p", "p", "a", "[ab]*q[ab]*", "$"),
    "<p:2> (<p> | a) <p:1>": ("p", "p", "", "[pa]", ""),
}


@pytest.mark.parametrize("pattern", ORACLES)
def test_matches_are_those_of_a_regular_expression(pattern, file):
    schema = Schema(["p", "q"])
    (request,) = requests({}, [load_patterns(file(pattern))], schema)
    relation, written = relation_of(request, (), schema.entities)
    first, second, before, between, after = ORACLES[pattern]
    is_turned = pattern.index(":2") < pattern.index(":1")

    @given(st.lists(st.text("abpq", min_size=1, max_size=6), min_size=1, max_size=5))
    def check(texts):
        texts = [
            text for text in (*texts, "paq", "qpb", "apqp", "ppp") if len(re.findall("[pq]", text)) in (2, 3, 4, 5)
        ]
        places = [(row, at) for row, text in enumerate(texts) for at, letter in enumerate(text) if letter in "pq"]
        sentences = [Sentence(list(t), [Entity(n, n + 1, "") for n, c in enumerate(t) if c in "pq"]) for t in texts]
        types, numbers = np.eye(2)[[int(texts[row][at] == "q") for row, at in places]], np.arange(len(places))
        harvest = Harvest(Packed.of(sentences), schema.entities, types, list(map(str, numbers)), numbers, numbers)
        where = Places(relation, Masked(harvest), Names(harvest))
        matched = Matcher(where, written, set(), set()).match([[] for _ in where.views]).place
        ours = {(places[where.heads[each]], places[where.tails[each]]) for each in matched}
        assert ours == {
            ((row, one), (row, other))[:: -1 if is_turned else 1]
            for row, one in places
            for also, other in places
            if row == also and one < other and texts[row][one] + texts[row][other] == first + second
            if re.search(f"{before}$", texts[row][:one]) and re.match(after, texts[row][other + 1 :])
            if re.fullmatch(between, texts[row][one + 1 : other])
        }

    check()


@pytest.mark.parametrize(
    ("name", "text", "pairs"),
    [
        (
            "works-for",
            "Ada Marsh, chief executive of Norvik Inc, met Halden Bank CEO Ivo Brandt. Ada Marsh sued Tarn.",
            {("Ada Marsh", "Norvik Inc"), ("Ivo Brandt", "Halden Bank")},
        ),
        (
            "based-in",
            "Oslo-based lender Halden Bank grew. Tarn, which is based in Bergen, did not. Norvik left Norway.",
            {("Halden Bank", "Oslo"), ("Tarn", "Bergen")},
        ),
        ("located-in", "Bergen, a port in western Norway, is far from Oslo.", {("Bergen", "Norway")}),
        (
            "acquired",
            "Norvik's $2.5 billion purchase of Tarn is over. Norvik was bought by Halden Bank.",
            {("Norvik", "Tarn"), ("Halden Bank", "Norvik")},
        ),
    ],
)
def test_a_starter_set_finds_its_pairs(name, text, pairs):
    assert found_by(name, text) == pairs


@pytest.mark.parametrize(
    ("text", "edge"),
    [
        ("Ada Marsh works for Tarn.", ("Ada Marsh", "Tarn")),
        ("Tarn acquired Norvik.", ("Tarn", "Norvik")),
        ("Tarn was acquired by Norvik.", ("Norvik", "Tarn")),
        ("The takeover of Tarn by Norvik closed.", ("Norvik", "Tarn")),
    ],
)
def test_the_model_learns_written_patterns_that_its_text_never_uses(starter_model, text, edge):
    graph = fstpattern.extract([text], lists=LISTS, relations=starter_model)
    assert [(each.head.name, each.tail.name) for each in graph.edges] == [edge]


def test_slots_without_numbers_follow_the_types_of_the_pairs_or_of_the_first_line(file):
    text, lines = "Norvik hired Ada Marsh. Ivo Brandt of Tarn left.", "<company> hired <Person>\n<person> of <company>"
    assert found_by(file(lines), text) == {("Norvik", "Ada Marsh"), ("Tarn", "Ivo Brandt")}
    assert found_by(file(lines), text, pairs={"R": [("Ivo Brandt", "Tarn")]}) == {("Ada Marsh", "Norvik")}


def test_a_map_gives_the_names_the_types_of_the_patterns(file):
    patterns, text = file("<human> of <firm>"), "Ivo Brandt of Tarn left."
    with pytest.raises(InputError, match=r"no names have the type firm, human.*--map"):
        found_by(patterns, text)
    model = RelationModel.bootstrap([text], lists=LISTS, patterns=patterns, map={"person": "human", "company": "firm"})
    assert [span.label for span in fstpattern.Extractor(lists=LISTS, relations=model)(text).spans] == ["human", "firm"]
    with pytest.warns(InputWarning, match="type ship"):
        assert found_by(file("<person> of <company>\n<person> of <ship>"), text) == {("Ivo Brandt", "Tarn")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<person> said", "line 1: .* two typed slots"),
        ("<person> of <company>?", "could have fewer"),
        ("<person> of <company> in <place>", "three names"),
        ("<person:1> of <company>", "one with :2"),
        ("<person:1> of <company:3>", "<company:3> is unknown"),
        ("<person> of <company>\nat <ENT>", "line 2: .* a file each"),
        ("at <ENT>", "have one slot"),
    ],
)
def test_a_bad_pattern_is_refused(file, text, message):
    with pytest.raises(InputError, match=message):
        found_by(file(text), "Ivo Brandt of Tarn left.")


def test_two_slots_are_drawn_but_not_applied(tmp_path):
    fstpattern.draw("acquired", tmp_path / "a.dot")
    assert "<company:2>" in (tmp_path / "a.dot").read_text()
    for call in (
        lambda: fstpattern.apply("acquired", ["a"]),
        lambda: fstpattern.expand(["a"], {"acquired": ["a"]}, patterns="acquired"),
    ):
        with pytest.raises(InputError, match="relations bootstrap"):
            call()
