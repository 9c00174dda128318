"""Outputs that appear whole or not at all, and never cost the user a file."""

import filecmp
import itertools
import secrets
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from fstpattern.errors import InputError, some_of, warn
from fstpattern.storage.manifest import RELATION_MODEL, TAGGER, Format, Manifest


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only if the block ends well."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file to write.")
    _check_not_of_model(target := path.resolve())
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = _beside(target, "new")
    try:
        draft.touch()
        _inherit_permissions(target, draft)
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def check_replaceable(folder: Path, format: Format, alongside: Sequence[Format] = ()) -> Manifest | None:
    """Refuse a folder that holds someone else's files. Return the manifest of an earlier output."""
    if Path.cwd().is_relative_to(folder.resolve()):
        raise InputError(f"{folder}: cannot replace the folder that you are in. Name another, or leave it.")
    if format.is_at(folder):
        return Manifest.read(folder, format)
    if folder.is_file():
        raise InputError(f"{folder}: this is a file. Name a folder for the {format.noun}.")
    if folder.is_dir() and any(folder.iterdir()) and not any(other.is_at(folder) for other in alongside):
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
    earlier = check_replaceable(folder, format, alongside)
    target = folder.resolve()
    draft, old = _beside(target, "new"), _beside(target, "old")
    draft.mkdir(parents=True)
    try:
        _inherit_permissions(target, draft)
        yield draft
        ours = {format.filename, *filter(earlier.is_unchanged, earlier.checksums)} if earlier else set()
        ours |= set(filter(Manifest(folder, format, taken_in, {}).is_unchanged, taken_in))
        ours -= {name for name in ours for other in _partners(name, format) if other not in ours}
        if target.exists():
            target.rename(old)
        draft.rename(target)
    finally:
        if old.exists() and not target.exists():  # Interrupted between the two renames.
            old.rename(target)
        shutil.rmtree(draft, ignore_errors=True)
    if old.exists():
        _carry_over(old, folder, ours, format)
        shutil.rmtree(old)


def _carry_over(old: Path, new: Path, ours: set[str], format: Format) -> None:
    backups = (f"edited-{number}" for number in itertools.count(1))
    backup = new / next(name for name in backups if not (old / name).exists())
    moved_aside = []
    for path in sorted(old.rglob("*")):
        name = path.relative_to(old).as_posix()
        if name in ours or (path.is_dir() and not path.is_symlink() and any(path.iterdir())):
            continue
        destination = new / name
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


def _check_not_of_model(path: Path) -> None:
    for format in (TAGGER, RELATION_MODEL):
        if not (path.exists() and format.is_at(path.parent)):
            continue
        if path.name in (format.filename, *Manifest.read(path.parent, format).checksums):
            raise InputError(f"{path}: this is part of a {format.noun}. Write to another place.")


def _beside(target: Path, purpose: str) -> Path:
    return target.with_name(f".{target.name[:40]}.{purpose}-{secrets.token_hex(4)}")


def _inherit_permissions(target: Path, draft: Path) -> None:
    if target.exists():
        shutil.copymode(target, draft)
