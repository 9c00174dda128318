from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report
from seqeval.scheme import BILOU
from typer.testing import CliRunner

import fstpattern
from er import RelationType, Schema
from er.annotations import Entity, Relation, Sentence
from er.scores import Score, score_entities, score_relations
from fstpattern import Document, InputError, InputWarning, Span, score, write_labelled
from fstpattern.cli.commands import app
from fstpattern.formats.columns import add_column
from fstpattern.formats.schemes import tags_of
from tests.labelled import LABELLED, entity_lists, write

TAGS = st.sampled_from(["O", "O", *(f"{prefix}-{label}" for prefix in "BIES" for label in ("A", "B-C"))])
BILOU_TAGS = entity_lists(6, ["A", "B"]).map(lambda entities: tags_of(entities, 6, "BILOU"))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check_against_seqeval(sentences, **options):
    sentences = [[("B-A", "B-A"), ("L-A", "L-A") if options else ("O", "O")], *sentences]
    lines = ("".join(f"w {truth} {guess}\n" for truth, guess in sentence) for sentence in sentences)
    scores = score(write("t.conll", "\n".join(lines))).entities
    sides = ([[pair[side] for pair in sentence] for sentence in sentences] for side in (0, 1))
    report = classification_report(*sides, output_dict=True, zero_division=0, **options)
    assert report.keys() - {"micro avg", "macro avg", "weighted avg"} == scores.labels.keys()
    for label, each in {**scores.labels, "micro avg": scores.micro}.items():
        ours = {"precision": each.precision, "recall": each.recall, "f1-score": each.f1, "support": each.gold}
        assert ours == pytest.approx(report[label])


@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=8), max_size=5))
def test_any_tags_score_as_in_seqeval(sentences):
    check_against_seqeval(sentences)


@given(st.lists(st.tuples(BILOU_TAGS, BILOU_TAGS), max_size=5))
def test_bilou_scores_as_in_seqeval(pairs):
    check_against_seqeval([list(zip(*pair, strict=True)) for pair in pairs], mode="strict", scheme=BILOU)


def test_relations_on_paper():
    entities = [Entity(0, 1, "PER"), Entity(1, 2, "ORG"), Entity(2, 3, "LOC")]
    gold = Sentence("abc", entities, [Relation(0, 1, "Work"), Relation(0, 2, "Live"), Relation(1, 2, "Based")])
    guessed = [Entity(2, 3, "LOC"), Entity(1, 2, "LOC"), Entity(0, 1, "PER")]
    links = [Relation(2, 1, "Work"), Relation(2, 0, "Live"), Relation(2, 0, "Live"), Relation(0, 1, "Based")]
    predicted = Sentence("abc", guessed, links)
    assert score_entities([gold], [predicted]).labels == {"LOC": (1, 2, 1), "ORG": (0, 0, 1), "PER": (1, 1, 1)}
    assert score_relations([gold], [predicted]).micro == Score(correct=1, predicted=3, gold=3)
    assert score_relations([gold], [predicted], strict=False).micro == Score(correct=2, predicted=3, gold=3)


def tag_bo(documents):
    for each in documents:
        start = each.text.find("Bo")
        yield replace(each, spans=[Span(start, start + 2, "PER", "Bo")] if start >= 0 else [])


@pytest.mark.filterwarnings("ignore:.*choose with --column")
@pytest.mark.parametrize("name", ["moves.conll", "nested.tsv"])
def test_a_tagged_copy_scores_against_its_source_or_alone(name):
    add_column(LABELLED / name, "tagged.conll", tag_bo)
    for files in [(LABELLED / name, "tagged.conll"), (LABELLED / "spert.json", "tagged.conll"), ["tagged.conll"]]:
        assert score(*files).entities.micro == Score(correct=1, predicted=1, gold=4)
    assert score(LABELLED / name, LABELLED / name).entities.micro == (4, 4, 4)


def test_a_chosen_gold_column_holds_for_predictions_of_the_same_layout():
    assert score(LABELLED / "nested.tsv", LABELLED / "nested.tsv", column=4).entities.micro == (1, 1, 1)


