import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fstpattern
from fstpattern import InputError, InputWarning
from fstpattern.automata.grammar_files import load_grammar, parse_grammar
from fstpattern.text.tokenized import split_phrases
from tests.conftest import NEWS, names_of


@pytest.mark.parametrize(
    ("grammar", "names", "others"),
    [
        ("english:capitalised", ["Bank of the West", "San Francisco 49ers", "US", "eBay"], ["The", "In Peru", "of X"]),
        ("english:word", ["aspirin", "p53", "5-fluorouracil"], ["was", "Aspirin", "heart disease", "12"]),
        ("english:phrase", ["heart disease", "hepatitis B"], ["the disease"]),
        ("german:capitalised", ["Österreich", "Baden-Württemberg"], ["Über", "Regierung der Türkei"]),
        ("spanish:capitalised", ["Corea del Sur", "El Salvador"], ["En México", "Chile y Perú"]),
        ("neutral:capitalised", ["Нью-Йорк", "Αθήνα"], ["Bank of Peru", "москва"]),
        ("neutral:word", ["北京", "القاهرة"], [","]),
    ],
)
def test_built_in_shapes(grammar, names, others):
    assert load_grammar(grammar).fits(split_phrases(names + others)) == [True] * len(names) + [False] * len(others)


@given(st.text("abAÉ1é-北", min_size=1, max_size=6))
def test_a_rule_agrees_with_a_regular_expression(word):
    shape = parse_grammar('K = (upper | "ab")+ digit? lower* - {A ab}\nname = K', "test").shapes["default"]
    expected = re.fullmatch("([AÉ]|ab)+1?[abé]*", word) and word not in ("A", "ab")
    assert shape.fits([(word,)]) == [bool(expected)]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("K = uper\nname = K", 'line 1: "uper" is no rule'),
        ("# note\nK = (upper\nname = K", r'line 2: a "\(" is not closed'),
        ("K = upper)\nname = K", "closes nothing"),
        ("K = {a b\nname = K", "is not closed"),
        ("K = upper |\nname = K", "ends too early"),
        ('K = upper\nname = K "of" K', "K and D only"),
        ("K = upper", "no rule for name"),
        ("upper", "expected"),
        ("K = " + "(" * 999, "nest"),
    ],
)
def test_a_bad_grammar_is_reported_with_its_line(source, message):
    with pytest.raises(InputError, match=message):
        parse_grammar(source, "test")


def test_a_run_keeps_a_users_grammar(tmp_path):
    grammar = tmp_path / "codes.grammar"
    grammar.write_text("K = digit digit digit\nname = K\n")
    text = ["error 404 came.", "error 500 came.", "error 503 came.", "error 12 came."]
    run = fstpattern.expand(text, {"code": ["404", "500"]}, grammar=grammar)
    run.save(tmp_path / "run")
    grammar.unlink()
    assert names_of(run["code"]) == ["503"]
    assert [mention.name for mention in fstpattern.apply(tmp_path / "run", ["error 418 came."])] == ["418"]


def test_seeds_that_no_shape_fits_are_pointed_out():
    with pytest.warns(InputWarning) as caught:
        fstpattern.expand(NEWS, {"mark": ["the"]})
    assert "--grammar" in str(caught[0].message)


@pytest.mark.parametrize(
    ("sentence", "names", "grammar"),
    [
        ("Die Reise nach {} war für sie zu lang.", ["Polen", "Mexiko", "Österreich"], "german"),
        ("El viaje a {} fue de los más largos.", ["Chile", "Perú", "Corea del Sur"], "spanish"),
        ("Поездка в {} была долгой.", ["Москву", "Казань", "Нижний Новгород"], "neutral"),
        ("נסענו אל {} אתמול.", ["חיפה", "אילת", "עכו"], "neutral"),
    ],
)
def test_the_text_chooses_the_grammar(sentence, names, grammar):
    run = fstpattern.expand([sentence.format(name) for name in names], {"place": names[:2]})
    assert (run.grammar.name, names_of(run["place"])) == (grammar, names[2:])
