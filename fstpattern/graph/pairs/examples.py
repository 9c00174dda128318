"""Read the example pairs."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

from fstpattern.automata.slots import label_key
from fstpattern.errors import InputError
from fstpattern.storage.decoding import check_not_binary, read_text
from fstpattern.storage.tables import DELIMITERS, read_table
from fstpattern.text.locations import StrPath
from fstpattern.text.words import fold

PairSource: TypeAlias = StrPath | Mapping[str, Iterable[tuple[str, str]]]
"""A table of relation, first name and second name, or a dict from each relation to its pairs."""
Examples: TypeAlias = dict[str, list[tuple[str, str]]]

_COLUMNS = ("relation", "first", "second")
_SECOND = ("second", "tail", "object", "target")


def read_pairs(source: PairSource, encoding: str = "utf-8") -> Examples:
    """Relations in alphabetical order, each with its distinct pairs."""
    labels: dict[str, str] = {}
    pairs: dict[str, dict[tuple[str, str], None]] = {}
    for place, *cells in _given(source) if isinstance(source, Mapping) else _rows(Path(source).expanduser(), encoding):
        relation, first, second = map(fold, cells)
        if not (relation and first and second):
            raise InputError(f"{place}: a pair needs a relation and two names. Fill in every cell.")
        pairs.setdefault(labels.setdefault(label_key(relation), relation), {})[first, second] = None
    if not pairs:
        raise InputError(f"{'The pairs' if isinstance(source, Mapping) else source}: no pairs are given.")
    return {relation: list(own) for relation, own in sorted(pairs.items())}


def _given(source: Mapping[str, Iterable[tuple[str, str]]]) -> Iterator[tuple[str, str, str, str]]:
    for relation, pairs in source.items():
        for pair in pairs:
            if not isinstance(pair, tuple | list) or len(pair) != 2 or not all(isinstance(each, str) for each in pair):
                raise InputError(
                    f'The pairs of "{relation}" must each be two names, as ("Peru", "Lima"), not {pair!r}.'
                )
            yield f'The pairs of "{relation}"', relation, *pair


def _rows(path: Path, encoding: str) -> Iterator[tuple[str, str, str, str]]:
    """The header is optional. Under one that names "relation", the columns can have any order."""
    check_not_binary(text := read_text(path, encoding), str(path))
    lines = ["\n" if line.lstrip('" \t').startswith("#") else line for line in io.StringIO(text)]
    readings = [(next(csv.reader([line], delimiter=each)), each) for line in lines[:30] for each in DELIMITERS]
    wide = [
        ([cell.strip() for cell in cells], each) for cells, each in readings if sum(map(bool, cells)) >= len(_COLUMNS)
    ]
    if not wide:
        raise InputError(f"{path}: no row has three cells. Write a relation, a first name and a second name on each.")
    header = next((cells for cells, _ in wide if "relation" in map(str.casefold, cells)), None)
    names = [cell for cell in header or () if cell and cell.casefold() != "relation"][:2]
    columns = ["relation", *sorted(names, key=lambda name: name.casefold().startswith(_SECOND))] if header else _COLUMNS
    added = [] if header else [wide[0][1].join(_COLUMNS)]
    for line, cells in read_table([*added, *lines], str(path), columns, first_line=1 - len(added)):
        if any(map(str.strip, cells)):
            yield f"{path}, line {line}", cells[0], cells[1], cells[2]
