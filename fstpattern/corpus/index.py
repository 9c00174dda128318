"""An index: immutable shards, and a manifest that is written last."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from fstpattern.corpus.shards import SHARD_FILES, Shard, shard_name
from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.storage.manifest import INDEX, Manifest
from fstpattern.storage.records import require, typed
from fstpattern.text.located import Located
from fstpattern.text.tokenized import Tokenized

EMPTY_TEXT = "The text is empty: it holds no words."
_MOST_KEPT_MAPPED = 64  # Each mapping holds a file open.


@dataclass
class Index:
    """Tokenised text on disk. It can stand wherever text can."""

    path: Path
    documents: int
    sentences: int
    tokens: int
    shards: int
    _manifest: Manifest = field(repr=False)
    vocabulary: Vocabulary | None = field(default=None, repr=False, compare=False)
    """Where a `Corpus` keeps it."""

    @staticmethod
    def open(path: Path) -> "Index":
        """The index that was opened last is reused, with all that is known of it, until one of its files changes."""
        manifest = Manifest.read(path, INDEX)
        return _open(path, manifest.fingerprint())

    @classmethod
    def read(cls, path: Path) -> "Index":
        """`open`, for an index that is not worth remembering."""
        manifest = Manifest.read(path, INDEX)
        with manifest.reading():
            index = cls(path, **typed(dict[str, int], manifest.details), _manifest=manifest)
            listed = sum(name.startswith("shards/") for name in manifest.checksums)
            require(0 < index.sentences <= index.tokens < 2**62, listed == len(index.stored) * len(SHARD_FILES))
        return index

    def __fspath__(self) -> str:
        return str(self.path)

    def __reduce__(self) -> tuple[Callable[[Path], "Index"], tuple[Path]]:
        return Index.open, (self.path,)

    def __hash__(self) -> int:
        return hash(self.path)

    @cached_property
    def stored(self) -> Sequence[Shard]:
        """Each shard, not yet opened."""
        folder, stays_mapped = self.path.absolute(), self.shards <= _MOST_KEPT_MAPPED
        return [
            Shard(number, folder / shard_name(number), shard_checksums(self._manifest, number), stays_mapped)
            for number in range(self.shards)
        ]

    def shard(self, number: int) -> Tokenized:
        return self.stored[number].open()

    def shard_text(self, number: int) -> Located:
        return self.stored[number].text()


def shard_checksums(manifest: Manifest, number: int) -> dict[str, str]:
    return {name: manifest.checksums[f"{shard_name(number)}/{name}"] for name in SHARD_FILES}


@lru_cache(maxsize=1)
def _open(path: Path, fingerprint: Hashable) -> Index:
    return Index.read(path)
