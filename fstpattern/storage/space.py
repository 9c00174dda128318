"""Say which disk is full. The system's own error for a failed write names no file."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class DiskFull(OSError):
    """`filename` is the place as the user knows it, and `strerror` ends with the way out."""


@contextmanager
def needing_space(place: Path, advice: str = "Free some space, or write to another disk") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM or isinstance(error, DiskFull):
            raise
        raise DiskFull(error.errno, f"{error.strerror}. {advice}", str(place)) from None
