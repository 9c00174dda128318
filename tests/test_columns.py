import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given

from er.annotations import Entity
from fstpattern import Document, InputError, InputWarning, Span, convert, read_labelled, write_labelled
from fstpattern.formats.aligning import sentences_of
from fstpattern.formats.columns import add_column
from fstpattern.formats.reading import format_of
from fstpattern.formats.schemes import SCHEMES, entities_of, tags_of
from tests.labelled import LABELLED, entity_lists, found, write


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("scheme", "tags"),
    [
        ("IO", "I-A I-A I-A I-A O I-B"),
        ("IOB1", "I-A I-A I-A B-A O I-B"),
        ("IOB2", "B-A I-A I-A B-A O B-B"),
        ("bio", "B-A I-A I-A B-A O B-B"),
        ("BIOES", "B-A I-A E-A S-A O S-B"),
        ("BILOU", "B-A I-A L-A U-A O U-B"),
    ],
)
def test_each_scheme_on_paper(scheme, tags):
    assert tags_of([Entity(5, 6, "B"), Entity(0, 3, "A"), Entity(3, 4, "A")], 6, scheme) == tags.split()


@pytest.mark.parametrize("scheme", sorted(SCHEMES.keys() - {"IO"}))
@given(entities=entity_lists(12, ["A", "B-A", "O", "work of art", "Région"]))
def test_tags_decode_to_their_entities(scheme, entities):
    assert entities_of(tags_of(entities, 12, scheme)) == entities


def test_entities_that_overlap_have_no_tags():
    with pytest.raises(ValueError, match="overlaps"):
        tags_of([Entity(0, 2, "A"), Entity(1, 3, "A")], 3)


@pytest.mark.parametrize(
    "content",
    [
        "New B-LOC\nYork I-LOC\nis O\n",
        "\ufeffNew\tI-LOC\r\nYork\tI-LOC\t\r\nis\tO",
        "\n\nNew    B-LOC \nYork   E-LOC\nis\tO\n \n\n",
        "New York\tU-LOC\nis\tO\n",
        "New\tLOC\nYork\tLOC\nis\tO\n",
        "token\ttag\nNew\tB-LOC\nYork\tI-LOC\nis\tO\n",
        "# id = 1\n# note\nNew B-LOC\n# a remark here\nYork I-LOC\nis O\n",
        "#\tsource\tdate\n1\tNew\tB-LOC\tO\n2\tYork\tI-LOC\tO\n3\tis\tO\tO\n",
        "1.0\tNew\tB-LOC\n2.0\tYork\tI-LOC\n3.0\tis\tO\n",
        "B-LOC\tNew\nI-LOC\tYork\nO\tis\n",
        "New B-LOC NNP\nYork I-LOC NNP\nis O VBZ\n",
        "-DOCSTART- -X- O O\nNew NNP I-NP I-LOC\nYork NNP I-NP I-LOC\nis VBZ I-VP O\n",
    ],
)
def test_a_file_as_people_save_it(content):
    (document,) = read_labelled(write("data.train", content))
    assert (document.text, found([document])) == ("New York is", [("LOC", "New York")])


def test_tokens_that_look_like_something_else():
    (document,) = read_labelled(write("t.conll", '#\tB-X\n#tag\tO\n""""\tO\n10\u00a0000\tO\nO\tO\n'))
    assert document.words() == ["#", "#tag", '"', "10\u00a0000", "O"]


def test_documents_are_sections_or_else_sentences():
    sentences = "a O\n\nb B-X\n\n"
    assert [(each.id, each.text) for each in read_labelled(write("t", sentences))] == [("t:1", "a"), ("t:3", "b")]
    marked = read_labelled(write("t", f"{sentences}\ufeff-DOCSTART- O\n\n{sentences}-DOCSTART- O\n{sentences}"))
    assert [(each.id, len(sentences_of(each))) for each in marked] == [("t:1", 2), ("t:5", 2), ("t:11", 2)]


def test_an_entity_ends_with_its_sentence():
    assert found(read_labelled(write("t", "-DOCSTART- O\na I-X\n\nb I-X\n"))) == [("X", "a"), ("X", "b")]


@pytest.mark.parametrize(
    ("content", "pos"),
    [("Häuser Haus NN I-NC O\nstehen stehen VVFIN I-VC O\n", ["NN", "VVFIN"]), ("Häuser Haus O\nsind sein O\n", None)],
)
def test_parts_of_speech_are_kept_where_evident(content, pos):
    assert next(read_labelled(write("t", content))).tokens.pos == pos


