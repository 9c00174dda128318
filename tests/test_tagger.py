import json
import pickle
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fstpattern
from er.annotations import Entity
from fstpattern import Document, InputError, InputWarning, Span, Tagger
from fstpattern.tagger import blocks, streaming
from tests.conftest import FIXTURES, files_of
from tests.stories import NAMES, ONE_WORD_NAMES, TELLING, VAGUE, f1, part_of, stories

SEEN, UNSEEN = part_of(NAMES, 0, 100), part_of(NAMES, 100)
SENTENCE = "The mayor of Quilmo thanked Dora Vasek warmly."


@pytest.fixture(scope="module")
def tagger():
    corpus = [each.text for each in stories(300, NAMES, seed=1)]
    return Tagger.fit(stories(40, SEEN), lists=part_of(NAMES, 50, 200), corpus=corpus)


def labelled(*sentences):
    """One document for each, in which "[a b]X" is a span of class X and spaces part the tokens."""
    documents = []
    for number, sentence in enumerate(sentences):
        tokens, entities = [], []
        for inside, label, word in re.findall(r"\[(.*?)\](\w+)|(\S+)", sentence):
            entities += [Entity(len(tokens), len(tokens) + len(inside.split()), label)] if inside else []
            tokens += inside.split() or [word]
        documents.append(Document.from_tokens(number, [tokens], entities))
    return documents


def test_it_finds_names_that_it_never_saw(tagger):
    assert [span[:4] for span in tagger(SENTENCE)] == [(13, 19, "town", "Quilmo"), (28, 38, "person", "Dora Vasek")]
    assert all(0.5 < span.confidence <= 1 for span in tagger(SENTENCE))
    assert f1(tagger, stories(50, UNSEEN, seed=3)) > 0.98


@pytest.mark.parametrize("help", ["lists", "corpus"])
def test_lists_or_a_corpus_settle_what_the_sentence_leaves_open(help):
    training = stories(150, part_of(ONE_WORD_NAMES, 0, 150), VAGUE, sentences=1)
    test = stories(200, part_of(ONE_WORD_NAMES, 150), VAGUE, seed=1, sentences=1)
    helps = {"lists": ONE_WORD_NAMES, "corpus": [each.text for each in stories(2000, ONE_WORD_NAMES)]}
    assert f1(Tagger.fit(training), test) < 0.7
    assert f1(Tagger.fit(training, **{help: helps[help]}), test) > 0.95


def test_word_classes_from_a_thinned_corpus_still_help(monkeypatch):
    monkeypatch.setattr("fstpattern.tagger.class_learning.MOST_MENTIONS", 6000)
    corpus = [each.text for each in stories(2000, ONE_WORD_NAMES)]
    tagger = Tagger.fit(stories(150, part_of(ONE_WORD_NAMES, 0, 150), VAGUE, sentences=1), corpus=corpus)
    assert f1(tagger, stories(200, part_of(ONE_WORD_NAMES, 150), VAGUE, seed=1, sentences=1)) > 0.9


def test_a_list_that_was_made_from_the_labels_is_not_trusted_too_far():
    frames = [*TELLING, "They talked about Tax Day and Easter.", "Then Monday came."]
    training = stories(60, part_of(ONE_WORD_NAMES, 0, 200), frames, sentences=2)
    lists = {label: [s.text for each in training for s in each.spans if s.label == label] for label in NAMES}
    tagger, strangers = Tagger.fit(training, lists=lists), stories(40, part_of(ONE_WORD_NAMES, 200), seed=1)

    def least_confidence(tagger):
        return min(span.confidence for each in tagger.predict(strangers) for span in each.spans)

    assert least_confidence(tagger) > least_confidence(Tagger.fit(training)) - 0.05
    assert 'in the list "town"' in [
        each.feature for each in tagger.explain(f"We drove north to {lists['town'][0]} on Friday.")[0].reasons
    ]


def test_a_mention_learns_from_another_in_its_document_and_not_from_the_next_document():
    def told_then_vague(names):
        frames = {"person": "The judge asked {person} to speak.", "town": "We drove north to {town} today."}
        pairs = [(label, name) for label, own in names.items() for name in own]
        return [
            each
            for label, name in pairs
            for each in stories(1, {label: [name]}, [f"{frames[label]} They talked about {{{label}}}."], sentences=1)
        ]

    tagger = Tagger.fit(told_then_vague(part_of(ONE_WORD_NAMES, 0, 60)))
    assert f1(tagger, told_then_vague(part_of(ONE_WORD_NAMES, 200))) > 0.98
    vague = "They talked about Quilmo."
    assert list(tagger.predict(["We drove north to Quilmo today.", vague]))[1].spans == tagger(vague)


