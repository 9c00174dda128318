"""Read the names that a user has ruled out."""

import os
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from fstpattern.errors import InputError, some_of
from fstpattern.lists.decisions import REJECT, Decisions, read_decisions
from fstpattern.lists.seeds import Seed, given_rows, seed_files
from fstpattern.text.name_files import read_names
from fstpattern.text.name_lists import class_key, class_of
from fstpattern.text.words import fold

RejectSource = str | os.PathLike[str] | Mapping[str, Iterable[str]] | Iterable[str]
"""A path as for seeds, a dict from classes to names, or just names. A name with no class is ruled out of them all."""


def read_rejections(
    source: RejectSource, classes: Mapping[str, Sequence[Seed]], encoding: str
) -> tuple[dict[str, list[Seed]], Decisions]:
    """Each class's rejected names, and the rows of any tables of decisions that reject a name.

    A name with no class stays a seed where it is one.
    """
    files = seed_files(Path(source).expanduser()) if isinstance(source, str | os.PathLike) else []
    tables = {file: table for file in files if (table := read_decisions(file, encoding)) is not None}
    decided = Decisions(row for table in tables.values() for row in table if row.verdict == REJECT).for_classes(classes)
    labels = {class_key(label): label for label in classes}
    seeds = {label: {seed.name for seed in own} for label, own in classes.items()}
    rejected: dict[str, dict[str, Seed]] = {label: {} for label in classes}
    for row in decided:
        if row.name in seeds.get(row.label, ()):
            raise _also_a_seed(str(source), row.name, row.label)
    for place, typed_label, typed_name in _rows(source, labels, encoding, tables):
        label, name = fold(typed_label), fold(typed_name)
        if not name:
            continue
        if label and class_key(label) not in labels:
            raise InputError(f'{place}: "{label}" is not a class of the seeds, which are: {some_of(classes, 20)}.')
        named = [label if label in classes else labels[class_key(label)]] if label else list(classes)
        if all(name in seeds[each] for each in named):
            raise _also_a_seed(place, name, named[0])
        for each in named:
            if name not in seeds[each]:
                rejected[each][name] = Seed.of(name)
    return {label: list(names.values()) for label, names in rejected.items()}, decided


def _also_a_seed(place: str, name: str, label: str) -> InputError:
    return InputError(f'{place}: "{name}" is also a seed of "{label}". Take it out of one of the two.')


def _rows(
    source: RejectSource, labels: Mapping[str, str], encoding: str, leave_out: Container[Path]
) -> Iterator[tuple[str, str, str]]:
    """Each name's place, class and text."""
    if not isinstance(source, str | os.PathLike):
        is_by_class = isinstance(source, Mapping)
        rows = given_rows(source if isinstance(source, Mapping) else {"all classes": source}, "rejected names")
        yield from (("reject", label * is_by_class, name) for label, name, _ in rows)
        return
    path = Path(source).expanduser()
    for file in seed_files(path):
        if file in leave_out:
            continue
        label = class_of(file) if path.is_dir() or class_key(class_of(file)) in labels else ""
        yield from ((row.place, row.label or label, row.name) for row in read_names(file, encoding).rows)
