import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from er import NOT_AN_ENTITY, Constraint, Entity, Knowledge, Relation, Schema, Sentence, Settings, fit, pin
from er.evaluation import MEAN_F1, RELATION_F1, WHOLE_SENTENCES, Crossvalidation, measure
from er.features.batch import Batch
from er.features.columns import Columns, Rows
from er.features.groups import extract
from er.features.keys import Feature, key_of
from er.features.knowledge import Description
from er.features.published import ENTITY_GROUPS, PAIR_GROUPS
from er.folds import deal
from er.gold import canonical
from er.learning.perceptron import LEARNING_RATE, MARGIN, Perceptrons
from er.training import feature_groups
from fstpattern import InputError, load_schema, read_sentences
from tests.conftest import FIXTURES
from tests.labellings import both_ways, keeps_to

SCHEMA = load_schema(FIXTURES / "relations/staff.schema")
STAFF = read_sentences(FIXTURES / "relations/staff.json")
CONSTRAINED = ["default", "inference", "joint", "belief"]
BORN = Sentence("Zed Quor was born in Xanth .".split(), [Entity(0, 2, ""), Entity(5, 6, "")])  # noqa: SIM905


@cache
def trained(method):
    return fit(STAFF, SCHEMA, Settings(method))


def labels_of(sentence):
    return [entity.label for entity in sentence.entities], sorted(relation[:3] for relation in sentence.relations)


def with_new_names(sentence):
    inside = {position for start, end, *_ in sentence.entities for position in range(start, end)}
    return replace(sentence, tokens=[w[::-1].title() if n in inside else w for n, w in enumerate(sentence.tokens)])


def jumbles(count):
    """Random words with random spans, which overlap, repeat and come in any order."""
    generator, words = random.Random(0), [word for sentence in STAFF for word in sentence.tokens]
    for _ in range(count):
        starts = generator.choices(range(20), k=generator.randrange(12))
        yield Sentence(generator.choices(words, k=22), [Entity(n, n + generator.randint(1, 3), "") for n in starts])


@pytest.mark.parametrize("method", [*CONSTRAINED, "local", "omniscient"])
def test_each_method_learns_its_training_data(method):
    assert measure(STAFF, trained(method).predict(STAFF), SCHEMA)[WHOLE_SENTENCES] >= 0.9


def test_the_default_carries_contexts_over_to_new_names():
    unseen = [with_new_names(sentence) for sentence in STAFF]
    assert measure(unseen, trained("default").predict(unseen), SCHEMA)[RELATION_F1] >= 0.8


def test_only_the_unconstrained_method_breaks_the_schema():
    def is_valid(prediction):
        return keeps_to(SCHEMA, labels_of(prediction)[0], both_ways(SCHEMA, prediction.relations))

    sentences = list(jumbles(300))
    for method in CONSTRAINED:
        predicted = trained(method).predict(sentences)
        assert all(map(is_valid, predicted))
        assert any(each.relations for each in predicted)
        assert all(0 <= item.confidence <= 1 for each in predicted for item in (*each.entities, *each.relations))
    assert not all(map(is_valid, trained("local").predict(sentences)))


def test_what_inference_overturns_is_where_it_differs_from_local():
    sentences, changes = list(jumbles(100)), 0
    for local, final in zip(trained("local").predict(sentences), trained("inference").predict(sentences), strict=True):
        types = enumerate(zip(labels_of(local)[0], labels_of(final)[0], strict=True))
        expected = [((n,), before, after) for n, (before, after) in types if before != after]
        assert [each for each in final.overturned if len(each.entities) == 1] == expected
        changes += len(expected)
    assert changes


@pytest.mark.parametrize("method", ["default", "joint"])
def test_a_prediction_depends_on_no_other_sentence_and_on_no_order_of_spans(method, monkeypatch):
    sentences = [with_new_names(sentence) for sentence in STAFF]
    together = trained(method).predict(sentences)
    monkeypatch.setattr("er.model._BATCH_SIZE", 1)
    turned = trained(method).predict(Sentence(each.tokens, each.entities[::-1]) for each in sentences)
    for one, other in zip(together, turned, strict=True):
        last = len(one.entities) - 1
        assert [each[:3] for each in one.entities] == [each[:3] for each in other.entities[::-1]]
        assert [e.confidence for e in one.entities] == pytest.approx([e.confidence for e in other.entities[::-1]], 1e-3)
        assert labels_of(one)[1] == sorted((last - head, last - tail, name) for head, tail, name, _ in other.relations)


