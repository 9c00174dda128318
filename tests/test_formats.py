import json
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from typer.testing import CliRunner

import fstpattern
from er.schema import MEANS_UNRELATED
from fstpattern import Document, InputError, InputWarning, Span, convert, read_labelled, score, write_labelled
from fstpattern.cli.commands import app
from fstpattern.formats.reading import format_of
from tests.conftest import NEWS, files_of
from tests.labelled import LABELLED, found, raw_documents, related, write, write_records

ENTITIES = [("PER", "Inés Vidal"), ("LOC", "São Paulo"), ("ORG", "Acme"), ("PER", "Bo")]
RELATIONS = [("Inés Vidal", "Live_In", "São Paulo"), ("Bo", "Work_For", "Acme")]
FORMATS = {
    "moves.corp": "corp",
    "spert.json": "spert",
    "dygie.json": "dygie",
    "prodigy.jsonl": "prodigy",
    "doccano.jsonl": "doccano",
    "label-studio.json": "label-studio",
    "brat": "brat",
    "brat/moves.txt": "brat",
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("name", "format"), FORMATS.items())
def test_every_format_says_the_same(name, format):
    documents = list(read_labelled(LABELLED / name))
    assert (format_of(LABELLED / name), found(documents), related(documents)) == (format, ENTITIES, RELATIONS)


@pytest.mark.parametrize("name", [name for name in FORMATS if "." in name and "/" not in name])
def test_content_settles_the_format_whatever_the_name_and_line_ends(name):
    content = (LABELLED / name).read_text("utf-8")
    assert found(read_labelled(write("data", "\ufeff" + content.replace("\n", "\r\n")))) == ENTITIES


@pytest.mark.parametrize("output", ["out.json", "out.jsonl", "out"])
@pytest.mark.parametrize("name", FORMATS)
def test_conversion_keeps_entities_and_relations(name, output):
    assert convert(LABELLED / name, output)[1:] == (4, 2)
    assert (found(read_labelled(output)), related(read_labelled(output))) == (ENTITIES, RELATIONS)


@pytest.mark.parametrize("output", ["out.jsonl", "out"])
@given(document=raw_documents())
def test_any_document_returns_from_a_format_of_characters(output, document):
    write_labelled([document], output)
    (back,) = read_labelled(output)
    assert (back.text, back.spans, back.relations) == (document.text, document.spans, document.relations)


@given(raw_documents())
def test_any_document_returns_from_a_format_of_tokens(document):
    write_labelled([document], "out.json")
    card = score([document], "out.json")
    assert card.entities.micro == (len(document.spans),) * 3
    assert (
        card.relations.micro
        == (len({each for each in document.relations if not MEANS_UNRELATED.fullmatch(each.label)}),) * 3
    )
    with warnings.catch_warnings(record=True, action="always") as caught:
        write_labelled([document], "out.conll")
    correct, written, given = score([document], "out.conll").entities.micro
    assert correct == written
    assert written == given or any(f"Left out {given - written} span" in str(each.message) for each in caught)


def test_json_lines_keep_tokens_unless_told_not_to():
    original = list(read_labelled(LABELLED / "moves.conll"))
    write_labelled(original, "out.jsonl")
    assert list(read_labelled("out.jsonl")) == original
    write_labelled([Document(1, "Bo", [Span(np.int64(0), 2, "PER", "Bo", np.float32(0.5))])], "out.jsonl")
    span = {"start": 0, "end": 2, "label": "PER", "text": "Bo", "confidence": 0.5}
    assert json.loads(Path("out.jsonl").read_text()) == {"id": 1, "text": "Bo", "spans": [span]}
    write_labelled(original, "out.jsonl", keep_tokens=False)
    assert next(read_labelled("out.jsonl")).tokens is None


def test_a_table_of_spans_guards_formulas():
    write_labelled([Document("d", "=A1", [Span(0, 3, "X", "=A1", 0.5)])], "out.csv")
    assert Path("out.csv").read_text() == "document,start,end,label,text,confidence\nd,0,3,X,'=A1,0.5\n"


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("is_list", [False, True])
def test_json_in_any_layout_and_longer_than_a_block(indent, is_list):
    records = [{"text": f"Bo {number}", "label": [[0, 2, "PER"]]} for number in range(3000)]
    content = (
        json.dumps(records, indent=indent) if is_list else "\n".join(json.dumps(r, indent=indent) for r in records)
    )
    assert [each.text for each in read_labelled(write("t.json", content))] == [each["text"] for each in records]


@pytest.mark.parametrize(("start", "end"), [(7, 10), (9, 12)], ids=["code points", "UTF-16"])
def test_offsets_after_emoji(start, end):
    text = "😀😀 Hi, Ada went home"
    value = {"start": start, "end": end, "text": "Ada", "labels": ["PER"]}
    task = {"data": {"url": "x" * 50, "body": text}, "annotations": [{"result": [{"type": "labels", "value": value}]}]}
    path = write_records({"text": text, "label": [[start, end, "PER"]]}, task)
    assert found(read_labelled(path)) == [("PER", "Ada")] * 2


