"""One shard on disk: a tokenised batch as a folder of flat files."""

import codecs
import json
from collections import deque
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from fstpattern.errors import InputError
from fstpattern.kernels import Array, kernel
from fstpattern.storage.arrays import arrays_of, check_layout, is_sorted, is_within, map_array, save_array
from fstpattern.storage.manifest import checksum_of_file, refusing_damage
from fstpattern.storage.records import require
from fstpattern.text.located import Located
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import END_ID, SENTENCE_END, SENTENCE_START, START_ID

SHARD_CHARACTERS = 16_000_000

_ARRAYS = {
    "tokens": "int32 tokens",
    "starts": "uint32 tokens",
    "lengths": "uint8 tokens",
    "text": "uint8 bytes",
    "passage_offsets": "int64 passages",
    "passage_starts": "int64 passages",
}
_IN_CACHE = 1 << 16
_ADVICE = "Delete it and run index again, which keeps the other shards."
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
    """All that a worker needs to open a shard. Kernels trust what they read, so each file is checked first."""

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
        self._check(_check_tokens, _WORDS, _TOKENS)
        self._check(_check_text, _DOCUMENTS, *(f"{name}.npy" for name in _ARRAYS))
        return _map_text(self.folder)

    def tokens(self) -> Array:
        if self._tokens is not None:
            return self._tokens
        self._check(_check_tokens, _WORDS, _TOKENS)
        tokens = map_array(self.folder / _TOKENS)
        self._tokens = tokens if self.stays_mapped else None
        return tokens

    def lines(self) -> bytes:
        """Each of the shard's words between two line breaks, in UTF-8."""
        self._check(_check_tokens, _WORDS, _TOKENS)
        return b"\n%b\n" % (self.folder / _WORDS).read_bytes()

    def _check(self, check: Callable[[Path], None], *names: str) -> None:
        _check_once(check, self.folder, tuple(map(self._verified_state, names)))

    def _verified_state(self, name: str) -> Hashable:
        path = self.folder / name
        if not path.is_file():
            raise InputError(f"{path}: missing. Run index again, or if workers read it, share it with them.")
        status = path.stat()
        state = status.st_ino, status.st_size, status.st_ctime_ns
        if _checksum(str(path), state) != self.checksums[name]:
            raise InputError(f"{path}: damaged. {_ADVICE}")
        return state, self.checksums[name]


@lru_cache(maxsize=1 << 16)
def _checksum(path: str, state: Hashable) -> str:
    """A process reads a file again only once its `state` has changed."""
    return checksum_of_file(Path(path))


@lru_cache(maxsize=1 << 14)
def _check_once(check: Callable[[Path], None], folder: Path, state: Hashable) -> None:
    with refusing_damage(folder, _ADVICE):
        check(folder)


def _map_text(folder: Path) -> Located:
    arrays = {name: map_array(folder / f"{name}.npy") for name in _ARRAYS}
    return Located(documents=json.loads((folder / _DOCUMENTS).read_bytes()), **arrays)


def _check_tokens(folder: Path) -> None:
    """The tokens are whole sentences of the shard's words."""
    words, tokens = (folder / _WORDS).read_bytes().decode(), map_array(folder / _TOKENS)
    check_layout({"tokens": tokens}, _ARRAYS)
    require(words.split("\n", 2)[:2] == [SENTENCE_START, SENTENCE_END], "\n\n" not in f"{words}\n")
    require(words.count(f"\n{SENTENCE_START}") == 0, words.count(f"\n{SENTENCE_END}") == 1)
    require(is_within(tokens, 0, words.count("\n")), not any(mark in words for mark in "\0\t "))
    markers = np.flatnonzero(tokens <= END_ID)
    starts, ends = markers[::2], markers[1::2]
    require((tokens[starts] == START_ID).all(), (tokens[ends] == END_ID).all())
    require(np.array_equal(np.append(starts, len(tokens)), np.append(0, ends + 1)), (ends - starts > 1).all())


def _check_text(folder: Path) -> None:
    """The tokens are whole characters of the text, in order."""
    shard = _map_text(folder)
    documents, text, passages = shard.documents, shard.text, shard.passage_starts
    require(isinstance(documents, list), set(map(type, documents)) <= {str, int})
    check_layout(arrays_of(shard), _ARRAYS, passages=len(documents))
    require(passages[0] == 0, is_sorted(passages), passages[-1] <= len(text))
    require(is_within(shard.passage_offsets, 0, 2**62), _are_in_order(shard.starts, shard.lengths, text))
    pieces = (text[first : first + _IN_CACHE].tobytes() for first in range(0, len(text), _IN_CACHE))
    deque(codecs.iterdecode(pieces, "utf-8"), maxlen=0)


@kernel
def _are_in_order(starts: Array, lengths: Array, text: Array) -> bool:
    end = np.int64(0)
    for token in range(len(starts)):
        earliest, start = end, np.int64(starts[token])
        end = start + np.int64(lengths[token])
        if start < earliest or end > len(text):
            return False
        for edge in (start, end):
            if edge < len(text) and text[edge] & 0xC0 == 0x80:
                return False
    return True
