"""Outputs that appear whole or not at all, and never cost the user a file.

Writers of one output take turns. So whatever a writer finds beside it was left by one that was killed.
"""

import filecmp
import itertools
import os
import shutil
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from fstpattern.errors import InputError, some_of, warn
from fstpattern.storage.decoding import is_url
from fstpattern.storage.filenames import is_hidden
from fstpattern.storage.guard import guarding_inputs, note_outputs
from fstpattern.storage.locks import locked
from fstpattern.storage.manifest import GRAPH, INDEX, RELATION_MODEL, RUN, TAGGER, Format, Manifest
from fstpattern.storage.space import needing_space

_STORED = (RUN, INDEX, TAGGER, RELATION_MODEL, GRAPH)


@contextmanager
def new_file(path: Path, is_ours: bool = False) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only if the block ends well.

    Unless it `is_ours`, the user named it, and it can be neither an input nor a file of a stored folder.
    """
    _check_kind(path, "file")
    draft = beside(target := path.resolve(), "new")
    with guarding_inputs(), needing_space(path), _named(path, draft), _turn_at(target):
        if not is_ours:
            _check_not_stored(path)
            note_outputs([path])
        _remove(draft)
        try:
            draft.touch()
            inherit_permissions(target, draft)
            yield draft
            draft.replace(target)
        finally:
            _remove(draft)


def check_replaceable(folder: Path, format: Format, alongside: Sequence[Format] = ()) -> Manifest | None:
    """Refuse a folder that holds someone else's files, or an input. Return the manifest of an earlier output."""
    _check_kind(folder, "folder")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise InputError(f"{folder}: cannot replace the folder that you are in. Name another, or leave it.")
    if beside(folder.resolve(), "old").exists():
        with _turn_at(folder.resolve()):
            _recover(folder, format)
    if earlier := _earlier_output(folder, format, alongside):
        note_outputs(folder / name for name in earlier.checksums)
    return earlier


def _check_kind(path: Path, wanted: str) -> None:
    """A rename would put a plain file in the place of a device or a pipe, or cut the shell off from its file."""
    if is_url(path):
        raise InputError(f"{path}: cannot write to a URL. Name a {wanted} on this machine.")
    try:
        path.stat()  # This fails on a loop of links too.
    except (FileNotFoundError, NotADirectoryError):
        return
    kind = "folder" if path.is_dir() else "file" if path.is_file() else "device, a pipe or a socket"
    if kind != wanted:
        raise InputError(f"{path}: this is a {kind}. Name a {wanted} to write.")
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                raise InputError(f"{path}: the command's own output goes there too. Name another file.")


@contextmanager
def _named(path: Path, draft: Path) -> Iterator[None]:
    """An error about a draft or its lock names the output, as the user wrote it."""
    try:
        yield
    except OSError as error:
        failed = Path(os.fsdecode(error.filename)) if isinstance(error.filename, str | os.PathLike) else None
        if failed and (failed.name.startswith(draft.name[:-13]) or draft in failed.parents or failed in draft.parents):
            error.filename, error.filename2 = str(path), None
        raise


def _earlier_output(folder: Path, format: Format, alongside: Sequence[Format]) -> Manifest | None:
    if format.is_at(folder):
        return Manifest.read(folder, format)
    held = folder.iterdir() if folder.is_dir() else ()
    is_empty = all(is_hidden(path.name) and not path.is_dir() for path in held)
    if not is_empty and not any(other.is_at(folder) for other in alongside):
        raise InputError(f"{folder}: not empty, and not an earlier {format.noun}. Name a new folder.")
    return None


@contextmanager
def new_folder(
    folder: Path, format: Format, alongside: Sequence[Format] = (), taken_in: Mapping[str, str] = {}
) -> Iterator[Path]:
    """Yield an empty folder to fill, manifest included. It replaces `folder` if the block ends well.

    Files that the user added stay where they were. Files that the user edited move to `edited-N/`.
    `taken_in` has the checksums of the user's files whose content goes into the new folder, and need not be kept.
    """
    with guarding_inputs():
        check_replaceable(folder, format, alongside)
        with _replacing(folder, format, alongside, taken_in) as draft:
            yield draft


