import shutil

import pytest

import fstpattern
from fstpattern import InputError, InputWarning
from fstpattern.api.name_lists import read_lists, read_ranked_lists
from tests.conftest import FIXTURES, NEWS, SEEDS, files_of, names_of

SEED_ROWS = [("country", name, "seed") for name in ("France", "Japan", "Peru")]
ROWS = [*SEED_ROWS, ("country", "Kenya", "accept"), ("country", "New Zealand", "reject")]


def table(path, rows, header=("class", "name", "decision")):
    path.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), "utf-8")
    return path


def verdicts(folder):
    rows = [line.split("\t") for line in (folder / "decisions.tsv").read_text("utf-8").splitlines()[1:]]
    return {name: verdict for _, name, verdict, *_ in rows if verdict != "seed"}


@pytest.mark.parametrize("method", ["learned", "paper"])
@pytest.mark.parametrize("twice", [False, True])
def test_one_table_is_the_seeds_and_the_rejections(tmp_path, method, twice):
    path = table(tmp_path / "decisions.tsv", [*ROWS, ("country", "Atlantis", "accept")])
    with pytest.warns(InputWarning, match="Atlantis"):
        fstpattern.expand(NEWS, path, reject=path if twice else None, method=method).save(tmp_path / "run")
    listed = [line.split("\t")[0] for line in (tmp_path / "run/lists/country.tsv").read_text("utf-8").splitlines()]
    assert listed[1:3] == ["Kenya", "Atlantis"] and "New Zealand" not in listed and "France" not in listed
    country = fstpattern.load(tmp_path / "run")["country"]
    assert [seed.name for seed in country.seeds] == ["France", "Japan", "Peru"]
    assert (country.accepted, country.rejected) == ({"Kenya", "Atlantis"}, {"New Zealand"})
    assert country.names[0].examples[0].text == "Kenya"


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_an_accepted_name_teaches_as_a_seed_does(tmp_path, method):
    text = ["Exports to Peru rose.", "Exports to Chad rose.", "Exports to Mali rose."]
    text += [f"The king of {name} spoke." for name in ("Mali", "Chad", "Tonga")]
    rows = [("country", "Peru", "seed"), ("country", "Chad", "accept"), ("country", "Mali", "accept")]
    assert "Tonga" not in names_of(fstpattern.expand(text, {"country": ["Peru"]}, method=method, top=9)["country"])
    run = fstpattern.expand(text, table(tmp_path / "d.tsv", rows), method=method, top=1)
    assert names_of(run["country"]) == ["Chad", "Mali", "Tonga"]


def test_given_as_reject_only_the_rejected_rows_count(tmp_path):
    run = fstpattern.expand(NEWS, SEEDS, reject=table(tmp_path / "d.tsv", ROWS))
    plain = fstpattern.expand(NEWS, SEEDS, reject={"country": ["New Zealand"]})
    assert run["country"].names == plain["country"].names and run["country"].rejected == {"New Zealand"}


def test_a_decision_is_about_one_class_and_one_spelling(tmp_path):
    names = ["Peru", "Chad", "Georgia", *["Mali"] * 30, "MALI"]
    text = [f"Exports to {name} rose." for name in names]
    text += [f"The governor of {name} spoke." for name in ("Ohio", "Utah", "Georgia")]
    rows = [("country", "Georgia", "accept"), ("country", "MALI", "reject")]
    seeds = {"country": ["Peru", "Chad"], "state": ["Ohio", "Utah"]}
    run = fstpattern.expand(text, seeds, decisions=table(tmp_path / "d.tsv", rows), top=5)
    assert names_of(run["country"]) == ["Georgia", "Mali"] and "Georgia" in names_of(run["state"])


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        (
            "d.csv",
            "\ufeffClass;Name;Decision\r\nland;Perú;Seed\r\nLand ;Chad; ACCEPT\r\n;;\r\nland;Oslo;reject",
            "utf-8",
        ),
        ("d.txt", "decision\tname\tclass\nseed\tPerú\tland\naccepted\tChad\tland\nrejected\tOslo\tland\n", "utf-16"),
        ("d.csv", "Round 2\nclass,name,decision,note\nland,Perú,seed,\nland,Chad,accept,ok\nland,Oslo,,", "cp1252"),
    ],
)
def test_tables_as_spreadsheets_save_them(tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content.encode(encoding))
    assert read_lists(tmp_path / name, encoding) == {"land": ["Perú", "Chad"]}


