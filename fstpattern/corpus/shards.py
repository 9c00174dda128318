"""One shard on disk: a tokenised batch as a folder of flat files."""

import json
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from fstpattern.errors import InputError
from fstpattern.kernels import Array
from fstpattern.storage.arrays import map_array, save_array
from fstpattern.storage.manifest import checksum_of_file
from fstpattern.text.located import Located
from fstpattern.text.tokenized import Tokenized

SHARD_CHARACTERS = 16_000_000

_ARRAYS = ("tokens", "starts", "lengths", "text", "passage_offsets", "passage_starts")
_WORDS, _TOKENS, _DOCUMENTS = "words.txt", "tokens.npy", "documents.json"
SHARD_FILES = (_WORDS, _DOCUMENTS, *(f"{name}.npy" for name in _ARRAYS))


def shard_name(number: int) -> str:
    return f"shards/{number:06d}"


def write_shard(shard: Tokenized, folder: Path) -> None:
    (folder / _WORDS).write_bytes("\n".join(shard.words).encode())
    (folder / _DOCUMENTS).write_text(json.dumps(shard.documents), "ascii")
    for name in _ARRAYS:
        save_array(folder / f"{name}.npy", getattr(shard, name))


@dataclass
class Shard:
    """All that a worker needs to open a shard. Kernels trust what they read, so each file's checksum comes first."""

    number: int
    folder: Path
    checksums: Mapping[str, str]
    stays_mapped: bool = False
    _tokens: Array | None = field(default=None, repr=False)

    def __reduce__(self) -> tuple[Callable[..., "Shard"], tuple[object, ...]]:
        return Shard, (self.number, self.folder, self.checksums)

    def open(self) -> Tokenized:
        return Tokenized(**vars(self.text()), words=self.lines().decode().split("\n")[1:-1])

    def text(self) -> Located:
        """Enough to quote from, and quicker than `open`."""
        arrays = {name: map_array(self._checked(f"{name}.npy")) for name in _ARRAYS}
        return Located(documents=json.loads(self._checked(_DOCUMENTS).read_bytes()), **arrays)

    def tokens(self) -> Array:
        tokens = map_array(self._checked(_TOKENS)) if self._tokens is None else self._tokens
        if self.stays_mapped:
            self._tokens = tokens
        return tokens

    def lines(self) -> bytes:
        """Each of the shard's words between two line breaks, in UTF-8."""
        return b"\n%b\n" % self._checked(_WORDS).read_bytes()

    def _checked(self, name: str) -> Path:
        path = self.folder / name
        if not path.is_file():
            raise InputError(f"{path}: missing. Run index again, or if workers read it, share it with them.")
        state = path.stat()
        if _checksum(str(path), (state.st_ino, state.st_size, state.st_ctime_ns)) != self.checksums[name]:
            raise InputError(f"{path}: damaged. Delete it and run index again, which keeps the other shards.")
        return path


@lru_cache(maxsize=1 << 16)
def _checksum(path: str, state: Hashable) -> str:
    """A process reads a file again only once its `state` has changed."""
    return checksum_of_file(Path(path))
