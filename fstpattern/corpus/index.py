"""An index: immutable shards, and a manifest that is written last."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fstpattern.corpus.parallel import ordered_map
from fstpattern.corpus.shards import SHARD_CHARACTERS, SHARD_FILES, open_shard, write_shard
from fstpattern.errors import InputError
from fstpattern.progress import Progress
from fstpattern.storage.manifest import INDEX, Manifest, checksums_below
from fstpattern.text.documents import Passage
from fstpattern.text.tokenized import Tokenized, batches, tokenize

EMPTY_TEXT = "The text is empty: it holds no words."


@dataclass(frozen=True)
class Index:
    """Tokenised text on disk. It can stand wherever text can."""

    path: Path
    documents: int
    sentences: int
    tokens: int
    shards: int
    _manifest: Manifest = field(repr=False)
    _verified: set[int] = field(default_factory=set, repr=False, compare=False)

    @classmethod
    def open(cls, path: Path) -> "Index":
        manifest = Manifest.read(path, INDEX)
        return cls(path, **manifest.details, _manifest=manifest)

    def __fspath__(self) -> str:
        return str(self.path)

    def shard(self, number: int) -> Tokenized:
        """A shard's checksums are checked when it is first used."""
        name = _shard_name(number)
        if number not in self._verified:
            for file in SHARD_FILES:
                self._manifest.verified(f"{name}/{file}")
            self._verified.add(number)
        return open_shard(self.path / name)


def write_index(passages: Iterable[Passage], folder: Path, jobs: int | None, progress: Progress) -> None:
    """Fill an empty folder. Where shards begin depends on the text alone, never on `jobs`."""

    def write(numbered: tuple[int, Sequence[Passage]]) -> tuple[dict[str, int], dict[str, str]]:
        number, batch = numbered
        shard, path = tokenize(batch), folder / _shard_name(number)
        write_shard(shard, path)
        counts = {
            "documents": int((shard.passage_offsets == 0).sum()),
            "sentences": shard.sentence_count,
            "tokens": shard.token_count,
            "shards": 1,
        }
        return counts, checksums_below(path, folder)

    totals: Counter[str] = Counter()
    checksums: dict[str, str] = {}
    progress("Indexing tokens", 0, None)
    for counts, files in ordered_map(write, enumerate(batches(passages, SHARD_CHARACTERS)), jobs):
        totals.update(counts)
        checksums |= files
        progress("Indexing tokens", totals["tokens"], None)
    if not totals["tokens"]:
        raise InputError(EMPTY_TEXT)
    progress("Indexing tokens", totals["tokens"], totals["tokens"])
    Manifest(folder, INDEX, checksums, totals).write()


def _shard_name(number: int) -> str:
    return f"shards/{number:06d}"
