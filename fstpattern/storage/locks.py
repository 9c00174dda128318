"""Locks that the system releases when their process ends, however it ends."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(path: Path, wait: bool = True) -> Iterator[None]:
    """Hold the file `path`, which is there only while it is held, or if its holder was killed.

    Without `wait`, a lock that another holds raises `BlockingIOError`.
    """
    while True:
        with path.open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not _is_still_at(path, file.fileno()):  # The last holder removed it while we waited.
                continue
            try:
                yield
            finally:
                path.unlink(missing_ok=True)
            return


def _is_still_at(path: Path, descriptor: int) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    return False
