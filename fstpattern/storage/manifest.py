"""The JSON file that gives a stored folder its format version and its checksums."""

import json
import os
import zlib
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fstpattern.errors import InputError


@dataclass(frozen=True)
class Format:
    """A kind of stored folder, known by the name of its manifest."""

    noun: str
    filename: str
    version: int
    paired: tuple[str, ...] = ()
    """The endings of files that have one stem, and are no use apart."""

    def is_at(self, folder: Path) -> bool:
        return (folder / self.filename).is_file()


RUN = Format("run", "run.json", version=2)
INDEX = Format("index", "index.json", version=1)
SHARD = Format("shard", "shard.json", version=1)
TAGGER = Format("tagger", "tagger-model.json", version=1)
CURVE = Format("learning curve", "curve.json", version=1)
RELATION_MODEL = Format("relation model", "relation-model.json", version=1)
GRAPH = Format("graph", "graph-files.json", version=1)
BRAT = Format("brat folder", "brat.json", version=1, paired=(".ann", ".txt"))


@dataclass(frozen=True)
class Manifest:
    folder: Path
    format: Format
    checksums: Mapping[str, str]
    details: Mapping[str, Any]

    @classmethod
    def read(cls, folder: Path, format: Format) -> "Manifest":
        path = folder / format.filename
        if not folder.exists():
            raise InputError(f"{folder}: no such {format.noun}.")
        if not path.is_file():
            raise InputError(f"{folder}: no {format.filename} here, so this is no fstpattern {format.noun}.")
        try:
            fields = json.loads(path.read_bytes())
            if fields["version"] > format.version:
                raise NotImplementedError
            if fields.pop("checksum") != _checksum_of_fields(fields):
                raise ValueError
        except NotImplementedError:
            raise InputError(f"{path}: written by a newer fstpattern. Upgrade to open it.") from None
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path}: damaged. Make the {format.noun} again, in a new folder.") from None
        return cls(folder, format, fields["files"], fields["details"])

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
        return path.is_file() and checksum_of_file(path) == self.checksums.get(name)

    def verified(self, name: str) -> Path:
        """The path of a file that is not the user's to edit."""
        path = self.folder / name
        if not self.is_unchanged(name):
            state = "damaged" if path.exists() else "missing"
            raise InputError(f"{path}: {state}. Make the {self.format.noun} again.")
        return path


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


def _checksum_of_fields(fields: Mapping[str, Any]) -> str:
    return f"{zlib.crc32(json.dumps(fields, sort_keys=True).encode()):08x}"