def test_tokens_raw_text_documents_and_an_index_give_the_same_spans(tagger, tmp_path):
    texts = [f"Ünï 🙂 {each.text}" for each in stories(20, UNSEEN)]
    expected = [document.spans for document in tagger.predict(texts)]
    split = list(tagger.predict(texts, tokens=True))
    assert [each.spans for each in tagger.predict(split)] == expected
    assert [each.spans for each in tagger.predict(fstpattern.index(texts, tmp_path / "index"))] == expected
    tokens = [[[token.word for token in sentence] for sentence in fstpattern.tokenize(text)] for text in texts]
    assert [[span[2:] for span in each.spans] for each in tagger.predict(tokens)] == [
        [span[2:] for span in spans] for spans in expected
    ]


def test_results_do_not_depend_on_batches_blocks_or_threads(tagger, monkeypatch):
    texts = [each.text for each in stories(60, NAMES, TELLING + VAGUE)]
    alone = list(map(tagger, texts))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pickle.loads(pickle.dumps(tagger)), texts)) == alone
    assert [each.spans for each in tagger.predict(texts)] == alone
    monkeypatch.setattr(streaming, "BATCH_CHARACTERS", 1500)
    monkeypatch.setattr(blocks.blocks_of, "__defaults__", (90,))
    assert [each.spans for each in tagger.predict(iter(texts), jobs=3)] == alone


def test_it_streams(tagger, monkeypatch):
    def endless():
        while True:
            yield SENTENCE

    monkeypatch.setattr(streaming, "BATCH_CHARACTERS", 1000)
    assert next(tagger.predict(endless())).spans == tagger(SENTENCE)


@pytest.mark.parametrize("document", [f"{SENTENCE} " * 30, [SENTENCE.replace(".", " .").split()] * 30])
def test_a_long_document_comes_back_whole(tagger, monkeypatch, document):
    (whole,) = tagger.predict([document], tokens=True, confidence=False)
    monkeypatch.setattr("fstpattern.text.documents.PASSAGE_CHARACTERS", 200)
    monkeypatch.setattr(streaming, "BATCH_CHARACTERS", 300)
    assert list(tagger.predict([document], tokens=True, confidence=False)) == [whole]
    assert len(whole.spans) == 60


PIECES = st.sampled_from(["Dora", "Vasek", "Port Oro", "to", "mayor of", ".", "-", "", " ", "\n\n", "İ", "\ud83d"])


@given(st.lists(st.lists(PIECES | st.text(max_size=3), max_size=12), max_size=4), st.booleans())
def test_spans_are_in_order_and_at_their_offsets_in_any_text(tagger, documents, as_tokens):
    found = list(tagger.predict(documents if as_tokens else list(map(" ".join, documents))))
    assert [each.text for each in found] == list(map(" ".join, documents))
    for each in found:
        edges = [edge for span in each.spans for edge in span[:2]]
        assert edges == sorted(edges)
        assert all(span.text == each.text[span.start : span.end] and span.text.strip() for span in each.spans)


def test_a_very_long_token_keeps_its_offsets(tagger):
    name = "Q" + "ü" * 400
    assert tagger(["We", "drove", "north", "to", name, "on", "Friday", "."])[0][:2] == (18, 419)


@pytest.mark.parametrize(
    ("sentence", "text", "tokens"),
    [
        ("[IL - 2]X rose 0 . 5 in Crohn ' s cases .", "IL-6 fell 1.5 in Bell's.", "IL - 6 fell 1 . 5 in Bell ' s ."),
        ("[Oslo-based]X firms rose 1/2 - a lot .", "Lima-led 3/4 - or a/b.", "Lima-led 3/4 - or a / b ."),
        ("[Dr . Roth]X kam am 3. Mai .", "Dr. Li kam am 3. Juni um 4. Er", "Dr . Li kam am 3. Juni um 4 . Er"),
        ("[FC. Oro]X won ==== .", "FC. Lima won == 3.", "FC. Lima won == 3 ."),
        ("[IL - 2]X in Crohn ' s & co .", "Bell’s IL‑6 caf&eacute;", "Bell ’ s IL ‑ 6 caf&eacute;"),
        ("[Oslo-based]X firms rose .", "Lima‑led or a--b", "Lima‑led or a -- b"),
        ("[北 京]X 很 大 也 很 美", "上海很大ABC", "上 海 很 大 ABC"),
    ],
)
def test_raw_text_is_split_as_the_training_data_was(sentence, text, tokens, tmp_path):
    Tagger.fit(labelled(*[sentence] * 5)).save(tmp_path / "model")
    (document,) = Tagger.load(tmp_path / "model").predict([text], tokens=True)
    assert document.words() == tokens.split()


