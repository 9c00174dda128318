import textwrap
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fstpattern
from fstpattern.automata.symbols import RESERVED
from fstpattern.text.spans import distinct_spans
from fstpattern.text.tokenized import split_phrases
from fstpattern.text.words import fold, spell, to_token, to_word
from tests.conftest import NEWS


def split(text):
    return " | ".join(" ".join(token.word for token in sentence) for sentence in fstpattern.tokenize(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the U.S. economy", "the U.S. economy"),
        ("AT&T and AT&amp;T", "AT&T and AT&T"),
        ("in St. Louis today", "in St. Louis today"),
        ("O'Brien's and O’Brien’s", "O'Brien 's and O'Brien 's"),
        ("IL-2, 2,4-D and the 49ers", "IL-2 , 2,4-D and the 49ers"),
        ("morphine-induced, IL-2-induced", "morphine - induced , IL-2 - induced"),
        ("5-fluorouracil", "5-fluorouracil"),
        ("C++, C#, C++17, C/C++ or a+b, Disney+", "C++ , C# , C++17 , C / C++ or a + b , Disney+"),
        ("PL/I and/or TCP/IP, EUR/USD", "PL/I and / or TCP/IP , EUR / USD"),
        ("#MeToo (@ada) in .NET, ada@b.org #1", "#MeToo ( @ada ) in .NET , ada @ b.org # 1"),
        ("Ger-\nmany, Ar\u00ad\ngentina, IL-\n6, Öster- \r\n  reich", "Germany , Argentina , IL-6 , Österreich"),
        ("Mercedes-\nBenz, x -\ny", "Mercedes - Benz , x – y"),
        ("Oslo-\nbased firms in Oslo", "Oslo - based firms in Oslo"),
        ("(.NET) or ASP.NET, Import-\nund Export", "( .NET ) or ASP.NET , Import - und Export"),
        ("U.S.-led", "U.S. - led"),
        ("Paris - London", "Paris – London"),
        ("$1,200.50 (3.5%) at 10:30", "$ 1,200.50 ( 3.5 % ) at 10:30"),
        ("Amazon.com, e.g. a Ph.D. or J.P.Morgan", "Amazon.com , e.g. a Ph.D. or J.P. Morgan"),
        ("don't, the dogs' and l'Allemagne", "don't , the dogs ' and l' Allemagne"),
        ("Cafe\u0301 Caf&#233; Caf&eacute;", "Café Café Café"),
        ("New\u00a0York New&nbsp;York Bun\u00addestag", "New York New York Bundestag"),
        ("“so” wait… or -- R&D; &bogus;", '" so " wait ... or -- R&D ; & bogus ;'),
        ("Москва, القاهرة, नई दिल्ली", "Москва , القاهرة , नई दिल्ली"),
    ],
)
def test_tokens(text, expected):
    assert split(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rose. Then it fell.", "It rose . | Then it fell ."),
        ("it rose. then it fell", "it rose . | then it fell"),
        ("It rose.Then it fell", "It rose . | Then it fell"),
        ('"Go." She went.', '" Go . " | She went .'),
        ('"Why?" he asked. No!', '" Why ? " he asked . | No !'),
        ("Mr. J. A. Smith left the U.S. The end", "Mr. J. A. Smith left the U.S. | The end"),
        ("Take vitamin C. It helps.", "Take vitamin C . | It helps ."),
        ("to New\nYork and back", "to New York and back"),
        ("one\n\ntwo\r\n \r\nthree", "one | two | three"),
        ("Rain in Peru\nLima " + "had rain all week " * 4, "Rain in Peru | Lima" + " had rain all week" * 4),
        ("北京。上海 है। नई", "北京 。 | 上海 है । | नई"),
        ("Am 3. Oktober kam er. Er wurde 3. Dann", "Am 3 . Oktober kam er . | Er wurde 3 . | Dann"),
        ("1. FC Köln, zum 2. Mal, Otto II. von", "1 . FC Köln , zum 2 . Mal , Otto II . von"),
        ("Er kam am 3. Die Frau nicht", "Er kam am 3 . | Die Frau nicht"),
        ("It rose by 3. Analysts knew", "It rose by 3 . | Analysts knew"),
        ("to Ger-\nmany\nand Ita-\n\nly", "to Germany and Ita - | ly"),
        ("", ""),
        (" \n\u200b", ""),
    ],
)
def test_sentences(text, expected):
    assert split(text) == expected


