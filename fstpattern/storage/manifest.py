"""The JSON file that gives a stored folder its format version and its checksums."""

import json
import os
import zlib
from collections.abc import Hashable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any

from fstpattern.errors import InputError
from fstpattern.storage.records import require, typed

# What Python raises on data of the wrong shape. numpy reads an array's header as a literal, hence the last two.
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError, SyntaxError, TokenError)


@dataclass(frozen=True)
class Format:
    """A kind of stored folder, known by the name of its manifest."""

    noun: str
    filename: str
    version: int
    paired: tuple[str, ...] = ()
    """The endings of files that have one stem, and are no use apart."""
    details: tuple[tuple[str, Any], ...] = ()
    """The name and type of each detail that needs no check beyond that."""

    def is_at(self, folder: Path) -> bool:
        return (folder / self.filename).is_file()


_COUNTS = ("documents", int), ("sentences", int), ("tokens", int)

RUN = Format("run", "run.json", version=2)
INDEX = Format("index", "index.json", version=2)
SHARD = Format("shard", "shard.json", version=1, details=_COUNTS)
TAGGER = Format("tagger", "tagger-model.json", version=1)
CURVE = Format("learning curve", "curve.json", version=1)
RELATION_MODEL = Format("relation model", "relation-model.json", version=1)
GRAPH = Format("graph", "graph-files.json", version=1, details=(("symmetric", list[str]),))
BRAT = Format("brat folder", "brat.json", version=1, paired=(".ann", ".txt"))


@dataclass(frozen=True)
class Manifest:
    folder: Path
    format: Format
    checksums: Mapping[str, str]
    details: Mapping[str, Any]
    version: int | None = None
    """That which it was stored in, if it was read."""

    @classmethod
    def read(cls, folder: Path, format: Format) -> "Manifest":
        path = folder / format.filename
        if not folder.exists():
            raise InputError(f"{folder}: no such {format.noun}.")
        if not path.is_file():
            raise InputError(f"{folder}: no {format.filename} here, so this is no fstpattern {format.noun}.")
        with refusing_damage(path, f"Make the {format.noun} again, in a new folder."):
            fields = json.loads(path.read_bytes())
            if fields["version"] > format.version:
                raise InputError(f"{path}: written by a newer fstpattern. Upgrade to open it.")
            require(fields.pop("checksum") == _checksum_of_fields(fields))
            checksums, details = typed(dict[str, str], fields["files"]), typed(dict[str, Any], fields["details"])
            require(*map(_stays_inside, checksums))
            details |= {key: typed(of, details[key]) for key, of in format.details}
            return cls(folder, format, checksums, details, fields["version"])

    @classmethod
    def seal(cls, folder: Path, format: Format, details: Mapping[str, Any] = {}) -> "Manifest":
        """Write the manifest of all that is in `folder`."""
        manifest = cls(folder, format, checksums_below(folder, folder), details)
        manifest.write()
        return manifest

    def reading(self) -> AbstractContextManager[None]:
        """For the block that reads and checks the folder's files."""
        return refusing_damage(self.folder, f"Its files do not fit together. Make the {self.format.noun} again.")

    def write(self, draft: Path | None = None) -> None:
        fields = {
            "format": f"fstpattern {self.format.noun}",
            "version": self.format.version,
            "details": self.details,
            "files": dict(sorted(self.checksums.items())),
        }
        fields["checksum"] = _checksum_of_fields(fields)
        (draft or self.folder / self.format.filename).write_text(json.dumps(fields, indent=1) + "\n", "utf-8")

    def fingerprint(self) -> Hashable:
        """Changes when any file does, and reads none of them."""
        paths = (f"{self.folder}/{name}" for name in (self.format.filename, *self.checksums))
        states = (os.stat(path) for path in paths if os.path.exists(path))  # noqa: PTH110, PTH116  Far quicker.
        return *self.checksums.values(), *((state.st_ino, state.st_size, state.st_ctime_ns) for state in states)

    def is_unchanged(self, name: str) -> bool:
        path = self.folder / name
        return name in self.checksums and path.is_file() and checksum_of_file(path) == self.checksums[name]

    def verified(self, name: str) -> Path:
        """The path of a file that is not the user's to edit."""
        path = self.folder / name
        if not self.is_unchanged(name):
            state = "damaged" if path.exists() else "missing"
            raise InputError(f"{path}: {state}. Make the {self.format.noun} again.")
        return path

    def read_json(self, name: str, kind: Any) -> Any:
        return typed(kind, json.loads(self.verified(name).read_bytes()))


@contextmanager
def refusing_damage(place: Path, advice: str) -> Iterator[None]:
    """Anyone can work out a checksum, so a file that has the right one may still hold anything."""
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{place}: damaged. {advice}") from error


def checksums_below(folder: Path, root: Path) -> dict[str, str]:
    """The checksum of each file below `folder`, by its path from `root`."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): checksum_of_file(path) for path in files}


def checksum_of_file(path: Path) -> str:
    """CRC-32 and size. It guards against accidents, and is quick enough to check on every use."""
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
        return f"{crc:08x}:{file.tell()}"


def _stays_inside(name: str) -> bool:
    return b"\0" not in os.fsencode(name) and {"", ".", ".."}.isdisjoint(name.split("/"))


def _checksum_of_fields(fields: Mapping[str, Any]) -> str:
    return f"{zlib.crc32(json.dumps(fields, sort_keys=True).encode()):08x}"