@pytest.mark.parametrize("method", ["default", "local", "joint", "belief"])
def test_sentences_with_no_entity_or_one_are_enough(method):
    sentences = [Sentence([]), Sentence(["Rain"]), Sentence(["Oslo"], [Entity(0, 1, "city")])]
    for model in (fit(sentences, settings=Settings(method)), trained(method)):
        assert [len(each.entities) for each in model.predict(sentences)] == [0, 0, 1]
        assert model.predict(sentences[:1])[0].entities == model.predict([]) == []
    assert labels_of(fit(sentences, SCHEMA, Settings(method)).decide(BORN))[1] == []


@pytest.mark.parametrize("method", CONSTRAINED)
def test_pins_and_constraints_are_obeyed(method):
    model, sentence = trained(method), replace(STAFF[2], entities=STAFF[2].entities[::-1])
    assert labels_of(model.decide(sentence))[1] == [(2, 0, "works_for"), (2, 1, "born_in")]
    pinned = model.decide(sentence, [pin(0, "city")])
    assert (pinned.entities[0].label, pinned.overturned[0]) == ("city", ((0,), "company", "city"))
    only_one = Constraint("only one", {(2, 0, "works_for"): 1, (2, 1, "born_in"): 1}, at_most=1)
    assert len(model.decide(sentence, [only_one]).relations) == 1
    with pytest.raises(InputError, match="takes no constraints"):
        trained("local").decide(sentence, [only_one])


def test_a_relation_corrects_a_tagger_whose_doubtful_span_is_dropped():
    sentence = replace(BORN, entities=[*BORN.entities, Entity(6, 7, "")])
    marginals = [[0.3, 0.6, 0, 0.1], [0, 0, 0.4, 0.6], [0, 0, 0.2, 0.8]]
    prediction = trained("default").decide(sentence, entity_probabilities=marginals, outside_weight=1)
    assert labels_of(prediction) == (["person", "city", NOT_AN_ENTITY], [(0, 1, "born_in")])
    assert prediction.overturned == [((0,), "company", "person"), ((1,), NOT_AN_ENTITY, "city")]
    with pytest.raises(InputError, match=r"Sentence 1 .* need 3 rows"):
        trained("default").predict([sentence], entity_probabilities=[marginals[:2]])


class Initials:
    """Word features that know a name's type by its first letter."""

    def describe_words(self, words):
        classes = np.array([["PC".find(word[:1] or "?")] for word in words]).reshape(-1, 1)
        return Description(classes, np.eye(3)[classes[:, 0]])

    describe_names = describe_words


@pytest.mark.parametrize(
    ("method", "knowledge", "groups"),
    [
        ("local", Knowledge(gazetteers={"towns": [f"c-{n}" for n in range(40)]}), ["gazetteers"]),
        ("default", Knowledge(Initials()), ["word-classes", "word-vectors"]),
    ],
)
def test_knowledge_types_unseen_names_unless_it_is_switched_off(method, knowledge, groups):
    sentences = [Sentence([f"{kind}{n}"], [Entity(0, 1, kind)]) for n in range(40) for kind in "PC"]
    others = [group for group in feature_groups(method) if group not in groups]

    def right(without):
        predicted = fit(sentences[:40], None, Settings(method, without=without), knowledge).predict(sentences[40:])
        return sum(each.entities[0].label == each.tokens[0][0] for each in predicted)

    assert (right(others), right(others + groups)) == (40, 20)


