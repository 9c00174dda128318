"""Labelled data as other tools write it, with offsets that count as those tools count."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fstpattern
from fstpattern import Document, InputError, InputWarning, Span
from tests.conftest import FIXTURES
from tests.saving import parquet, workbook, write

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

TOKENS, TAGS = ["Ivo", "Brandt", "runs", "Tarn", "."], ["B-PER", "I-PER", "O", "B-ORG", "O"]
FOUND = [("Ivo Brandt", "PER"), ("Tarn", "ORG")]
TEXT = "Ivo Brandt runs Tarn."
NAMES = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"


def spans(name, content):
    content = content if isinstance(content, str | bytes) else json.dumps(content)
    return [[(span.text, span.label) for span in each.spans] for each in fstpattern.read_labelled(write(name, content))]


def relations(name):
    return [
        (each.spans[head].text, label, each.spans[tail].text)
        for each in fstpattern.read_labelled(name)
        for head, tail, label, _ in each.relations
    ]


def marked(start, end, label, **more):
    return {"start": start, "end": end, "labels": [label], **more}


def task(data, **by_tag):
    results = [{"to_name": tag, "type": "labels", "value": value} for tag, value in by_tag.items()]
    return [{"data": data, "annotations": [{"result": results}]}]


ROWS = [(number // 5 + 1, token, tag) for number, (token, tag) in enumerate(zip(TOKENS * 2, TAGS * 2, strict=True))]


def table(header, row, end="\n"):
    return end.join(
        [*filter(None, [header]), *(row.format(n, *each, "" if n % 5 else each[0]) for n, each in enumerate(ROWS))]
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", table(",sentence_id,words,labels", "{0},{1},{2},{3}")),
        ("t.csv", table("Sentence #,Word,POS,Tag", "{4},{2},NN,{3}", "\r\r\n")),
        ("t.csv", table("My labels\n\nNER;Text;Token;Sent", "{3};All of it;{2};s{1}")),
        ("t.tsv", table("tag\tlemma\tword\tentity\tdoc_id", "NN\tx\t{2}\t{3}\t{1}")),
        ("t.csv", table("", "{0},{1},{2},{3}")),
        ("t.tsv", table("sid\tword\ttag", "{1}\t{2}\t{3}")),
        ("t.csv", table("doc_id,sentence_id,word,tag", "1,{4},{2},{3}", "\n,,,\n")),
        ("t.tsv", table("", "s{1}\t{2}\t{3}")),
        ("t.conll", "".join(f"{token}\t{tag}\r\r\n" + "\r\r\n" * (token == ".") for _, token, tag in ROWS)),
        ("t.xlsx", workbook(labels=[("sentence", "token", "label"), *ROWS])),
    ],
    ids=lambda value: str(value)[:25],
)
def test_columns_give_their_tokens_tags_and_sentences(name, content):
    assert spans(name, content) == [FOUND, FOUND]
    assert [each.words() for each in fstpattern.read_labelled(name)] == [TOKENS, TOKENS]


FEATURES = {"ner_tags": {"feature": {"names": ["O", "B-PER", "I-PER", "B-ORG"], "_type": "ClassLabel"}}, "id": {}}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.jsonl", {"tokens": TOKENS, "pos_tags": [1] * 5, "ner_tags": TAGS}),
        ("t.json", [{"words": TOKENS, "labels": ["PER", "PER", "O", "ORG", "O"]}]),
        (
            "t.parquet",
            parquet(
                {"huggingface": json.dumps({"info": {"features": FEATURES}})},
                tokens=[TOKENS],
                ner_tags=[[1, 2, 0, 3, 0]],
            ),
        ),
        ("t.json", [{"tokenized_text": TOKENS, "ner": [[0, 1, "PER"], [3, 3, "ORG"]]}]),
        (
            "t.json",
            [{"body": TEXT, "id": 1, "who": [marked(0, 10, "PER")], "what": [marked(16, 20, "ORG", text="Tarn")]}],
        ),
        (
            "t.json",
            task(
                {"head": "Ivo Brandt is back", "body": "He runs Tarn."},
                head=marked(0, 10, "PER"),
                body=marked(8, 12, "ORG"),
            ),
        ),
        (
            "t.json",
            task(
                {"a": "Ivo Brandt is back", "b": "He runs Tarn."},
                x=marked(0, 10, "PER", text="Ivo Brandt"),
                y=marked(8, 12, "ORG", text="Tarn"),
            ),
        ),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_format_gives_its_spans(name, content):
    assert spans(name, content) == [FOUND]


def test_gliner_has_relations_in_two_ways():
    glirel = {"head": {"position": [3, 3]}, "tail": {"position": [0, 1]}, "relation_text": "led by"}
    spans(
        "t.json", [{"tokenized_text": TOKENS, "ner": [[0, 1, "a"], [3, 3, "b"]], "relations": [[0, 1, "runs"], glirel]}]
    )
    assert relations("t.json") == [("Ivo Brandt", "runs", "Tarn"), ("Tarn", "led by", "Ivo Brandt")]


def test_pubtator_relates_mentions_in_one_sentence_or_else_the_nearest():
    rows = [
        "0\t7\tCodeine\tDrug\tD1",
        "14\t20\tnausea\tIll\tD2|D9",
        "30\t37\tcodeine\tDrug\tD1",
        "39\t43\tRash\tIll\tD3",
    ]
    article = "5|t|Codeine gives nausea.\n5|a|We gave codeine. Rash came.\n"
    content = (
        article + "".join(f"5\t{row}\n" for row in (*rows, "CID\tD1\tD2", "CID\tD1\tD3\tNovel")) + "\n6|t|None.\n6|a|\n"
    )
    assert [len(own) for own in spans("t.txt", content)] == [4, 0]
    assert relations("t.txt") == [("Codeine", "CID", "nausea"), ("codeine", "CID", "Rash")]
    assert fstpattern.index("t.txt", "index").documents == 2


def test_webanno_has_stacked_spans_parts_of_tokens_and_relations():
    content = f"""#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|coarseValue|PosValue
