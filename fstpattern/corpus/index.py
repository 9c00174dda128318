"""An index: immutable shards, and a manifest that is written last."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from fstpattern.corpus.parallel import ordered_map
from fstpattern.corpus.shards import (
    SHARD_CHARACTERS,
    SHARD_FILES,
    TOKENS,
    WORDS,
    open_shard,
    open_text,
    read_words,
    write_shard,
)
from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.errors import InputError
from fstpattern.kernels import Array
from fstpattern.progress import Progress
from fstpattern.storage.arrays import map_array
from fstpattern.storage.manifest import INDEX, Manifest, checksums_below
from fstpattern.text.documents import Passage
from fstpattern.text.located import Located
from fstpattern.text.tokenized import Tokenized, batches, tokenize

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
    _verified: set[str] = field(default_factory=set, repr=False, compare=False)
    _mapped: dict[int, Array] = field(default_factory=dict, repr=False, compare=False)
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
        return cls(path, **manifest.details, _manifest=manifest)

    def __fspath__(self) -> str:
        return str(self.path)

    def __reduce__(self) -> tuple[Callable[[Path], "Index"], tuple[Path]]:
        return Index.open, (self.path,)

    def __hash__(self) -> int:
        return hash(self.path)

    def shard(self, number: int) -> Tokenized:
        return open_shard(self._checked(number, *SHARD_FILES))

    def shard_tokens(self, number: int) -> Array:
        if (tokens := self._mapped.get(number)) is None:
            tokens = map_array(self._checked(number, TOKENS) / TOKENS)
        if self.shards <= _MOST_KEPT_MAPPED:
            self._mapped[number] = tokens
        return tokens

    def shard_lines(self, number: int) -> str:
        """Each of the shard's words between two line breaks."""
        return f"\n{read_words(self._checked(number, WORDS))}\n"

    def shard_text(self, number: int) -> Located:
        """Enough to quote from, and quicker than `shard`."""
        return open_text(self._checked(number, *SHARD_FILES))

    def _checked(self, number: int, *files: str) -> Path:
        """The shard's folder. A file's checksum is checked when it is first used."""
        for name in (f"{_shard_name(number)}/{file}" for file in files):
            if name not in self._verified:
                self._manifest.verified(name)
                self._verified.add(name)
        return self.path / _shard_name(number)


@lru_cache(maxsize=1)
def _open(path: Path, fingerprint: Hashable) -> Index:
    return Index.read(path)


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
