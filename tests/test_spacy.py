import json
import shutil
import subprocess
import sys

import pytest

import fstpattern
from fstpattern import InputError, Span, Tagger
from tests.stories import NAMES, part_of, stories

spacy = pytest.importorskip("spacy")

STRANGERS = stories(12, part_of(NAMES, 150), seed=1)


def ruler_of(run, folder, language="en"):
    (path,) = fstpattern.export(run, folder, format="spacy")
    nlp = spacy.blank(language)
    nlp.add_pipe("entity_ruler").from_disk(path)
    return nlp


def entities(doc):
    return [(entity.start_char, entity.end_char, entity.label_) for entity in doc.ents]


AWKWARD = ["IL-2", "Procter & Gamble", "AT&T", "U.S.", "Moody's", "O'Brien", "Guinea-Bissau", "St. Louis", "Apple Inc."]
AWKWARD += ["Côte d'Ivoire", "vitamin D", "2,4-D", "New York"]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    text = [f"They spoke of {name} again." for name in [*AWKWARD, "Zorb"]]
    run = fstpattern.expand(text, {"thing": AWKWARD}, grammar="english")
    return ruler_of(run, tmp_path_factory.mktemp("export"))


@pytest.mark.parametrize(
    "written", [*AWKWARD, "Zorb", "Moody’s", "Côte d’Ivoire", "New\nYork", "New\r\nYork", "New\xa0York", "AT&amp;T"]
)
@pytest.mark.parametrize("frame", ["Then {} won.", "({})", "“{}”, she said."])
def test_a_name_matches_under_spacys_tokenizer(awkward, written, frame):
    assert [entity.text for entity in awkward(frame.format(written)).ents] == [written]


def test_a_period_is_taken_only_where_spacy_will_not_part_with_it(awkward):
    doc = awkward("Take vitamin D. Go to New York.")
    assert [(each.text, each.ent_id_) for each in doc.ents] == [("vitamin D.", "vitamin D"), ("New York", "New York")]


def test_decisions_count_and_a_name_has_one_class(saved, tmp_path):
    (saved / "decisions.tsv").write_text("class\tname\tdecision\ncountry\tKenya\treject\ncity\tNew Zealand\taccept\n")
    doc = ruler_of(saved, tmp_path / "out")("France, Kenya, Nairobi and New Zealand")
    assert {each.text: each.label_ for each in doc.ents} == {
        "France": "country",
        "Nairobi": "city",
        "New Zealand": "city",
    }
    phrases = [json.loads(line)["pattern"] for line in (tmp_path / "out/patterns.jsonl").read_text().splitlines()]
    assert len(phrases) == len(set(phrases))


def test_the_language_is_the_runs(tmp_path):
    text = [f"Sie fuhren nach {name} zurück." for name in ("Baden-Württemberg", "Schalke 04", "Hessen")]
    run = fstpattern.expand(text, {"ort": ["Baden-Württemberg", "Schalke 04"]}, grammar="german")
    doc = ruler_of(run, tmp_path / "out", "de")("Baden-Württemberg mag Schalke 04.")
    assert [each.text for each in doc.ents] == ["Baden-Württemberg", "Schalke 04."]


@pytest.fixture(scope="module")
def tagger():
    return Tagger.fit(stories(60, part_of(NAMES, 0, 150)))


@pytest.fixture
def nlp(tagger, tmp_path):
    tagger.save(tmp_path / "tagger")
    made = spacy.blank("en")
    made.add_pipe("fstpattern", config={"model": str(tmp_path / "tagger")})
    return made


@pytest.mark.parametrize("options", [{"batch_size": 5}, {"batch_size": 5, "n_process": 2}])
def test_the_component_gives_the_taggers_spans(nlp, tagger, options):
    texts = ["", *(each.text for each in STRANGERS), " \n"]
    docs = list(nlp.pipe(texts, **options))
    assert list(map(entities, docs)) == [[span[:3] for span in tagger(text)] for text in texts]
    assert entities(nlp(texts[1])) == entities(docs[1]) == [span[:3] for span in STRANGERS[0].spans]
    assert list(docs[1].spans["fstpattern"].attrs["scores"]) == [span.confidence for span in tagger(texts[1])]


