"""The libraries of the extra `documents`: each is imported when a file needs it, and its failures become one line."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from fstpattern.errors import InputError

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


class MissingLibrary(InputError):
    """The extra is not installed."""


def library(module: str, name: str) -> Any:
    """`name` is that of the file that needs it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise MissingLibrary(
            f'{name}: reading this needs the extra "documents". In your clone of fstpattern, run: '
            'pip install ".[documents]"'
        ) from None


@contextmanager
def refusing_failure(name: str, kind: str) -> Iterator[None]:
    """Each library has errors of its own, and a panic in Rust is not even an `Exception`."""
    try:
        yield
    except (InputError, MemoryError, Warning, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:
        if any(word in f"{error!r}".casefold() for word in ("password", "crypt")):
            raise encrypted(name) from None
        cause = " ".join(str(error).split()).rstrip(".")
        raise InputError(f"{name}: damaged, or not a {kind} ({cause:.120}). Save or download it again.") from None


def check_not_encrypted(file: BinaryIO, name: str) -> None:
    """Office wraps an encrypted file in its older container, which the libraries take for damage."""
    if file.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE and "EncryptedPackage".encode("utf-16-le") in file.read():
        raise encrypted(name)
    file.seek(0)


def encrypted(name: str) -> InputError:
    return InputError(f"{name}: encrypted. Save a copy without the password.")
