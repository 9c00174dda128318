import warnings

import pytest

import fstpattern
from fstpattern import InputError, InputWarning
from fstpattern.lists.seeds import read_seeds
from tests.conftest import NEWS, names_of


def names(source):
    return {label: [seed.name for seed in seeds] for label, seeds in read_seeds(source).items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("place.txt", "Côte d'Ivoire\nWashington, D.C.\n"),
        ("place.txt", '\ufeff# mine\r\n\r\n  Co\u0302te\u00a0d’Ivoire  \r\n"Washington, D.C."\r\n'),
        ("place.txt", "1. Côte d'Ivoire,\n2) Washington, D.C.\n3. Côte d'Ivoire"),
        ("s.csv", "Seeds\nName;Class\nCôte d'Ivoire;place\n;\nWashington, D.C.; Place \n"),
        ("s.tsv", "class\tname\tid\nplace\tCôte d'Ivoire\t1\nplace\tWashington, D.C.\n"),
    ],
)
def test_seed_files_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert names(tmp_path / name) == names(tmp_path) == {"place": ["Côte d'Ivoire", "Washington, D.C."]}


def test_a_header_line_is_no_seed(tmp_path):
    (tmp_path / "place.txt").write_text("Place\nPeru\n")
    with pytest.warns(InputWarning, match="taken for a header"):
        assert names(tmp_path) == {"place": ["Peru"]}


@pytest.mark.parametrize(
    ("seeds", "message"),
    [
        (["France"], "need a class"),
        ({"country": "France"}, "must be a list"),
        ({"country": [None]}, "must be strings"),
        ({"country": [" "]}, "no names"),
        ("absent", "no such file"),
    ],
)
def test_bad_seeds(seeds, message):
    with pytest.raises(InputError, match=message):
        read_seeds(seeds)


def found_as(text, *seeds):
    with warnings.catch_warnings(action="ignore"):
        run = fstpattern.expand([text], {"class": seeds, "other": ["zebra"]}, grammar="english")
    return run["class"].seeds[0].spellings


@pytest.mark.parametrize(
    ("text", "seeds", "expected"),
    [
        ("in France", ["france"], ["France"]),
        ("in France and Peru", ["FRANCE", "Peru"], ["France"]),
        ("in France " * 30 + "www france", ["france"], ["France"]),
        ("in Turkey , a turkey , a turkey", ["Turkey"], ["Turkey"]),
        ("in Turkey , in Turkey , a turkey and Peru", ["turkey", "peru"], ["Turkey"]),
        ("of Apple " * 90 + "an apple " * 3 + "a pear", ["apple", "pear"], ["apple"]),
        ("a turkey in Peru", ["Turkey", "Peru"], []),
        ("it was WAS and was", ["WAS"], ["WAS"]),
        ("it was so. Was it? It was", ["WAS"], []),
        ("it was BRCA1", ["WAS", "BRCA1"], []),
        ("it was p53", ["WAS", "p53"], []),
        ("we set BRCA1", ["SET", "BRCA1"], []),
        ("Aspirin helps. Take aspirin or heparin.", ["Aspirin", "Heparin"], ["aspirin", "Aspirin"]),
        ("bmw and toyota", ["BMW", "Toyota"], ["bmw"]),
        ("at Acme Inc. today", ["Acme Inc"], ["Acme Inc."]),
        ("of morphine-induced pain", ["morphine"], ["morphine"]),
        ("at AT&amp;T", ["AT&T"], ["AT&T"]),
    ],
)
def test_how_a_seed_matches(text, seeds, expected):
    assert found_as(f"{text}. One zebra.", *seeds) == expected


@pytest.mark.parametrize("tokens", [["Rolls-Royce"], ["Rolls", "-", "Royce"]])
def test_a_seed_matches_however_the_user_split_it(tokens):
    assert found_as(["a", "zebra", *tokens], "Rolls-Royce") == ["Rolls-Royce"]


def test_a_missing_seed_is_reported_and_the_run_goes_on():
    message = r'2 of the 4 seeds.*Closest to "Frnace": France \(3 times\).*"New Zeeland": New Zealand \(2 times\)'
    with pytest.warns(InputWarning, match=message):
        run = fstpattern.expand(NEWS, {"country": ["Frnace", "New Zeeland", "Japan", "Peru"]})
    assert names_of(run["country"])[0] == "France"
    assert [seed.count for seed in run["country"].seeds] == [0, 0, 3, 2]


def test_many_missing_seeds_give_one_short_summary():
    with pytest.warns(InputWarning, match="3,000 of the 3,002 seeds.*and 2,995 more") as caught:
        fstpattern.expand(NEWS, {"country": ["France", "Japan", *(f"Nowhere{number}" for number in range(3000))]})
    assert len(caught) == 1 and len(str(caught[0].message)) < 300


def test_no_usable_seed_is_an_error():
    with pytest.raises(InputError, match=r'None of the 2 seeds for "drug".*"asprin": aspirin \(2 times\)'):
        fstpattern.expand(NEWS, {"drug": ["asprin", "zzz"]})


def test_synonyms_count_as_one_seed(tmp_path):
    text = [f"trade with {name} grew" for name in ("Burma", "Myanmar", "Peru", "Chad")]
    (tmp_path / "s.csv").write_text("class,name,id\nc,Burma,MM\nc,Myanmar,MM\nc,Peru,PE\n")
    assert fstpattern.expand(text, tmp_path / "s.csv")["c"].patterns[0].seeds == 2


def test_ids_that_start_again_in_each_class_name_different_rivals(tmp_path):
    names = ["Peru", "Chad", "Kenya", "Nepal", "Cuba", "Oslo", "Nile", "Mali"]
    text = [f"they saw {name} today" for name in names] + ["mayor of Oslo spoke", "mayor of Rome spoke"]
    text += ["the river Nile flows", "the river Volga flows"]
    rows = [f"country,{name},{number}" for number, name in enumerate(names[:5], 1)] + ["city,Oslo,1", "river,Nile,1"]
    (tmp_path / "s.csv").write_text("\n".join(["class,name,id", *rows]))
    best = fstpattern.expand(text, tmp_path / "s.csv")["country"].patterns[0]
    assert (best.seeds, best.rivals, best.score) == (5, 2, 1)
