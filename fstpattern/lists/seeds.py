"""Read the example names."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from fstpattern.errors import InputError, some_of, warn
from fstpattern.lists.decisions import (
    ACCEPT,
    REJECT,
    SEED,
    Decision,
    Decisions,
    check_classes,
    is_decisions,
    read_decisions,
)
from fstpattern.storage.sheets import Sheet, is_frame
from fstpattern.text.name_files import NameRow, name_sheets, read_names
from fstpattern.text.name_lists import class_key
from fstpattern.text.words import fold

SeedSource = str | os.PathLike[str] | Mapping[str, Iterable[str]]
"""A folder of `<class>.txt` files, one such file, a table, a DataFrame, or a dict from each class to its names."""

_ID = "id "


class Seed(NamedTuple):
    name: str
    entity: str
    """Synonyms share this, and count as one seed when patterns are ranked."""

    @classmethod
    def of(cls, name: str, id: str = "") -> "Seed":
        return cls(name, _ID + fold(id) if fold(id) else name.casefold())

    @property
    def id(self) -> str:
        return self.entity.removeprefix(_ID) if self.entity != self.name.casefold() else ""


class Seeds(dict[str, list[Seed]]):
    """Classes in alphabetical order, each with its distinct seeds and accepted names, and never a rejected one."""

    decisions = Decisions()
    """The rows of any tables of decisions that were read."""


def read_seeds(source: SeedSource | Seeds, encoding: str = "utf-8") -> Seeds:
    return source if isinstance(source, Seeds) else _read(source, encoding)


def _read(source: SeedSource, encoding: str) -> Seeds:
    rows, decisions = (given_rows(source), Decisions()) if isinstance(source, Mapping) else _in_sheets(source, encoding)
    classes: dict[str, dict[str, Seed]] = {}
    for label, name, entity in rows:
        seeds = classes.setdefault(label, {})
        if (name := fold(name)) and decisions.verdict(label, name) != REJECT:
            seeds.setdefault(name, Seed.of(name, entity))
    if not any(classes.values()):
        raise InputError(f"{source if isinstance(source, str | os.PathLike) else 'The seeds'}: no names are given.")
    for label in classes:
        if not classes[label]:
            warn(f'"{label}" has no seeds, so it is left out.')
    read = Seeds({label: list(seeds.values()) for label, seeds in sorted(classes.items()) if seeds})
    read.decisions = decisions
    return read


def given_rows(classes: Mapping[str, Iterable[str]], noun: str = "seeds") -> Iterator[tuple[str, str, str]]:
    for label, names in classes.items():
        if not isinstance(label, str) or not label.strip():
            raise InputError(f"A class needs a name, not {label!r}.")
        if isinstance(names, str):
            raise InputError(f'The {noun} of "{label}" must be a list, such as ["{names}"].')
        for name in ("", *names):
            if not isinstance(name, str):
                raise InputError(f'The {noun} of "{label}" must be strings, not {name!r}.')
            yield label, name, ""


def _in_sheets(source: object, encoding: str) -> tuple[Iterable[tuple[str, str, str]], Decisions]:
    if not isinstance(source, str | os.PathLike) and not is_frame(source):
        raise InputError('Seeds need a class: give a path, or a dict such as {"country": ["France", "Peru"]}.')
    rows: list[tuple[str, str, str]] = []
    tables: dict[str, Decisions] = {}
    for sheet in name_sheets(source, "seeds", encoding):
        if is_decisions(sheet):
            tables[sheet.name] = read_decisions(sheet)
        else:
            rows += _rows_of(sheet)
    usual = _usual_labels(row.label for table in tables.values() for row in table)
    decisions = _in_agreement(tables, [*usual.values(), *dict.fromkeys(label for label, _, _ in rows)])
    # A name that is accepted, and also listed as a seed, is a seed.
    listed = {(label, fold(name)) for label, name, _ in rows}
    decisions = Decisions(row for row in decisions if row.verdict == REJECT or row.key not in listed)
    rows += ((row.label, row.name, row.cells.get("id", "")) for row in decisions if row.verdict in (SEED, ACCEPT))
    return rows, decisions


def _in_agreement(tables: Mapping[str, Decisions], labels: Sequence[str]) -> Decisions:
    """Nothing tells which of a folder's tables is the newest, so none may overrule another."""
    rows: list[Decision] = []
    sources: dict[tuple[tuple[str, str], bool], str] = {}
    for file, table in tables.items():
        for row in table.for_classes(labels):
            rows.append(row)
            if row.verdict:
                sources[row.key, row.verdict == REJECT] = file
                if other := sources.get((row.key, row.verdict != REJECT)):
                    raise InputError(f'{other} and {file} disagree about "{row.name}". Give only the newer one.')
    return Decisions(rows) | (row for row in rows if row.verdict)


def _rows_of(sheet: Sheet) -> Iterator[tuple[str, str, str]]:
    """A file with no place for classes is named after its one class."""
    rows = read_names(sheet, may_hold_class=False)
    if all(row.label is None for row in rows):
        others = rows[0].others if rows else {}
        if not sheet.stem or (others and "score" not in others):  # A run's own list has scores.
            raise InputError(
                f'{sheet.name}: a column is called "name", but none "class". If one of {some_of(others) or "them"} '
                'holds the classes, call it "class". If each column is a class, rename "name".'
            )
        return ((fold(sheet.stem), row.name, row.id) for row in (NameRow("", None, ""), *rows))
    check_classes((row.place, row.label or "", row.name) for row in rows)
    usual = _usual_labels(row.label for row in rows if row.label)
    return ((usual[class_key(row.label)], row.name, row.id) for row in rows if row.label)


def _usual_labels(labels: Iterable[str]) -> dict[str, str]:
    """Classes that differ only as typing slips do, such as "Country" among "country", take the commonest form."""
    counts = Counter(labels)
    best_first = sorted(counts, key=lambda label: (-counts[label], label != class_key(label)))
    return {class_key(label): label for label in reversed(best_first)}
