"""Bytes to text, with errors that name the file.

An `encoding` is a codec's name, or a choice by file such as "cp1252,seeds/*=utf-8".
"""

import codecs
import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import BinaryIO, TextIO

from fstpattern.errors import InputError

BYTE_ORDER_MARK = "\ufeff"
MOST_LINE_CHARACTERS = 200_000_000
NOT_TEXT = {
    **dict.fromkeys((".zip", ".tar", ".tgz", ".zst", ".7z"), "Unpack it"),
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".numbers", ".parquet"), "Save it as CSV in UTF-8"),
    **dict.fromkeys((".pdf", ".doc", ".docx", ".odt", ".rtf"), "Save it as plain text"),
}
"""The way out, for each ending of a file that people may take for text."""

_HEAD_CHARACTERS, _BLOCK_BYTES = 1 << 17, 1 << 20
_UNREADABLE = (OSError, EOFError, lzma.LZMAError, zlib.error)


class BinaryFile(InputError):
    """In a folder, such a file is skipped."""


@contextmanager
def decoded(stream: BinaryIO, name: str, encoding: str, newline: str | None = None) -> Iterator[TextIO]:
    """Read `stream` as text without its byte-order mark, and by default with every line end as "\\n"."""
    text = io.TextIOWrapper(stream, _codec(encoding_of(name, encoding)), newline=newline)
    try:
        yield text
    except UnicodeError as error:
        raise _undecodable(error, stream, name, encoding) from None
    except _UNREADABLE as error:
        raise InputError(f"{name}: damaged or unreadable ({error}).") from None
    finally:
        if not stream.closed:
            text.detach()


def decoded_bytes(data: bytes, name: str, encoding: str, newline: str | None = None) -> TextIO:
    """`decoded`, for a file so small that setting up a stream would take longer than reading it."""
    try:
        # `bytes.decode` would take UTF-16 without its mark.
        decoder = codecs.getincrementaldecoder(_codec(encoding_of(name, encoding)))()
        return io.StringIO(decoder.decode(data, final=True), newline)
    except UnicodeError as error:
        stream = io.BytesIO(data)
        stream.seek(len(data))
        raise _undecodable(error, stream, name, encoding) from None


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """The whole of a small file that a user may have written. Files that were joined may have several marks."""
    if not path.exists():
        raise InputError(f"{path}: no such file.")
    check_ending(path.suffix.lower(), str(path))
    with path.open("rb") as stream, decoded(stream, str(path), encoding) as file:
        text = file.read()
    check_plain_text(text, str(path))
    return text.lstrip(BYTE_ORDER_MARK).replace(f"\n{BYTE_ORDER_MARK}", "\n")


def first_lines(text: TextIO, start: str = "") -> list[str]:
    """Enough to tell a format by, after the `start` that was read already. A very long last line is cut short."""
    return io.StringIO(start + text.read(_HEAD_CHARACTERS) + text.readline(_HEAD_CHARACTERS), newline="").readlines()


def whole_lines(text: TextIO, name: str) -> Iterator[str]:
    """A small compressed file can hold a line that no memory could."""
    while line := text.readline(MOST_LINE_CHARACTERS + 1):
        if len(line) > MOST_LINE_CHARACTERS:
            raise InputError(f"{name}: a line has over {MOST_LINE_CHARACTERS:,} characters. Put a record on each line.")
        yield line


def encoding_of(name: str, encoding: str) -> str:
    """The codec for one file. A pattern matches the end of its path, or of a folder's that holds it."""
    if "=" not in encoding and "," not in encoding:
        return encoding
    path = PurePosixPath(name)
    chosen = (codec for files, codec in _choices(encoding) if any(each.match(files) for each in (path, *path.parents)))
    return next(chosen, "utf-8")


def check_ending(suffix: str, name: str) -> None:
    if suffix in NOT_TEXT:
        raise InputError(f"{name}: not a text file. {NOT_TEXT[suffix]}.")


def check_plain_text(start: str, name: str) -> None:
    if "\0" in start:
        raise _binary(name)
    if start.startswith("{\\rtf"):
        raise InputError(f"{name}: this is Rich Text Format. {NOT_TEXT['.rtf']}.")


@cache
def _choices(encoding: str) -> list[tuple[str, str]]:
    """Each pattern with its codec, and last the codec that was given for all other files."""
    choices = [choice.rpartition("=") for choice in encoding.split(",") if choice.strip()]
    for _, _, codec in choices:
        _codec(codec.strip())
    choices.sort(key=lambda choice: not choice[1])
    return [
        (files.strip() if PurePosixPath(files.strip()).parts else "*", codec.strip()) for files, _, codec in choices
    ]


@cache
def _codec(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise InputError(f'"{encoding}" is no text encoding. Try utf-8, utf-16 or cp1252.') from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _binary(name: str) -> BinaryFile:
    return BinaryFile(f"{name}: holds NUL bytes, so it is binary or compressed, or it needs --encoding utf-16.")


def _undecodable(error: UnicodeError, stream: BinaryIO, name: str, encoding: str) -> InputError:
    codec, place, likely = encoding_of(name, encoding), name, "cp1252"
    data = error.object if isinstance(error, UnicodeDecodeError) else b""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        likely = "utf-16"
    elif b"\0" in data:
        return _binary(name)
    elif isinstance(error, UnicodeDecodeError):
        with suppress(ValueError, *_UNREADABLE):  # A pipe cannot be read again.
            place = f"{name}, line {_line_at(stream, stream.tell() - len(data) + error.start)}"
    if _codec(codec) != _codec("utf-8"):
        return InputError(f"{place}: not {codec.upper()} text. Name the files that are, as in --encoding FILE={codec}.")
    return InputError(
        f"{place}: not UTF-8 text. If it came from Windows, add --encoding {likely}, "
        f'or --encoding "{PurePosixPath(name).name}={likely}" if your other files are UTF-8.'
    )


def _line_at(stream: BinaryIO, offset: int) -> int:
    stream.seek(0)
    sizes = (min(_BLOCK_BYTES, offset - start) for start in range(0, offset, _BLOCK_BYTES))
    return 1 + sum(stream.read(size).count(b"\n") for size in sizes)
