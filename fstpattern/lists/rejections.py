"""Read the names that a user has ruled out."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from fstpattern.errors import InputError, some_of
from fstpattern.lists.seeds import Seed, given_rows, seed_files
from fstpattern.storage.decoding import read_text
from fstpattern.storage.tables import read_own_table
from fstpattern.text.name_lists import TABLE_SUFFIXES, class_key, listed_names
from fstpattern.text.words import fold

RejectSource = str | os.PathLike[str] | Mapping[str, Iterable[str]] | Iterable[str]
"""A path as for seeds, a dict from classes to names, or just names. A name with no class is ruled out of them all."""


def read_rejections(
    source: RejectSource, classes: Mapping[str, Sequence[Seed]], encoding: str
) -> dict[str, list[Seed]]:
    """Each class's rejected names. One with no class stays a seed where it is one."""
    labels = {class_key(label): label for label in classes}
    seeds = {label: {seed.name for seed in own} for label, own in classes.items()}
    rejected: dict[str, dict[str, Seed]] = {label: {} for label in classes}
    for place, typed_label, typed_name in _rows(source, labels, encoding):
        label, name = fold(typed_label), fold(typed_name)
        if not name:
            continue
        if label and class_key(label) not in labels:
            raise InputError(f'{place}: "{label}" is not a class of the seeds, which are: {some_of(classes, 20)}.')
        named = [label if label in classes else labels[class_key(label)]] if label else list(classes)
        if all(name in seeds[each] for each in named):
            raise InputError(f'{place}: "{name}" is also a seed of "{named[0]}". Take it out of one of the two.')
        for each in named:
            if name not in seeds[each]:
                rejected[each][name] = Seed(name, name.casefold())
    return {label: list(names.values()) for label, names in rejected.items()}


def _rows(source: RejectSource, labels: Mapping[str, str], encoding: str) -> Iterator[tuple[str, str, str]]:
    """Each name's place, class and text."""
    if not isinstance(source, str | os.PathLike):
        is_by_class = isinstance(source, Mapping)
        rows = given_rows(source if isinstance(source, Mapping) else {"all classes": source}, "rejected names")
        yield from (("reject", label * is_by_class, name) for label, name, _ in rows)
        return
    path = Path(source).expanduser()
    for file in seed_files(path):
        label = file.stem if path.is_dir() or class_key(fold(file.stem)) in labels else ""
        if file.suffix.lower() in TABLE_SUFFIXES:
            for line, (name, own) in read_own_table(file, ["name"], ["class"], encoding):
                if not (own or name).startswith("#"):
                    yield f"{file}, line {line}", own or label, name
        else:
            yield from ((str(file), label, name) for name in listed_names(read_text(file, encoding), file))
