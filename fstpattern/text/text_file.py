"""One file of text, on this machine or another: its format by its name, its content and its version."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any, BinaryIO, NamedTuple, TextIO, cast

from fsspec.implementations.local import LocalFileSystem

from fstpattern.storage.decoding import decoded
from fstpattern.text.column_layout import COLUMN_SUFFIXES
from fstpattern.text.urls import is_on_web

_FORMATS = {
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json"),
    **dict.fromkeys((".csv", ".tsv"), "table"),
    **dict.fromkeys((*COLUMN_SUFFIXES, ".conllu"), "columns"),
    ".nbib": "medline",
}
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz"}
_SMALL_BYTES = 1 << 16
# What fsspec's file systems call the facts that change with a file's content, best first.
_VERSION_FIELDS = (
    *("ETag", "etag", "generation", "Content-MD5", "Digest"),
    *("mtime", "LastModified", "last_modified", "Last-Modified", "modify", "created"),
)


class Stamp(NamedTuple):
    """What can be told of a file without reading it. A pipe has neither."""

    size: int | None = None
    version: str | None = None
    """Changes when the content does."""


@dataclass(slots=True)
class TextFile:
    name: str
    """The path as the user would write it, less any secret. Document ids and messages use it."""
    path: str
    filesystem: Any = None
    is_named: bool = True
    """False for a file that a folder or a glob led to."""
    url: str | None = field(default=None, repr=False)
    suffix: str = field(init=False)
    compression: str | None = field(init=False)
    format: str | None = field(init=False)

    def __post_init__(self) -> None:
        self.suffix, self.compression = _endings(self.path)
        self.format = _FORMATS.get(self.suffix)

    @property
    def location(self) -> str:
        """What leads `find_files` to this file again. It may hold a password."""
        return self.url or self.name

    @property
    def key(self) -> str:
        """The same for all the ways of naming one file."""
        return self.path if isinstance(self.filesystem, LocalFileSystem) else self.location

    def open(self) -> AbstractContextManager[BinaryIO]:
        if self.filesystem is None:
            return nullcontext(sys.stdin.buffer)
        if isinstance(self.filesystem, LocalFileSystem) and not self.compression:
            return open(self.path, "rb")  # noqa: PTH123  Python reads lines faster from its own file objects.
        as_stream = {"block_size": 0} if is_on_web(self.path) else {}  # Not every server can send a part of a file.
        return cast(BinaryIO, self.filesystem.open(self.path, "rb", compression=self.compression, **as_stream))

    @contextmanager
    def open_text(self, encoding: str, newline: str | None = None) -> Iterator[TextIO]:
        with self.open() as stream, decoded(stream, self.name, encoding, newline) as text:
            yield text

    def stamp(self) -> Stamp:
        if self.filesystem is None:
            return Stamp()
        if isinstance(self.filesystem, LocalFileSystem):
            return _stamp_of(os.stat(self.path))  # noqa: PTH116  Far quicker.
        facts = self.filesystem.info(self.path)
        mark = next((facts[fact] for fact in _VERSION_FIELDS if facts.get(fact)), None)
        return Stamp(facts.get("size"), f"{facts.get('size')} {mark}" if mark else None)

    def fresh_stamp(self) -> Stamp:
        """From the store itself, and not from a listing that fsspec has kept."""
        self.filesystem.invalidate_cache(self.path)
        return self.stamp()

    def read_if_small(self, stamp: Stamp) -> tuple[bytes, Stamp] | None:
        """A small local file's content, and its stamp after that was read, in the fewest calls on the system."""
        is_local = isinstance(self.filesystem, LocalFileSystem)
        if not (is_local and stamp.size and stamp.size <= _SMALL_BYTES) or self.compression:
            return None
        descriptor = os.open(self.path, os.O_RDONLY)
        try:
            content, after = os.read(descriptor, stamp.size), _stamp_of(os.fstat(descriptor))
        except OSError:  # Reading it as any other file will say what is wrong.
            return None
        finally:
            os.close(descriptor)
        return (content, after) if len(content) == stamp.size else None


def _stamp_of(state: os.stat_result) -> Stamp:
    """A copy or an editor can set the first of the two times back, but not the second."""
    if not stat.S_ISREG(state.st_mode):
        return Stamp()
    return Stamp(state.st_size, f"{state.st_size} {state.st_mtime_ns} {state.st_ctime_ns}")


def _endings(path: str) -> tuple[str, str | None]:
    """The suffix that tells the format, and the compression."""
    path = path.partition("?")[0] if is_on_web(path) else path
    return _parse_endings(path.rpartition("/")[2].lstrip(".").partition(".")[2])


@lru_cache
def _parse_endings(endings: str) -> tuple[str, str | None]:
    """Many files end alike, and for a small one, parsing a path takes longer than reading the text."""
    path = PurePosixPath(f"name.{endings.lower()}".rstrip("."))  # From Python 3.14, a last dot is a suffix.
    compression = _COMPRESSIONS.get(path.suffix)
    return (path.with_suffix("") if compression else path).suffix, compression
