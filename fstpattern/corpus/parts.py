"""Divide a text's files into parts. No shard spans two parts, so a part's shards outlive changes to the rest."""

import hashlib
import json
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple
from functools import partial
from typing import NamedTuple

from fstpattern.errors import InputError, some_of, warn
from fstpattern.storage.manifest import INDEX
from fstpattern.text.documents import Passage
from fstpattern.text.fields import ReadOptions
from fstpattern.text.readers import read_file
from fstpattern.text.text_file import Stamp, TextFile

_FILL, _BYTES_FOR_A_FILE = 0.9, 100
"""A part of small files is to fit one shard, in which each document takes a little more than its text."""
_MOST_PARTS_REDONE = 2

Stamped = tuple[TextFile, Stamp]
Versions = dict[str, str]
"""Some files in order: each one's name, and the version of it that was read."""


class Part(NamedTuple):
    """One large file, several small ones, or a stream."""

    key: str
    """Two parts that have the same key give the same shards."""
    read: Callable[[], Iterable[Passage]]
    versions: Versions | None = None
    """None if a later run could not tell that it has the same text."""
    size: int | None = None
    """In bytes, if a worker could read it."""

    @classmethod
    def of_stream(cls, passages: Iterable[Passage]) -> "Part":
        return cls(secrets.token_hex(16), lambda: passages)


def plan_parts(
    files: Sequence[TextFile], options: ReadOptions, characters: int, earlier: Sequence[Versions] = ()
) -> list[Part]:
    """For shards of so many `characters`. `earlier` are the parts of the index that this one replaces.

    The plan is that of a new index, unless that would break up more than a few of the earlier parts, as new files
    among many small ones do. Then those parts stay as they are, and each part stands where its first file does.
    """
    stamped, room = [(file, file.stamp()) for file in files], _FILL * characters
    as_part = partial(_part_of, options=options, characters=characters)
    plan = list(map(as_part, _packed(stamped, room)))
    if not earlier:
        return plan
    places = {file.name: place for place, file in enumerate(files)}
    now = {file.name: stamp.version for file, stamp in stamped}
    if changed := [name for old in earlier for name, version in old.items() if now.get(name, version) != version]:
        warn(f"Changed since the index was made, so read again: {some_of(changed, 5)}.")
    whole = [[places[name] for name in old] for old in earlier if old.items() <= now.items()]
    kept = [[stamped[place] for place in group] for group in whole if group == sorted(group)]
    planned = {part.key for part in plan}
    if sum(part.size or 0 for part in map(as_part, kept) if part.key not in planned) <= _MOST_PARTS_REDONE * room:
        return plan
    taken = {file.name for group in kept for file, _ in group}
    groups = [*kept, *_packed([each for each in stamped if each[0].name not in taken], room)]
    return list(map(as_part, sorted(groups, key=lambda group: places[group[0][0].name])))


def _packed(files: Iterable[Stamped], room: float) -> Iterator[list[Stamped]]:
    group: list[Stamped] = []
    used = 0.0
    for each in files:
        size = room if each[1].size is None else each[1].size + _BYTES_FOR_A_FILE
        if group and used + size > room:
            yield group
            group, used = [], 0
        group.append(each)
        used += size
    if group:
        yield group


def _part_of(files: Sequence[Stamped], options: ReadOptions, characters: int) -> Part:
    read = partial(_read, files, options)
    sizes = [stamp.size for _, stamp in files if stamp.size is not None]
    size = sum(sizes) if len(sizes) == len(files) else None
    versions = {file.name: stamp.version for file, stamp in files if stamp.version}
    if len(versions) < len(files):
        return Part(secrets.token_hex(16), read, None, size)
    described = json.dumps([INDEX.version, characters, astuple(options), versions])
    return Part(hashlib.sha256(described.encode()).hexdigest()[:32], read, versions, size)


def _read(files: Sequence[Stamped], options: ReadOptions) -> Iterator[Passage]:
    for file, stamp in files:
        content, after = file.read_if_small(stamp) or (None, None)
        yield from read_file(file, options, content)
        if stamp.version and (after or file.fresh_stamp()) != stamp:
            raise InputError(f"{file.name}: changed while it was being read. Run this again once it is complete.")