def test_the_reports_features_on_a_case_done_by_hand():
    tokens = ["Then", "Ada", "Marsh", "joined", "Acme", "in", "Oslo", "too"]
    entities = [Entity(1, 3, ""), Entity(4, 5, ""), Entity(6, 7, "")]
    batch = Batch.of([Sentence(tokens, entities, pos=list("abcdefgh"))], SCHEMA, Knowledge(None, {"first": ["ADA"]}))
    found = extract(ENTITY_GROUPS, batch, 3, ()).features + extract(PAIR_GROUPS, batch, 3, ()).features
    words = {key_of(word): word for word in ("", "first", *"abcdefgh", *map(str.lower, tokens))}

    def of(name, row):
        feature = next(each for each in found if each.name == name).of_rows("", np.array([row]))
        return [words.get(value, value) for value in feature.values.tolist()]

    assert of("words-before far", 0) + of("words-before near", 0) == ["", "then"]
    assert of("tags-after near", 0) + of("tags-after far", 0) == ["d", "e"]
    assert (of("words word", 0), of("length tokens", 0)) == (["ada", "marsh"], [2])
    assert [of("gazetteers list", entity) for entity in range(3)] == [["first"], [], []]
    assert of("words-between word", 1) == ["joined", "acme", "in"]
    assert [of("words-first-last first", pair) for pair in range(3)] == [["then"], ["then"], []]
    assert [of("words-first-last last", pair) for pair in range(3)] == [[], ["too"], ["too"]]
    assert [len(of("related-words works_for", pair)) for pair in range(3)] == [1, 1, 0]


def test_rows_hold_each_known_feature_once():
    columns = Columns.seen_in([Feature("a", np.array([5, 5, 6])), Feature("b", np.array([5, 5]))], least=2)
    rows = columns.rows([Feature("a", np.array([6, 5, 7])), Feature("b", np.array([5, 5, 5]), np.array([1, 2, 1]))])
    assert rows.times(np.ones((2, 1))).ravel().tolist() == [0, 2, 1]


def test_the_averaged_perceptron_is_the_mean_of_its_weights():
    generator = np.random.default_rng(0)
    dense, gold = generator.random((30, 8)) < 0.5, generator.integers(3, size=30)
    order = generator.integers(30, size=200)
    perceptrons = Perceptrons(Rows(np.append(0, dense.sum(1).cumsum()), dense.nonzero()[1].astype(np.int32)), gold, 3)
    perceptrons.train_one_versus_all(order)
    weights, history = np.zeros((8, 3)), []
    for row in order:
        signs = np.where(np.arange(3) == gold[row], 1, -1)
        weights = weights + np.outer(dense[row], signs * (signs * (dense[row] @ weights) * LEARNING_RATE <= MARGIN / 2))
        history.append(weights * LEARNING_RATE)
    assert perceptrons.averaged == pytest.approx(np.mean(history, axis=0), abs=1e-5)


def test_the_reports_measures_on_a_case_done_by_hand():
    gold = [STAFF[2], STAFF[1]]
    wrong = replace(STAFF[2], relations=[Relation(0, 1, "born_in"), Relation(2, 1, "based_in")])
    measured = measure(gold, [wrong, STAFF[1]], SCHEMA)
    of_none = [measured["relation", "none", name] for name in ("accuracy", "precision", "recall")]
    assert of_none == pytest.approx([6 / 8, 4 / 5, 4 / 5])
    assert measured[MEAN_F1] == pytest.approx((3 + 1 + 2 / 3 + 0 + 4 / 5) / 7)
    assert (measured[WHOLE_SENTENCES], measured[RELATION_F1]) == (0.5, pytest.approx(2 / 3))


def test_gold_is_compared_under_the_schemas_names_and_with_a_symmetric_relation_once():
    schema = replace(SCHEMA, aliases={"PER": "person", "wed": "married_to"})
    relations = [Relation(1, 0, "wed"), Relation(0, 2, "no_relation")]
    sentence = Sentence(list("abc"), [Entity(n, n + 1, "PER") for n in range(3)], relations)
    assert labels_of(canonical([sentence], schema)[0][0]) == (["person"] * 3, [(0, 1, "married_to")])


def test_spreads_and_leads():
    def study(*shuffles):
        return Crossvalidation(Schema(["a"]), [[{MEAN_F1: value} for value in folds] for folds in shuffles])

    assert study([1, 3], [3, 5])[MEAN_F1] == pytest.approx((3, (8 / 3) ** 0.5, 2**0.5))
    assert study([2, 6]).lead_over(study([1, 3]), MEAN_F1) == pytest.approx((2, 2**0.5 * (1 / 2 + 1) ** 0.5))


def test_folds_are_even_and_can_keep_copies_together():
    apart, together = (deal(STAFF * 2, 4, 0, flag).reshape(2, -1) for flag in (False, True))
    assert np.bincount(apart.ravel()).tolist() == [18] * 4
    assert (apart[0] != apart[1]).any()
    assert (together[0] == together[1]).all()