def test_a_nested_column_is_left_out_aloud_or_chosen():
    with pytest.warns(InputWarning, match=r"Read column 3, and left out 1 tag in column 4 .*line 7"):
        assert len(found(read_labelled(LABELLED / "nested.tsv"))) == 4
    for column in (4, -1):
        assert found(read_labelled(LABELLED / "nested.tsv", column=column)) == [("PER", "Paulo")]
    with pytest.raises(InputError, match=r"column 2 cannot hold the tags\. The file has 4 columns"):
        list(read_labelled(LABELLED / "nested.tsv", column=2))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a N O\nb O\nc N O\n", "line 2: 2 columns, where other lines have 3"),
        ("a O\nNew York B-X\nc O\n", "line 2: 3 columns.*by tabs"),
        ("a N O\n\n#tag O\nc N O\n", "line 3: 2 columns"),
        ("a B-X\n\nb O\nc X-PER\n", 'line 4: "X-PER" in column 2 is no tag'),
        ("a O\nb B-\n", 'line 2: "B-"'),
        ("a O\nb 0\n", 'line 2: "0"'),
        ("a O\nb PER-B\n", 'line 2: "PER-B"'),
        ("a B-PER\nb PER\n", 'line 2: "PER"'),
        ("a\nb\n", "no column holds tags"),
    ],
)
def test_a_bad_line_is_named(content, message):
    with pytest.raises(InputError, match=f"t.conll.*{message}"):
        list(read_labelled(write("t.conll", content)))


@pytest.mark.parametrize("content", ["Plan B\nVitamin E\n", "So do I\n\nO brave new world, that has such people\n", ""])
def test_prose_and_lists_are_not_columns(content):
    assert format_of(write("t.txt", content)) is None


def test_columns_are_written_with_documents_and_parts_of_speech():
    convert(LABELLED / "moves.conll", "out.conll", scheme="bilou")
    written = Path("out.conll").read_text("utf-8")
    assert written.startswith("-DOCSTART-\t-X-\tO\n\nInés\tNNP\tB-PER\nVidal\tNNP\tL-PER\n")
    assert written.endswith(".\t.\tO\n\nAcme\tNNP\tU-ORG\nhired\tVBD\tO\nBo\tNNP\tU-PER\n.\t.\tO\n\n")


def test_what_columns_cannot_hold_is_counted():
    entities = [Entity(0, 1, "A"), Entity(1, 2, "A")]
    with pytest.warns(InputWarning) as caught:
        write_labelled([Document.from_tokens(7, [["a\nb", "-DOCSTART-", ""]], entities)], "t.conll", scheme="IO")
    assert [str(each.message)[:16] for each in caught] == ["Changed 3 tokens", "Joined 1 span to"]
    assert next(read_labelled("t.conll")).words() == ["a b", "_-DOCSTART-", "_"]


def tag_capitals(documents):
    for document in list(documents):
        assert not document.spans
        matches = re.finditer(r"[A-Z]\w*( [A-Z]\w*)*", document.text)
        yield replace(document, spans=[Span(*match.span(), "a name", match[0]) for match in matches])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("\n# a note\nNew York\nis\n\n\nBo", "\n# a note\nNew York\tB-a name\nis\tO\n\n\nBo\tB-a name"),
        ("Al  ?!\r\nBo  O\r\n\r\n", "Al  ?! B-a%20name\r\nBo  O I-a%20name\r\n\r\n"),
        ("-DOCSTART- -X- O\n\nso RB X-Y\n-DOCSTART-\n", "-DOCSTART- -X- O O\n\nso RB X-Y O\n-DOCSTART-\n"),
        ("#\tfrom\n1\tBo\tO\tO\n", "#\tfrom\n1\tBo\tO\tO\tB-a name\n"),
        ("word\ttag\nBo\tO\n", "word\ttag\tpredicted\nBo\tO\tB-a name\n"),
    ],
)
def test_an_added_column_leaves_the_lines_as_they_were(before, after):
    count = add_column(write("in.conll", before), "out", tag_capitals)
    assert Path("out").read_bytes().decode() == after
    assert [label for label, _ in found(read_labelled("out", column=-1))] == ["a name"] * count


def test_an_added_column_keeps_the_encoding_and_spares_the_input():
    Path("in.conll").write_bytes(b"Jos\xe9 O\n")
    add_column("in.conll", "out.conll", tag_capitals, "latin-1")
    assert Path("out.conll").read_bytes() == b"Jos\xe9 O B-a%20name\n"
    with pytest.raises(InputError, match="part of the input"):
        add_column("in.conll", "in.conll", tag_capitals, "latin-1")
