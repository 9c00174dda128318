import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fstpattern
from fstpattern import InputError, Settings
from fstpattern.automata.arcs import paths_fst
from fstpattern.automata.symbols import symbol_table
from fstpattern.lists.mentions import Extractor, find_mentions
from fstpattern.lists.results import Pattern
from fstpattern.text.documents import Passage
from fstpattern.text.tokenized import tokenize
from tests.conftest import CAPITALISED, FIXTURES, NEWS, SEEDS, TRAVEL_SEEDS, files_of, names_of, travel_text


def test_the_fixture_gives_its_expected_lists(run):
    expected = json.loads((FIXTURES / "news.expected.json").read_bytes())
    assert {label: names_of(each) for label, each in run.items()} == expected


def test_a_name_comes_with_its_patterns_and_sentences(run):
    (explanation,) = fstpattern.explain(run, "kenya")
    assert (explanation.label, explanation.rank, explanation.name.score) == ("country", 1, 2)
    assert explanation.name.patterns == {"government of <ENT> said": 1, "ambassador to <ENT> and": 1}
    assert explanation.name.examples[0].sentence == "By then the ambassador to Kenya and two traders had left too."
    assert fstpattern.explain(run, "France")[0].rank is None
    with pytest.raises(InputError, match="Closest: Kenya"):
        fstpattern.explain(run, "Kenia")


def test_a_right_context_alone_can_find_a_name():
    text = ["he sold a Rolex watch", "she stole a Seiko watch", "they lost a Cartier watch", "it is a Tuesday", "watch"]
    run = fstpattern.expand([*text, *["a sold stole he she"] * 9], {"brand": ["Rolex", "Seiko"]}, method="paper")
    assert run["brand"].names[0].patterns == {"a <ENT> watch": 1}
    assert names_of(run["brand"]) == ["Cartier"]


def test_other_classes_seeds_count_against_a_pattern():
    text = [f"lives in {name} now" for name in ("Peru", "Chad", "Oslo", "Rome")]
    text += [f"exports to {name} rose" for name in ("Peru", "Chad", "Kenya")]
    text += [f"mayor of {name} spoke" for name in ("Oslo", "Lima")]
    alone = fstpattern.expand(text, {"country": ["Peru", "Chad"]}, method="paper")
    together = fstpattern.expand(text, {"country": ["Peru", "Chad"], "city": ["Oslo"]}, method="paper")
    assert sorted(names_of(alone["country"])) == ["Kenya", "Oslo", "Rome"]
    assert (names_of(together["country"]), names_of(together["city"])) == (["Kenya"], ["Lima"])


def test_a_seed_of_two_classes_is_ambiguous_and_no_rival():
    run = fstpattern.expand(travel_text(0), {label: [*seeds, "Georgia"] for label, seeds in TRAVEL_SEEDS.items()})
    assert {seed.name: seed.ambiguous_with for seed in run["city"].seeds if seed.ambiguous_with} == {
        "Georgia": ["country"]
    }
    assert (run["city"].patterns[0].seeds, run["city"].patterns[0].rivals) == (4, 0)


def test_a_second_round_reaches_further_and_still_lists_what_it_promoted():
    text = ["exports to Peru rose", "exports to Kenya rose", "rain hit Kenya hard", "rain hit Nepal hard"]
    rounds = [fstpattern.expand(text, {"c": ["Peru"]}, settings=Settings(rounds=count)) for count in (1, 2)]
    assert [names_of(each["c"]) for each in rounds] == [["Kenya"], ["Kenya", "Nepal"]]


def test_top_cuts_the_same_list(run):
    assert names_of(fstpattern.expand(NEWS, SEEDS, top=2, method="paper")["country"]) == names_of(run["country"])[:2]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"top": 0}, "top must be at least 1, not 0"), ({"jobs": 0}, "jobs"), ({"method": "x"}, "Known: learned, paper")],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        fstpattern.expand(NEWS, SEEDS, **options)


