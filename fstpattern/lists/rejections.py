"""Read the names that a user has ruled out."""

import os
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from fstpattern.errors import InputError, some_of
from fstpattern.lists.decisions import REJECT, Decisions, is_decisions, read_decisions
from fstpattern.lists.seeds import Seed, given_rows
from fstpattern.storage.sheets import Sheet, is_frame
from fstpattern.text.name_files import name_sheets, read_names
from fstpattern.text.name_lists import class_key
from fstpattern.text.words import fold

RejectSource = str | os.PathLike[str] | Mapping[str, Iterable[str]] | Iterable[str]
"""A path or a DataFrame as for seeds, a dict from classes to names, or just names, to rule out of every class."""


def read_rejections(
    source: RejectSource, classes: Mapping[str, Sequence[Seed]], encoding: str
) -> tuple[dict[str, list[Seed]], Decisions]:
    """Each class's rejected names, and the rows of any tables of decisions that reject a name.

    A name with no class stays a seed where it is one.
    """
    is_table = isinstance(source, str | os.PathLike) or is_frame(source)
    sheets = name_sheets(source, "rejected names", encoding) if is_table else []
    tables = {sheet.name: read_decisions(sheet) for sheet in sheets if is_decisions(sheet)}
    decided = Decisions(row for table in tables.values() for row in table if row.verdict == REJECT).for_classes(classes)
    labels = {class_key(label): label for label in classes}
    seeds = {label: {seed.name for seed in own} for label, own in classes.items()}
    rejected: dict[str, dict[str, Seed]] = {label: {} for label in classes}
    for row in decided:
        if row.name in seeds.get(row.label, ()):
            raise _also_a_seed(some_of(tables), row.name, row.label)
    is_folder = len(sheets) > 1 or (isinstance(source, str | os.PathLike) and Path(source).expanduser().is_dir())
    listed = (row for sheet in sheets if sheet.name not in tables for row in _rows_of(sheet, labels, is_folder))
    for place, typed_label, typed_name in listed if is_table else _given(source):
        label, name = fold(typed_label), fold(typed_name)
        if label and class_key(label) not in labels:
            raise InputError(f'{place}: "{label}" is not a class of the seeds, which are: {some_of(classes, 20)}.')
        if not name:
            continue
        named = [label if label in classes else labels[class_key(label)]] if label else list(classes)
        if all(name in seeds[each] for each in named):
            raise _also_a_seed(place, name, named[0])
        for each in named:
            if name not in seeds[each]:
                rejected[each][name] = Seed.of(name)
    return {label: list(names.values()) for label, names in rejected.items()}, decided


def _also_a_seed(place: str, name: str, label: str) -> InputError:
    return InputError(f'{place}: "{name}" is also a seed of "{label}". Take it out of one of the two.')


def _given(source: Any) -> Iterator[tuple[str, str, str]]:
    is_by_class = isinstance(source, Mapping)
    rows = given_rows(source if is_by_class else {"all classes": source}, "rejected names")
    return (("reject", label * is_by_class, name) for label, name, _ in rows if name)


def _rows_of(sheet: Sheet, labels: Container[str], is_in_folder: bool) -> Iterator[tuple[str, str, str]]:
    """Each name's place, class and text."""
    own = fold(sheet.stem) if is_in_folder or class_key(fold(sheet.stem)) in labels else ""
    for row in read_names(sheet):
        if row.label is None and (column := next((c for c, v in row.others.items() if class_key(v) in labels), None)):
            raise InputError(f'{sheet.name}: the column "{column}" holds classes. Call it "class".')
        yield row.place, row.label or own * bool(row.name), row.name