def test_offsets_that_fit_both_ways_give_a_warning():
    with pytest.warns(InputWarning, match="In 1 document, offsets could count characters or UTF-16"):
        assert found(read_labelled(write_records({"text": "😀我去北京了吧", "label": [[3, 5, "X"]]}))) == [
            ("X", "北京")
        ]


def test_prodigy_answers():
    spans = [{"start": 0, "end": 2, "label": "PER"}]
    answers = [{"text": "Bo", "spans": spans, "answer": answer} for answer in ("reject", "accept", "ignore")]
    with pytest.warns(InputWarning, match=r"Left out 2 texts with the answer.*line 2"):
        assert [len(each.spans) for each in read_labelled(write_records({"text": "No"}, *answers))] == [0, 1]


def test_label_studio_annotations_and_arrows():
    task = json.loads((LABELLED / "label-studio.json").read_text("utf-8"))[1]
    task["annotations"][0]["result"][2]["direction"] = "bi"
    task["annotations"] = [{"result": []}, task["annotations"][0] | {"ground_truth": True}]
    with pytest.warns(InputWarning) as caught:
        links = related(read_labelled(write_records(task, task | {"annotations": [{"was_cancelled": True}]})))
    assert links == [("Acme", "Work_For", "Bo"), ("Bo", "Work_For", "Acme")]
    assert [str(each.message)[:18] for each in caught] == ["Left out 1 further", "Left out 1 task th"]


def test_corp_commas_and_slashes():
    rows = [("Loc", "NNP/,/NNP", "Lima/COMMA/Peru"), ("O", ",", "COMMA"), ("Other", "NN", "air/sea")]
    lines = [f"9\t{label}\t{row}\tO\t{pos}\t{words}\tO\tO\tO\n" for row, (label, pos, words) in enumerate(rows)]
    (document,) = read_labelled(write("t.corp", "".join(lines)))
    assert (document.id, document.words()) == (9, ["Lima", ",", "Peru", ",", "air/sea"])


def test_what_brat_has_beyond_spans_is_counted():
    write("a.txt", "left and right lung")
    write("a.ann", "T1\tPart 0 4;15 19\tleft lung\nE1\tHurt:T1\nA1\tNegated E1\nR1\tOf Arg1:E1 Arg2:T1\n")
    with pytest.warns(InputWarning) as caught:
        assert found(read_labelled("a.ann")) == [("Part", "left and right lung")]
    kinds = ["1 event", "1 attribute", "1 discontinuous span", "1 relation"]
    assert all(kind in str(each.message) for kind, each in zip(kinds, caught, strict=True))


def test_a_brat_text_that_windows_saved():
    shutil.copy(LABELLED / "brat/moves.ann", "a.ANN")
    write("a.TXT", "\ufeff" + (LABELLED / "brat/moves.txt").read_text("utf-8").replace("\n", "\r\n"))
    assert found(read_labelled(".")) == ENTITIES


def test_brat_files_stay_in_their_folder_apart_and_in_order():
    ids = ["../up", 2, 10, "same", "same", "Same"]
    write_labelled([Document(id, f"text {number}") for number, id in enumerate(ids)], "out")
    texts = [each.text for each in read_labelled("out")]
    assert sorted(texts) == [f"text {number}" for number in range(6)]
    assert texts.index("text 1") < texts.index("text 2")
    assert [path.name for path in Path().iterdir()] == ["out"]


def test_one_document_as_a_brat_pair():
    convert(LABELLED / "brat", "pair/moves.ann")
    assert files_of(Path("pair")) == files_of(LABELLED / "brat")
    with pytest.raises(InputError, match="holds another text"):
        write_labelled([Document(1, "new")], "pair/moves.ann")
    with pytest.raises(InputError, match="exactly one document"):
        convert(LABELLED / "spert.json", "two.ann")


