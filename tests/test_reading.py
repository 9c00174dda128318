import bz2
import gzip
import lzma
from pathlib import Path

import fsspec
import numpy as np
import pandas as pd
import pytest

from fstpattern import InputError, InputWarning
from fstpattern.text.fields import ReadOptions
from fstpattern.text.sources import read_passages
from tests.saving import write

pytestmark = pytest.mark.usefixtures("in_scratch_folder")


def read(text, **options):
    return [(passage.document, passage.text) for passage in read_passages(text, ReadOptions(**options))]


@pytest.mark.parametrize("content", ["a\nb\n\n \nc", "\ufeffa\r\nb\r\n\r\n\t\r\nc", "a\rb\r\r\rc"])
def test_blank_lines_part_documents(content):
    assert read(write("t.txt", content)) == [("t.txt:1", "a\nb\n"), ("t.txt:5", "c")]


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(suffix, module):
    packed = module.compress(b'{"text": "Zo\xc3\xab"}\n' * 50)
    assert read(write(f"t.jsonl.{suffix}", packed))[49] == (f"t.jsonl.{suffix}:50", "Zoë")
    with pytest.raises(InputError, match=f"t.jsonl.{suffix}: damaged"):
        read(write(f"t.jsonl.{suffix}", packed[:-12]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", 'key,body\n1,"a, ""b""\nc"\n2,\n3,d\n'),
        ("t.csv", '\ufeffsep=;\r\nMy export\r\n Key ;Body\r\n1;"a, ""b""\nc"\r\n2\r\n3;d;\r\n'),
        ("t.csv", 'key, body\r1, "a, ""b""\nc"\r2, \r3, d'),
        ("t.tsv", 'key\tbody\n1\t"a, ""b""\nc"\n2\t\n3\td\n'),
        ("t.jsonl", '{"key":"1","body":"a, \\"b\\"\\nc"}\n\n{"key":"2","body":null}\n{"key":"3","body":"d"}'),
    ],
)
def test_rows_with_named_fields(name, content):
    rows = read(write(name, content), text_field="body", id_field="key")
    assert rows == [("1", 'a, "b"\nc'), ("2", ""), ("3", "d")]


def test_a_cell_is_exactly_what_pandas_reads():
    write("t.csv", 'n,text\r\n1,  indented\r\n2,"two\r\nlines"\r\n')
    assert [text for _, text in read("t.csv")] == pd.read_csv("t.csv")["text"].tolist()


def test_a_bare_quote_in_a_tab_separated_file_swallows_no_rows():
    rows = read(write("t.tsv", 'text\tn\n"Go," she said\t1\n"unclosed\t2\nplain, too\t3\n'))
    assert rows == [("t.tsv:2", '"Go," she said'), ("t.tsv:3", '"unclosed'), ("t.tsv:4", "plain, too")]


def test_bare_tokens():
    (first, second) = read_passages(
        write("t.conll", "New York\tB\nis\tO\n\nso O\n-DOCSTART- O\n\nyes\n"), ReadOptions()
    )
    assert (first.sentences, second.sentences) == ([["New York", "is"], ["so"]], [["yes"]])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.txt", "café".encode("cp1252"), "t.txt, line 1: not UTF-8.*--encoding"),
        ("t.txt", "cafe".encode("utf-16-le"), "t.txt: holds NUL.*--encoding"),
        ("t.csv", "id,body\n1,a\n", 'names "text". Its columns: id, body.*--text-field'),
        ("t.csv", "id,text\n1,a, b\n", "line 2: 3 cells under a header of 2"),
        ("t.csv", 'id,text\n1,"a\n2,b\n', "line 2: a quoted cell does not close"),
        ("t.csv", "text,Text\na,b\n", "two columns"),
        ("t.jsonl", '{"text": "a"}\n{"text": ', "line 2: not valid JSON"),
        ("t.jsonl", '{"body": "a"}\n', "--text-field one of: body"),
        ("t.jsonl", '{"text": {"a": 1}}\n', "line 1: expected a string"),
        ("t.zip", "PK", "Unpack it"),
    ],
)
def test_bad_files_are_named_with_the_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        read(write(name, content))


def test_another_encoding():
    assert read(write("t.txt", "café".encode("utf-16")), encoding="utf-16") == [("t.txt:1", "café")]


def test_a_folder_is_read_in_order_without_what_is_not_text(run):
    for name in ("d/b.txt", "d/a/z.txt", "d/notes", "d/.hidden.txt", "d/photo.jpg"):
        write(name, "x")
    write("d/program", b"\x7fELF\0")
    run.save("d/run")
    with pytest.warns(InputWarning, match="Skipped 4 items.*d/.hidden.txt, d/photo.jpg, d/program, d/run"):
        assert [document for document, _ in read("d")] == ["d/a/z.txt:1", "d/b.txt:1", "d/notes:1"]


def test_globs_and_names_that_only_look_like_them():
    for name in ("a1.txt", "a2.txt", "a[1].txt"):
        write(name, name)
    assert [text for _, text in read([Path("a?.txt"), Path("a1.txt")])] == ["a1.txt", "a2.txt"]
    assert [text for _, text in read("a[1].txt")] == ["a[1].txt"]
    with pytest.raises(InputError, match="no file matches"):
        read("b*.txt")


def test_a_url():
    fsspec.filesystem("memory").pipe("/reading/t.txt", b"hello")
    assert [text for _, text in read("memory://reading")] == ["hello"]


@pytest.mark.parametrize("dtype", [object, "string"])
def test_rows_of_a_dataframe_stay_aligned(dtype):
    frame = pd.DataFrame({"text": pd.Series(["a", None, "", np.nan, pd.NA, "b"], dtype=dtype), "n": range(10, 16)})
    assert read(frame) == read(frame["text"]) == list(enumerate(["a", "", "", "", "", "b"]))
    assert read(frame, id_field="n")[-1] == (15, "b")
    with pytest.raises(InputError, match="text_field one of: text, n"):
        read(frame, text_field="body")


def test_strings_token_lists_and_dicts():
    assert read(["a b", ["c", "d"], [["e"], ["f"]], None]) == list(enumerate(["a b", "c d", "e f", ""]))
    assert read({"x": "a"}) == [("x", "a")]


def test_a_string_in_a_list_is_never_opened_as_a_file():
    with pytest.raises(InputError, match="wrap each name in Path"):
        read([write("t.txt", "private")])
