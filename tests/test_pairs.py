import csv
import random

import pandas
import pynini
import pytest
from typer.testing import CliRunner

import fstpattern
from er.annotations import Entity, Relation, Sentence
from er.features.knowledge import Knowledge
from er.schema import RelationType, Schema
from er.schema_files import parse_schema
from er.training import fit, fit_partial
from fstpattern import InputError, InputWarning, RelationModel
from fstpattern.automata.arcs import paths_fst
from fstpattern.cli.commands import app
from fstpattern.graph.pairs.examples import read_pairs
from tests.conftest import FIXTURES, files_of
from tests.planted import invented

WORDS = invented(300, seed=8)
PEOPLE, FIRMS = [f"{first} {last}" for first, last in zip(WORDS[:80], WORDS[80:160], strict=True)], WORDS[160:240]
LISTS = {"person": PEOPLE, "firm": FIRMS}
TRUTH = {
    "leads": list(zip(PEOPLE, FIRMS, strict=True)),
    "owns": list(zip(FIRMS[:40], FIRMS[40:], strict=True)),
}
SEEDS = {label: pairs[:8] for label, pairs in TRUTH.items()}
FRAMES = {
    "leads": ["{0}, the boss of {1}, resigned.", "{1} chief {0} spoke on Monday.", "The chair at {1} is {0}."],
    "owns": ["{0} bought {1} last year.", "{1} was sold to {0}.", "{0}'s takeover of {1} is done."],
}


def planted(seed=0):
    """Each true pair is stated a few times, and any two names may meet in the other frames."""
    draw = random.Random(seed)
    texts = [frame.format(*pair) for label in TRUTH for pair in TRUTH[label] for frame in draw.sample(FRAMES[label], 2)]
    for firm in FIRMS * 2:
        texts += [f"{draw.choice(PEOPLE)} visited {firm} in May.", f"{firm} and {draw.choice(FIRMS)} fell."]
    texts += [f"{person} visited {firm} in May." for person, firm in SEEDS["leads"][:3]]
    texts += [f"{one} and {other} fell." for one, other in SEEDS["owns"][:3]]
    return draw.sample(texts, len(texts))


TEXT = planted()


@pytest.fixture(scope="module")
def model():
    return RelationModel.bootstrap(TEXT, lists=LISTS, pairs=SEEDS)


def names(pairs):
    return [(pair.first, pair.second) for pair in pairs]


@pytest.mark.parametrize("label", TRUTH)
def test_the_planted_pairs_come_first_with_their_evidence(model, label):
    own, new = model.pair_lists[label], TRUTH[label][8:]
    assert set(names(own.pairs[: len(new)])) == set(new)
    assert len(own.pairs) < 1.2 * len(new)
    assert [pair.score for pair in own.pairs] == sorted((pair.score for pair in own.pairs), reverse=True)
    for pair in own.pairs[: len(new)]:
        document, start, text, spans, _, relation = pair.evidence[0]
        assert text == TEXT[document][start:] and text in {
            each.format(pair.first, pair.second) for each in FRAMES[label]
        }
        assert [text[slice(*spans[end][:2])] for end in relation[:2]] == [pair.first, pair.second]


def test_the_model_finds_the_relations_between_names_that_it_never_saw(model):
    lists = {"person": ["Ada Marsh", "Ivo Brandt"], "firm": ["Norvik", "Tarn"]}
    text = "Ada Marsh, the boss of Norvik, resigned. Ivo Brandt visited Tarn in May. Tarn was sold to Norvik."
    graph = fstpattern.extract([f"{text} Tarn and Norvik fell."], lists=lists, relations=model)
    found = {(edge.head.name, edge.relation, edge.tail.name, edge.count) for edge in graph.edges}
    assert found == {("Ada Marsh", "leads", "Norvik", 1), ("Norvik", "owns", "Tarn", 1)}