@contextmanager
def _replacing(
    folder: Path, format: Format, alongside: Sequence[Format], taken_in: Mapping[str, str]
) -> Iterator[Path]:
    target = folder.resolve()
    draft, old = beside(target, "new"), beside(target, "old")
    with needing_space(folder), _named(folder, draft), _turn_at(target):
        _recover(folder, format)
        earlier = _earlier_output(folder, format, alongside)  # Another writer may have had its turn.
        try:
            draft.mkdir()
            inherit_permissions(target, draft)
            yield draft
            ours = _replaceable_files(folder, earlier, draft, format, taken_in)
            if target.exists():
                target.rename(old)
            draft.rename(target)
        finally:
            if old.exists() and not target.exists():  # Interrupted between the two renames.
                old.rename(target)
            _remove(draft)
        if old.exists():
            _retire(old, folder, ours, format)


def beside(target: Path, purpose: str) -> Path:
    """A hidden name next to an output, which every writer of that output arrives at."""
    return target.with_name(f".{target.name[:40]}.{purpose}-{zlib.crc32(os.fsencode(target.name)):08x}")


def inherit_permissions(target: Path, draft: Path) -> None:
    if target.exists():
        shutil.copymode(target, draft)


@contextmanager
def _turn_at(target: Path) -> Iterator[None]:
    target.parent.mkdir(parents=True, exist_ok=True)
    with locked(beside(target, "lock")):
        yield


def _recover(folder: Path, format: Format) -> None:
    """Undo a replacement that was killed before the new folder was in place, or finish one that was killed after."""
    target = folder.resolve()
    old = beside(target, "old")
    _remove(beside(target, "new"))
    if old.exists() and not target.exists():
        old.rename(target)
    elif old.exists():
        earlier = Manifest.read(old, format) if format.is_at(old) else None
        _retire(old, folder, _replaceable_files(old, earlier, target, format, {}), format)


def _replaceable_files(
    old: Path, earlier: Manifest | None, new: Path, format: Format, taken_in: Mapping[str, str]
) -> set[str]:
    """Those that are as we wrote them, or that live on in the new folder. The latter need not be read."""
    ours = set(filter(Manifest(old, format, taken_in, {}).is_unchanged, taken_in))
    if earlier:
        linked = {_identity(path) for path in new.rglob("*")} - {None}
        ours |= {name for name in earlier.checksums if _identity(old / name) in linked or earlier.is_unchanged(name)}
        ours.add(format.filename)
    return ours - {name for name in ours for other in _partners(name, format) if other not in ours}


def _identity(path: Path) -> tuple[int, int] | None:
    """Of a file that has several names."""
    state = path.lstat() if path.is_file() else None
    return (state.st_dev, state.st_ino) if state and state.st_nlink > 1 else None


def _retire(old: Path, new: Path, ours: Collection[str], format: Format) -> None:
    _carry_over(old, new, ours, format)
    _remove(old.rename(beside(new.resolve(), "new")))  # Half removed, it must not look as if it held a user's files.


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft, ignore_errors=True)
    else:
        draft.unlink(missing_ok=True)


def _carry_over(old: Path, new: Path, ours: Collection[str], format: Format) -> None:
    backups = (f"edited-{number}" for number in itertools.count(1))
    backup = new / next(name for name in backups if not ((old / name).exists() or (new / name).exists()))
    moved_aside = []
    for path in sorted(old.rglob("*")):
        name = path.relative_to(old).as_posix()
        if name in ours or (path.is_dir() and not path.is_symlink() and any(path.iterdir())):
            continue
        destination = new / name
        if destination.is_dir() and path.is_dir() and not path.is_symlink():
            continue
        if destination.exists():
            if path.is_file() and not _partners(name, format) and filecmp.cmp(path, destination, shallow=False):
                continue
            destination = backup / name
            moved_aside.append(name)
        destination.parent.mkdir(parents=True, exist_ok=True)
        path.rename(destination)
    if moved_aside:
        warn(f"Changed since fstpattern wrote them, so kept in {backup}: {some_of(moved_aside)}.")


def _partners(name: str, format: Format) -> list[str]:
    path = PurePosixPath(name)
    return [str(path.with_suffix(suffix)) for suffix in format.paired] if path.suffix in format.paired else []


def _check_not_stored(path: Path) -> None:
    """A run's decisions are its user's, and so have no checksum."""
    target = path.resolve()
    for folder, format in itertools.product(target.parents[:3], _STORED):
        if format.is_at(folder):
            own = (format.filename, *["decisions.tsv"] * (format is RUN), *Manifest.read(folder, format).checksums)
            if target.relative_to(folder).as_posix() in own:
                raise InputError(
                    f"{path}: this is part of a{'n' * (format is INDEX)} {format.noun}. Write to another place."
                )
