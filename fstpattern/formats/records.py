"""JSON objects from a file, with their places, and their fields by type."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from fstpattern.errors import InputError
from fstpattern.formats.opening import Opened
from fstpattern.text.documents import DocumentId
from fstpattern.text.json_objects import json_objects

Value = TypeVar("Value")

# A caller's spans may hold numpy's numbers.
to_json = json.JSONEncoder(ensure_ascii=False, default=lambda number: number.item()).encode
_WHOLE_NUMBER = re.compile(r"(\d{1,18})(?:\.0)?")
_TYPE_NAMES: dict[type, str] = {str: "a string", list: "a list", dict: "an object"}


@dataclass(frozen=True)
class Record:
    """A JSON object, or one inside it. A field that is missing or of the wrong type is an error with its place."""

    fields: Mapping[str, Any]
    place: str
    default_id: str

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def get(self, key: str) -> Any:
        return self.fields.get(key)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")

    def id(self, key: str = "id") -> DocumentId:
        given = self.get(key)
        return self.default_id if given in (None, "") else given if isinstance(given, int) else str(given)

    def typed(self, key: str, kind: type[Value]) -> Value:
        if not isinstance(value := self.get(key), kind):
            raise self._not(key, _TYPE_NAMES[kind])
        return value

    def integer(self, key: str) -> int:
        """Programs that pass through tables also write 3 as 3.0 or "3"."""
        value = self.get(key)
        if type(value) is int:
            return value
        if not (digits := _WHOLE_NUMBER.fullmatch(str(value).strip())):
            raise self._not(key, "a whole number")
        return int(digits[1])

    def label(self, key: str) -> str:
        if type(value := self.get(key)) not in (str, int) or not str(value).strip():
            raise self._not(key, "the name of a class")
        return str(value).strip()

    def reference(self, key: str) -> str:
        """An id by which one part of a record names another."""
        if key not in self:
            raise self._not(key, "an id")
        return str(self.get(key)).removesuffix(".0")

    def confidence(self) -> float | None:
        value = self.get("confidence")
        return float(value) if type(value) in (int, float) else None

    def strings(self, key: str) -> list[str]:
        if not all(isinstance(item, str) for item in self.typed(key, list)):
            raise self._not(key, "a list of strings")
        return self.typed(key, list)

    def child(self, key: str) -> "Record":
        return self.inner(self.typed(key, dict))

    def children(self, key: str, names: tuple[str, ...] = ()) -> list["Record"]:
        """The objects in a list that may be absent. With `names`, an item may also be a list of those fields."""
        items = self.typed(key, list) if key in self else []
        items = [dict(zip(names, item, strict=False)) if names and isinstance(item, list) else item for item in items]
        if not all(isinstance(item, dict) for item in items):
            raise self._not(key, f"a list of [{', '.join(names)}]" if names else "a list of objects")
        return [self.inner(item) for item in items]

    def inner(self, fields: Mapping[str, Any]) -> "Record":
        return Record(fields, self.place, self.default_id)

    def _not(self, key: str, wanted: str) -> InputError:
        if key not in self:
            return self.error(f'no "{key}" in {to_json(self.fields):.80}. Add it, or remove what lacks it.')
        return self.error(f'"{key}" must be {wanted}, but it is {to_json(self.get(key)):.60}.')


def present(**fields: Any) -> dict[str, Any]:
    """An object to write, without the fields that are None."""
    return {key: value for key, value in fields.items() if value is not None}


def read_records(opened: Opened, field: str = "") -> Iterator[Record]:
    """`field` is as for `json_objects`."""
    name = opened.name
    return (
        Record(fields, place, f"{name}:{number}") for number, place, fields in json_objects(opened.lines, name, field)
    )
