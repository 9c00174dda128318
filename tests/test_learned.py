"""The default method, as users meet it, on text with planted classes."""

import csv
import json
import random
from collections import Counter

import pynini
import pytest

import fstpattern
from fstpattern import InputError, InputWarning, NotListed
from fstpattern.automata.arcs import paths_fst
from fstpattern.lists.results import Name, SeedReport
from fstpattern.lists.variants import mark_variants
from tests.conftest import FIXTURES, NEWS, SEEDS, files_of, names_of
from tests.planted import CITIES, STATES, WORLD, invented, planted_text

WORLD_TEXT = planted_text(WORLD)


def grow(text, seeds, **options):
    return fstpattern.expand(text, {"class": seeds}, **options)["class"]


@pytest.fixture(scope="module")
def world():
    return fstpattern.expand(WORLD_TEXT, {label: names[:4] for label, (names, _) in WORLD.items()})


def test_the_fixture_gives_its_expected_lists():
    expected = json.loads((FIXTURES / "news.expected.json").read_bytes())
    run = fstpattern.expand(NEWS, SEEDS)
    assert all(set(expected[label][:2]) <= set(names_of(each)[:3]) for label, each in run.items())


@pytest.mark.parametrize("label", WORLD)
def test_each_list_ends_with_its_class_and_has_whole_names(world, label):
    assert sorted(names_of(world[label])) == sorted(WORLD[label][0][4:])


@pytest.mark.parametrize("label", WORLD)
def test_one_class_alone_does_not_drift(label):
    names = WORLD[label][0]
    assert sorted(names_of(grow(WORLD_TEXT, names[:4]))) == sorted(names[4:])


@pytest.mark.parametrize("label", ["state", "senator", "university", "disease"])
def test_text_in_lower_case(label):
    names = [name.lower() for name in WORLD[label][0]]
    found = names_of(grow([document.lower() for document in WORLD_TEXT], names[:4], top=len(names) - 4))
    assert sorted(found) == sorted(names[4:])


def test_german_nouns_and_first_words_stay_out():
    countries = ["Polen", "Kanada", "Mexiko", "Ägypten", "Peru", "Sri Lanka", "Japan"]
    nouns = ["Wasser", "Geld", "Hilfe", "Arbeit", "Angst", "Ruhe", "Eile", "Gefahr"]
    text = planted_text(
        {
            "land": (countries, ["Die Reise nach {} war lang.", "Das Nachbarland {} ist groß.", "Er lebt in {}."]),
            "noun": (
                nouns,
                ["Sie sucht nach {} und ist müde.", "Er lebt in {}.", "{} ist wichtig.", "Heute fehlt {}."],
            ),
        }
    )
    assert sorted(names_of(grow(text, countries[:3]))) == sorted(countries[3:])


def test_connectors_and_numbers_come_from_the_seeds_in_a_language_without_a_grammar():
    clubs = ["Università di Pisa", "Studio 54", "Scuola di Atene", "Banca di Roma", "Canale 5", "Teatro di Marcello"]
    text = planted_text({"c": (clubs, ["Lavora presso {} ormai.", "Ieri {} chiudeva.", "Visitò {} stasera."])})
    run = fstpattern.expand(text, {"c": clubs[:3]})
    assert (run.grammar.name, sorted(names_of(run["c"]))) == ("neutral", sorted(clubs[3:]))


def test_top_goes_on_past_the_cut_off(world):
    longer = fstpattern.expand(WORLD_TEXT, {label: names[:4] for label, (names, _) in WORLD.items()}, top=20)["state"]
    assert names_of(longer)[: len(STATES) - 4] == names_of(world["state"])
    scores = [name.score for name in longer.names]
    assert len(scores) == 20 and scores == sorted(scores, reverse=True)
    assert scores[len(STATES) - 5] >= 0.5 > scores[len(STATES) - 4]


def test_an_open_class_yields_thousands():
    first, last = invented(60, seed=1), invented(4000, seed=2)
    people = [f"{random.Random(name).choice(first)} {name}" for name in last]
    frames = ["Yesterday {} said no.", "They thanked {} warmly.", "{} was born there.", "It upset {}, who left."]
    firms = ["Shares in {} fell.", "Yesterday {} said no.", "It bought {} for cash."]
    text = planted_text({"person": (people, frames), "firm": (invented(4000, seed=3), firms)}, mentions=12)
    found = names_of(grow(text, people[:10]))
    assert len(found) > 3000 and len(set(found) & set(people)) > 0.98 * len(found)


