"""Write an index, making only the shards that neither the earlier index nor an interrupted run has."""

import json
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from fstpattern.corpus.index import EMPTY_TEXT, Index, shard_checksums
from fstpattern.corpus.parallel import Workers
from fstpattern.corpus.parts import Part, Versions, plan_parts
from fstpattern.corpus.shards import SHARD_CHARACTERS, shard_name
from fstpattern.corpus.workshop import Batch, Done, Finished, Unread, Workshop
from fstpattern.errors import InputError
from fstpattern.progress import Progress
from fstpattern.storage.atomic import beside, check_replaceable, inherit_permissions, new_folder
from fstpattern.storage.locks import locked
from fstpattern.storage.manifest import INDEX, Manifest, checksum_of_file
from fstpattern.storage.scratch import scratch_folder
from fstpattern.storage.space import needing_space
from fstpattern.text.documents import Passage
from fstpattern.text.fields import ReadOptions
from fstpattern.text.text_file import TextFile

SOURCES = "sources.json"
_STEP = "Indexing tokens"

Plan = Callable[[Sequence[Versions]], list[Part]]
"""The parts of a text, given those of the index that it replaces."""


class _Recorded(NamedTuple):
    """What `sources.json` says of a part."""

    key: str | None
    files: Versions | None
    shards: Sequence[Mapping[str, int]]


def plan_of_files(files: Sequence[TextFile], options: ReadOptions) -> Plan:
    return lambda earlier: plan_parts(files, options, SHARD_CHARACTERS, earlier)


def plan_of_passages(passages: Iterable[Passage]) -> Plan:
    return lambda earlier: [Part.of_stream(passages)]


def write_index(plan: Plan, folder: Path, options: ReadOptions, workers: Workers, progress: Progress) -> None:
    """Whole or not at all. After a failure, the finished shards of files wait beside `folder` for the next run."""
    check_replaceable(folder, INDEX)
    advice = "Free some space and run this again: the finished shards are kept"
    with needing_space(folder, advice), _only_writer(folder):
        earlier = check_replaceable(folder, INDEX)
        recorded = _read_sources(earlier) if earlier else []
        parts = plan([each.files for each in recorded if each.files])
        workshop = Workshop(beside(folder.resolve(), "work"), SHARD_CHARACTERS)
        lasting = {part.key for part in parts if part.versions}
        try:
            done = workshop.open({part.key for part in parts})
            inherit_permissions(folder, workshop.folder)
            if earlier:
                _take_over(earlier, recorded, done)
            _make_shards(parts, done, workshop, workers, progress)
            with new_folder(folder, INDEX) as draft:
                _assemble(parts, done, draft, {"fields": [options.fields[0], options.id_field]})
            lasting = set()
        finally:
            workshop.clear(keeping=lasting)
            with suppress(OSError):  # It holds finished shards.
                workshop.folder.rmdir()


def copy_index(index: Index, folder: Path) -> None:
    """Store what `Index.open` made of an older format."""
    with new_folder(folder, INDEX) as draft:
        for shard in index.stored:
            shard.text()  # This checks its files.
            shutil.copytree(shard.folder, draft / shard_name(shard.number))
        counts = {count: getattr(index, count) for count in ("documents", "sentences", "tokens", "shards")}
        Manifest.seal(draft, INDEX, counts)


@contextmanager
def temporary_index(plan: Plan, workers: Workers, progress: Progress) -> Iterator[Index]:
    with scratch_folder() as folder:
        parts, workshop = plan([]), Workshop(folder / "work", SHARD_CHARACTERS)
        done = workshop.open({part.key for part in parts})
        _make_shards(parts, done, workshop, workers, progress)
        _assemble(parts, done, folder, {})
        yield Index.read(folder)


@contextmanager
def _only_writer(folder: Path) -> Iterator[None]:
    target = folder.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(locked(beside(target, "busy"), wait=False))
        except BlockingIOError:
            raise InputError(f"{folder}: another fstpattern is writing this index. Wait for it to end.") from None
        yield


def _read_sources(index: Manifest) -> list[_Recorded]:
    """Nothing, if the record is damaged, or the index is from before there was one."""
    if not index.is_unchanged(SOURCES):
        return []
    with index.reading():
        return [_Recorded(**part) for part in json.loads((index.folder / SOURCES).read_bytes())]


def _take_over(index: Manifest, recorded: Sequence[_Recorded], done: Mapping[str, Done]) -> None:
    """To read every shard would cost as much as a part of indexing, so only files written to since are checked."""
    written, first = (index.folder / INDEX.filename).stat().st_mtime_ns, 0

    def is_sound(name: str) -> bool:
        state = (index.folder / name).stat() if (index.folder / name).is_file() else None
        is_as_left = state and state.st_mtime_ns < written and index.checksums[name].endswith(f":{state.st_size}")
        return bool(is_as_left) or index.is_unchanged(name)

    with index.reading():
        for key, _, shards in recorded:
            if key and key in done:
                done[key].total = len(shards)
                for place, counts in enumerate(shards):
                    name, checksums = shard_name(first + place), shard_checksums(index, first + place)
                    if all(is_sound(f"{name}/{file}") for file in checksums):
                        done[key].shards[place] = Finished(index.folder / name, counts, checksums)
            first += len(shards)


def _make_shards(
    parts: Sequence[Part], done: Mapping[str, Done], workshop: Workshop, workers: Workers, progress: Progress
) -> None:
    todo = [part for part in parts if not done[part.key].is_complete]
    size = sum(part.size or 0 for part in todo)

    def jobs() -> Iterator[Batch | Unread]:
        for part in todo:
            job = Unread(part, set(done[part.key].shards))
            yield from [job] if part.size and workers.should_read(part.size, size) else workshop.unfinished(job)

    tokens = sum(shard.counts["tokens"] for each in done.values() for shard in each.shards.values())
    progress(_STEP, tokens, None)
    for made in workers.map(workshop.make, jobs()):
        for key, place, shard in made:
            done[key].shards[place] = shard
            tokens += shard.counts["tokens"]
        progress(_STEP, tokens, None)
    if not tokens:
        workshop.clear()
        raise InputError(EMPTY_TEXT)
    progress(_STEP, tokens, tokens)


def _assemble(parts: Sequence[Part], done: Mapping[str, Done], folder: Path, details: Mapping[str, object]) -> None:
    """Shards are linked and not moved, so that they stay where they were until the index is in place."""
    totals: Counter[str] = Counter()
    checksums: dict[str, str] = {}
    record = []
    for part in parts:
        shards = [shard for _, shard in sorted(done[part.key].shards.items())]
        for shard in shards:
            name = shard_name(totals["shards"])
            (folder / name).mkdir(parents=True)
            for file, checksum in shard.checksums.items():
                _link(shard.folder / file, folder / name / file)
                checksums[f"{name}/{file}"] = checksum
            totals.update(shard.counts, shards=1)
        record.append(_Recorded(part.key if part.versions else None, part.versions, [each.counts for each in shards]))
    (folder / SOURCES).write_text(json.dumps([each._asdict() for each in record]), "ascii")
    Manifest(folder, INDEX, checksums | {SOURCES: checksum_of_file(folder / SOURCES)}, {**totals, **details}).write()


def _link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # FAT and some network file systems have no links.
        shutil.copyfile(source, target)
