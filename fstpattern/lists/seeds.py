"""Read the example names."""

import io
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from fstpattern.errors import InputError, warn
from fstpattern.storage.decoding import read_text
from fstpattern.storage.tables import read_table
from fstpattern.text.files import is_hidden
from fstpattern.text.name_lists import TABLE_SUFFIXES, class_key, listed_names
from fstpattern.text.words import fold

SeedSource = str | os.PathLike[str] | Mapping[str, Iterable[str]]
"""A folder of `<class>.txt` files, one such file, a table, or a dict from each class to its names."""


class Seed(NamedTuple):
    name: str
    entity: str
    """Synonyms share this, and count as one seed when patterns are ranked."""


class Seeds(dict[str, list[Seed]]):
    """Classes in alphabetical order, each with its distinct seeds."""


def read_seeds(source: SeedSource | Seeds, encoding: str = "utf-8") -> Seeds:
    return source if isinstance(source, Seeds) else _read(source, encoding)


def _read(source: SeedSource, encoding: str) -> Seeds:
    rows = given_rows(source) if isinstance(source, Mapping) else _file_rows(source, encoding)
    classes: dict[str, dict[str, Seed]] = {}
    for label, name, entity in rows:
        seeds = classes.setdefault(label, {})
        if name := fold(name):
            seeds.setdefault(name, Seed(name, f"id {fold(entity)}" if fold(entity) else name.casefold()))
    if not any(classes.values()):
        raise InputError(f"{'The seeds' if isinstance(source, Mapping) else source}: no names are given.")
    for label in classes:
        if not classes[label]:
            warn(f'"{label}" has no seeds, so it is left out.')
    return Seeds({label: list(seeds.values()) for label, seeds in sorted(classes.items()) if seeds})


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


def _file_rows(source: object, encoding: str) -> Iterator[tuple[str, str, str]]:
    if not isinstance(source, str | os.PathLike):
        raise InputError('Seeds need a class: give a path, or a dict such as {"country": ["France", "Peru"]}.')
    for file in seed_files(Path(source).expanduser()):
        text = read_text(file, encoding)
        yield from _table_rows(text, file) if file.suffix.lower() in TABLE_SUFFIXES else _list_rows(text, file)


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
    """Classes that differ only as typing slips do, such as "Country" among "country", take the commonest form."""
    rows = []
    for line, (label, name, entity) in read_table(io.StringIO(text), str(file), ["class", "name"], ["id"]):
        if fold(name) and not fold(label):
            raise InputError(f'{file}, line {line}: "{fold(name)}" has no class. Fill in every row.')
        if fold(name) and not label.lstrip().startswith("#"):
            rows.append((fold(label), name, entity))
    rarest_first = reversed(Counter(label for label, _, _ in rows).most_common())
    usual = {class_key(label): label for label, _ in rarest_first}
    return ((usual[class_key(label)], name, entity) for label, name, entity in rows)
