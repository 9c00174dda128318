"""JSON objects from a file, with their places, and their fields by type."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from fstpattern.errors import InputError
from fstpattern.formats.opening import Opened
from fstpattern.text.documents import DocumentId

Value = TypeVar("Value")

# A caller's spans may hold numpy's numbers.
to_json = json.JSONEncoder(ensure_ascii=False, default=lambda number: number.item()).encode
_decode = json.JSONDecoder().raw_decode
_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff]*")
_TYPE_NAMES: dict[type, str] = {str: "a string", list: "a list", dict: "an object"}
_BLOCK_CHARACTERS = 1 << 16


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
        if not (digits := str(value).strip().removesuffix(".0")).isdecimal():
            raise self._not(key, "a whole number")
        return int(digits)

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


def read_records(opened: Opened) -> Iterator[Record]:
    """The objects of JSON Lines, of a JSON list, or of a file that has them one after another in any layout."""
    cursor = _Cursor(opened)
    is_in_list, count = False, 0
    while mark := cursor.next_mark():
        if mark == ("]" if is_in_list else "["):
            is_in_list = not is_in_list
            cursor.move_to(cursor.position + 1)
            continue
        count += 1
        unit, number = ("record", count) if is_in_list else ("line", cursor.line)
        place = f"{opened.name}, {unit} {number}"
        if not isinstance(value := cursor.take_value(), dict):
            raise InputError(f"{place}: expected a JSON object, but found {to_json(value):.60}.")
        yield Record(value, place, f"{opened.name}:{number}")
    if is_in_list:
        raise InputError(f'{opened.name}: the list has no closing "]", so the file was cut short. Export it again.')


class _Cursor:
    """A place in a window of whole lines. No JSON string runs past a line, so none is ever cut."""

    def __init__(self, opened: Opened) -> None:
        self._opened, self._window = opened, ""
        self.position, self.line = 0, 1

    def move_to(self, position: int) -> None:
        self.line += self._window.count("\n", self.position, position)
        self.position = position

    def next_mark(self) -> str:
        """Move to the next bracket or value. Returns its first character, or none at the end of the file."""
        while True:
            between = _BETWEEN_RECORDS.match(self._window, self.position)
            assert between
            self.move_to(between.end())
            if self.position < len(self._window) or not self._read_on():
                return self._window[self.position : self.position + 1]

    def take_value(self) -> object:
        while True:
            try:
                value, end = _decode(self._window, self.position)
            except json.JSONDecodeError as error:
                if error.pos == len(self._window) and self._read_on():
                    continue
                start = self.line
                self.move_to(error.pos)
                within = f", in the record that starts on line {start}" if start < self.line else ""
                cause = f"not valid JSON at column {error.colno}{within} ({error.msg.removesuffix(' at')})"
            except (RecursionError, ValueError):
                cause = "JSON that is nested too deeply or has too long a number"
            else:
                self.move_to(end)
                return value
            raise InputError(f"{self._opened.name}, line {self.line}: {cause}. Correct it, or export it again.")

    def _read_on(self) -> bool:
        """At least double what is left of the window, so that a long record is decoded only a few times."""
        parts = [self._window[self.position :]]
        wanted = max(len(parts[0]), _BLOCK_CHARACTERS)
        for line in self._opened.lines:
            parts.append(line)
            if (wanted := wanted - len(line)) <= 0:
                break
        if len(parts) > 1:
            self._window, self.position = "".join(parts), 0
        return len(parts) > 1