def test_an_ambiguous_seed_is_pointed_out_and_does_not_derail_its_class():
    as_city = planted_text({"city": (["Ohio"], WORLD["city"][1])}, mentions=200)
    dated = [f"{sentence[:-1]} in {year}." for year, sentence in enumerate(as_city, 1800)]  # Copies would count less.
    states = grow([*WORLD_TEXT, *dated], STATES[:5])
    assert sorted(names_of(states)) == sorted(STATES[5:])
    ((name, (meaning,)),) = [(seed.name, seed.ambiguous_with) for seed in states.seeds if seed.ambiguous_with]
    assert name == "Ohio" and set(meaning.removeprefix("names such as ").split(", ")) <= set(CITIES)


def test_thousands_of_seeds_with_synonyms_and_many_absent(tmp_path):
    drugs = [name.lower() for name in invented(3000, seed=4)]
    frames = ["They took {} twice daily.", "A dose of {} was given.", "Patients on {} improved."]
    text = planted_text({"drug": (drugs[:900], frames), "disease": WORLD["disease"]}, mentions=6)
    rows = "".join(f"drug,{name},{number // 2}\n" for number, name in enumerate(drugs[100:]))
    (tmp_path / "seeds.csv").write_text(f"class,name,id\n{rows}")
    with pytest.warns(InputWarning, match="2,100 of the 2,900"):
        run = fstpattern.expand(text, tmp_path / "seeds.csv")
    assert sorted(names_of(run["drug"])) == sorted(drugs[:100])
    assert max(pattern.seeds for pattern in run["drug"].patterns) <= 400


def test_every_name_comes_from_a_path_of_the_pruned_automata(world):
    for each in world.values():
        for pattern in each.patterns:
            assert pynini.compose(paths_fst([(pattern.path, 0)], each.symbols), each.fst).num_states()
        table = {pattern.pattern for pattern in each.patterns}
        assert all(name.patterns and table.issuperset(name.patterns) for name in each.names)


def test_apply_finds_the_listed_names_where_the_run_quoted_them(world, tmp_path):
    world.save(tmp_path / "run")
    mentions = fstpattern.apply(tmp_path / "run", WORLD_TEXT)
    assert mentions == fstpattern.apply(world, WORLD_TEXT)
    places = {(each.label, each.document, each.start, each.end) for each in mentions}
    for label, (names, _) in WORLD.items():
        counts = Counter(mention.name for mention in mentions if mention.label == label)
        assert set(counts) == set(names)
        for name in world[label].names:
            assert counts[name.name] <= name.count == sum(document.count(name.name) for document in WORLD_TEXT)
            assert name.examples
            for example in name.examples:
                assert (label, example.document, example.start, example.end) in places
                assert WORLD_TEXT[example.document][example.start : example.end] == name.name


def test_apply_takes_a_new_name_only_from_a_pattern_that_it_trusts(world):
    text = ["The governor of Zembla spoke.", "They drove to Ruritania today.", "Senator Ada Quill voted no."]
    found = [(mention.name, mention.label) for mention in fstpattern.apply(world, text)]
    assert found == [("Zembla", "state"), ("Ada Quill", "senator")]


def test_a_run_loads_with_all_that_it_learned(world, tmp_path):
    world.save(tmp_path / "run")
    for saved, loaded in zip(world.values(), fstpattern.load(tmp_path / "run").values(), strict=True):
        for part in ("names", "patterns", "seeds", "passed_over", "boundaries"):
            assert getattr(loaded, part) == getattr(saved, part)


def test_a_run_does_not_hold_the_words_that_it_has_no_use_for(tmp_path):
    fstpattern.expand([*WORLD_TEXT, "my password is swordfish"], {"state": STATES[:4]}).save(tmp_path / "run")
    assert not any(b"swordfish" in content for content in files_of(tmp_path / "run").values())
    words, absent = fstpattern.load(tmp_path / "run").words, invented(1000, seed=5)
    assert not words.lacks(["swordfish", *STATES[:2]]) and len(words.lacks(absent)) > 960


def test_explain_gives_weights_and_grounds(world):
    (explanation,) = fstpattern.explain(world, "Nevada")
    weights = [explanation.pattern_scores[pattern] for pattern in explanation.name.patterns]
    assert weights == sorted(weights, reverse=True) and 1 >= weights[0] > weights[-1] > 0
    assert set(explanation.name.grounds.nearest_seeds) <= set(STATES[:4])
    assert explanation.name.grounds.shares["contexts"] > 0.5


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("Denver", {}, "under the cut-off of 0.5"),
        ("Nevada", {"reject": ["Nevada"]}, "You rejected it"),
        ("Iowa", {"top": 1}, "--top ended the list sooner"),
        ("governor", {}, "not written as the names of this class are"),
        ("Nevada Denver", {}, "No pattern extracts"),
        ("Zembla", {}, 'the text does not have the word "Zembla"'),
    ],
)
def test_explain_says_why_a_name_is_not_listed(tmp_path, name, options, reason):
    fstpattern.expand(WORLD_TEXT, {"state": STATES[:4]}, **options).save(tmp_path / "run")
    with pytest.raises(NotListed, match=reason):
        fstpattern.explain(tmp_path / "run", name)


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_rejected_names_take_their_kind_down_with_them(method):
    shared = ["They drove to {} today.", "She lives in {} now.", "It rained in {} again.", "News from {} is slow."]
    regions = ["Bavaria", "Tuscany", "Patagonia", "Siberia", "Catalonia", "Lapland"]
    text = planted_text({"state": (STATES, [*shared, "The governor of {} spoke."]), "region": (regions, shared)})
    text += planted_text({"region": (regions, ["The hills of {} are green."])}, mentions=4)

    def scores(**options):
        return {name.name: name.score for name in grow(text, STATES[:4], top=50, method=method, **options).names}

    before, after = scores(), scores(reject=regions[:3])
    assert not after.keys() & regions[:3]
    assert all(after.get(name, 0) / after["Nevada"] < 0.8 * before[name] / before["Nevada"] for name in regions[3:])


