"""Temporary space, in the folder that TMPDIR names."""

import os
import secrets
import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from fstpattern.storage.locks import locked
from fstpattern.storage.space import needing_space

SPOOL_BYTES = 32 << 20


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder that lasts as long as the block. Those that killed processes left are removed first."""
    root, prefix = Path(tempfile.gettempdir()), f"fstpattern-scratch-{os.getuid()}-"
    for lock in root.glob(f"{prefix}*.lock"):
        with suppress(OSError), locked(lock, wait=False):
            shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
    folder = root / f"{prefix}{secrets.token_hex(8)}"
    with _needing_scratch_space(), locked(folder.with_suffix(".lock")):
        folder.mkdir(0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


class Spool:
    """Bytes to read back later, from any thread. Past `SPOOL_BYTES` they move to a file that has no name."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(SPOOL_BYTES)  # noqa: SIM115  It lasts as long as this object.
        self._lock, self._size = threading.Lock(), 0
        weakref.finalize(self, _discard, self._file)

    def add(self, data: bytes) -> slice:
        """Returns the place to `read`."""
        with self._lock, _needing_scratch_space():
            self._file.seek(start := self._size)
            self._size += self._file.write(data)
            self._file.flush()
            return slice(start, self._size)

    def read(self, place: slice) -> bytearray:
        data = bytearray(place.stop - place.start)
        with self._lock:
            self._file.seek(place.start)
            self._file.readinto(data)
        return data


def _discard(file: "tempfile.SpooledTemporaryFile[bytes]") -> None:
    with suppress(OSError):  # On a full disk, closing fails as the last write did.
        file.close()


def _needing_scratch_space() -> AbstractContextManager[None]:
    return needing_space(Path(tempfile.gettempdir()), "Free some space, or set TMPDIR to a folder on another disk")
