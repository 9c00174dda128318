"""One file of text, on this machine or another: its format by its name, its content and its version."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, NamedTuple, TextIO

from fsspec.implementations.local import LocalFileSystem

from fstpattern.storage.decoding import HEAD_BYTES, codec_for, decoded, refusing_unreadable
from fstpattern.storage.scratch import scratch_folder
from fstpattern.storage.sheets import WORKBOOK_SUFFIXES
from fstpattern.text.column_layout import COLUMN_SUFFIXES
from fstpattern.text.urls import Download, is_on_web, request

_FORMATS = {
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json"),
    **dict.fromkeys((".csv", ".tsv"), "table"),
    **dict.fromkeys((*COLUMN_SUFFIXES, ".conllu"), "columns"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys(WORKBOOK_SUFFIXES, "workbook"),
    **dict.fromkeys((".eml", ".mht", ".mhtml"), "message"),
    ".mbox": "mailbox",
    ".nbib": "medline",
    ".pubtator": "pubtator",
    ".pdf": "pdf",
    ".docx": "word",
    ".parquet": "parquet",
}
_COMPRESSIONS: dict[str, Callable[[BinaryIO], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_GZIP_START = b"\x1f\x8b"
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
    """For document ids and messages. It is never an absolute path, and holds no secret."""
    path: str
    filesystem: Any = None
    is_named: bool = True
    """False for a file that a folder or a glob led to."""
    url: str | None = field(default=None, repr=False)
    given: str = ""
    """The path as the user would write it, if that is not its name."""
    suffix: str = field(init=False)
    compression: str | None = field(init=False)
    format: str | None = field(init=False)

    def __post_init__(self) -> None:
        self.suffix, self.compression = _endings(self.path)
        self.format, self.given = _FORMATS.get(self.suffix), self.given or self.name

    @property
    def key(self) -> str:
        """The same for all the ways of naming one file."""
        return self.url or self.path

    @property
    def is_local(self) -> bool:
        return isinstance(self.filesystem, LocalFileSystem)

    @property
    def is_stream(self) -> bool:
        """Whether it can be read only once."""
        return self.filesystem is None or (self.is_local and not os.path.isfile(self.path))  # noqa: PTH113

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """Unpacked, and with its start there to `peek` at."""
        with ExitStack() as stack, refusing_unreadable(self.name):
            stream: Any
            if self.filesystem is None:
                stream = _buffered(sys.stdin.buffer, stack)
            elif self.is_local:
                stream = stack.enter_context(open(self.path, "rb", HEAD_BYTES))  # noqa: PTH123  Far quicker.
            else:
                stream = _buffered(stack.enter_context(Download(self.filesystem, self.path, self.key)), stack)
            for _ in range(2 * is_on_web(self.path)):  # Once as the file's ending says, and once as the server does.
                if stream.peek().startswith(_GZIP_START):
                    stream = _buffered(stack.enter_context(gzip.GzipFile(fileobj=stream)), stack)
            if self.compression and not (self.compression == ".gz" and is_on_web(self.path)):
                stream = _buffered(stack.enter_context(_COMPRESSIONS[self.compression](stream)), stack)
            yield stream

    @contextmanager
    def open_text(self, encoding: str, newline: str | None = None) -> Iterator[TextIO]:
        with self.open() as stream, decoded(stream, self.name, self.codec(encoding, stream.peek()), newline) as text:
            yield text

    @contextmanager
    def on_disk(self, stream: BinaryIO) -> Iterator[Path]:
        """For a library that jumps about in the file: itself, or else a copy of the `stream` that it has open."""
        if self.is_local and not self.compression and not self.is_stream:
            yield Path(self.path)
            return
        with scratch_folder() as folder:
            with (copy := folder / "copy").open("wb") as file:
                shutil.copyfileobj(stream, file)
            yield copy

    def head(self, size: int = 1024) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def codec(self, encoding: str, head: bytes) -> str:
        return codec_for(self.given, encoding, head)

    def stamp(self) -> Stamp:
        if self.filesystem is None:
            return Stamp()
        if self.is_local:
            return _stamp_of(os.stat(self.path))  # noqa: PTH116  Far quicker.
        facts = request(self.key, self.filesystem.info, self.path)
        mark = next((facts[fact] for fact in _VERSION_FIELDS if facts.get(fact)), None)
        return Stamp(facts.get("size"), f"{facts.get('size')} {mark}" if mark else None)

    def fresh_stamp(self) -> Stamp:
        """From the store itself, and not from a listing that fsspec has kept."""
        self.filesystem.invalidate_cache(self.path)
        return self.stamp()

    def read_if_small(self, stamp: Stamp) -> tuple[bytes, Stamp] | None:
        """A small local file's content, and its stamp after that was read, in the fewest calls on the system."""
        if not (self.is_local and stamp.size and stamp.size <= _SMALL_BYTES) or self.compression:
            return None
        descriptor = os.open(self.path, os.O_RDONLY)
        try:
            content, after = os.read(descriptor, stamp.size), _stamp_of(os.fstat(descriptor))
        except OSError:  # Reading it as any other file will say what is wrong.
            return None
        finally:
            os.close(descriptor)
        return (content, after) if len(content) == stamp.size else None


def _buffered(source: Any, stack: ExitStack) -> io.BufferedReader:
    """It leaves `source` open."""
    stream: io.BufferedReader = io.BufferedReader(source, HEAD_BYTES)
    stack.callback(stream.detach)
    return stream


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
    compression = path.suffix if path.suffix in _COMPRESSIONS else None
    return (path.with_suffix("") if compression else path).suffix, compression
