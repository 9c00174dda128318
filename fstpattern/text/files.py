"""From the files, folders and globs that a user names to the files that hold text."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from glob import has_magic
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any

from fsspec.implementations.local import LocalFileSystem

from fstpattern.errors import InputError, counted, some_of, warn, without_secrets
from fstpattern.storage.decoding import NOT_TEXT, check_ending
from fstpattern.storage.filenames import is_hidden
from fstpattern.storage.guard import note_inputs
from fstpattern.storage.manifest import BRAT, GRAPH, INDEX, RELATION_MODEL, RUN, TAGGER
from fstpattern.text.pubmed import XML_START
from fstpattern.text.text_file import TextFile
from fstpattern.text.urls import is_on_web, links_below, name_of, open_store, request, url_of

STANDARD_INPUT = "-"
_OUR_MANIFESTS = {format.filename for format in (RUN, INDEX, TAGGER, RELATION_MODEL, GRAPH)}
_OF_A_SHARD = {"words.txt", "tokens.npy"}
_DEEPEST_ON_WEB = 20


def has_text_name(file: TextFile) -> bool:
    if file.suffix == ".xml":
        return bool(XML_START.match(file.head().decode("latin-1").removeprefix("ï»¿")))
    return bool(file.format) or (not file.suffix and not _is_binary(file))


def is_any_text(file: TextFile) -> bool:
    return file.format == "parquet" or (file.suffix not in NOT_TEXT and (bool(file.format) or not _is_binary(file)))


def find_files(locations: Iterable[str], takes: Callable[[TextFile], bool] = has_text_name) -> list[TextFile]:
    """Each file once: locations in the order given, and the files of one location sorted by name.

    `takes` chooses among the files of a folder.
    """
    found: dict[str, TextFile] = {}
    for location in locations:
        for file in _files_at(location, takes):
            found.setdefault(file.key, file)
    note_files(found.values())
    return _told_apart(list(found.values()))


def note_files(files: Iterable[TextFile]) -> None:
    """As inputs, which no output may replace."""
    note_inputs(path for file in files for path in _on_disk(file))


def _told_apart(files: list[TextFile]) -> list[TextFile]:
    """Names leave out folders and secrets, so two files may have one. A path then takes a folder more."""

    def longer(file: TextFile) -> TextFile:
        depth = file.name.count("/") + 2
        if uses[file.name] == 1 or file.url or file.given == file.name or depth > file.path.count("/"):
            return file
        return replace(file, name="/".join(file.path.split("/")[-depth:]))

    while len(uses := Counter(file.name for file in files)) < len(files):
        if (lengthened := list(map(longer, files))) == files:
            break
        files = lengthened
    uses.clear()
    for place, file in enumerate(files):
        uses[file.name] += 1
        if uses[file.name] > 1:
            files[place] = replace(file, name=f"{file.name}~{uses[file.name]}")
    return files


def _on_disk(file: TextFile) -> list[str | int]:
    """Standard input may be a file too."""
    if file.filesystem is None:
        with suppress(OSError, AttributeError):
            return [sys.stdin.fileno()]
        return []
    return [file.url.rpartition("::")[2].removeprefix("file://") if file.url else file.path]


def _files_at(location: str, takes: Callable[[TextFile], bool]) -> list[TextFile]:
    if location == STANDARD_INPUT:
        return [TextFile("stdin", location)]
    location = location.removeprefix("file://").removeprefix("local://") if "::" not in location else location
    shown = without_secrets(location)
    filesystem, root = open_store(location) if "://" in location else _local(location)
    matches = _matches(filesystem, root, location)
    file_at = _namer(filesystem, root, location, is_glob=matches != [root])

    files: list[TextFile] = []
    skipped: list[str] = []
    for match in matches:
        if match.endswith("/") if is_on_web(match) else request(shown, filesystem.isdir, match):
            for path, is_usable in _walk(filesystem, match):
                file = file_at(path)
                if is_usable and takes(file):
                    files.append(file)
                else:
                    skipped.append(file.name)
        elif not (file := file_at(match)).is_named and (
            is_hidden(match) or (file.suffix in NOT_TEXT and not takes(file))
        ):
            skipped.append(file.name)
        else:
            if not file.format:
                check_ending(file.suffix, shown)
            files.append(file)
    if not files:
        raise InputError(f"{shown}: holds no text files, such as .txt, .jsonl, .csv, .conll or .pdf.")
    if skipped:
        warn(f"Skipped {counted(len(skipped), 'item')} as hidden or not text: {some_of(skipped, 5)}.")
    return files


def _local(location: str) -> tuple[Any, str]:
    return LocalFileSystem(), os.path.abspath(os.path.expanduser(location))  # noqa: PTH100, PTH111  Keeps links.


def _matches(filesystem: Any, root: str, location: str) -> list[str]:
    """fsspec's `exists` would take any failure of a store for a missing file."""
    is_local, is_glob = isinstance(filesystem, LocalFileSystem), has_magic(without_secrets(root))
    if is_local and os.path.exists(root):  # noqa: PTH110  Never raises.
        return [root]
    if not is_local and (not is_glob or (not is_on_web(root) and request(location, filesystem.exists, root))):
        request(location, filesystem.info, root)
        return [root]
    if is_glob and (matches := request(location, filesystem.glob, root)):
        return sorted(matches)
    if location.count(" ") > 2 and "/" not in location[:40]:
        raise InputError(f'"{location:.40}": no such file. In Python, text itself goes in a list: [text].')
    raise InputError(f"{without_secrets(location):.300}: {'no file matches' if is_glob else 'no such file or folder'}.")