def test_an_unmarked_pair_is_not_taught_to_be_unrelated():
    """A quarter of the sentences are marked, and all say the same."""
    schema, entities = Schema(["a", "b"], [RelationType("r", [("a", "b")])]), [Entity(0, 1, "a"), Entity(2, 3, "b")]
    sentences = [Sentence(["x", "of", "y", str(n)], entities, [Relation(0, 1, "r")] * (n % 4 == 0)) for n in range(400)]
    partial, closed = fit_partial(sentences, schema, [1], Knowledge(), lambda *steps: None), fit(sentences, schema)
    beliefs = [each.scores(Sentence(["x", "of", "y", "0"], entities))[1][0, 1, 0] for each in (partial, closed)]
    assert beliefs == pytest.approx([0.5, 0.25], abs=0.08)


def test_every_listed_pattern_is_a_path_of_the_exported_automata(model, tmp_path):
    fstpattern.export(model.pair_lists, tmp_path / "out", format="fst")
    for label, own in model.pair_lists.items():
        fsts = [pynini.Fst.read(str(path)) for path in (tmp_path / "out" / label).iterdir()]
        for pattern in own.patterns:
            path = paths_fst([(pattern.path, 0.0)], fsts[0].input_symbols())
            assert pynini.compose(path, pynini.union(*fsts)).num_states() and pynini.compose(path, own.fst).num_states()
    assert "<person:1> , the boss of <firm:2>" in [each.pattern for each in model.pair_lists["leads"].patterns]


