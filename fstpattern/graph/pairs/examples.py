"""Read the example pairs."""

import csv
import io
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from fstpattern.automata.slots import label_key
from fstpattern.errors import InputError, warn
from fstpattern.storage.tables import DELIMITERS, header_in, read_own_text, read_table, table_text
from fstpattern.text.locations import StrPath
from fstpattern.text.words import fold

PairSource: TypeAlias = StrPath | Mapping[str, Iterable[tuple[str, str]]]
"""A table or DataFrame of relation, first name and second name, or a dict from each relation to its pairs."""
Examples: TypeAlias = dict[str, list[tuple[str, str]]]

_COLUMNS = ("relation", "first", "second")
_MOST_TITLE_LINES = 30


def read_pairs(source: PairSource, encoding: str = "utf-8") -> Examples:
    """Relations in alphabetical order, each in its commonest spelling and with its distinct pairs."""
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    pairs: defaultdict[str, dict[tuple[str, str], None]] = defaultdict(dict)
    for place, *cells in (
        _given(source) if isinstance(source, Mapping) else _rows(*table_text(source, "pairs", encoding))
    ):
        relation, first, second = map(fold, cells)
        if not (relation and first and second):
            raise InputError(f"{place}: a pair needs a relation and two names. Fill in every cell.")
        labels[label_key(relation)][relation] += 1
        pairs[label_key(relation)][first, second] = None
    if not pairs:
        raise InputError(f"{source if isinstance(source, str | os.PathLike) else 'The pairs'}: no pairs are given.")
    return {labels[key].most_common(1)[0][0]: list(own) for key, own in sorted(pairs.items())}


def _given(source: Mapping[str, Iterable[tuple[str, str]]]) -> Iterator[tuple[str, str, str, str]]:
    for relation, pairs in source.items():
        for pair in pairs:
            if not isinstance(pair, tuple | list) or len(pair) != 2 or not all(isinstance(each, str) for each in pair):
                raise InputError(
                    f'The pairs of "{relation}" must each be two names, as ("Peru", "Lima"), not {pair!r}.'
                )
            yield f'The pairs of "{relation}"', relation, *pair


def _rows(text: str, path: str) -> Iterator[tuple[str, str, str, str]]:
    """The header is optional. Under one that names "relation", the columns can have any order."""
    lines = ["\n" if line.lstrip('" \t').startswith(("#", "```")) else line for line in io.StringIO(text)]
    wide = [
        (number, delimiter, cells)
        for number, line in enumerate(lines[:_MOST_TITLE_LINES])
        for delimiter in DELIMITERS
        if len(cells := list(filter(None, map(str.strip, next(csv.reader([line], delimiter=delimiter)))))) > 2
    ]
    if not wide:
        raise InputError(f"{path}: no row has three cells. Write a relation, a first name and a second name on each.")
    if header := next((cells for *_, cells in wide if "relation" in map(str.casefold, cells)), None):
        names = [cell for cell in header if cell.casefold() != "relation"][:2]
        rows = list(read_table(lines, path, ["relation", *sorted(names, key=_is_second)]))
    elif header_in(text, _COLUMNS[1:]):  # A model's own list is named after its relation.
        rows = [(line, [Path(path).stem, *cells]) for line, cells in read_own_text(text, path, _COLUMNS[1:])]
    else:
        number, delimiter, cells = wide[0]
        added = delimiter.join([*_COLUMNS, *["note"] * len(cells[len(_COLUMNS) :])])
        rows = list(read_table([added, *lines[number:]], path, _COLUMNS, first_line=number))
        _check_order(path, [cells for _, cells in rows if any(cells)])
        if len(rows) > 2 and all(label_key(cells[0]) != label_key(rows[0][1][0]) for _, cells in rows[1:]):
            warn(f'{path}: "{", ".join(rows.pop(0)[1])}" is taken for a header. If it is a pair, move it down a line.')
    return ((f"{path}, line {line}", cells[0], cells[1], cells[2]) for line, cells in rows if "".join(cells).strip())


def _is_second(column: str) -> bool:
    return column.casefold().startswith(("second", "tail", "object", "target"))


def _check_order(path: str, rows: Sequence[Sequence[str]]) -> None:
    """A relation comes again and again."""
    relations, *names = (len(set(column)) for column in zip(*rows, strict=True))
    if relations == len(rows) > 2 and min(names) <= len(rows) / 2:
        raise InputError(
            f"{path}: the first column does not look like relations. Add a header, such as first,second,relation."
        )
