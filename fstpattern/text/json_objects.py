"""The objects of JSON Lines, of a JSON list, or of a file that has them one after another in any layout."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from fstpattern.errors import InputError

_decode = json.JSONDecoder().raw_decode
_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff]*(?:(?://|#|```).*[\s,\ufeff]*)*")  # Also comments and Markdown's fences.
_LIST_OF_STRINGS = re.compile(r'\[\s*"')
_BLOCK_CHARACTERS = 1 << 16
JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\]\s*$|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*(?:,\s*"|\]\s*$)')


def json_objects(lines: Iterator[str], name: str, field: str = "") -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Each with its number and its place. The number is that of its line or, in a list, its own.

    With a `field`, a string or a null stands for an object that has it there.
    """
    count = 0
    for line in lines:  # JSON Lines needs no cursor, which takes twice as long.
        try:
            value, end = _decode(line) if line[0] == "{" else (None, 0)
        except (ValueError, RecursionError):
            value = None
        if value is None or line[end:].strip():
            lines = chain([line], lines)
            break
        count += 1
        yield count, f"{name}, line {count}", value
    cursor, is_in_list, has_list = _Cursor(lines, name, count + 1), False, False
    while mark := cursor.next_mark():
        if mark == "[" and has_list and not is_in_list and cursor.holds_strings():
            raise InputError(f'{name}, line {cursor.line}: a second list. Write tokens as {{"text": ["A", "b"]}}.')
        if mark == ("]" if is_in_list else "["):
            has_list = True
            is_in_list = not is_in_list
            cursor.move_to(cursor.position + 1)
            continue
        count += 1
        unit, number = ("record", count) if is_in_list else ("line", cursor.line)
        place = f"{name}, {unit} {number}"
        value = cursor.take_value()
        if field and (isinstance(value, str) or value is None):
            value = {field: value}
        if not isinstance(value, dict):
            found = json.dumps(value, ensure_ascii=False)
            raise InputError(f'{place}: expected a JSON object, such as {{"text": "..."}}, but found {found:.60}.')
        yield number, place, value
    if is_in_list:
        raise InputError(f'{name}: the list has no closing "]", so the file was cut short. Export it again.')


class _Cursor:
    """A place in a window of whole lines. No JSON string runs past a line, so none is ever cut."""

    def __init__(self, lines: Iterator[str], name: str, line: int) -> None:
        self._lines, self._name, self._window = lines, name, ""
        self.position, self.line = 0, line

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

    def holds_strings(self) -> bool:
        """Whether the list that starts here does."""
        return bool(_LIST_OF_STRINGS.match(self._window, self.position))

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
            raise InputError(f"{self._name}, line {self.line}: {cause}. Correct it, or export it again.")

    def _read_on(self) -> bool:
        """At least double what is left of the window, so that a long record is decoded only a few times."""
        parts = [self._window[self.position :]]
        wanted = max(len(parts[0]), _BLOCK_CHARACTERS)
        for line in self._lines:
            parts.append(line)
            if (wanted := wanted - len(line)) <= 0:
                break
        if len(parts) > 1:
            self._window, self.position = "".join(parts), 0
        return len(parts) > 1
