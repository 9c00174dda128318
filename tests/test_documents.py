"""PDF, Word, HTML, mail, Excel and Parquet, records with fields, and the shapes that text has in Python."""

import base64
import gzip
import io
import json
import sys
from pathlib import Path

import docx
import pandas
import pytest

import fstpattern
from fstpattern import InputError, InputWarning
from fstpattern.text.fields import ReadOptions
from fstpattern.text.sources import read_passages
from tests.conftest import FIXTURES, NEWS
from tests.saving import parquet, pdf, word, workbook, write

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

SENTENCE = "Exports to São Tomé rose."
ENCODED = base64.b64encode(SENTENCE.encode()).decode()
HEAD = "From: a@example.org\nMIME-Version: 1.0\nSubject: =?utf-8?q?Z=C3=BCrich?=\n"
PLAIN = f"{HEAD}Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: base64\n\n{ENCODED}\n"
QUOTED = (
    f"{HEAD}Content-Type: text/html; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\n"
    "<style>p {}</style><p>Exports to S=E3o To=\nm=E9 rose.\n"
)
FROM = "From a@example.org Mon Jan  4 10:00:00 2027\n"
FILES = {
    "a.pdf": pdf(["Zürich", SENTENCE]),
    "a.docx": word(["Zürich"], ["Exports to Sã", "o Tomé", " rose."]),
    "a.html": f"<!DOCTYPE html><title>Zürich</title><p>{SENTENCE}".encode(),
    "a.htm": f'<meta charset="windows-1252"><h1>Zürich</h1>{SENTENCE}'.encode("cp1252"),
    "a.eml": PLAIN.encode(),
    "b.eml": QUOTED.replace("\n", "\r\n").encode(),
    "a.mbox": f"{FROM}{PLAIN}\n".encode(),
    "a.xlsx": workbook(news=[["Id", "Text"], [1, f"Zürich\n{SENTENCE}"]]),
    "a.parquet": parquet(Text=[f"Zürich\n{SENTENCE}"]),
}


def read(text, **options):
    return [(passage.document, passage.text) for passage in read_passages(text, ReadOptions(**options))]


def text_of(name, content):
    ((_, text),) = read(write(name, content))
    return text


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_its_text_also_when_it_is_packed(name):
    for text in (text_of(name, FILES[name]), text_of(f"{name}.gz", gzip.compress(FILES[name]))):
        assert list(filter(None, text.split("\n"))) == ["Zürich", SENTENCE]


@pytest.mark.parametrize("name", ["a.pdf", "a.html", "a.eml", "a.mbox", "a.parquet"])
def test_a_format_is_told_by_its_start_on_standard_input(name, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(FILES[name])))
    assert [text for _, text in read("-")] == [text_of(name, FILES[name])]


def test_a_folder_of_them_serves_every_command(run):
    for name, content in FILES.items():
        write(f"d/{name}", content)
    tagger = fstpattern.Tagger.load(FIXTURES / "format-1/tagger")
    for text in ("d", fstpattern.index("d", "index")):
        assert [each.name for each in fstpattern.apply(run, text)] == ["São Tomé"] * len(FILES)
        assert [SENTENCE in each.text for each in tagger.predict(text)] == [True] * len(FILES)