@settings(max_examples=12)
@given(st.integers(0, 10_000))
def test_apply_on_the_original_text_gives_the_runs_own_mentions(tmp_path_factory, seed):
    text, folder = travel_text(seed), tmp_path_factory.mktemp("own") / "run"
    run = fstpattern.expand(text, TRAVEL_SEEDS, method="paper")
    run.save(folder)
    mentions = fstpattern.apply(folder, text)
    assert mentions == fstpattern.apply(run, text)
    assert all(text[each.document][each.start : each.end] == each.text for each in mentions)
    places = {(each.label, each.document, each.start, each.end) for each in mentions}
    all_seeds = {seed for seeds in TRAVEL_SEEDS.values() for seed in seeds}
    for label, each in run.items():
        counts = Counter(mention.name for mention in mentions if mention.label == label)
        assert {name.name: name.count for name in each.names} == {n: counts[n] for n in counts.keys() - all_seeds}
        assert [seed.evidence.count for seed in each.seeds] == [counts[seed.name] for seed in each.seeds]
        for example in (example for name in each.names for example in name.examples):
            assert (label, example.document, example.start, example.end) in places
            assert example.sentence in text[example.document]


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_jobs_shards_and_an_index_do_not_change_a_single_byte(tmp_path, request, method):
    text = travel_text(1, documents=200)
    fstpattern.expand(text, TRAVEL_SEEDS, method=method).save(tmp_path / "one shard")
    request.getfixturevalue("small_shards")
    for jobs in (1, 2, 5):
        index = fstpattern.index(text, tmp_path / f"index{jobs}", jobs=jobs)
        fstpattern.expand(index, TRAVEL_SEEDS, jobs=jobs, method=method).save(tmp_path / f"run{jobs}")
        assert index.shards > 10
        assert files_of(index.path) == files_of(tmp_path / "index1")
        assert files_of(tmp_path / f"run{jobs}") == files_of(tmp_path / "run1")
    for part in ("lists", "patterns", "automata"):
        assert files_of(tmp_path / "run1" / part) == files_of(tmp_path / "one shard" / part)
    assert fstpattern.apply(tmp_path / "run1", index) == fstpattern.apply(tmp_path / "run1", text)


def test_token_lists_in_a_script_without_spaces():
    text = [["我", "去", name, "了"] for name in ("北京", "上海", "广州")]
    run = fstpattern.expand(text, {"city": ["北京", "上海"]})
    (mention,) = fstpattern.apply(run, [None, ["我", "去", "西安", "了"]])
    assert (names_of(run["city"]), mention.document, mention.start, mention.text) == (["广州"], 1, 4, "西安")


def winners(text, **classes):
    extractors = []
    for label, scores in classes.items():
        patterns = [Pattern(pattern, score) for pattern, score in scores.items()]
        symbols = symbol_table(word for pattern in patterns for word in pattern.path)
        fst = paths_fst([(pattern.path, 0.0) for pattern in patterns], symbols)
        extractors.append(Extractor.of(label, fst, CAPITALISED, patterns))
    mentions = find_mentions(tokenize([Passage(0, 0, text)]), extractors)
    return [(mention.name, mention.label, mention.score) for mention in mentions]


def test_the_overlap_rule():
    text = "at Ay Bee Cee now"
    assert winners(text, a={"at <ENT> Cee": 9}, b={"at <ENT> now": 1}) == [("Ay Bee Cee", "b", 1)]
    assert winners(text, a={"at <ENT> Cee": 1}, b={"Ay <ENT> now": 2}) == [("Bee Cee", "b", 2)]
    assert winners(text, a={"Ay <ENT> now": 1}, b={"at <ENT> Cee": 1}) == [("Ay Bee", "b", 1)]
    assert winners(text, a={"at <ENT> now": 1}, b={"at <ENT> now": 1}) == [("Ay Bee Cee", "a", 1)]
    assert winners(text, a={"at <ENT> now": 1, "at <ENT> now </s>": 3}) == [("Ay Bee Cee", "a", 3)]
    assert winners(text, a={"at <ENT> Bee": 1}, b={"Bee <ENT> now": 1}) == [("Ay", "a", 1), ("Cee", "b", 1)]


def test_progress_is_reported_to_the_end_of_each_step(capfd):
    steps = {}
    fstpattern.expand(NEWS, SEEDS, progress=lambda step, done, total: steps.update({step: done == total}))
    assert len(steps) > 3 and all(steps.values())
    assert capfd.readouterr() == ("", "")
