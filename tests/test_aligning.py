import pytest
from hypothesis import given
from hypothesis import strategies as st

import fstpattern
from er.annotations import Entity
from fstpattern import Document, InputWarning, Relation, Span
from fstpattern.formats.aligning import sentences_of, with_tokens, without_overlaps
from tests.labelled import found, raw_documents, related


def marked(text, *parts, relations=()):
    spans = [Span(text.index(part), text.index(part) + len(part), "X", part) for part in parts]
    return Document("d", text, spans, relations)


def tokens_of(document):
    return [" ".join(sentence.tokens) for sentence in sentences_of(document)]


@given(st.lists(raw_documents(), max_size=4))
def test_texts_are_split_together_as_each_would_be_alone(documents):
    for split in with_tokens(Document(each.id, each.text) for each in documents):
        alone = [[split.text[each.start : each.end] for each in tokens] for tokens in fstpattern.tokenize(split.text)]
        assert [sentence.tokens for sentence in sentences_of(split)] == alone


def test_a_document_longer_than_a_passage(monkeypatch):
    for module in ("text.documents", "formats.splitting"):
        monkeypatch.setattr(f"fstpattern.{module}.PASSAGE_CHARACTERS", 50)
    given = Document.from_tokens(2, [["a b"]])
    long, same, empty = with_tokens([Document(1, "Él llegó tarde.\n" * 20), given, Document(3, "")])
    assert (tokens_of(long), same, tokens_of(empty)) == (["Él llegó tarde ."] * 20, given, [])


@given(raw_documents())
def test_no_span_or_relation_is_lost(document):
    def squeezed(text):
        return "".join(text.replace("\u200b", "").split())

    entities, relations = [], []
    for sentence in sentences_of(document):
        texts = ["".join(sentence.tokens[each.start : each.end]) for each in sentence.entities]
        entities += [(each.label, text) for each, text in zip(sentence.entities, texts, strict=True)]
        relations += [(texts[each.head], each.label, texts[each.tail]) for each in sentence.relations]
    assert sorted(entities) == sorted((label, squeezed(text)) for label, text in found([document]))
    assert sorted(relations) == sorted((squeezed(a), label, squeezed(b)) for a, label, b in related([document]))


def test_a_token_gives_way_to_a_span():
    (sentence,) = sentences_of(marked("The antiTNF drug ", "TNF", " drug "))
    assert (sentence.tokens, sentence.entities) == (
        ["The", "anti", "TNF", "drug"],
        [Entity(2, 3, "X"), Entity(3, 4, "X")],
    )


def test_the_parts_of_a_given_token_keep_its_part_of_speech():
    given = Document.from_tokens("d", [["New York", "is"], ["big"]], pos=["N", "V", "A"])
    first, second = sentences_of(Document("d", given.text, [Span(4, 8, "X", "York")], tokens=given.tokens))
    assert (first.tokens, first.pos, second.pos, second.id) == (["New", "York", "is"], ["N", "N", "V"], ["A"], "d#2")


def test_sentences_join_for_a_span_or_a_relation():
    assert tokens_of(marked("See Yahoo! News now. Go.", "Yahoo! News")) == ["See Yahoo ! News now .", "Go ."]
    document = marked("Al came. He left. Bo came. Go.", "Al", "Bo", relations=[Relation(1, 0, "R")])
    assert tokens_of(document) == ["Al came . He left . Bo came .", "Go ."]
    assert len(tokens_of(next(with_tokens([document], keep_relations=False)))) == 4


def test_a_span_of_white_space_goes_with_a_warning():
    with pytest.warns(InputWarning, match='1 span with no token inside. The first: " " in document d'):
        assert found(with_tokens([marked("a b", " ", "b")])) == [("X", "b")]


def test_the_longest_of_overlapping_spans_stays():
    relations = [Relation(0, 2, "lost"), Relation(2, 1, "kept")]
    with pytest.warns(InputWarning) as caught:
        kept = list(
            without_overlaps([marked("Bank of Peru hired Bo", "Peru", "Bank of Peru", "Bo", relations=relations)])
        )
    assert (found(kept), related(kept)) == ([("X", "Bank of Peru"), ("X", "Bo")], [("Bo", "kept", "Bank of Peru")])
    assert [str(each.message)[:15] for each in caught] == ["Left out 1 span", "Left out 1 rela"]
