"""Input that would take all the time or memory there is. docs/limits.md has the limits."""

import base64
import math
import random

import numpy as np
import pytest

import fstpattern
from er.inference.graph import Pairs
from er.schema import RelationType, Schema
from er.schema_files import parse_schema
from fstpattern import InputError
from fstpattern.automata.arcs import Arc, Listing, build_fst
from fstpattern.automata.grammar_files import parse_grammar
from fstpattern.automata.symbols import SLOT, symbol_table
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.sampling import without_runaways
from fstpattern.tagger.splitting import Splitting
from tests.conftest import FIXTURES, NEWS, SEEDS, names_of
from tests.planted import invented


def doubling(times):
    return "a0 = any\n" + "".join(f"a{n + 1} = a{n} a{n}\n" for n in range(times))


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ('K = any* "a"' + " any" * 30, "5,000 states"),
        ('K = any+ - any* "a"' + " any" * 30, "5,000 states"),
        (doubling(10) + "K = a10+ - (a10 any)+", "2,000,000 arcs"),
        (doubling(10) + "K =" + " a10" * 200, "2,000,000 arcs"),
        ("K =" + " any?" * 201, '200 parts with "\\?"'),
        ("K =" + " any" * 2001, "2,000 words and marks"),
        ("K = " + "(" * 51 + "any" + ")" * 51, "50 deep"),
    ],
    ids=range(7),
)
def test_a_grammar_past_a_limit_is_refused(rules, message):
    with pytest.raises(InputError, match=rf"^own, line \d+: .*{message}"):
        parse_grammar(f"{rules}\nname = K", "own")


def test_a_grammar_may_list_thousands_of_words():
    words = invented(4000, seed=1)
    grammar = parse_grammar(f"K = {{{' '.join(words)}}}\nname = K", "own")
    assert grammar.fits([(words[0],), (words[-1],), ("Oslo",)]) == [True, True, False]


def test_a_schema_past_a_limit_is_refused():
    types = [f"t{n}" for n in range(1001)]
    with pytest.raises(InputError, match="1,001 entity types"):
        Schema(types)
    with pytest.raises(InputError, match="5,005 pairs of types"):
        Schema(types[:1000], [RelationType(name, [("t0", other) for other in types[:715]]) for name in "abcdefg"])
    with pytest.raises(InputError, match="A schema is TOML"):
        parse_schema("entities = " + "[" * 5000, "own")


def looping(weight):
    arcs = [Arc(0, 0, "very", "very", weight), Arc(0, 1, SLOT, SLOT, 0.0), Arc(1, 2, "rose", "rose", 0.0)]
    return build_fst(Listing(0, arcs, [math.inf, math.inf, 0.0]), symbol_table(["very", "rose"]))


def test_an_extreme_weight_gives_a_finite_score_or_a_refusal(tmp_path):
    (mention,) = fstpattern.apply(looping(-50), ["very " * 40 + "Peru rose"])
    assert 1e300 < mention.score < math.inf
    with pytest.raises(InputError, match="a weight is -ln p"):
        fstpattern.apply(looping(-1e30), ["very Peru rose"])


@pytest.mark.parametrize("weight", [-3e38, -1e30, 1e30, 3e38])
def test_any_weight_can_be_drawn(weight, tmp_path):
    arcs = [Arc(state, state + 1, word, word, weight / (state + 3)) for state in range(9) for word in "ab"]
    fstpattern.draw(build_fst(Listing(0, arcs, [math.inf] * 9 + [0.0]), symbol_table("ab")), tmp_path / "a.dot")
    assert (tmp_path / "a.dot").read_text().count("->") == len(arcs)


def test_a_blob_in_the_text_stops_no_job_and_hides_no_name(run):
    blob = base64.b64encode(random.Random(0).randbytes(30_000)).decode() + "A" * 10_000
    text, tagger = NEWS.read_text("utf-8").split("\n\n"), fstpattern.Tagger.load(FIXTURES / "format-1/tagger")
    grown = fstpattern.expand([*text, blob], SEEDS, method="paper")
    assert "Kenya" in names_of(grown["country"])
    assert fstpattern.apply(run, [*text, blob]) == fstpattern.apply(run, text)
    assert list(tagger.predict([*text, blob]))[:-1] == list(tagger.predict(text))


@pytest.mark.parametrize("score", ["1e30", "inf", "nan"])
def test_a_score_too_large_for_an_array_is_refused(saved, score):
    (saved / "patterns/country.tsv").write_text(f"pattern\tscore\nto <ENT>\t{score}\n")
    with pytest.raises(InputError, match=f'line 2: "{score}" is not a number such as'):
        fstpattern.load(saved)


def test_a_crowded_sentence_of_raw_text_pairs_only_neighbours():
    left, right = Pairs.within(np.array([300, 301]), reach=20)
    assert (right - left)[left < 300].max() == 20
    assert (right - left)[left >= 300].max() == 2


def test_a_bootstrap_passes_over_a_runaway_sentence_unless_most_are_such():
    usual, runaway = "Exports to Peru rose.", "Peru , " * 1500
    with pytest.warns(fstpattern.InputWarning, match='Left 1 sentence of over 2,000 tokens out.*"Peru , Peru'):
        assert without_runaways(Batch.of_texts([usual, runaway, usual], Splitting())).token_count == 10
    assert without_runaways(Batch.of_texts([runaway, runaway], Splitting())).token_count == 6000