def test_a_folder_gives_its_labelled_files_and_names_the_rest():
    write("data/README", "About this data.\n")
    with pytest.raises(InputError, match="data/README: plain text"):
        list(read_labelled("data"))
    shutil.copy(LABELLED / "moves.conll", "data/eng.train")
    with pytest.warns(InputWarning, match="Skipped 1 file with no labelled data: data/README"):
        assert found(read_labelled(["data", LABELLED / "spert.json"])) == ENTITIES * 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.json", '{"entities": {"Loc": {}}, "relations": {}}', "lists SpERT's types"),
        ("t.jsonl", '{"label": "X", "pattern": "a"}', "match patterns"),
        ("t.jsonl", '{"text": "a", "label": ["good"]}', "no record has labels.*text, label"),
        ("t.jsonl", '{"text": "a", "label": []}\n{"label": []}', 'line 2: no "text"'),
        ("t.jsonl", '{"text": "a", "label": []}\n\n{"text": "a",}\n', "line 3: not valid JSON at column"),
        ("t.jsonl", '{"text": "a", "label": [[0, 2, "X"]]}', "0:2 is empty, or not within"),
        ("t.jsonl", '{"text": "a", "label": [[0, "x", "X"]]}', '"end" must be a whole number'),
        ("t.jsonl", '{"text": "ab", "spans": [{"start": 0, "end": 1, "label": "X", "text": "b"}]}', "should be 'b'"),
        ("t.jsonl", '{"text": "a", "entities": [], "relations": [{"from_id": 4}]}', '"from_id" 4, which no entity'),
        ("t.json", '[{"tokens": ["a"], "entities": []},', "cut short"),
        (
            "t.json",
            '[{"tokens": ["a"], "entities": [{"type": "X", "start": 0, "end": 0}]}]',
            "record 1: the entity 0:0",
        ),
        ("t.json", '[{"tokens": [], "entities": [], "relations": [{"head": 0, "tail": 1}]}]', "joins entities 0 and 1"),
        ("t.json", '{"sentences": [["a"]], "ner": [[[0, 1, "X"]]]}', r"\[0, 1\] is not within"),
        ("t.json", "[1]", "record 1: expected a JSON object"),
        ("t.corp", "1\tO\t0\tO\tNN\ta\tO\tO\tO\n\n0\t0\tKill\n", "line 3: sentence 1 has no entity in row 0"),
        ("t.corp", "1\tO\t0\tO\tNN\ta\n", "line 1: 6 columns"),
        ("t.ann", "", "its text is missing"),
        ("t.conll", "\n", "the file is empty"),
        ("t.txt", "Lima\nSan Juan\n", "a list of names"),
    ],
)
def test_bad_input_is_named(name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        list(read_labelled(write(name, content)))


def test_another_encoding_is_named_and_then_read():
    Path("deu.testa").write_bytes("Köln I-LOC\n".encode("latin-1"))
    with pytest.raises(InputError, match=r"not UTF-8.*--encoding"):
        list(read_labelled("deu.testa"))
    assert found(read_labelled("deu.testa", "latin-1")) == [("LOC", "Köln")]


def test_raw_text_has_no_format():
    assert [format_of(path) for path in (NEWS, write_records({"text": "a"}), "-")] == [None] * 3


def test_a_span_in_memory_must_be_where_it_says():
    with pytest.raises(InputError, match=r"Document 1: .* is not at those offsets"):
        write_labelled([Document(1, "ab", [Span(0, 1, "X", "b")])], "out.jsonl")


@pytest.mark.parametrize(
    ("source", "output", "options", "message"),
    [
        ("data/a.json", "data/a.json", {}, "part of the input"),
        ("data", "data/a.json", {}, "part of the input"),
        ("brat", "brat", {}, "part of the input"),
        ("brat/1.txt", "brat/1.ann", {}, "part of the input"),
        ("brat/1.ann", "brat/1.txt", {}, "part of the input"),
        ("brat", "data", {}, "not empty"),
        ("brat", "out.xml", {}, "the name tells no format"),
        ("brat", "out.json", {"scheme": "IO"}, "only columns have a tag scheme"),
        ("brat", "out.conll", {"scheme": "IOB3"}, "Choose from IO, IOB1"),
        (["brat", "bad.jsonl"], "data/a.json", {}, "bad.jsonl, line 2"),
    ],
)
def test_a_refused_conversion_changes_nothing(source, output, options, message):
    convert(LABELLED / "spert.json", "data/a.json")
    convert(LABELLED / "spert.json", "brat")
    write("bad.jsonl", '{"text": "a", "spans": []}\n{')
    before = files_of(Path())
    with pytest.raises(InputError, match=message):
        convert(source, output, **options)
    assert files_of(Path()) == before


def test_the_convert_command():
    result = CliRunner().invoke(app, ["convert", str(LABELLED / "doccano.jsonl"), "-o", "out.json"])
    assert result.stdout == "Read 2 documents with 4 spans and 2 relations, and wrote out.json.\n"
    piped = CliRunner().invoke(app, ["convert", "-", "-o", "-"], input="Bo B-PER\n")
    assert json.loads(piped.stdout)["spans"][0]["text"] == "Bo"


def test_offsets_after_an_emoji_in_text_without_spaces_are_not_guessed_at(tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": "😀去北京玩", "label": [[2, 4, "LOC"]]}))
    with pytest.warns(InputWarning, match="read as characters"):
        (document,) = fstpattern.read_labelled(tmp_path / "in.jsonl")
    assert document.spans[0].text == "北京"


@pytest.mark.filterwarnings("ignore::fstpattern.errors.InputWarning")
@pytest.mark.parametrize(("id", "kept_in", "documents"), [(0, "edited-1", 1), (1, ".", 2)])
def test_an_edited_brat_file_keeps_its_text_when_the_folder_is_written_again(tmp_path, id, kept_in, documents):
    fstpattern.write_labelled(Document(0, "Ann wed Bo"), folder := tmp_path / "brat")
    (folder / "0.ann").write_text("T1\tmine 0 3\tAnn\n")
    fstpattern.write_labelled(Document(id, "Ann wed Bo"), folder)
    assert next(fstpattern.read_labelled(folder / kept_in / "0.ann")).spans == [Span(0, 3, "mine", "Ann")]
    assert len(list(fstpattern.read_labelled(folder))) == documents
