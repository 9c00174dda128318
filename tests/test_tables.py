"""The one reader of tables: every row that could be data is read, or the file is refused."""

import csv
import io
import warnings
from pathlib import Path

import pandas
import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fstpattern
from fstpattern import InputError, InputWarning
from fstpattern.api.run_tables import read_list
from fstpattern.graph.aliases import read_aliases
from fstpattern.graph.pairs.examples import read_pairs
from fstpattern.lists.decisions import read_decisions
from fstpattern.lists.rejections import read_rejections
from fstpattern.lists.seeds import read_seeds
from fstpattern.storage.sheets import open_sheets
from fstpattern.text.fields import ReadOptions
from fstpattern.text.sources import read_passages
from tests.conftest import NEWS, names_of
from tests.saving import parquet, workbook, write

pytestmark = pytest.mark.usefixtures("in_scratch_folder")


def seeds(source):
    return {(label, seed.name) for label, own in read_seeds(source).items() for seed in own}


def rejected(source):
    names, _ = read_rejections(source, read_seeds({"land": ["Togo"], "city": ["Rome"]}), "utf-8")
    return {(label, seed.name) for label, own in names.items() for seed in own}


def decisions(path):
    return {row[:3] for row in read_decisions(*open_sheets(path, "decisions", "utf-8"))}


def pairs(source):
    return {(relation, *pair) for relation, own in read_pairs(source).items() for pair in own}


def aliases(path):
    return {(name,) for name in read_aliases(path).values()}


def listed(path):
    return {(name.name, f"{name.score}") for name in read_list(Path(path), {})}


def texts(path):
    return {(passage.text,) for passage in read_passages(path, ReadOptions())}


PLACES = [
    ("land", "Peru"),
    ("land", "Côte d'Ivoire"),
    ("city", "Oslo"),
    ("city", "Washington, D.C."),
    ("city", "1. Ort"),
]
VERDICTS = [(*place, verdict) for place, verdict in zip(PLACES, ["seed", "accept", "reject", "seed", ""], strict=True)]
PAIRS = [("capital", "Peru", "Lima"), ("works_for", "Ada Marsh", "Tarn, Inc."), ("works_for", "Bo Lind", "Norvik")]
# A reader, a header, rows, and what each row must give.
KINDS = {
    "seeds": (seeds, ("class", "name"), PLACES, lambda row: [row]),
    "seeds, name first": (seeds, ("name", "class"), [row[::-1] for row in PLACES], lambda row: [row[::-1]]),
    "a column for each class": (
        seeds,
        ("land", "city"),
        [("Peru", "Oslo"), ("Chad", "Lima"), ("Mali", "Rome")],
        lambda row: [each for each in zip(("land", "city"), row, strict=True) if each[1]],
    ),
    "rejections": (rejected, ("class", "name"), PLACES, lambda row: [row]),
    "decisions": (decisions, ("class", "name", "decision"), VERDICTS, lambda row: [row]),
    "pairs": (pairs, ("relation", "first", "second"), PAIRS, lambda row: [row]),
    "pairs with no header": (pairs, (), PAIRS, lambda row: [row]),
    "aliases": (aliases, ("name", "alias"), [("Norvik", "NS"), ("Tarn", ""), ("zed", "Z")], lambda row: [row[:1]]),
    "a run's list": (listed, ("name", "score"), [("Peru", "0.5"), ("Mali", "0.25"), ("zed", "2")], lambda row: [row]),
    "text": (texts, ("id", "text"), [("1", "Peru, won"), ("z", '"So," he\nsaid'), ("#", "b")], lambda row: [row[1:]]),
    "text first": (texts, ("text", "n"), [("# A heading", "1"), ("Peru won", ""), ("zed", "3")], lambda row: [row[:1]]),
    "text alone": (texts, ("text",), [("Peru, won",), ("#1",), ("zed",)], lambda row: [row]),
}


