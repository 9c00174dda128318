"""From the files, folders and globs that a user names to the files that hold text."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from glob import has_magic
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, cast

import fsspec
from fsspec.implementations.local import LocalFileSystem

from fstpattern.errors import InputError, counted, some_of, warn
from fstpattern.storage.decoding import decoded
from fstpattern.storage.manifest import BRAT, GRAPH, INDEX, RELATION_MODEL, RUN, TAGGER

STANDARD_INPUT = "-"
_OUR_MANIFESTS = {format.filename for format in (RUN, INDEX, TAGGER, RELATION_MODEL, GRAPH)}

_FORMATS = {
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json"),
    **dict.fromkeys((".csv", ".tsv"), "table"),
    ".conll": "columns",
}
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz"}
_NOT_TEXT = {".zip", ".tar", ".tgz", ".zst", ".7z", ".pdf", ".doc", ".docx", ".xls", ".xlsx", ".parquet"}


@dataclass(frozen=True)
class TextFile:
    name: str
    """The path as the user would write it. Document ids and messages use it."""
    path: str
    filesystem: Any = None
    is_named: bool = True
    """False for a file that a folder or a glob led to."""

    @property
    def compression(self) -> str | None:
        return _COMPRESSIONS.get(PurePosixPath(self.path).suffix.lower())

    @property
    def suffix(self) -> str:
        path = PurePosixPath(self.path.lower())
        return (path.with_suffix("") if self.compression else path).suffix

    @property
    def format(self) -> str | None:
        return _FORMATS.get(self.suffix)

    def open(self) -> AbstractContextManager[BinaryIO]:
        if self.filesystem is None:
            return nullcontext(sys.stdin.buffer)
        if isinstance(self.filesystem, LocalFileSystem) and not self.compression:
            return Path(self.path).open("rb")  # Python reads lines faster from its own file objects.
        return cast(BinaryIO, self.filesystem.open(self.path, "rb", compression=self.compression))


def has_text_name(file: TextFile) -> bool:
    return bool(file.format) or (not file.suffix and not _is_binary(file))


def is_any_text(file: TextFile) -> bool:
    return file.suffix not in _NOT_TEXT and (bool(file.format) or not _is_binary(file))


def find_files(locations: Iterable[str], takes: Callable[[TextFile], bool] = has_text_name) -> list[TextFile]:
    """Each file once: locations in the order given, and the files of one location sorted by name.

    `takes` chooses among the files of a folder.
    """
    found: dict[str, TextFile] = {}
    for location in locations:
        for file in _files_at(location, takes):
            found.setdefault(file.path, file)
    return list(found.values())


def check_not_among(output: Path, locations: Iterable[str], takes: Callable[[TextFile], bool] = has_text_name) -> None:
    """Refuse to write over a file that is about to be read, or over a folder that holds one."""
    if output.exists():
        with warnings.catch_warnings(action="ignore"):  # Reading the files will give the same warnings.
            files = find_files((location for location in locations if not INDEX.is_at(Path(location))), takes)
        if any(Path(file.path).resolve().is_relative_to(output.resolve()) for file in files):
            raise InputError(f"{output}: this is part of the text to read. Write to another place.")


def _files_at(location: str, takes: Callable[[TextFile], bool]) -> list[TextFile]:
    if location == STANDARD_INPUT:
        return [TextFile("stdin", location)]
    try:
        filesystem, root = fsspec.url_to_fs(location) if "://" in location else _local(location)
    except (ImportError, ValueError) as error:
        raise InputError(f"{location}: {error}") from None

    def file_at(path: str) -> TextFile:
        if "://" in location:
            return TextFile(filesystem.unstrip_protocol(path), path, filesystem, path == root)
        return TextFile(path if Path(location).is_absolute() else os.path.relpath(path), path, filesystem, path == root)

    if filesystem.exists(root):
        matches = [root]
    elif not (matches := sorted(filesystem.glob(root)) if has_magic(root) else []):
        if location.count(" ") > 2 and "/" not in location[:40]:
            raise InputError(f'"{location:.40}": no such file. In Python, text itself goes in a list: [text].')
        raise InputError(f"{location:.300}: {'no file matches' if has_magic(root) else 'no such file or folder'}.")

    files: list[TextFile] = []
    skipped: list[str] = []
    for match in matches:
        if filesystem.isdir(match):
            for path, is_usable in _walk(filesystem, match):
                file = file_at(path)
                if is_usable and takes(file):
                    files.append(file)
                else:
                    skipped.append(file.name)
        elif match != root and (is_hidden(match) or file_at(match).suffix in _NOT_TEXT):
            skipped.append(file_at(match).name)
        elif file_at(match).suffix in _NOT_TEXT:
            raise InputError(f"{location}: not a text file. Unpack it, or save it as .txt, .jsonl or .csv.")
        else:
            files.append(file_at(match))
    if not files:
        raise InputError(f"{location}: holds no text files ({', '.join(_FORMATS)}).")
    if skipped:
        warn(f"Skipped {counted(len(skipped), 'item')} as hidden or not text: {some_of(skipped, 5)}.")
    return files


def _local(location: str) -> tuple[Any, str]:
    return LocalFileSystem(), os.path.abspath(os.path.expanduser(location))  # noqa: PTH100, PTH111  Keeps links.


def _walk(filesystem: Any, folder: str) -> Iterator[tuple[str, bool]]:
    """Everything below `folder`, and whether it may be text. Our own runs, indexes and models are not."""
    entries = sorted(filesystem.ls(folder, detail=True), key=lambda entry: entry["name"])
    names = {PurePosixPath(entry["name"]).name for entry in entries}
    if names & _OUR_MANIFESTS:
        yield folder, False
        return
    for entry in entries:
        path = entry["name"]
        if is_hidden(path) or (
            BRAT.filename in names and PurePosixPath(path).match("edited-[0-9]*") and entry["type"] == "directory"
        ):
            yield path, False
        elif entry["type"] == "directory" and not entry.get("islink"):
            yield from _walk(filesystem, path)
        else:
            yield path, filesystem.isfile(path)


def is_hidden(path: str) -> bool:
    return PurePosixPath(path).name.startswith((".", "~$"))


def _is_binary(file: TextFile) -> bool:
    with file.open() as stream, decoded(stream, file.name, "latin-1") as text:
        return "\0" in text.read(1024)