def test_the_command_writes_a_model_that_explains_draws_and_reads_back(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text("\n\n".join(TEXT))
    (tmp_path / "pairs.tsv").write_text("".join(f"{r}\t{a}\t{b}\n" for r, own in SEEDS.items() for a, b in own))
    (tmp_path / "names.csv").write_text("class,name\n" + "".join(f"{c},{n}\n" for c, own in LISTS.items() for n in own))

    def run(line, *more):
        return CliRunner().invoke(app, [*line.split(), *more], catch_exceptions=False).stdout

    assert "owns (firm to firm)" in run("relations bootstrap text.txt --lists names.csv --pairs pairs.tsv -o m")
    with (tmp_path / "m/pairs/owns.tsv").open() as file:
        header, *rows = csv.reader(file, delimiter="\t")
    assert header[:4] == ["first", "second", "score", "evidence"]
    assert [tuple(row[:2]) for row in rows] == names(model.pair_lists["owns"].pairs)
    person, firm = TRUTH["leads"][20]
    assert f"[{person}](person)" in run("explain m", firm, person.split()[1])
    assert "leads: boss" in run("draw m --class leads --trigger boss --show-pruned -o boss.svg")
    with pytest.raises(InputError, match="in no pair together"):
        run("explain m", person, FIRMS[0])
    with pytest.raises(InputError, match="Give it to extract"):
        run("apply m text.txt")

    RelationModel.load("m").save("again")
    assert files_of(tmp_path / "again") == files_of(tmp_path / "m")
    (tmp_path / "typed.patterns").write_text((tmp_path / "m/patterns/leads.tsv").read_text())
    typed = RelationModel.bootstrap(TEXT, lists=LISTS, patterns="typed.patterns", top=80).pair_lists["typed"]
    assert set(names(typed.pairs)) == set(TRUTH["leads"])


def test_shards_and_threads_change_nothing(model, small_shards):
    again = RelationModel.bootstrap(TEXT, lists=LISTS, pairs=SEEDS, jobs=3)
    for label, own in model.pair_lists.items():
        assert (again.pair_lists[label].pairs, again.pair_lists[label].patterns) == (own.pairs, own.patterns)


def test_a_tagger_can_find_the_names():
    staff = FIXTURES / "relations/staff.json"
    texts = [
        " ".join(each.tokens).replace(" ,", ",") + " Zoë’s turn came." for each in fstpattern.read_sentences(staff)
    ]
    pairs = {"seat": [("Pelican Foods", "Leeds"), ("Tarn Energy", "Aberdeen"), ("Aster Labs", "Basel")]}
    own = RelationModel.bootstrap(texts, tagger=fstpattern.Tagger.fit(staff), pairs=pairs).pair_lists["seat"]
    assert names(own.pairs[:1]) == [("Halden Bank", "Oslo")]
    assert [span.text for span in own.pairs[0].evidence[0].spans] == ["Halden Bank", "Oslo"]


def test_useless_pairs_are_reported_and_the_rest_goes_on(model):
    apart = next(firm for firm in FIRMS if not any(PEOPLE[0] in text and firm in text for text in TEXT))
    bad = [(PEOPLE[0], apart), ("Nobody", FIRMS[0]), TRUTH["leads"][9][::-1]]
    pairs = SEEDS | {"leads": [*SEEDS["leads"], *bad], "void": [("Nobody", "Nothing")]}
    with pytest.warns(InputWarning) as caught:
        again = RelationModel.bootstrap(TEXT, lists=LISTS, pairs=pairs)
    problems = [seed.problem for seed in again.pair_lists["leads"].seeds[8:]]
    assert problems == [
        "they never stand near each other in a sentence",
        '"Nobody" is never found as a name in a sentence with another',
        "they are firm and person, not person and firm",
    ]
    assert all(problem in str(caught[0].message) for problem in problems) and "left out" in str(caught[-1].message)
    assert {label: own.pairs for label, own in again.pair_lists.items()} == {
        label: own.pairs for label, own in model.pair_lists.items()
    }


def scores_of(text, relation="", **pairs):
    """With one written pattern, for which `relation` has the schema's settings."""
    schema = f'entities = ["firm"]\n[relations.acquired]\narguments = [["firm", "firm"]]\n{relation}\n'
    schema += '[relations.sued]\narguments = [["firm", "firm"]]'
    model = RelationModel.bootstrap(
        text, lists={"firm": FIRMS}, patterns="acquired", map={"firm": "company"}, top=50, pairs=pairs or None,
        schema=parse_schema(schema.replace("firm", "company"), ""),
    )  # fmt: skip
    return {(pair.first, pair.second): pair.score for pair in model.pair_lists["acquired"].pairs}


def test_second_answers_and_other_relations_count_against_a_pair():
    a, b, c, d, e, f = FIRMS[:6]
    text = [f"{a} bought {b}.", f"{c} bought {b}.", f"{a} acquired {b}.", f"{d} took over {e}.", f"{f} took over {a}."]
    plain, limited = scores_of(text), scores_of(text, "heads_per_tail = 1")
    assert limited[c, b] < 0.7 * plain[c, b]
    assert scores_of(text, sued=[(d, e)])[f, a] < plain[f, a]
    both_ways = scores_of([*text, f"{b} bought {a}."], "symmetric = true")
    assert ((a, b) in both_ways) != ((b, a) in both_ways)


def test_the_relations_name_is_a_hint_and_a_hedge_is_doubted():
    texts = [f"{one} finally purchased rival {other}." for one, other in TRUTH["owns"][:4]]
    (a, b), (c, d) = TRUTH["owns"][4:6]
    texts += [f"{a} completed its long purchase of {b}.", f"{c} denied any purchase of {d}."]
    for label, expected in (("purchased", [(a, b), (c, d)]), ("r", [])):
        own = RelationModel.bootstrap(texts, lists=LISTS, pairs={label: TRUTH["owns"][:4]}, top=2).pair_lists[label]
        assert names(own.pairs) == expected


@pytest.mark.parametrize(
    "text",
    [
        "capital\tPeru\tLima\ncapital\tCôte d'Ivoire\tYamoussoukro",
        "\ufeffRelation;First name;Second name\r\n\r\nCapital; Peru ;Lima\r\n# a note\r\n"
        "capital;Co\u0302te d’Ivoire;Yamoussoukro\r\n",
        "My pairs\n\ncapital,Peru,Lima,\nCapital.,Côte d'Ivoire,Yamoussoukro,\n",
        "My pairs\ntail,head,relation\nLima,Peru,capital\nLima,Peru,capital\nYamoussoukro,Côte d'Ivoire,capital\n,,\n",
    ],
)
def test_pairs_are_read_as_people_save_them(tmp_path, text):
    (tmp_path / "pairs.csv").write_text(text, "utf-8", newline="")
    assert list(read_pairs(tmp_path / "pairs.csv").values()) == [[("Peru", "Lima"), ("Côte d'Ivoire", "Yamoussoukro")]]


def test_pairs_may_be_a_frame_or_a_models_own_list_but_not_under_a_header_in_other_words(tmp_path):
    expected = {"capital": [("Peru", "Lima"), ("Mali", "Bamako")]}
    (tmp_path / "capital.tsv").write_text("first\tsecond\tscore\nPeru\tLima\t1\nMali\tBamako\t1")
    (tmp_path / "other.csv").write_text("Beziehung;Land;Stadt\ncapital;Peru;Lima\ncapital;Mali;Bamako")
    frame = pandas.DataFrame(expected["capital"], columns=["first", "second"]).assign(relation="capital")
    assert read_pairs(tmp_path / "capital.tsv") == read_pairs(frame) == expected
    with pytest.raises(InputError, match=r"line 1: .* may be a header or a pair"):
        read_pairs(tmp_path / "other.csv")


def test_a_few_seeds_are_enough_to_teach_the_model_their_wording():
    news, pairs = FIXTURES / "tutorial/news.csv", {"w": [("Ada Marsh", "Norvik Steel"), ("Mira Osei", "Pelican Foods")]}
    run = fstpattern.expand(news, FIXTURES / "tutorial/seeds.csv")
    graph = fstpattern.extract(news, lists=run, relations=RelationModel.bootstrap(news, lists=run, pairs=pairs))
    assert ("Rosa Klein", "Tarn Energy") in [(edge.head.name, edge.tail.name) for edge in graph.edges]


def test_columns_in_another_order_need_a_header(tmp_path):
    (tmp_path / "pairs.csv").write_text("Peru,Lima,capital\nChad,N'Djamena,capital\nMali,Bamako,capital")
    with pytest.raises(InputError, match="Add a header"):
        read_pairs(tmp_path / "pairs.csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--pairs, --patterns or both"),
        ({"pairs": [("r", "a", "b")]}, "a file, a DataFrame or a dict"),
        ({"pairs": {"r": ["ab"]}}, "must each be two names"),
        ({"pairs": {"r": [("a", "")]}}, "two names"),
        ({"pairs": {"none": [("a", "b")]}}, "another name"),
        ({"pairs": SEEDS, "top": 0}, "top"),
        ({"pairs": SEEDS, "lists": {"person": ["Nobody"]}}, "No sentence has two names"),
        ({"pairs": SEEDS, "schema": FIXTURES / "relations/staff.schema"}, "--map firm=TYPE"),
        (
            {"pairs": SEEDS, "schema": FIXTURES / "relations/staff.schema", "map": {"firm": "company"}},
            'no relation "leads"',
        ),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        RelationModel.bootstrap(TEXT, **{"lists": LISTS} | options)


def test_given_types_can_be_kept(model):
    labelled = [
        fstpattern.Document(
            0, "Ab bought Cd.", [fstpattern.Span(0, 2, "person", "Ab"), fstpattern.Span(10, 12, "firm", "Cd")]
        )
    ]
    assert [span.label for span in next(model.annotate(labelled)).spans] == ["firm", "firm"]
    assert [span.label for span in next(model.annotate(labelled, keep_types=True)).spans] == ["person", "firm"]


def test_a_bootstrapped_model_in_the_first_format_opens_whole():
    own = RelationModel.load(FIXTURES / "format-1/relations/bootstrapped").pair_lists["works-for"]
    with (FIXTURES / "format-1/relations/bootstrapped/pairs/works-for.tsv").open() as file:
        stored = [(row["first"], row["second"], row["evidence"]) for row in csv.DictReader(file, delimiter="\t")]
    assert stored and stored == [(pair.first, pair.second, pair.evidence[0].text) for pair in own.pairs]
    assert own.patterns and own.fst.num_states()