def test_spans_of_raw_text_score_against_columns():
    write_labelled(tag_bo([Document(1, " Inés Vidal moved to\nSão Paulo.  Acme hired Bo.")]), "tagged.jsonl")
    assert score(LABELLED / "moves.conll", "tagged.jsonl").entities.micro == (1, 1, 4)


def test_documents_may_come_in_another_order():
    gold = [Document(1, "Bo", [Span(0, 2, "PER", "Bo")]), Document(2, "Bo"), Document(3, "Al")]
    assert score(gold, gold[::-1]).entities.micro == (1, 1, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Acme fired Bo.", r'gold has "Acme hired Bo \." \(document 2, character 5\), but predicted has ".*fired'),
        ("Acme", "but predicted ends after document x"),
    ],
)
def test_the_place_where_the_texts_differ(text, message):
    with pytest.raises(InputError, match=message):
        score(LABELLED / "spert.json", [Document("w", "Inés Vidal moved to São Paulo."), Document("x", text)])


@pytest.mark.parametrize(("name", "message"), [("moves.conll", "both gold and"), ("spert.json", "Only a column")])
def test_gold_alone_cannot_be_scored(name, message):
    with pytest.raises(InputError, match=message):
        score(LABELLED / name)


def test_classes_that_never_meet_give_a_warning():
    with pytest.warns(InputWarning, match="gold has Peop, and the predictions have PER"):
        assert score(write("t.conll", "Bo B-Peop B-PER\n")).entities.micro.f1 == 0


def test_the_score_command():
    result = CliRunner().invoke(app, ["score", str(LABELLED / "spert.json"), str(LABELLED / "brat")])
    assert [line.split()[2:] for line in result.stdout.splitlines() if line.startswith("all")] == [
        ["100.00"] * 3 + [count] * 3 for count in "422"
    ]
    piped = CliRunner().invoke(app, ["score", "-"], input="a B-X B-X\nb O B-X\n")
    assert piped.stdout.splitlines()[1].split() == ["X", "50.00", "100.00", "66.67", "1", "2", "1"]


COUPLE = Document(0, "Ann wed Bo", [Span(0, 3, "person", "Ann"), Span(8, 10, "person", "Bo")])


def with_relations(*relations):
    return Document(0, COUPLE.text, COUPLE.spans, [Relation(*each) for each in relations])


def test_a_pair_that_is_marked_unrelated_is_no_miss():
    gold, predicted = with_relations((0, 1, "wed"), (1, 0, "no_relation")), with_relations((0, 1, "wed"))
    assert fstpattern.score(gold, predicted).relations.micro == (1, 1, 1)


def test_a_symmetric_relation_counts_either_way_with_its_schema():
    gold, predicted = with_relations((1, 0, "wed")), with_relations((0, 1, "wed"))
    schema = Schema(["person"], [RelationType("wed", [("person", "person")], True)])
    assert [fstpattern.score(gold, predicted, schema=each).relations.micro.f1 for each in (None, schema)] == [0, 1]


def test_an_added_column_is_the_prediction_even_if_its_classes_look_like_chunks(tmp_path):
    (tmp_path / "gold.conll").write_text("Accel B-VC\nAnn B-PER\nBo B-PER\n")
    (tmp_path / "tagged.conll").write_text("Accel B-VC B-VC\nAnn B-PER O\nBo B-PER O\n")
    assert fstpattern.score(tmp_path / "gold.conll", tmp_path / "tagged.conll").entities.micro == (1, 1, 3)


def test_our_json_is_read_as_utf_8_beside_gold_in_another_encoding(tmp_path):
    (gold := tmp_path / "gold.conll").write_text("España B-LOC\n", "latin-1")
    fstpattern.convert(gold, tmp_path / "out.jsonl", encoding="latin-1")
    assert fstpattern.score(gold, tmp_path / "out.jsonl", encoding="latin-1").entities.micro.f1 == 1
