"""From the files, folders and globs that a user names to the files that hold text."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from glob import has_magic
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import BadZipFile

import fsspec
from fsspec.implementations.local import LocalFileSystem

from fstpattern.errors import InputError, counted, some_of, warn
from fstpattern.storage.decoding import NOT_TEXT, check_ending
from fstpattern.storage.manifest import BRAT, GRAPH, INDEX, RELATION_MODEL, RUN, TAGGER
from fstpattern.text.pubmed import XML_START
from fstpattern.text.text_file import TextFile
from fstpattern.text.urls import is_on_web, url_of, without_secrets

STANDARD_INPUT = "-"
_OUR_MANIFESTS = {format.filename for format in (RUN, INDEX, TAGGER, RELATION_MODEL, GRAPH)}


def has_text_name(file: TextFile) -> bool:
    if file.suffix == ".xml":
        return bool(XML_START.match(_start_of(file).removeprefix("ï»¿")))
    return bool(file.format) or (not file.suffix and not _is_binary(file))


def is_any_text(file: TextFile) -> bool:
    return file.suffix not in NOT_TEXT and (bool(file.format) or not _is_binary(file))


def find_files(locations: Iterable[str], takes: Callable[[TextFile], bool] = has_text_name) -> list[TextFile]:
    """Each file once: locations in the order given, and the files of one location sorted by name.

    `takes` chooses among the files of a folder.
    """
    found: dict[str, TextFile] = {}
    for location in locations:
        for file in _files_at(location, takes):
            found.setdefault(file.key, file)
    uses: Counter[str] = Counter()

    def told_apart(file: TextFile) -> TextFile:
        """Two URLs may differ only in what their names leave out."""
        uses[file.name] += 1
        return replace(file, name=f"{file.name}~{uses[file.name]}") if uses[file.name] > 1 else file

    return [told_apart(file) if file.url else file for file in found.values()]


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
    shown = without_secrets(location)
    try:
        filesystem, root = fsspec.url_to_fs(location) if "://" in location else _local(location)
    except (ImportError, ValueError, OSError, BadZipFile) as error:
        raise InputError(f"{shown}: {without_secrets(str(error))}") from None

    is_absolute, from_here = Path(location).is_absolute(), cache(os.path.relpath)

    def file_at(path: str) -> TextFile:
        if "://" in location:
            url = url_of(path, filesystem, location)
            return TextFile(without_secrets(url), path, filesystem, path == root, url)
        folder, _, name = path.rpartition("/")
        name = path if is_absolute else f"{from_here(folder or '/')}/{name}".removeprefix("./")
        return TextFile(name, path, filesystem, path == root)

    is_glob = has_magic(without_secrets(root))
    if filesystem.exists(root):
        matches = [root]
    elif not (matches := sorted(filesystem.glob(root)) if is_glob else []):
        if location.count(" ") > 2 and "/" not in location[:40]:
            raise InputError(f'"{location:.40}": no such file. In Python, text itself goes in a list: [text].')
        raise InputError(f"{shown:.300}: {'no file matches' if is_glob else 'no such file or folder'}.")

    files: list[TextFile] = []
    skipped: list[str] = []
    for match in matches:
        if match.endswith("/") if is_on_web(match) else filesystem.isdir(match):
            for path, is_usable in _walk(filesystem, match):
                file = file_at(path)
                if is_usable and takes(file):
                    files.append(file)
                else:
                    skipped.append(file.name)
        elif match != root and (is_hidden(match) or file_at(match).suffix in NOT_TEXT):
            skipped.append(file_at(match).name)
        else:
            check_ending(file_at(match).suffix, shown)
            files.append(file_at(match))
    if not files:
        raise InputError(f"{shown}: holds no text files, such as .txt, .jsonl, .csv or .conll.")
    if skipped:
        warn(f"Skipped {counted(len(skipped), 'item')} as hidden or not text: {some_of(skipped, 5)}.")
    return files


def _local(location: str) -> tuple[Any, str]:
    return LocalFileSystem(), os.path.abspath(os.path.expanduser(location))  # noqa: PTH100, PTH111  Keeps links.


def _walk(filesystem: Any, folder: str) -> Iterator[tuple[str, bool]]:
    """Everything below `folder`, and whether it may be text. Our own runs, indexes and models are not."""
    entries = sorted(_entries(filesystem, folder))
    names = {_last_name(path) for path, _, _ in entries}
    if names & _OUR_MANIFESTS:
        yield folder, False
        return
    for path, is_folder, is_file in entries:
        if is_hidden(path) or (is_folder and BRAT.filename in names and PurePosixPath(path).match("edited-[0-9]*")):
            yield path, False
        elif is_folder:
            yield from _walk(filesystem, path)
        else:
            yield path, is_file


def _entries(filesystem: Any, folder: str) -> Iterator[tuple[str, bool, bool]]:
    """Each path in the folder, whether it is a folder and no link, and whether it is a file or a link to one."""
    if isinstance(filesystem, LocalFileSystem):  # fsspec would ask the system about each file in turn.
        with os.scandir(folder) as found:
            yield from ((entry.path, entry.is_dir(follow_symlinks=False), entry.is_file()) for entry in found)
        return
    for entry in filesystem.ls(folder, detail=True):
        path, kind = entry["name"], entry["type"]
        yield path, kind == "directory" and not entry.get("islink"), kind == "file" or filesystem.isfile(path)


def is_hidden(path: str) -> bool:
    return _last_name(path).startswith((".", "~$"))


def _last_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def _is_binary(file: TextFile) -> bool:
    return "\0" in _start_of(file)


def _start_of(file: TextFile) -> str:
    """A character for each byte, whatever the encoding."""
    with file.open_text("latin-1") as text:
        return text.read(1024)
