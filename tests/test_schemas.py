import json

import pytest

from er import Entity, Relation, RelationType, Schema, Sentence, Settings, fit
from er.schema_files import fields_of_schema, parse_schema, schema_of_fields
from fstpattern import InputError, InputWarning, load_schema
from tests.conftest import FIXTURES

STAFF = load_schema(FIXTURES / "relations/staff.schema")
TOKENS = ["Ada", "of", "Oslo", "and", "Bergen"]
ENTITIES = [Entity(0, 1, "person"), Entity(2, 3, "city"), Entity(4, 5, "city")]
ONE_RELATION = 'entities = ["a", "b"]\n[relations.r]\n'


def test_a_schema_file_says_what_it_means():
    assert STAFF.relation_labels == ["works_for", "based_in", "born_in", "married_to", "none"]
    assert STAFF.relations[2] == RelationType("born_in", [("person", "city")], tails_per_head=1)
    assert parse_schema(ONE_RELATION + 'arguments = ["a", "b"]\nsymmetric = true', "").relations[0].allowed == [
        ("a", "b"),
        ("b", "a"),
    ]


@pytest.mark.parametrize("schema", [STAFF, load_schema("report"), load_schema("conll04")])
def test_a_schema_survives_json(schema):
    assert schema_of_fields(json.loads(json.dumps(fields_of_schema(schema)))) == schema


def test_a_schema_saved_on_windows_reads_the_same(tmp_path):
    text = (FIXTURES / "relations/staff.schema").read_text("utf-8")
    (tmp_path / "saved").write_bytes(text.replace("\n", "\r\n").replace("= ", "=\u00a0").encode("utf-8-sig"))
    assert load_schema(tmp_path / "saved") == STAFF


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lacks its entities"),
        ("entities = [a, b]", r"line 1.*with quotes"),
        ("entities = []", "at least one entity type"),
        ('entities = "a"', "Write it as"),
        ('entities = ["a", "a"]', '"a" is used twice'),
        ('entities = ["a"]\n[aliases]\nA = "b"', '"A" stands for "b"'),
        ('entities = ["a"]\n[relations]\nr = ["a", "a"]', "a section of its own"),
        (ONE_RELATION, "lacks its arguments"),
        (ONE_RELATION + "arguments = []", "allows no arguments"),
        (ONE_RELATION + 'arguments = [["a"]]', "where names belong"),
        (ONE_RELATION + 'arguments = [["a", "c"]]', 'takes "c", which is none of the entities: a, b'),
        (ONE_RELATION + 'arguments = [["a", "b"]]\nsymetric = true', '"symetric". Those .*symmetric'),
        (ONE_RELATION + 'arguments = [["a", "b"]]\ntails_per_head = 0', "a whole number from 1"),
    ],
)
def test_a_bad_schema_names_its_file_and_the_cause(text, message):
    with pytest.raises(InputError, match=f"^my.schema: .*{message}"):
        parse_schema(text, "my.schema")


def test_an_unknown_schema_comes_with_the_known_ones():
    with pytest.raises(InputError, match="Built-in schemas: conll04, report"):
        load_schema("conll")


@pytest.mark.parametrize("unrelated", ["no_relation", "NA", "Other"])
def test_a_schema_is_read_off_data_with_a_label_for_no_relation(unrelated):
    relations = [Relation(0, 1, "near"), Relation(1, 2, "near"), Relation(0, 2, unrelated)]
    near = RelationType("near", [("city", "city"), ("person", "city")])
    assert Schema.read_off([Sentence(TOKENS, ENTITIES, relations)]) == Schema(["city", "person"], [near], unrelated)


@pytest.mark.parametrize(
    ("entities", "relations", "message"),
    [
        ([Entity(4, 6, "city")], [], "the span 4:6 is empty or outside its 5 tokens"),
        ([Entity(0, 1, "town")], [], 'no entity type "town". It has: person, company, city'),
        ([Entity(0, 1, "not an entity")], [], "no type to learn"),
        (ENTITIES[:1] * 301, [], "301 entities, and the most is 300"),
        (ENTITIES, [Relation(0, 3, "born_in")], '"born_in" names entity 3, but there are 3'),
        (ENTITIES, [Relation(0, -1, "born_in")], "names entity -1"),
        (ENTITIES, [Relation(0, 1, "likes")], 'no relation "likes"'),
        (ENTITIES, [Relation(1, 0, "born_in")], r'"Oslo" \(city\) to "Ada" \(person\), but .* only person to city'),
        (ENTITIES, [Relation(0, 1, "born_in"), Relation(0, 2, "born_in")], '"Ada" is the head of "born_in" 2 times'),
    ],
)
def test_bad_gold_is_reported_with_its_sentence(entities, relations, message):
    with pytest.raises(InputError, match=rf'^Sentence s7 \("Ada of Oslo and Bergen"\): .*{message}'):
        fit([Sentence(TOKENS, ENTITIES), Sentence(TOKENS, entities, relations, id="s7")], STAFF)


@pytest.mark.parametrize("extra", [Relation(0, 1, "near"), Relation(2, 2, "near")])
def test_a_second_label_or_a_loop_is_passed_over_with_a_warning(extra):
    sentence = Sentence(TOKENS, ENTITIES, [Relation(0, 1, "from"), extra])
    with pytest.warns(InputWarning, match="passed over in 1 sentence: 1 "):
        model = fit([sentence], settings=Settings("inference"))
    assert [each[:3] for each in model.predict([sentence])[0].relations] == [(0, 1, "from")]