def _namer(filesystem: Any, root: str, location: str, is_glob: bool) -> Callable[[str], TextFile]:
    """A relative path names its files from here. Any other names them from the folder that holds what it names."""
    parts = root.split("/")
    above = "/".join(takewhile(lambda part: not has_magic(part), parts) if is_glob else parts[:-1]) + "/"
    is_relative, from_here = not location.startswith(("/", "~")) or location.startswith("~$"), cache(os.path.relpath)

    def file_at(path: str) -> TextFile:
        if "://" in location:
            url = url_of(path, filesystem, location)
            return TextFile(name_of(url), path, filesystem, path == root, url)
        if not is_relative:
            return TextFile(path.removeprefix(above), path, filesystem, path == root, given=path)
        folder, _, name = path.rpartition("/")
        return TextFile(f"{from_here(folder or '/')}/{name}".removeprefix("./"), path, filesystem, path == root)

    return file_at


def _walk(filesystem: Any, folder: str, depth: int = 0) -> Iterator[tuple[str, bool]]:
    """Everything below `folder`, and whether it may be text. Our own runs, indexes and models are not."""
    if depth > _DEEPEST_ON_WEB and is_on_web(folder):
        raise InputError(f"{folder:.200}: the server's folders have no end. Name the files, or a folder below this.")
    entries = sorted(_entries(filesystem, folder))
    names = {path.rstrip("/").rpartition("/")[2] for path, _, _ in entries}
    if names & _OUR_MANIFESTS or names >= _OF_A_SHARD:
        yield folder, False
        return
    for path, is_folder, is_file in entries:
        if is_hidden(path) or (is_folder and BRAT.filename in names and PurePosixPath(path).match("edited-[0-9]*")):
            yield path, False
        elif is_folder:
            yield from _walk(filesystem, path, depth + 1)
        else:
            yield path, is_file


def _entries(filesystem: Any, folder: str) -> Iterator[tuple[str, bool, bool]]:
    """Each path in the folder, whether it is a folder and no link, and whether it is a file or a link to one."""
    if isinstance(filesystem, LocalFileSystem):  # fsspec would ask the system about each file in turn.
        with os.scandir(folder) as found:
            yield from ((entry.path, entry.is_dir(follow_symlinks=False), entry.is_file()) for entry in found)
    elif is_on_web(folder):
        yield from ((link, link.endswith("/"), True) for link in links_below(filesystem, folder))
    else:
        for entry in request(folder, filesystem.ls, folder, True):
            path, kind = entry["name"], entry["type"]
            if path.rstrip("/") != folder.rstrip("/"):  # An object store may list a folder within itself.
                yield path, kind == "directory" and not entry.get("islink"), kind == "file" or filesystem.isfile(path)


def _is_binary(file: TextFile) -> bool:
    return b"\0" in file.head()
