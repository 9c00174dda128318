"""The folder in which shards are made. Each appears there whole, so a later run can take up where this one stopped.

KEY/000000/    a shard of the part with that key, with a manifest of its own
KEY/end-N      the part has N shards in all
bench-*/       one run's unfinished shards
"""

import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fstpattern.corpus.parts import Part
from fstpattern.corpus.shards import write_shard
from fstpattern.errors import InputError
from fstpattern.storage.manifest import SHARD, Manifest, checksums_below
from fstpattern.text.documents import Passage
from fstpattern.text.tokenized import batches, tokenize


class Finished(NamedTuple):
    folder: Path
    counts: Mapping[str, int]
    checksums: Mapping[str, str]


@dataclass
class Done:
    """The finished shards of one part, by their place in it."""

    shards: dict[int, Finished] = field(default_factory=dict)
    total: int | None = None
    """Known once the part has been read to its end."""

    @property
    def is_complete(self) -> bool:
        return len(self.shards) == self.total


class Batch(NamedTuple):
    """The text of one shard."""

    key: str
    place: int
    passages: Sequence[Passage]


class Unread(NamedTuple):
    """A part, and the places of the shards that it already has."""

    part: Part
    finished: Collection[int]


@dataclass(frozen=True)
class Workshop:
    folder: Path
    characters: int
    bench: str = field(default_factory=lambda: f"bench-{secrets.token_hex(8)}")
    """Once it has been cleared away, a worker that outlives this run can finish nothing."""

    def open(self, keys: Collection[str]) -> dict[str, Done]:
        """What earlier runs finished of the parts with these keys. All else is cleared away."""
        self.clear(keeping=keys)
        (self.folder / self.bench).mkdir(parents=True)
        return {key: _survey(self.folder / key) for key in keys}

    def clear(self, keeping: Collection[str] = ()) -> None:
        for path in self.folder.glob("*"):
            if path.name not in keeping or not any(path.iterdir()):
                shutil.rmtree(path, ignore_errors=True)

    def unfinished(self, job: Unread) -> Iterator[Batch]:
        """Only reading tells where shards begin, so finished ones are read too, and passed over."""
        total = 0
        for total, passages in enumerate(batches(job.part.read(), self.characters), 1):
            if total - 1 not in job.finished:
                yield Batch(job.part.key, total - 1, passages)
        (self._folder_of(job.part.key) / f"end-{total}").touch()

    def make(self, job: Batch | Unread) -> list[tuple[str, int, Finished]]:
        """What a worker does. Returns each new shard with its part's key and its place."""
        if not (self.folder / self.bench).is_dir():
            raise InputError(
                f"{self.folder.parent}: a worker does not see this folder. Put the index on a shared file system."
            )
        todo: Iterable[Batch] = [job] if isinstance(job, Batch) else self.unfinished(job)
        return [(batch.key, batch.place, self._write(batch)) for batch in todo]

    def _write(self, batch: Batch) -> Finished:
        shard, draft = tokenize(batch.passages), self.folder / self.bench / secrets.token_hex(8)
        draft.mkdir()
        write_shard(shard, draft)
        counts = {
            "documents": int((shard.passage_offsets == 0).sum()),
            "sentences": shard.sentence_count,
            "tokens": shard.token_count,
        }
        finished = Finished(self._folder_of(batch.key) / f"{batch.place:06d}", counts, checksums_below(draft, draft))
        Manifest(draft, SHARD, finished.checksums, counts).write()
        if not finished.folder.exists():  # Or a worker died after it had made this very shard.
            draft.rename(finished.folder)
        return finished

    def _folder_of(self, key: str) -> Path:
        (self.folder / key).mkdir(exist_ok=True)
        return self.folder / key


def _survey(folder: Path) -> Done:
    """A crash of the machine can damage even a finished shard. Such a one is made again."""
    done = Done(total=next((int(path.name.removeprefix("end-")) for path in folder.glob("end-*")), None))
    for path in folder.glob("[0-9]*"):
        with suppress(InputError):
            manifest = Manifest.read(path, SHARD)
            if all(map(manifest.is_unchanged, manifest.checksums)):
                done.shards[int(path.name)] = Finished(path, manifest.details, manifest.checksums)
        if int(path.name) not in done.shards:
            shutil.rmtree(path)
    return done