def test_any_class_name_works_and_nothing_need_be_outside(tmp_path):
    label = "né à-B\t<x>"
    documents = [replace(each, spans=[each.spans[0]._replace(label=label)]) for each in labelled("[Ann Lee]X")]
    Tagger.fit(documents, lists={label: ["Ann Lee"]}).save(tmp_path / "model")
    tagger = Tagger.load(tmp_path / "model")
    assert [span[:3] for span in tagger("Ann Lee")] == [(0, 7, label)]
    assert all(0 <= span.confidence <= 1 for span in tagger("One two three"))


def test_overlapping_spans_are_not_dropped_silently():
    spans = [Span(0, 13, "org", "Bank of Japan"), Span(8, 13, "place", "Japan")]
    with pytest.warns(InputWarning, match="1 span that a longer"):
        assert Tagger.fit([Document(0, "Bank of Japan cut rates.", spans)]).labels == ["org"]


@pytest.mark.parametrize("documents", [[], [Document(0, "No names here.")]])
def test_data_with_no_span_is_refused(documents):
    with pytest.raises(InputError, match="no classes"):
        Tagger.fit(documents)


def test_dev_data_trades_precision_for_recall():
    training = labelled(*["We saw [Ann]X today"] * 4, *["We saw Ann today"] * 6)
    dev = labelled("We saw [Ann]X today")
    assert (f1(Tagger.fit(training), dev), f1(Tagger.fit(training, dev=dev), dev)) == (0, 1)


def test_an_explanation_names_the_evidence(tagger):
    name = NAMES["town"][101]
    ((span, reasons),) = tagger.explain(f"We drove north to {name} on Friday.")
    weights = {reason.feature: reason.weight for reason in reasons}
    assert span.text == name and {reason.token for reason in reasons} == {name}
    assert weights['in the list "town"'] > 0 and weights["word at -1"] > 0 and weights["name's corpus patterns"] > 0
    assert 'in the list "person"' not in weights


def test_a_saved_model_stands_alone_and_training_repeats(tagger, tmp_path):
    tagger.save(tmp_path / "one")
    corpus = [each.text for each in stories(300, NAMES, seed=1)]
    Tagger.fit(stories(40, SEEN), lists=part_of(NAMES, 50, 200), corpus=corpus, jobs=1).save(tmp_path / "two")
    assert files_of(tmp_path / "one") == files_of(tmp_path / "two")
    loaded = Tagger.load(tmp_path / "one")
    loaded.save(tmp_path / "one")
    assert pickle.loads(pickle.dumps(loaded))(SENTENCE) == tagger(SENTENCE)


def test_damage_to_any_file_of_a_model_is_an_error(tagger, tmp_path):
    tagger.save(model := tmp_path / "model")
    for name, content in files_of(model).items():
        for damaged in (b"", content[:-9], content[:-9] + bytes([content[-9] ^ 1]) + content[-8:]):
            (model / name).write_bytes(damaged)
            with pytest.raises(InputError, match="damaged"):
                Tagger.load(model)
        (model / name).write_bytes(content)
    shutil.rmtree(model / "weights")
    with pytest.raises(InputError, match="missing"):
        Tagger.load(model)


def test_a_tagger_of_format_1_gives_what_it_gave():
    tagger = Tagger.load(FIXTURES / "format-1/tagger")
    expected = json.loads((FIXTURES / "format-1/tagger.expected.json").read_text("utf-8"))
    assert [list(span) for span in tagger(expected["text"])] == expected["spans"]


@pytest.mark.parametrize(
    ("frame", "towns"),
    [("我在{town}工作。", ["北京", "上海", "广州"]), ("나는 {town}에서 일한다.", ["서울", "부산", "대구"])],
)
def test_names_inside_the_words_of_a_script_without_case_are_found_in_raw_text(frame, towns):
    tagger = Tagger.fit(stories(20, {"town": towns[:2]}, [frame], sentences=1))
    assert [span.text for span in tagger(frame.format(town=towns[2]))] == [towns[2]]


def test_spans_that_raw_text_could_never_have_get_a_warning():
    with pytest.warns(InputWarning, match='4 of 4 spans start or end inside a token.*"Oslo"'):
        Tagger.fit(stories(4, {"town": ["Oslo"]}, ["Asun {town}ssa nyt."], sentences=1))


def test_one_document_stands_for_a_list_of_one(tagger):
    (document,) = stories(1, UNSEEN)
    assert fstpattern.score(document, next(tagger.predict(document))).entities.micro.f1 == 1


def test_what_is_no_labelled_data_is_refused_by_name():
    with pytest.raises(InputError, match="DataFrame"):
        Tagger.fit(pandas.DataFrame({"text": ["Ann left."]}))
    with pytest.raises(InputError, match=r"fstpattern\.Span"):
        Tagger.fit([Document(0, "Ann left.", [(0, 3, "person")])])
