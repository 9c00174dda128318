"""Lines of text as rows of cells. Spreadsheets quote as RFC 4180 says, and most other programs do not quote at all."""

import importlib.util
import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from fstpattern.errors import InputError
from fstpattern.storage.decoding import BYTE_ORDER_MARK

DELIMITERS = "\t;|,"
"""From the least likely to stand inside a cell to the most."""

_COMMENT = re.compile(r"\s*(?:#+(?:\s|$)|```\w*\s*$)")


def _private_csv() -> Any:
    """A cell may hold a whole document, and `csv.field_size_limit` would change the limit for the whole process."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module.field_size_limit(sys.maxsize)
    return module


_csv = _private_csv()


class Row(NamedTuple):
    line: int
    cells: list[str]
    source: Sequence[str]
    """Its lines, as the file has them."""

    @property
    def filled(self) -> int:
        return sum(not cell.isspace() for cell in self.cells if cell)


class Dialect(NamedTuple):
    delimiter: str
    is_spaced: bool = False
    """Whether a space follows each delimiter."""

    @classmethod
    def of(cls, line: str, delimiter: str) -> "Dialect":
        return cls(delimiter, delimiter != "\t" and f"{delimiter} " in line)

    def cells(self, line: str) -> list[str] | None:
        """Of one line alone. None if its quotes break the rules."""
        closed_up = re.sub(rf'" +(?=[{self.delimiter}\r\n]|$)', '"', line.lstrip(BYTE_ORDER_MARK))
        with suppress(_csv.Error):
            return list(next(self._reader([closed_up]), ()))
        return None

    def bare_cells(self, line: str) -> list[str]:
        """With quotes taken as any other character."""
        return line.rstrip("\r\n").split(self.delimiter)

    def rows(self, lines: Iterable[str], name: str, first_line: int = 1, has_comments: bool = True) -> Iterator[Row]:
        """With `has_comments`, a comment is one cell, whatever delimiters and quotes it holds."""
        rest, again, taken = iter(lines), deque[str](), list[str]()

        def feed() -> Iterator[str]:
            while line := again.popleft() if again else next(rest, ""):
                taken.append(line)
                yield "#\n" if has_comments and len(taken) == 1 and is_comment(line) else line

        reader, number = self._reader(feed()), first_line
        while True:
            try:
                cells = next(reader)
            except StopIteration:
                return
            except _csv.Error:
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
                reader, cells = self._reader(feed()), self._loose_cells(taken[0], f"{name}, line {number}")
            yield Row(number, cells, tuple(taken))
            number += len(taken)
            taken.clear()

    def _reader(self, lines: Iterable[str]) -> Any:
        return _csv.reader(lines, delimiter=self.delimiter, strict=True, skipinitialspace=self.is_spaced)

    def _loose_cells(self, line: str, place: str) -> list[str]:
        if (cells := self.cells(line)) is None and self.delimiter in ",;" and not is_comment(line):
            raise InputError(f"{place}: a quoted cell does not close properly. Double each quote inside it.")
        return cells or self.bare_cells(line)


def is_comment(text: str) -> bool:
    """The one rule for tables and lists: it starts with "#" and a space, as no hashtag does. Or it is a code fence."""
    return bool(_COMMENT.match(text))


def usual_dialect(lines: Iterable[str]) -> Dialect | None:
    """For a table with no known headings. None unless a delimiter is in its first line, or in most."""
    sample = [re.sub(r'"[^"]*"', "", line) for line in lines if line.strip() and not is_comment(line.lstrip('"'))]
    uses = {delimiter: sum(delimiter in line for line in sample) for delimiter in DELIMITERS}
    delimiter = max(uses, key=uses.__getitem__)
    if not sample or (2 * uses[delimiter] <= len(sample) and delimiter not in sample[0]):
        return None
    return Dialect(delimiter, delimiter != "\t")


def quoted_line(cells: Iterable[str]) -> str:
    """One row as `Dialect(",")` reads it back."""
    return ",".join('"{}"'.format(cell.replace('"', '""')) for cell in cells) + "\n"
