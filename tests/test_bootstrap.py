import pytest

import fstpattern
from fstpattern import InputError, InputWarning, Tagger
from fstpattern.api.name_lists import read_lists
from fstpattern.tagger import sampling
from tests.planted import WORLD, invented, planted_text
from tests.stories import NAMES, f1, part_of, stories

TEXT = [each.text for each in stories(400, part_of(NAMES, 0, 150))]
STRANGERS = stories(50, part_of(NAMES, 150), seed=1)


def test_short_lists_give_a_tagger_of_names_that_are_in_no_list():
    # Four names in five are unlisted. Were they learned as outside, most would be missed.
    tagger = Tagger.bootstrap(TEXT, lists=part_of(NAMES, 0, 30))
    assert f1(tagger, STRANGERS) > 0.95
    assert f1(tagger, stories(50, part_of(NAMES, 30, 150), seed=1)) > 0.95


def test_seeds_are_enough_and_a_large_text_is_sampled(monkeypatch, tmp_path):
    monkeypatch.setattr(sampling, "MOST_CHARACTERS", 50_000)
    monkeypatch.setattr(sampling, "MOST_TOKENS", 5000)
    assert f1(Tagger.bootstrap(iter(TEXT), seeds=part_of(NAMES, 0, 10)), STRANGERS) > 0.95


def test_seeds_are_read_once():
    seeds = {label: iter(own) for label, own in part_of(NAMES, 0, 10).items()}
    text = [each.text for each in stories(60, part_of(NAMES, 0, 20))]
    assert Tagger.bootstrap(text, seeds=seeds).labels == ["person", "town"]


def test_a_closed_class_does_not_take_in_other_names():
    text = planted_text({label: WORLD[label] for label in ("state", "senator", "team")}, mentions=120)
    tagger = Tagger.bootstrap(text, lists={"state": WORLD["state"][0][:7]})
    found = tagger("Senator Ann Oakes voted no. The governor of Oregon spoke. The Detroit Lions won at home.")
    assert [span.text for span in found] == ["Oregon"]


def test_names_without_capitals():
    drugs = [word.lower() for word in invented(60, seed=2)]
    frames = ["Patients took {} twice a day.", "A dose of {} helped them.", "We stopped {} after a week."]
    text = planted_text({"drug": (drugs[:50], frames), "disease": WORLD["disease"]}, mentions=20)
    tagger = Tagger.bootstrap(text, lists={"drug": drugs[:20]})
    found = tagger(f"A dose of {drugs[30]} helped them. The risk of gout rose. Patients took {drugs[55]} twice a day.")
    assert [span.text for span in found] == [drugs[30], drugs[55]]


def test_a_name_that_the_user_deleted_from_a_run_is_no_longer_listed(saved):
    header, best, *rest = (saved / "lists/country.tsv").read_text("utf-8").splitlines(keepends=True)
    before = read_lists(saved)["country"]
    (saved / "lists/country.tsv").write_text("".join([header, *rest]), "utf-8")
    assert [name for name in before if name not in read_lists(saved)["country"]] == [best.split("\t")[0]]
    assert before[0] == fstpattern.load(saved)["country"].seeds[0].name


def test_a_class_that_the_text_lacks_gets_a_warning():
    with pytest.warns(InputWarning, match="no whole name of ship"):
        Tagger.bootstrap(TEXT[:50], lists=part_of(NAMES, 0, 150) | {"ship": ["Endeavour"]})


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TEXT, {}, "either --seeds"),
        (TEXT, {"seeds": NAMES, "lists": NAMES}, "either --seeds"),
        (TEXT[:9], {"lists": {"ship": ["Endeavour"]}}, "No listed name"),
        ([" "], {"lists": NAMES}, "empty"),
        ([], {"lists": NAMES, "corpus": TEXT[:9]}, "empty"),
    ],
)
def test_what_cannot_be_learned_from_is_refused(text, options, message):
    with pytest.raises(InputError, match=message):
        Tagger.bootstrap(text, **options)
