"""A schema as TOML, and as the plain fields that TOML and JSON share."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from er.errors import InputError, some_of
from er.schema import RelationType, Schema

_AS_TYPED = str.maketrans("\N{NO-BREAK SPACE}“”„‘’", ' """' + "''")
_FENCE = re.compile(r"(?m)^```.*")
# Each setting's type, and an example for the message.
_SCHEMA: Mapping[str, tuple[type, str]] = {
    "entities": (list, 'entities = ["person", "city"]'),
    "no_relation": (str, 'no_relation = "other"'),
    "relations": (dict, "[relations.birthplace]"),
    "aliases": (dict, '[aliases] and, below it, PER = "person"'),
}
_RELATION: Mapping[str, tuple[type, str]] = {
    "arguments": (list, 'arguments = [["person", "city"], ["person", "country"]]'),
    "symmetric": (bool, "symmetric = true"),
    "tails_per_head": (int, "tails_per_head = 1"),
    "heads_per_tail": (int, "heads_per_tail = 1"),
    "words": (list, 'words = ["born", "native"]'),
}


def parse_schema(text: str, name: str) -> Schema:
    text = _FENCE.sub("", unicodedata.normalize("NFC", text).translate(_AS_TYPED))
    try:
        return schema_of_fields(tomllib.loads(text))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{name}: {error}. A schema is TOML, with quotes around names: {_SCHEMA['entities'][1]}"
        ) from None


def schema_of_fields(fields: Mapping[str, Any]) -> Schema:
    _check(fields, _SCHEMA, "The schema")
    relations = [_relation(name.strip(), settings) for name, settings in fields.get("relations", {}).items()]
    entities = _names(fields["entities"], "The schema", _SCHEMA["entities"][1])
    return Schema(entities, relations, fields.get("no_relation", Schema.no_relation), fields.get("aliases", {}))


def fields_of_schema(schema: Schema) -> dict[str, Any]:
    relations = {
        relation.name: {key: value for key, value in asdict(relation).items() if key != "name" and value}
        for relation in schema.relations
    }
    return {**asdict(schema), "relations": relations}


def _relation(name: str, fields: Any) -> RelationType:
    place, example = f'The relation "{name}"', _RELATION["arguments"][1]
    if not isinstance(fields, dict):
        raise InputError(f"{place} needs a section of its own: [relations.{name}] and, below it, {example}")
    _check(fields, _RELATION, place)
    given = fields["arguments"]
    pairs = [given] if given and isinstance(given[0], str) else given
    arguments = [_names(pair, place, example, count=2) for pair in pairs]
    words = tuple(_names(fields.get("words", []), place, _RELATION["words"][1]))
    return RelationType(name, **{**fields, "arguments": [(head, tail) for head, tail in arguments], "words": words})


def _check(fields: Mapping[str, Any], settings: Mapping[str, tuple[type, str]], place: str) -> None:
    """The first of the settings is required."""
    for key, value in fields.items():
        if key not in settings:
            raise InputError(f'{place} has a setting "{key}". Those that it can have: {some_of(settings)}.')
        if not isinstance(value, settings[key][0]):
            raise InputError(f"{place} has {key} = {value!r}. Write it as: {settings[key][1]}")
    required, (_, example) = next(iter(settings.items()))
    if required not in fields:
        raise InputError(f"{place} lacks its {required}. Add a line such as: {example}")


def _names(given: Any, place: str, example: str, count: int | None = None) -> list[str]:
    are_names = isinstance(given, list) and all(isinstance(name, str) and name.strip() for name in given)
    if not are_names or count not in (None, len(given)):
        raise InputError(f"{place} has {given!r} where names belong. Write them as: {example}")
    return [name.strip() for name in given]