def saved(rows, delimiter=",", quoting=csv.QUOTE_MINIMAL):
    csv.writer(file := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(filter(None, rows))
    return file.getvalue()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.filterwarnings("ignore:.*taken for a title")
def test_a_title_empty_rows_and_letter_case_change_nothing(kind, delimiter):
    read, header, rows, gives = KINDS[kind]
    expected, empty = {each for row in rows for each in gives(row)}, [""] * len(rows[0])
    shouted = header if kind == "a column for each class" else [heading.upper() for heading in header]
    for table in ([header, *rows], [["My table", *empty[1:]], empty, shouted, rows[0], empty, *rows[1:], empty]):
        assert read(write("t.csv", saved(table, delimiter))) == expected
        assert read(write("t.csv", saved(table, delimiter).replace("\r\n", "\r\r\n"))) == expected


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=60)
@given(data=st.data())
def test_every_row_of_a_shuffled_sorted_or_cut_table_is_read_or_the_file_is_refused(kind, data):
    read, header, rows, gives = KINDS[kind]
    table = [header, *rows]
    table = data.draw(st.permutations(table) | st.sampled_from([table, sorted(table), sorted(table, reverse=True)]))
    table = table[data.draw(st.integers(0, 1)) :]
    style = data.draw(st.sampled_from(",;\t")), data.draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    text = saved(table, *style)
    size = data.draw(st.just(len(text)) | st.integers(1, len(text)))
    whole = [row for count, row in enumerate(table, 1) if len(saved(table[:count], *style)) <= size and row != header]
    try:
        with warnings.catch_warnings(action="ignore"):
            found = read(write("t.csv", text[:size]))
    except InputError as error:
        assert str(error).startswith("t.csv")
    else:
        assert found >= {each for row in whole for each in gives(row)}


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (seeds, "city,Oslo\ncity,Rome\nclass,name\ncountry,Peru\n", "line 1: .* above the header on line 3"),
        (seeds, "city,Oslo\n" * 50 + "class,name\ncountry,Peru\n", "line 1: .* above the header on line 51"),
        (seeds, "Peru\nname\nChad\n", "line 1: .* above the header"),
        (seeds, "Peru,country\nHeparin,drug\nRome,city\n", "line 1: .*Add a header"),
        (seeds, "heparin,drug\nPeru,country\nRome,city\n", "line 1: .*Add a header"),
        (seeds, "Marsh, Ada\nLind, Bo\n", "line 1: .*Add a header"),
        (seeds, "Marsh,Ada\nLind,Bo\nOsei,\n", "line 1: .*Add a header"),
        (seeds, "Country,City\nPeru,Oslo\nChad,Rome\n", 'line 1: .*a colon, as in "country:"'),
        (seeds, "IBM,NYC\nTarn,Oslo\nNorvik,Lima\n", "line 1: .*Add a header"),
        (seeds, "entity,label\nOslo,LOC\nBo,PER\n", "line 1: .*Add a header"),
        (seeds, "class,name,,\ncity,Oslo,Rome,\n", "line 2: 4 cells under a header of 2"),
        (texts, "id,text,\n1,So, Peru won\n", "line 2: 3 cells under a header of 2"),
        (aliases, "name,alias,alias\nNorvik,NS,N\n", 'two columns are called "alias"'),
        (decisions, "class\tname\tdecision\ncity\tOslo reject\n", "line 2: .*in the same cell"),
        (pairs, "works_for,Marsh, Ada,Tarn\n", "line 1: 4 cells"),
        (pairs, "IBM,Tarn,Bought\nSAP,Oro,Bought\n", "line 1: .*Add a header"),
        (pairs, "relation,who,firm,from,to\nworks_for,Bo,Tarn,2001,2005\n", "line 1: any two of"),
        (seeds, "class,name\nland,Peru\nChad\n", 'line 3: "Chad" stands where a class does'),
        (seeds, "class,name\nland,Peru\n#land,Chad\n", "line 3: .* a class or a comment"),
        (seeds, 'class,name\nland,"Peru\nChad"\n', "line 2: .* has several lines"),
        (seeds, 'class,name,note\nland,Peru,"new\nland,Chad,12"\n', "lines 2 to 3"),
        (rejected, "label,name\nland,Peru\n", 'the column "label" holds classes'),
        (decisions, "land,Peru,reject\nclass\tname\tdecision\n", "line 1: .*above the header"),
        (decisions, "land Peru reject\nclass\tname\tdecision\n", "line 1: .*above the header"),
        (pairs, "Peru,Lima,capital\nChad,Abéché,capital\n", "line 1: .*Add a header"),
        (pairs, "Peru,capital,Lima\n", "line 1: .*Add a header"),
        (pairs, "label,a,b\ncapital,Peru,Lima\n", "line 1: .* may be a header or a pair"),
        (pairs, "id,relation,x,y\n1,capital,Peru,Lima\n", "line 1: any two of id, x, y"),
        (texts, "id,text\n1,Peru won\nand so did Chad\n", "line 3: .* no cell under the text's column"),
        (texts, 'id\ttext\n1\t"Peru won\n2\tChad lost\n3\tso he said"\n', "lines 2 to 4: these are one row if"),
    ],
)
def test_a_table_that_can_be_read_in_two_ways_is_refused(read, content, message):
    with pytest.raises(InputError, match=f"^t.csv.*{message}"):
        read(write("t.csv", content))