@pytest.mark.parametrize(
    ("file", "content", "states", "cities"),
    [
        ("no.txt", "Nevada\n\n# a note\ndenver\n", {"Nevada", "Denver"}, {"Nevada", "Denver"}),
        ("City.txt", "Denver\n", set(), {"Denver"}),
        ("no.csv", "Name;Class\r\nNevada;state\r\nDenver;\r\n", {"Nevada", "Denver"}, {"Denver"}),
        ("no.txt", "", set(), set()),
    ],
)
def test_a_file_of_rejections_serves_one_class_or_all(tmp_path, file, content, states, cities):
    (tmp_path / file).write_text(content, "utf-8-sig")
    run = fstpattern.expand(WORLD_TEXT, {"state": STATES[:4], "city": CITIES[:4]}, reject=tmp_path / file)
    assert [run[label].rejected - {"denver"} for label in ("state", "city")] == [states, cities]
    assert not {mention.name for mention in fstpattern.apply(run, WORLD_TEXT) if mention.label == "city"} & cities


@pytest.mark.parametrize(
    ("reject", "message"), [({"town": ["Oslo"]}, '"town" is not a class'), (["Ohio"], '"Ohio" is also a seed')]
)
def test_bad_rejections(reject, message):
    with pytest.raises(InputError, match=message):
        grow(WORLD_TEXT, STATES[:4], reject=reject)


def test_written_patterns_add_names_and_raise_them(tmp_path):
    (tmp_path / "own.patterns").write_text("the (great | proud) state of <ENT>")
    text = [*WORLD_TEXT, "He praised the proud state of Franklin, as ever."]
    assert "Franklin" not in names_of(grow(text, STATES[:4]))
    fstpattern.expand(text, {"state": STATES[:4]}, patterns=tmp_path / "own.patterns").save(tmp_path / "run")
    (explanation,) = fstpattern.explain(tmp_path / "run", "Franklin")
    assert explanation.name.examples[0].pattern == "the proud state of <ENT>"
    assert [each.name for each in fstpattern.apply(tmp_path / "run", ["In the great state of Jefferson."])] == [
        "Jefferson"
    ]


def test_a_variant_of_a_seed_is_marked_in_its_column(tmp_path):
    text = [*WORLD_TEXT, *planted_text({"state": (["OHIO", "New-Mexico"], WORLD["state"][1])}, mentions=12)]
    fstpattern.expand(text, {"state": STATES[:4]}, top=12).save(tmp_path / "run")
    with (tmp_path / "run/lists/state.tsv").open(encoding="utf-8") as file:
        marked = {row["name"]: row["variant_of"] for row in csv.DictReader(file, delimiter="\t") if row["variant_of"]}
    assert marked == {"OHIO": "Ohio", "New-Mexico": "New Mexico"}


@pytest.mark.parametrize(
    ("seed", "name", "is_variant"),
    [
        ("São Paulo", "Sao Paulo", True),
        ("leukemia", "leukaemias", True),
        ("Procter & Gamble", "Procter and Gamble", True),
        ("IL-2", "IL2", True),
        ("remifentanil", "remifentanyl", True),
        ("Iceland", "Ireland", False),
        ("hepatitis B", "hepatitis C", False),
        ("John William", "John Williams", False),
        ("Henry VII", "Henry VIII", False),
        ("Windows 3.1", "Windows 31", False),
    ],
)
def test_what_counts_as_a_variant(seed, name, is_variant):
    (marked,) = mark_variants([Name(name, 1, 1, {}, [])], [SeedReport(seed, 1, [seed], [], "", None)])
    assert marked.variant_of == (seed if is_variant else "")


def test_a_setting_of_the_published_method_selects_it():
    assert fstpattern.expand(NEWS, SEEDS, settings=fstpattern.Settings()).settings["method"] == "paper"
    with pytest.raises(InputError, match="belong to --method paper"):
        fstpattern.expand(NEWS, SEEDS, method="learned", settings=fstpattern.Settings())
