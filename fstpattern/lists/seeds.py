"""Read the example names."""

import io
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from fstpattern.errors import InputError, warn
from fstpattern.lists.decisions import ACCEPT, REJECT, SEED, Decision, Decisions, read_decisions
from fstpattern.storage.decoding import read_text
from fstpattern.storage.tables import read_table
from fstpattern.text.files import is_hidden
from fstpattern.text.name_lists import TABLE_SUFFIXES, class_key, listed_names
from fstpattern.text.words import fold

SeedSource = str | os.PathLike[str] | Mapping[str, Iterable[str]]
"""A folder of `<class>.txt` files, one such file, a table, or a dict from each class to its names."""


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
    rows, decisions = (given_rows(source), Decisions()) if isinstance(source, Mapping) else _in_files(source, encoding)
    classes: dict[str, dict[str, Seed]] = {}
    for label, name, entity in rows:
        seeds = classes.setdefault(label, {})
        if (name := fold(name)) and decisions.verdict(label, name) != REJECT:
            seeds.setdefault(name, Seed.of(name, entity))
    if not any(classes.values()):
        raise InputError(f"{'The seeds' if isinstance(source, Mapping) else source}: no names are given.")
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


def _in_files(source: object, encoding: str) -> tuple[Iterable[tuple[str, str, str]], Decisions]:
    if not isinstance(source, str | os.PathLike):
        raise InputError('Seeds need a class: give a path, or a dict such as {"country": ["France", "Peru"]}.')
    rows: list[tuple[str, str, str]] = []
    tables: dict[Path, Decisions] = {}
    for file in seed_files(Path(source).expanduser()):
        if (table := read_decisions(file, encoding)) is not None:
            tables[file] = table
        else:
            text = read_text(file, encoding)
            rows += _table_rows(text, file) if file.suffix.lower() in TABLE_SUFFIXES else _list_rows(text, file)
    usual = _usual_labels(row.label for table in tables.values() for row in table)
    decisions = _in_agreement(tables, [*usual.values(), *dict.fromkeys(label for label, _, _ in rows)])
    # A name that is accepted, and also listed as a seed, is a seed.
    listed = {(label, fold(name)) for label, name, _ in rows}
    decisions = Decisions(row for row in decisions if row.verdict == REJECT or row.key not in listed)
    rows += ((row.label, row.name, row.cells.get("id", "")) for row in decisions if row.verdict in (SEED, ACCEPT))
    return rows, decisions


def _in_agreement(tables: Mapping[Path, Decisions], labels: Sequence[str]) -> Decisions:
    """Nothing tells which of a folder's tables is the newest, so none may overrule another."""
    rows: list[Decision] = []
    sources: dict[tuple[tuple[str, str], bool], Path] = {}
    for file, table in tables.items():
        for row in table.for_classes(labels):
            rows.append(row)
            if row.verdict:
                sources[row.key, row.verdict == REJECT] = file
                if other := sources.get((row.key, row.verdict != REJECT)):
                    raise InputError(f'{other} and {file} disagree about "{row.name}". Give only the newer one.')
    return Decisions(rows) | (row for row in rows if row.verdict)


def seed_files(path: Path) -> list[Path]:
    """The file itself, or the lists and tables in a folder."""
    if not path.is_dir():
        return [path]
    visible = sorted(file for file in path.iterdir() if not is_hidden(file.name))
    if not (files := [file for file in visible if file.suffix.lower() in (".txt", *TABLE_SUFFIXES)]):
        raise InputError(f"{path}: holds no lists of names. Add a <class>.txt, with one name on each line.")
    return files


def _list_rows(text: str, file: Path) -> Iterator[tuple[str, str, str]]:
    label = fold(file.stem)
    return ((label, name, "") for name in ("", *listed_names(text, file)))


def _table_rows(text: str, file: Path) -> Iterator[tuple[str, str, str]]:
    rows = []
    for line, (label, name, entity) in read_table(io.StringIO(text), str(file), ["class", "name"], ["id"]):
        if fold(name) and not fold(label):
            raise InputError(f'{file}, line {line}: "{fold(name)}" has no class. Fill in every row.')
        if fold(name) and not label.lstrip().startswith("#"):
            rows.append((fold(label), name, entity))
    usual = _usual_labels(label for label, _, _ in rows)
    return ((usual[class_key(label)], name, entity) for label, name, entity in rows)


def _usual_labels(labels: Iterable[str]) -> dict[str, str]:
    """Classes that differ only as typing slips do, such as "Country" among "country", take the commonest form."""
    return {class_key(label): label for label, _ in reversed(Counter(labels).most_common())}