def test_entities_that_are_set_stay(nlp):
    first, *others = STRANGERS[0].spans
    word = first.text.split()[0]
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "OWN", "pattern": word}])
    doc = nlp(STRANGERS[0].text)
    assert entities(doc) == [(first.start, first.start + len(word), "OWN"), *(span[:3] for span in others)]
    assert doc.spans["fstpattern"][0].text == first.text


@pytest.mark.parametrize(("widen", "expected"), [(True, ["Acme Inc.", "Bonn/Köln2"]), (False, ["Acme Inc."])])
def test_spans_that_end_inside_spacys_tokens(widen, expected):
    class Fixed:
        def predict(self, texts, jobs):
            spans = [Span(0, 8, "org", "Acme Inc", 0.9), Span(13, 17, "a", "Bonn", 0.6), Span(18, 22, "b", "Köln", 0.8)]
            return [fstpattern.Document(0, texts[0], spans)]

    nlp = spacy.blank("en")
    nlp.add_pipe("fstpattern", config={"widen": widen}).tagger = Fixed()
    doc = nlp(spacy.tokens.Doc(nlp.vocab, ["Acme", "Inc.", "of", "Bonn/Köln2"]))
    assert [(each.text, each.label_) for each in doc.ents] == list(zip(expected, ["org", "b"], strict=False))


def test_a_saved_pipeline_stands_alone_and_needs_no_import(nlp, tmp_path):
    nlp.to_disk(tmp_path / "pipeline")
    nlp.to_disk(tmp_path / "pipeline")
    data = nlp.to_bytes()
    shutil.rmtree(tmp_path / "tagger")
    code = (
        "import spacy, sys; spacy.blank('en'); assert 'numba' not in sys.modules;"
        "print([e.text for e in spacy.load(sys.argv[1])(sys.argv[2]).ents])"
    )
    arguments = [sys.executable, "-c", code, tmp_path / "pipeline", STRANGERS[0].text]
    assert subprocess.check_output(arguments, text=True).strip() == str([span.text for span in STRANGERS[0].spans])
    copy = spacy.util.load_model_from_config(nlp.config).from_bytes(data)
    assert entities(copy(STRANGERS[0].text)) == [span[:3] for span in STRANGERS[0].spans]
    assert copy.pipe_labels == {"fstpattern": ["person", "town"]}


def test_a_component_without_a_model_says_so():
    nlp = spacy.blank("en")
    nlp.add_pipe("fstpattern")
    with pytest.raises(InputError, match="has no tagger"):
        nlp("Peru")


def test_its_spans_stay_on_their_text_when_tokens_are_merged(nlp):
    text = " ".join(each.text for each in STRANGERS)
    doc = nlp(text)
    before = [(span.text, span.label_) for span in doc.spans["fstpattern"]]
    nlp.add_pipe("merge_entities")
    doc = nlp(text)
    assert any(" " in token.text for token in doc)
    for each in (nlp(text), nlp(text).copy(), spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(text).to_bytes())):
        assert [(span.text, span.label_) for span in each.spans["fstpattern"]] == before
    assert [text[each["start"] : each["end"]] for each in doc.to_json()["spans"]["fstpattern"]] == [
        n for n, _ in before
    ]


def test_it_is_scored_as_spacys_own_recogniser_is(nlp, tagger):
    gold = [{"entities": [span[:3] for span in each.spans]} for each in STRANGERS]
    examples = [spacy.training.Example.from_dict(nlp.make_doc(a.text), b) for a, b in zip(STRANGERS, gold, strict=True)]
    expected = fstpattern.score(STRANGERS, tagger.predict([each.text for each in STRANGERS])).entities.micro.f1
    assert nlp.evaluate(examples)["ents_f"] == pytest.approx(expected)


def test_a_failure_goes_to_the_error_handler():
    nlp, failures = spacy.blank("en"), []
    nlp.add_pipe("fstpattern")
    with pytest.raises(InputError, match="has no tagger"):
        list(nlp.pipe(["a"]))
    nlp.set_error_handler(lambda name, component, docs, error: failures.append((name, len(docs))))
    assert (list(nlp.pipe(["a", "b"])), failures) == ([], [("fstpattern", 2)])