@pytest.mark.parametrize("width", [20, 40, 72, 100])
def test_a_hard_wrap_changes_nothing(width):
    text = " ".join(NEWS.read_text("utf-8").split())
    assert split(textwrap.fill(text, width)) == split(text)


PIECES = st.sampled_from(
    [*"aAsZ19 .,-'’&\n\"é\u0301\u00adİ北😀\\<", *"+#@/", "-\n", "&amp;", "Mr", "U.S", "The", "x" * 249]
)


@given(st.lists(PIECES, max_size=25).map("".join) | st.text())
def test_offsets_cover_the_text_in_order(text):
    tokens = [token for sentence in fstpattern.tokenize(text) for token in sentence]
    position = 0
    for token in tokens:
        gap = text[position : token.start]
        assert token.start >= position
        assert all(unicodedata.category(character)[0] in "ZCM" for character in gap)
        assert token.word in (to_word(text[token.start : token.end]), "–")
        position = token.end
    assert all(unicodedata.category(character)[0] in "ZCM" for character in text[position:])


def test_offsets_hold_across_the_passages_of_a_long_document(monkeypatch):
    text = "Zoë went to São Paulo again. " * 40 + "é" * 150 + " end"
    whole = fstpattern.tokenize(text)
    monkeypatch.setattr("fstpattern.text.documents.PASSAGE_CHARACTERS", 400)
    assert fstpattern.tokenize(text) == whole


@given(st.text() | st.sampled_from(RESERVED))
def test_any_token_becomes_a_safe_symbol_and_comes_back(token):
    word = to_word(token)
    assert word and word not in RESERVED and word.split() == [word] and "\0" not in word
    assert to_token(word) == fold(token)


@pytest.mark.parametrize("name", ["Mercedes-Benz", "St. Louis", "Côte d'Ivoire", "Macy's", "Johnson & Johnson"])
def test_a_name_is_spelled_as_it_was_written(name):
    assert spell(split_phrases([name])[0]) == name


@given(st.lists(st.integers(0, 2), max_size=40), st.sampled_from([np.uint8, np.int32]), st.data())
def test_distinct_spans_agree_with_a_dict(items, dtype, data):
    bound = st.integers(0, len(items))
    spans = data.draw(st.lists(st.tuples(bound, bound).map(sorted), max_size=60))
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    numbers, firsts = distinct_spans(np.array(items, dtype), starts, ends - starts)
    seen = {}
    expected = [seen.setdefault(tuple(items[start:end]), len(seen)) for start, end in spans]
    assert numbers.tolist() == expected
    assert firsts.tolist() == [expected.index(number) for number in range(len(seen))]


def test_distinct_spans_outgrow_their_first_table():
    items = np.tile(np.arange(200_000, dtype=np.int32), 2)
    numbers, _ = distinct_spans(items, np.arange(len(items)), np.ones(len(items), np.int64))
    assert np.array_equal(numbers, items)


@pytest.mark.parametrize(
    ("seeds", "others"),
    [
        (["Java", "Python"], ["C++", "C#", "PL/I", ".NET"]),
        (["S. aureus", "B. subtilis"], ["E. coli", "Vibrio cholerae"]),
        (["#OroFirst", "#NoTarn"], ["#MeToo"]),
        (["@bo", "@ivo"], ["@ada"]),
        (["Peru", "Chad"], ["Ger-\nmany", "Ar\u00ad\ngentina", "IL-\n6"]),
    ],
)
def test_each_can_be_one_name(seeds, others):
    text = [frame.format(name) for name in seeds + others for frame in ("We wrote of {} today.", "She knows {} well.")]
    run = fstpattern.expand(text * 2, {"thing": seeds})
    assert sorted(name.name for name in run["thing"].names) == sorted(map(fold, others))
    assert [each.text for each in fstpattern.apply(run, text[-2 * len(others) :: 2])] == others