def test_the_table_is_utf8_whatever_the_text_is(tmp_path):
    rows = [("land", "Perú", "seed"), ("land", "'=Chad", "accept")]
    assert read_lists(table(tmp_path / "d.tsv", rows), "cp1252") == {"land": ["Perú", "=Chad"]}


def test_in_a_folder_a_rejection_overrules_a_list(tmp_path):
    (tmp_path / "country.txt").write_text("Chad\nNew Zealand\n")
    table(tmp_path / "decisions.tsv", ROWS)
    assert read_lists(tmp_path) == {"country": ["Chad", "France", "Japan", "Peru", "Kenya"]}
    table(tmp_path / "decisions (1).tsv", [("country", "Kenya", "reject")])
    with pytest.raises(InputError, match='disagree about "Kenya"'):
        read_lists(tmp_path)


@pytest.mark.parametrize(
    ("rows", "column", "message"),
    [
        ([("country", "Chad", "maybe")], "decision", 'line 7: "maybe" is no decision'),
        ([("", "Chad", "reject")], "decision", 'line 7: "Chad" has no class'),
        ([("country", "Kenya", "reject")], "decision", 'lines 5 and 7: "Kenya" is both in and out'),
        ([], "verdict", 'the column "verdict" holds decisions'),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, rows, column, message):
    path = table(tmp_path / "d.tsv", [*ROWS, *rows], ("class", "name", column))
    for options in ({"seeds": path}, {"seeds": SEEDS, "reject": path}):
        with pytest.raises(InputError, match=message):
            fstpattern.expand(NEWS, **options)


def test_decisions_take_effect_when_a_run_is_loaded(saved):
    rows = [("Country", "Kenya", "reject"), ("country", "Chad", "accept"), ("country", "Peru", "reject")]
    table(saved / "decisions.tsv", [*rows, ("country", "Mali", "seed"), ("country", "Japan", "seed")])
    names, sure = read_ranked_lists(saved)
    assert names["country"][: sure["country"]] == ["France", "Japan", "Chad", "Mali"]
    assert not {"Kenya", "Peru"} & {*names["country"], *(each.name for each in fstpattern.apply(saved, NEWS))}
    assert fstpattern.explain(saved, "Chad")[0].accepted
    with pytest.raises(fstpattern.NotListed, match="You rejected it"):
        fstpattern.explain(saved, "Kenya")


@pytest.mark.parametrize("version", [1, 2])
def test_older_runs_take_decisions(tmp_path, version):
    folder = shutil.copytree(FIXTURES / f"format-{version}/run", tmp_path / "run")
    before = files_of(folder)
    assert fstpattern.review(folder, lambda question: "reject", label="country", sample=1)["country"][:2] == (0, 1)
    assert set(verdicts(folder)) <= fstpattern.load(folder)["country"].rejected
    assert before.items() <= files_of(folder).items()


@pytest.mark.parametrize("is_used", [False, True])
def test_saving_never_loses_the_folders_decisions_or_notes(saved, is_used):
    rows = [
        ("country", "Kenya", "reject", "a note"),
        ("country", "Nairobi", "accept", ""),
        ("city", "Oslo", "", "ask Jo"),
    ]
    table(saved / "decisions.tsv", rows, ("class", "name", "decision", "note"))
    fstpattern.expand(NEWS, SEEDS, decisions=saved if is_used else None).save(saved)
    assert {"\t".join(row) for row in rows} <= set((saved / "decisions.tsv").read_text("utf-8").splitlines())
    listed = (saved / "lists/country.tsv").read_text("utf-8")
    assert "\nNairobi\t" in listed and "Kenya" not in listed and not list(saved.glob("edited-*"))


def test_a_loaded_run_does_not_undo_later_answers_and_takes_its_own_along(saved, tmp_path):
    table(saved / "decisions.tsv", [("country", "Kenya", "accept")])
    loaded = fstpattern.load(saved)
    table(saved / "decisions.tsv", [("country", "Kenya", "reject")])
    loaded.save(saved)
    loaded.save(tmp_path / "copy")
    assert (verdicts(saved), verdicts(tmp_path / "copy")) == ({"Kenya": "reject"}, {"Kenya": "accept"})


@pytest.mark.parametrize(
    ("rows", "reject", "expected"),
    [
        ([("country", "Kenya", "reject")], None, {"Kenya": "reject", "New Zealand": "reject"}),
        ([], ["Kenya"], {"Kenya": "reject", "New Zealand": "reject"}),
        ([("country", "New Zealand", "accept")], None, {"Kenya": "accept", "New Zealand": "accept"}),
        ([("country", "New Zealand", "")], None, {"Kenya": "accept"}),
        ([("country", "New Zealand", "seed")], None, {"Kenya": "accept"}),
    ],
)
def test_what_is_given_overrules_an_older_answer(tmp_path, rows, reject, expected):
    folder = tmp_path / "run"
    fstpattern.expand(NEWS, table(tmp_path / "1.tsv", ROWS)).save(folder)
    run = fstpattern.expand(NEWS, table(tmp_path / "2.tsv", SEED_ROWS + rows), reject=reject, decisions=folder)
    with pytest.warns(InputWarning, match="overrules older answers"):
        run.save(folder)
    assert verdicts(folder) == expected
    for each in (run, fstpattern.load(folder)):
        country = each["country"]
        assert dict.fromkeys(country.accepted, "accept") | dict.fromkeys(country.rejected, "reject") == expected


def test_deleting_a_row_takes_it_back_and_a_plain_rejection_is_not_kept(tmp_path):
    folder = tmp_path / "run"
    fstpattern.expand(NEWS, table(tmp_path / "1.tsv", ROWS), reject=["Guinea-Bissau"]).save(folder)
    assert verdicts(folder) == {"Kenya": "accept", "New Zealand": "reject"}
    table(folder / "decisions.tsv", SEED_ROWS)
    country = fstpattern.load(folder)["country"]
    assert (country.accepted, country.rejected) == (set(), {"Guinea-Bissau"})


def test_old_seeds_go_but_the_decisions_of_a_dropped_class_stay(saved):
    fstpattern.review(saved, lambda question: "accept", label="city", sample=1)
    before = verdicts(saved)
    with pytest.warns(InputWarning, match="no class city"):
        fstpattern.expand(NEWS, {"country": ["France", "Japan"]}, decisions=saved).save(saved)
    assert verdicts(saved) == before and not fstpattern.load(saved)["country"].accepted
    assert read_lists(saved / "decisions.tsv") == {"city": list(before), "country": ["France", "Japan"]}


def test_the_runs_own_table_repeats_the_run(tmp_path):
    rows = [(*row, "x" * (row[1] in ("France", "Japan"))) for row in [*ROWS, ("country", "guinea-bissau", "accept")]]
    folder, first = tmp_path / "run", table(tmp_path / "1.tsv", rows, ("class", "name", "decision", "id"))
    fstpattern.expand(NEWS, first).save(folder)
    before = files_of(folder)
    fstpattern.expand(NEWS, folder / "decisions.tsv", decisions=folder).save(folder)
    assert files_of(folder) == before
    country = fstpattern.load(folder)["country"]
    assert (country.ids, country.accepted) == ({"France": "x", "Japan": "x"}, {"Kenya", "Guinea-Bissau"})
