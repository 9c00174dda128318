"""No output takes the place of an input. Readers and writers each say what they touch, and the later one refuses."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from fstpattern.errors import InputError

_Identity = tuple[int, int]


@dataclass
class _Touched:
    inputs: set[_Identity | None] = field(default_factory=set)
    unseen: list[str | Path | int] = field(default_factory=list)
    """Inputs are looked at only once there is an output to replace, since they may be very many."""
    outputs: dict[_Identity, Path | str] = field(default_factory=dict)


_touched: ContextVar[_Touched | None] = ContextVar("touched files", default=None)


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """For one job: a command, or a call that reads and writes. Outside any job, nothing is remembered."""
    token = _touched.set(_touched.get() or _Touched())
    try:
        yield
    finally:
        _touched.reset(token)


def note_inputs(files: Iterable[str | Path | int]) -> None:
    """Paths, or descriptors."""
    if touched := _touched.get():
        touched.unseen += files
        _check(touched)


def note_outputs(files: Iterable[Path]) -> None:
    """Files that are about to be replaced."""
    if touched := _touched.get():
        touched.outputs |= {identity: file for file in files if (identity := _identity(file))}
        _check(touched)


def note_standard_output() -> None:
    """If it is appended to a file that is also read, the job would read its own output for ever."""
    if (touched := _touched.get()) and (identity := _identity(1)) and stat.S_ISREG(os.fstat(1).st_mode):
        touched.outputs[identity] = "The file that standard output goes to"


def _check(touched: _Touched) -> None:
    if touched.outputs:
        touched.inputs.update(map(_identity, touched.unseen))
        touched.unseen.clear()
    for identity in filter(touched.inputs.__contains__, touched.outputs):
        raise InputError(f"{touched.outputs[identity]}: this is part of the input to read. Write to another place.")


def _identity(file: str | Path | int) -> _Identity | None:
    with suppress(OSError, ValueError):
        state = os.stat(file)  # noqa: PTH116  It takes descriptors.
        return state.st_dev, state.st_ino
    return None