#T_SP={NAMES}|identifier|value
#T_RL=webanno.custom.Link|label|BT_{NAMES}


#Text=😀 Ivo Brandt
1-1|0-2|😀|*|X|_|_|_|_|
1-2|3-6|Ivo|*|N|*[1]!*|PER[1]!FIRST\\_NAME|_|_|
1-3|7-13|Brandt|*|N|*[1]|PER[1]|_|_|

#Text=Tarner \\[x\\]
2-1|15-21|Tarner|*|N|_|_|_|_|
2-1.1|15-19|Tarn|_|_|*|ORG|runs|1-2[1_0]|
2-2|22-25|\\[x\\]|*|X|_|_|_|_|
"""
    content = re.sub(r"(?m)^\d.*", lambda row: row[0].replace("|", "\t").replace("!", "|"), content)
    assert spans("t.tsv", content) == [[("Ivo Brandt", "PER"), ("Ivo", "FIRST_NAME"), ("Tarn", "ORG")]]
    assert relations("t.tsv") == [("Ivo Brandt", "runs", "Tarn")]
    assert next(fstpattern.read_labelled("t.tsv")).sentences() == [["😀", "Ivo", "Brandt"], ["Tarner", "[x]"]]


def test_prodigys_passes_over_one_text_are_one_document():
    def record(text, key, start, end, label):
        return json.dumps({"text": text, "_input_hash": key, "spans": [{"start": start, "end": end, "label": label}]})

    passes = [record(TEXT, 1, 16, 20, "ORG"), record("Oro", 2, 0, 3, "LOC"), record(TEXT, 1, 0, 10, "PER")]
    assert spans("t.jsonl", "\n".join([*passes, passes[0]])) == [FOUND, [("Oro", "LOC")]]


COUNTS = {
    "as they are": len,
    "CR LF as one": lambda text: len(text.replace("\r\n", "\n")),
    "UTF-16 units, and CR LF as one": lambda text: len(text.replace("\r\n", "\n").encode("utf-16-le")) // 2,
    "bytes": lambda text: len(text.encode()),
}


@pytest.mark.parametrize("count", COUNTS)
def test_offsets_are_read_as_their_tool_counted(count):
    text = "Grüße 😀,\r\n\r\nwe\r\nmet Ivo Brandt\r\nat Tarn today.\r\n"
    edges = [(text.index(name), text.index(name) + len(name), label) for name, label in FOUND]
    labels = [[COUNTS[count](text[:start]), COUNTS[count](text[:end]), label] for start, end, label in edges]
    assert spans("t.jsonl", {"text": text, "label": labels}) == [FOUND]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.jsonl", {"text": f"Now {TEXT}", "label": [[0, 10, "PER"], [16, 20, "ORG"]]}, "line 1: .*not for this text"),
        ("t.jsonl", {"text": f"So {TEXT}", "label": [[0, 10, "PER"]]}, "line 1: .*not for this text"),
        (
            "t.jsonl",
            {"text": "Ivo Brandt runs Tarn in Oro", "label": [[0, 9, "a"], [16, 19, "b"], [24, 26, "c"]]},
            "end each span after",
        ),
        (
            "t.json",
            task({"text": "/data/upload/1/a-notes.txt"}, text=marked(0, 9, "PER")),
            "record 1: .*address of a file",
        ),
        ("t.json", [{"text": "https://example.org/a.txt?k=s3cret", "label": [marked(0, 5, "a")]}], "address of a file"),
        ("t.jsonl", {"tokens": TOKENS, "ner_tags": [1, 2, 0, 3, 0]}, "line 1: .*has numbers"),
        ("t.jsonl", {"tokens": TOKENS, "ner_tags": TAGS[1:]}, "4 tags for 5 tokens"),
        ("t.csv", "text,ent_iob,ent_type\nBo,B,PER\nran,O,\n", "a column each"),
        ("t.conll", "text\tlabels\nBo Lind ran\tB-PER I-PER O\n", "line 2: "),
        ("t.csv", "word,tag\nBo,B-PER\nran,\noff,\n", "line 3: "),
        ("t.csv", "word,tag\nBo,B-PER\n,O\nran,O\n", "line 3: no token"),
        ("t.txt", "5|t|Codeine.\n5|a|No.\n5\t1\t8\tCodeine\tDrug\n", "line 3: the span 1:8 should be"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_labels_that_do_not_fit_are_refused_by_every_command(name, content, message):
    write(name, content if isinstance(content, str) else json.dumps(content))
    for use in (fstpattern.Tagger.fit, fstpattern.read_sentences, fstpattern.Graph.of):
        with pytest.raises(InputError, match=f"^{name}.*{message}"):
            use(name)
    with pytest.raises(InputError, match=message):
        fstpattern.convert(name, "out.conll")
    with pytest.raises(InputError, match=message):
        fstpattern.score(name, name)
    assert not Path("out.conll").exists()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("我读了《红楼梦》。", "《红楼梦》"),
        ('Hi\nI read "Oro" today', '"Oro"'),
        ("서울\n삼성전자(주)는", "삼성전자(주)"),
    ],
)
def test_offsets_that_are_right_are_never_moved(text, name):
    assert spans("t.jsonl", {"text": text, "label": [[text.index(name), text.index(name) + len(name), "a"]]}) == [
        [(name, "a")]
    ]


def test_one_slip_among_many_spans_refuses_no_file():
    labels = [[0, 3, "a"], [4, 10, "a"], [10, 19, "b"], [22, 25, "a"], [26, 32, "a"]]
    with pytest.warns(InputWarning, match="1 span with an edge inside a word.*' runs Tar'"):
        assert len(spans("t.jsonl", {"text": f"{TEXT} {TEXT}", "label": labels})[0]) == 5


def test_other_lists_beside_tokens_are_not_taken_for_tags():
    entities = [{"start": 0, "end": 2, "type": "PER"}, {"start": 3, "end": 4, "type": "ORG"}]
    assert spans("t.json", [{"tokens": TOKENS, "tags": ["NNP"] * 4 + ["O"], "entities": entities}]) == [FOUND]
    assert spans("t.json", [{"text": TEXT, "tokens": TOKENS, "label": []}]) == [[]]


def test_json_min_gives_each_task_once():
    first = {"text": TEXT, "id": 1, "annotation_id": 1, "label": [marked(0, 10, "PER")]}
    with pytest.warns(InputWarning) as caught:
        assert spans("t.json", [first, first | {"annotation_id": 2}, {"text": "Oro", "id": 2}]) == [FOUND[:1]]
    assert len(caught) == 2


def test_a_header_says_which_column_is_predicted():
    write("t.csv", "word,pred,gold\nBo,B-a,B-a\nand,O,O\nAl,O,B-a\n")
    micro = fstpattern.score("t.csv").entities.micro
    assert (micro.precision, micro.recall) == (1, 0.5)


def test_a_name_inside_a_word_is_kept_and_reported():
    with pytest.warns(InputWarning, match="2 spans with an edge inside a word"):
        found = spans("t.jsonl", {"text": "Berliner and New Yorkers met", "label": [[0, 6, "a"], [13, 21, "a"]]})
    assert found == [[("Berlin", "a"), ("New York", "a")]]


@given(st.lists(st.tuples(st.sampled_from(["Ivo", "é", "#", "1"]), st.sampled_from([None, "a", "b c"])), min_size=1))
def test_hugging_faces_lists_come_back_as_they_were_written(words):
    plain = Document.from_tokens(1, [[word for word, _ in words]])
    places = zip(plain.tokens.starts.tolist(), plain.tokens.ends.tolist(), words, strict=True)
    own = [Span(start, end, label, word) for start, end, (word, label) in places if label]
    fstpattern.write_labelled([Document(1, plain.text, own, tokens=plain.tokens)], "t.hf.jsonl")
    tags = [f"B-{label}" if label else "O" for _, label in words]
    assert json.loads(Path("t.hf.jsonl").read_text("utf-8")) == {"id": "1", "tokens": plain.words(), "ner_tags": tags}
    assert next(fstpattern.read_labelled("t.hf.jsonl")).spans == own


def test_a_taggers_labels_go_to_hugging_faces_lists():
    tagger, news = fstpattern.Tagger.load(FIXTURES / "format-1/tagger"), FIXTURES / "news.txt"
    assert tagger.tag(news, "t.hf.jsonl") > 0
    assert fstpattern.score(tagger.predict(news), "t.hf.jsonl").entities.micro.f1 == 1
