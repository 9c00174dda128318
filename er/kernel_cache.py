"""numba's cache of machine code, made safe against upgrades and damage.

numba keys a kernel on its own file alone, though it compiles in constants and steps from others. It also runs
whatever it finds.
"""

import atexit
import hashlib
import io
import json
import math
import os
import pickletools
import stat
import sys
import tempfile
import time
import zlib
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba

_LEDGER = "kernels.json"


def cached(function: Callable[..., Any], **options: Any) -> Any:
    """numba names a kernel's files after it, so its name gains a digest of all the code that it could depend on."""
    digest = _digest_of(frozenset({__package__ or "", function.__module__.partition(".")[0]}))
    function.__qualname__ = f"{function.__name__}_{digest}"
    try:
        dispatcher = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # numba can write neither beside the source nor in the user's home.
        try:
            dispatcher = _cached_privately(function, options)
        except (OSError, RuntimeError):
            return numba.njit(**options)(function)
    if folder := getattr(getattr(dispatcher, "stats", None), "cache_path", None):  # Not with NUMBA_DISABLE_JIT.
        _watch(Path(folder), digest)
    return dispatcher


@cache
def _digest_of(packages: frozenset[str]) -> str:
    digest = hashlib.sha256()
    for root in (root for name in sorted(packages) for root in getattr(sys.modules[name], "__path__", ())):
        for file in sorted(
            Path(folder, name) for folder, _, names in os.walk(root) for name in names if name.endswith(".py")
        ):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


def _cached_privately(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    """What numba finds there it runs, so nobody else may be able to write to the folder."""
    folder = Path(tempfile.gettempdir(), f"fstpattern.kernels.{os.getuid()}")
    folder.mkdir(stat.S_IRWXU, exist_ok=True)
    found = folder.lstat()
    if found.st_uid != os.getuid() or found.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise PermissionError(folder)
    settings: Any = numba.config
    usual, settings.CACHE_DIR = settings.CACHE_DIR, str(folder)
    try:
        return numba.njit(cache=True, **options)(function)
    finally:
        settings.CACHE_DIR = usual


@cache
def _watch(folder: Path, digest: str) -> None:
    """Before a process first uses a folder, and when it ends."""
    _sweep(folder, digest, math.inf)
    atexit.register(_sweep, folder, digest, time.time())


def _sweep(folder: Path, digest: str, started: float) -> None:
    """Delete the files of other code and those that are damaged, which numba then makes again. Record the rest.

    Machine code must keep its checksum, unless it was written since `started`. An index of it gains entries.
    """
    recorded: dict[str, int] = {}
    with suppress(OSError, ValueError, TypeError):
        recorded.update(json.loads((folder / _LEDGER).read_bytes()))
    sound = {}
    for file in folder.glob("*.nb[ic]"):
        with suppress(OSError), file.open("rb") as stream:
            checksum = zlib.crc32(data := stream.read())
            may_differ = file.name not in recorded or file.suffix == ".nbi" or file.stat().st_mtime > started
            if digest in file.name and (recorded.get(file.name) == checksum or (may_differ and _is_whole(data))):
                sound[file.name] = checksum
            else:
                file.unlink()
    if sound != recorded:
        with suppress(OSError):
            (folder / _LEDGER).write_text(json.dumps(sound), "ascii")


def _is_whole(data: bytes) -> bool:
    """Whether it is nothing but complete pickles. They are parsed, and not run."""
    stream = io.BytesIO(data)
    try:
        while True:
            deque(pickletools.genops(stream), maxlen=0)
            if stream.tell() == len(data):
                return True
    except (ValueError, OverflowError, MemoryError):
        return False