@pytest.mark.parametrize(
    ("name", "module"),
    [("a.pdf", "pypdfium2"), ("a.docx", "mammoth"), ("a.html", "selectolax.lexbor"), ("a.xlsx", "python_calamine"),
     ("a.parquet", "pyarrow.parquet")],
)  # fmt: skip
def test_without_its_library_the_error_names_the_extra(name, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    write(f"d/{name}", FILES[name])
    with pytest.raises(InputError, match=rf'^d/{name}: .*pip install ".\[documents\]"'):
        read("d")
    assert text_of("a.eml", PLAIN).endswith(SENTENCE)


LOCKED = b"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%b>/U<%b>>>" % (b"11" * 32, b"22" * 32)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        *(
            (name, FILES[name][: len(FILES[name]) // 3], "damaged")
            for name in ("a.pdf", "a.docx", "a.xlsx", "a.parquet")
        ),
        *((name, b"", "damaged") for name in ("a.pdf", "a.docx", "a.xlsx", "a.parquet")),
        ("a.parquet", FILES["a.parquet"][:4] + b"\xff" * 40 + FILES["a.parquet"][44:], "damaged"),
        ("a.pdf", pdf(["Peru"], trailer=LOCKED), "encrypted"),
        *(
            (name, b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted")
            for name in ("a.docx", "a.xlsx")
        ),
        ("a.docx", word(), "holds no text"),
        ("a.mbox", f"{FROM}{PLAIN}".replace("\n", "\r"), "no mailbox"),
        ("a.eml", f"{HEAD}Content-Type: application/pkcs7-mime\n\n{ENCODED}", "encrypted"),
        ("a.eml", f'{HEAD}Content-Type: multipart/mixed; boundary="b"\n\ncut', "damaged"),
        ("a.eml", SENTENCE, "no headers"),
        ("a.mbox", PLAIN, "no mailbox"),
        ("a.pdf", pdf(None, None), "a scan"),
        ("a.html", SENTENCE.encode("cp1252"), 'add --encoding "a.html=cp1252"'),
        ("a.xlsx", workbook(a=[["id", "body"], [1, "x"]]), "Its columns: id, body"),
        ("a.parquet", parquet(id=[1], body=["x"]), "--text-field one of: id, body"),
        ("a.doc", b"", "Save it as plain text"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_bad_file_is_refused_in_one_line(name, content, message):
    with pytest.raises(InputError, match=f"^{name}[^\n]*{message}[^\n]*$"):
        read(write(name, content))


def test_scans_are_reported():
    write("d/a.pdf", pdf(None)), write("d/b.pdf", pdf(["Peru"], None, [], ["won"]))
    with pytest.warns(InputWarning) as caught:
        assert read("d") == [("d/b.pdf:1", "Peru\nwon")]
    assert ["a.pdf: holds no text" in str(caught[0].message), "1 scanned page" in str(caught[1].message)] == [True] * 2


def test_a_word_broken_in_a_pdf_is_one_word(run):
    write("a.pdf", pdf(["Exports to Ken-", "ya rose."]))
    assert [each.name for each in fstpattern.apply(run, "a.pdf")] == ["Kenya"]


def test_no_script_or_markup_reaches_the_text():
    page = """<html><head><script>if (a < b) write("<p>no</p>")</script><style>no {}</style></head><body>
        <!-- no --><noscript><p>no</noscript><template><p>no</template><svg><text>no</text></svg><p hidden>no</p>
        <p title="no">Ger<b>many</b>
        &amp; <a href="no">Peru</a><br>Chad<table><tr><td>Oslo<td>Lima</table><pre>a\nb</pre>"""
    assert text_of("a.html", page) == "Germany & Peru\nChad\n\nOslo\n\nLima\n\na\nb"
    assert text_of("b.html", "<font>" * 5000 + "deep") == "deep"
    assert text_of("a.docx", word(["a < b\nc"], table=["Oslo", "Lima"])) == "a < b\nc\n\nOslo\n\nLima"


def test_what_a_reader_sees_apart_stays_apart():
    assert text_of("a.html", "Peru<sup>1</sup> 1<sup>st</sup> <del>Oslo</del><ins>Lima</ins>") == "Peru 1 1st Lima"
    assert text_of("a.xhtml", '<html><head><script src="a.js"/></head><body>Peru</body></html>') == "Peru"
    document = docx.Document()
    paragraph = document.add_paragraph("Peru")
    paragraph.add_run().add_break(docx.enum.text.WD_BREAK.PAGE)
    field = f'<w:fldSimple {docx.oxml.ns.nsdecls("w")} w:instr="x"><w:r><w:t>Chad</w:t></w:r></w:fldSimple>'
    paragraph._p.append(docx.oxml.parse_xml(field))
    document.save("a.docx")
    assert read("a.docx") == [("a.docx:1", "Peru\nChad")]
    pages = ["Tarn Energy", "Norvik said that it sold to", "the traders of northern Ger-", "1"], ["many and Peru."]
    assert text_of("a.pdf", pdf(*pages)).split("\n\n") == ["Tarn Energy", "\n".join([*pages[0][1:3], *pages[1]])]


def test_a_declared_encoding_comes_before_the_flag_and_is_read_as_browsers_read_it():
    write("a.html", '<meta charset="windows-1251">Тверь'.encode("cp1251"))
    write("b.html", '<meta charset="iso-8859-1">O’Brien'.encode("cp1252"))
    write("c.eml", "Content-Type: text/plain; charset=utf-8\n\nKöln".encode("cp1252"))
    found = read([Path(name) for name in ("a.html", "b.html", "c.eml")], encoding="cp1252")
    assert [text for _, text in found] == ["Тверь", "O’Brien", "Köln"]


def test_one_damaged_message_refuses_no_mailbox():
    with pytest.warns(InputWarning, match="1 damaged message.*message 1"):
        found = read(write("a.mbox", f'{FROM}Content-Type: multipart/mixed; boundary="b"\n\ncut\n\n{FROM}{PLAIN}'))
    assert found[1] == ("a.mbox:2", f"Zürich\n\n{SENTENCE}")


def test_a_body_is_neither_cut_at_a_from_nor_lost_to_a_stub():
    assert text_of("a.mbox", f"{FROM}Subject: a\n\nFrom Peru it came.\n") == "a\n\nFrom Peru it came."
    forms = f"--c\n\nSee online.\n--c\nContent-Type: text/html; charset=utf-8\n\n<p>{SENTENCE * 2}\n--c--"
    assert text_of("a.eml", f'Content-Type: multipart/alternative; boundary="c"\n\n{forms}') == SENTENCE * 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.json", json.dumps([SENTENCE, SENTENCE])),
        ("t.csv", f"text,label\n{SENTENCE},O\n{SENTENCE},O\n"),
        ("t.json", json.dumps([{"text": SENTENCE, "tokens": ["a"], "tags": ["news"]}] * 2)),
    ],
)
def test_a_tagger_takes_no_raw_text_for_labelled_data(name, content):
    tagger = fstpattern.Tagger.load(FIXTURES / "format-1/tagger")
    assert [each.text for each in tagger.predict(write(name, content))] == [SENTENCE] * 2


def test_a_message_gives_each_body_once_and_counts_its_attachments():
    parts = [
        'Content-Type: multipart/alternative; boundary="c"\n\n--c\n\nfirst\n'
        "--c\nContent-Type: text/html\n\n<p>no\n--c--",
        "Content-Type: text/plain; format=flowed; delsp=yes\n\nsec \nond\n>From here",
        'Content-Type: application/pdf\nContent-Disposition: attachment; filename="a.pdf"\n\nno',
        f"Content-Type: message/rfc822\n\n{PLAIN}",
    ]
    message = f'{HEAD}Content-Type: multipart/mixed; boundary="b"\n\n' + "".join(f"--b\n{part}\n" for part in parts)
    with pytest.warns(InputWarning, match="Left out 1 attachment.*a.mbox, message 2"):
        found = read(write("a.mbox", f"{FROM}{QUOTED}\n{FROM}{message}--b--\n"))
    assert found[1] == ("a.mbox:2", f"Zürich\n\nfirst\n\nsecond\nFrom here\n\nZürich\n\n{SENTENCE}")
    assert read(write("a.eml", PLAIN), id_field="From")[0][0] == "a@example.org"


def test_every_sheet_with_text_is_read_and_ids_tell_the_row():
    book = workbook(a=[["n", "text"], [7, "x\ny"], [], [8.0, 3]], notes=[["Made in May"]], b=[["text", "n"], ["z", 9]])
    with pytest.warns(InputWarning, match="left out the sheets .*: notes"):
        assert read(write("t.xlsx", book)) == [("t.xlsx:2", "x\ny"), ("t.xlsx:4", "3"), ("t.xlsx/b:2", "z")]
        assert [document for document, _ in read("t.xlsx", id_field="n")] == ["7", "8", "9"]


def json_lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def test_records_that_keep_their_text_in_another_field_are_counted():
    records = [{"text": "a b"}, *[{"full_text": "Peru won the cup", "by": "A B"}] * 99]
    with pytest.raises(InputError, match=r'99 of 100 records have no "text", but 99 have "full_text"'):
        read(write("t.jsonl", json_lines(records)))
    write("t.csv", pandas.DataFrame(records).to_csv(index=False))
    for text in ("t.csv", write("few.jsonl", json_lines(records[:2])), [{"text": None, **each} for each in records]):
        with pytest.warns(InputWarning, match="give --text-field full_text"):
            read(text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.jsonl", '{"Text": "a b"}\n{"TEXT ": "c"}'),
        ("t.json", '["a b",\n "c"]'),
        ("t", '["a b", "c"]'),
        ("t.jsonl", '"a b"\n"c"\n'),
        ("t.txt", "text\tn\na b\t1\nc\t2\n"),
        ("t.txt", '{"text": "a b"}\n{"text": "c"}'),
    ],
)
def test_json_is_read_as_tables_are(name, content):
    assert [text for _, text in read(write(name, content), text_field="text")] == ["a b", "c"]


def test_windows_doubled_line_ends_part_no_documents():
    assert read(write("t.txt", "a\r\r\nb\r\r\n\r\r\nc")) == [("t.txt:1", "a\nb\n"), ("t.txt:4", "c")]


def test_an_id_field_is_honoured_or_refused(run):
    write("t.csv", f"url,text\nu1,{SENTENCE}\n")
    with_ids, without = fstpattern.index("t.csv", "a", id_field="url"), fstpattern.index("t.csv", "b")
    assert fstpattern.apply(run, with_ids, id_field="URL")[0].document == "u1"
    for text in (without, NEWS, [SENTENCE], write("a.pdf", FILES["a.pdf"])):
        with pytest.raises(InputError, match=r"--id-field|no fields"):
            fstpattern.apply(run, text, id_field="url")
    with pytest.raises(InputError, match="Drop --text-field"):
        fstpattern.apply(run, without, text_field="url")


DOCUMENTS = ["Exports to Peru rose.", "Exports to Chad fell."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (["Exports", "to", "Peru", "rose", "."], "these are single words"),
        ({"text": DOCUMENTS}, "a list of strings or a dict from each id"),
        ([DOCUMENTS], "is a whole text"),
        ([["a", "Title", "Peru won."]], "is a whole text"),
        ({"id": "7", "text": DOCUMENTS[0]}, "this is a record"),
        (list(enumerate(DOCUMENTS)), r"dict\(pairs\)"),
        ([("a", "Peru won")], r"dict\(pairs\)"),
        (zip("ab", DOCUMENTS, strict=True), "is a whole text"),
        (DOCUMENTS[0].encode(), "Text is a path"),
    ],
)
def test_text_of_another_shape_is_refused_with_the_right_one(run, text, message):
    with pytest.raises(InputError, match=message):
        fstpattern.apply(run, text)


def test_a_tagger_takes_no_list_of_sentences_for_tokens():
    tagger = fstpattern.Tagger.load(FIXTURES / "format-1/tagger")
    with pytest.raises(InputError, match="is a whole text"):
        tagger(DOCUMENTS)
    assert tagger(["Bank of New York", "left", "New York", "."]).text == "Bank of New York left New York ."


def test_records_in_python_are_read_as_those_of_a_file():
    assert read([{"n": 7, "Text": "a"}, {"n": "x", "Text": "b"}], id_field="n") == [(7, "a"), ("x", "b")]


def test_ids_are_relative_to_the_inputs(tmp_path, monkeypatch):
    for name in ("2026/news/a.txt", "2027/news/a.txt", "2027/b.txt"):
        write(name, "x")
    monkeypatch.setenv("HOME", str(tmp_path))

    def ids(*paths):
        return [document.removesuffix(":1") for document, _ in read([Path(path) for path in paths])]

    assert ids(tmp_path / "2027") == ["2027/b.txt", "2027/news/a.txt"]
    assert ids(tmp_path / "2027/b.txt") == ids("~/2027/b.txt") == ids(tmp_path / "2027/*.txt") == ["b.txt"]
    assert ids(tmp_path / "2026/news/a.txt", tmp_path / "2027/news/a.txt") == ["2026/news/a.txt", "2027/news/a.txt"]
    assert read(f"file://{tmp_path}/2027/b.txt") == [("b.txt:1", "x")]