@pytest.mark.parametrize(
    ("read", "content", "expected"),
    [
        (seeds, "Country:,Drug:\nPeru,heparin\n", {("Country", "Peru"), ("Drug", "heparin")}),
        (seeds, "COUNTRY,CITY\nPeru,Oslo\n", {("COUNTRY", "Peru"), ("CITY", "Oslo")}),
        (seeds, ",land\n0,Peru\n1,Chad\n", {("land", "Peru"), ("land", "Chad")}),
        (seeds, "USA\nPeru\nChad\n", {("t", "USA"), ("t", "Peru"), ("t", "Chad")}),
        (seeds, "class,name\nLAND,Peru\nland,Chad\n", {("land", "Peru"), ("land", "Chad")}),
        (seeds, 'class,name,note\nland,Peru,"new, so\nask a, b, c"\n', {("land", "Peru")}),
        (seeds, "name\nMarsh, Ada\nLind, Bo\n", {("t", "Marsh, Ada"), ("t", "Lind, Bo")}),
        (seeds, "class,name\nland,Peru\nname,class\nOslo,city\n", {("land", "Peru"), ("city", "Oslo")}),
        (seeds, '#,class,name\n1,land,Peru\n# he said,"no\n2,land,Chad\n', {("land", "Peru"), ("land", "Chad")}),
        (pairs, saved(PAIRS), set(PAIRS)),
        (seeds, "land,city\nPeru,Oslo\nChad,\n", {("land", "Peru"), ("land", "Chad"), ("city", "Oslo")}),
        (pairs, "id,relation,head,tail\n1,capital,Peru,Lima\n", {("capital", "Peru", "Lima")}),
        (texts, 'id\ttext\n1\t"Peru\nwon"\n# a comment\n', {("Peru\nwon",)}),
    ],
)
def test_a_table_that_can_be_read_in_one_way_is(read, content, expected):
    assert read(write("t.csv", content)) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1. FC Oro\nReal Tarn\n#OroToo\n@ada\nC#\n- x\nOpus # 5\n", None),
        ("- 1. FC Oro\n- 1. FC Tarn\n", ["1. FC Oro", "1. FC Tarn"]),
        ("1. FC Oro\n", None),
        ("1. 1. FC Oro\n2. Real Tarn\n", ["1. FC Oro", "Real Tarn"]),
        ("# Clubs\n- Oro\n\n* #Tarn\n#\n", ["Oro", "#Tarn"]),
        ('"Oro # new"\n"A" and "B"\n', ["Oro # new", '"A" and "B"']),
    ],
)
def test_a_line_of_a_list_is_a_name_as_typed(content, expected):
    assert [seed.name for seed in read_seeds(write("club.txt", content))["club"]] == (expected or content.splitlines())


def test_a_line_that_may_be_more_than_a_name_is_refused():
    with pytest.raises(InputError, match='line 2: "# new" may be a comment'):
        seeds(write("land.txt", "Peru\nChad  # new\n"))
    with pytest.raises(InputError, match='line 1: "land" may be a heading or a name'):
        rejected(write("land.txt", "land\nChad\n"))
    with pytest.raises(InputError, match="line 1: the numbers repeat"):
        seeds(write("club.txt", "1. FC Oro\n1. FC Tarn\n"))
    with pytest.raises(InputError, match='line 1: "country" may be a class or a name'):
        seeds(write("seeds.csv", "country\nPeru\nChad\n"))


def test_workbooks_parquet_and_frames_are_tables():
    for kind in ("seeds", "a column for each class", "rejections", "pairs", "aliases"):
        read, header, rows, gives = KINDS[kind]
        frame = pandas.DataFrame(rows, columns=header).replace("", None)
        sources = (
            frame,
            write("t.xlsx", workbook(a=[[], header, *rows])),
            write("t.parquet", parquet(**dict(zip(header, zip(*rows, strict=True), strict=True)))),
        )
        assert [read(source) for source in sources] == [{each for row in rows for each in gives(row)}] * 3, kind
    assert seeds(pandas.DataFrame({"Drug": ["heparin", None], "Year": [1984.0, 7]})) >= {("Year", "1984")}
    assert seeds(pyarrow.table({"class": ["land"], "name": ["Peru"]})) == {("land", "Peru")}
    assert seeds(write("t.parquet", parquet(land=["Peru"], __index_level_0__=[7]))) == {("land", "Peru")}
    with pytest.raises(InputError, match="several values"):
        seeds(pandas.DataFrame({"class": ["city"], "name": [["Oslo", "Lima"]]}))


