"""Bytes to text, with errors that name the file."""

import codecs
import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import BinaryIO, TextIO

from fstpattern.errors import InputError


@contextmanager
def decoded(stream: BinaryIO, name: str, encoding: str, newline: str | None = None) -> Iterator[TextIO]:
    """Read `stream` as text without its byte-order mark, and by default with every line end as "\\n"."""
    text = io.TextIOWrapper(stream, _codec(encoding), newline=newline)
    try:
        yield text
    except UnicodeError:
        raise _not_in(encoding, name) from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{name}: damaged or unreadable ({error}).") from None
    finally:
        if not stream.closed:
            text.detach()


def decoded_bytes(data: bytes, name: str, encoding: str, newline: str | None = None) -> TextIO:
    """`decoded`, for a file so small that setting up a stream would take longer than reading it."""
    try:
        decoder = codecs.getincrementaldecoder(_codec(encoding))()  # `bytes.decode` takes UTF-16 without its mark.
        return io.StringIO(decoder.decode(data, final=True), newline)
    except UnicodeError:
        raise _not_in(encoding, name) from None


@cache
def _codec(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise InputError(f'"{encoding}" is no text encoding. Try utf-8, utf-16 or cp1252.') from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _not_in(encoding: str, name: str) -> InputError:
    return InputError(f"{name}: not {encoding.upper()} text. If it came from Windows, add --encoding cp1252 or utf-16.")


def check_not_binary(text: str, name: str) -> None:
    if "\0" in text:
        raise InputError(f"{name}: holds NUL bytes, so it is binary, or it needs --encoding utf-16.")


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """The whole of a small file that a user may have written."""
    if not path.exists():
        raise InputError(f"{path}: no such file.")
    with path.open("rb") as stream, decoded(stream, str(path), encoding) as file:
        text = file.read()
    check_not_binary(text, str(path))
    return text