def test_a_workbook_may_have_a_sheet_for_each_class():
    book = workbook(person=[["Marsh, Ada"], ["Lind, Bo"]], land=[[None, "Peru"]], empty=[])
    assert seeds(write("t.xlsx", book)) == {("person", "Marsh, Ada"), ("person", "Lind, Bo"), ("land", "Peru")}
    table = [["class", "name"], ["land", "Peru"]]
    with pytest.warns(InputWarning, match='sheet "Notes": taken for notes'):
        assert seeds(write("t.xlsx", workbook(Notes=[["Made in May"]], a=table))) == {("land", "Peru")}
    with pytest.raises(InputError, match='sheet "More": no header'):
        seeds(write("t.xlsx", workbook(a=table, More=[["land", "Chad"]])))


def test_a_file_in_a_folder_of_seeds_is_not_passed_over_in_silence():
    write("s/land.txt", "Peru\n"), write("s/city.docx", "Oslo"), write("s/.DS_Store", "")
    with pytest.warns(InputWarning, match=r"skipped 1 item .*city\.docx"):
        assert seeds("s") == {("land", "Peru")}


@pytest.fixture
def foreign_run():
    text = [f"Exports to {name} rose." for name in ("Peru", "Chad", "Mali", "Türkiye", "Łódź", "Curaçao")] * 2
    fstpattern.expand(text, {"land": ["Peru", "Chad"]}).save("run")
    return fstpattern.load("run")["land"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("0.", "0,").encode(),
        lambda text: text.replace("0.", "0,").replace("\t", ";").encode("cp1252", "replace"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode().decode("cp1252", "replace").encode(),
    ],
    ids=["decimal commas", "cp1252", "Unicode text", "opened as cp1252"],
)
def test_a_runs_tables_are_read_as_a_spreadsheet_saves_them(foreign_run, save):
    assert {"Türkiye", "Łódź"} < set(names_of(foreign_run))
    for table in map(Path, ("run/lists/land.tsv", "run/patterns/land.tsv")):
        table.write_bytes(save(table.read_text("utf-8")))
    again = fstpattern.load("run")["land"]
    assert (again.names, again.patterns) == (foreign_run.names, foreign_run.patterns)


def test_names_that_a_spreadsheet_garbled_do_not_pass_for_edits(foreign_run):
    table = Path("run/lists/land.tsv")
    table.write_bytes(table.read_text("utf-8").encode("cp1250"))
    with pytest.raises(InputError, match=r"land.tsv, line \d: .* garbled"):
        fstpattern.load("run")


def test_a_runs_decisions_may_be_in_cp1252_if_that_gives_the_texts_names(foreign_run):
    write("run/decisions.tsv", "class\tname\tdecision\nland\tTürkiye\treject\n".encode("cp1252"))
    assert "Türkiye" in fstpattern.load("run")["land"].rejected
    write("run/decisions.tsv", "class\tname\tdecision\nland\tŁódź\treject\n".encode("cp1250"))
    with pytest.raises(InputError, match="Save it again as CSV UTF-8"):
        fstpattern.load("run")


def test_saving_a_run_loses_no_line_of_its_decisions(run, saved_run):
    above = "country\tKenya\treject\nclass\tname\tdecision\n"
    table = Path(write(saved_run / "decisions.tsv", above))
    with pytest.raises(InputError, match="above the header"):
        run.save(saved_run)
    assert table.read_text() == above
    write(table, "Round 2\nclass\tname\tdecision\t\tby\n# ask Bo, later\ncountry\tKenya\treject\tno heading\n")
    run.save(saved_run)
    assert all(part in table.read_text() for part in ("# Round 2\n", "# ask Bo, later\n", "reject\tno heading"))


@pytest.fixture
def saved_run(run):
    run.save("run")
    return Path("run")


def test_the_advice_on_an_encoding_is_for_that_file_and_works():
    text = write("t.txt", "We went to Perú today. We went to Chad today. We went to Türkiye today.")
    write("land, new.txt", "Perú\nChad\n".encode("cp1252"))
    with pytest.raises(InputError, match=r'add --encoding "land\? new.txt=cp1252"\.$'):
        fstpattern.expand(text, "land, new.txt")
    for encoding in ("land? new.txt=cp1252", "cp1252"):
        assert names_of(fstpattern.expand(text, "land, new.txt", encoding=encoding)["land, new"]) == ["Türkiye"]


@pytest.mark.parametrize("typed", ["new_zealand", "New-Zealand", "NewZealand", "Zealand, New"])
def test_a_seed_typed_as_an_identifier_gets_a_suggestion(typed):
    with pytest.warns(InputWarning, match=f'Closest to "{typed}": New Zealand'):
        fstpattern.expand(NEWS, {"country": ["Japan", "Peru", typed]})
