"""Bytes to text, with errors that name the file.

An `encoding` is a codec's name, or a choice by file such as "cp1252,seeds/*=utf-8".
"""

import codecs
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import BinaryIO, TextIO

from fstpattern.errors import InputError
from fstpattern.storage.guard import note_inputs

BYTE_ORDER_MARK = "\ufeff"
MOST_LINE_CHARACTERS = 200_000_000
HEAD_BYTES = 1 << 18
NOT_TEXT = {
    **dict.fromkeys((".zip", ".tar", ".tgz", ".zst", ".7z"), "Unpack it"),
    **dict.fromkeys((".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".numbers", ".parquet"), "Save it as CSV in UTF-8"),
    **dict.fromkeys((".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".pptx", ".epub"), "Save it as plain text"),
    **dict.fromkeys((".msg", ".pst"), "Save it as .eml or .mbox"),
}
"""The way out, for each ending of a file that people may take for plain text."""

_HEAD_CHARACTERS, _BLOCK_BYTES = 1 << 17, 1 << 20
_UNREADABLE = (OSError, EOFError, lzma.LZMAError, zlib.error)


class BinaryFile(InputError):
    """In a folder, such a file is skipped."""


@contextmanager
def decoded(stream: io.BufferedReader, name: str, codec: str, newline: str | None = None) -> Iterator[TextIO]:
    """Read `stream` as text without its byte-order mark, and by default with every line end as "\\n"."""
    text = io.TextIOWrapper(stream, _codec(codec), newline=_line_ends(stream.peek(), newline))
    try:
        yield text
    except UnicodeError as error:
        raise _undecodable(error, stream, name, codec) from None
    finally:
        if not stream.closed:
            text.detach()


def decoded_bytes(data: bytes, name: str, codec: str, newline: str | None = None) -> TextIO:
    """`decoded`, for a file so small that setting up a stream would take longer than reading it."""
    try:
        # `bytes.decode` would take UTF-16 without its mark.
        decoder = codecs.getincrementaldecoder(_codec(codec))()
        return io.StringIO(decoder.decode(data, final=True), _line_ends(data, newline))
    except UnicodeError as error:
        stream = io.BytesIO(data)
        stream.seek(len(data))
        raise _undecodable(error, stream, name, codec) from None


@contextmanager
def refusing_unreadable(name: str) -> Iterator[None]:
    try:
        yield
    except _UNREADABLE as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        raise InputError(f"{name}: damaged or unreadable ({cause}).") from None


def local_file(path: Path) -> Path:
    """A small input that the user named: seeds, pairs, patterns."""
    if is_url(path):
        raise InputError(f"{path}: only text and labelled data are read from a URL. Download this file first.")
    if not (found := path.expanduser()).exists():
        raise InputError(f"{path}: no such file.")
    if found.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file.")
    note_inputs([found])
    return found


def is_url(path: Path) -> bool:
    """`Path` has taken one of the two slashes."""
    return bool(re.match(r"[A-Za-z][\w+.-]+:/", str(path))) and not Path(path.parts[0]).exists()


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """The whole of a small file that a user may have written. Files that were joined may have several marks."""
    found, name = local_file(path), str(path)
    check_ending(path.suffix.lower(), name)
    data = found.read_bytes()
    text = decoded_bytes(data, name, codec_for(str(found), encoding, data)).read()
    check_plain_text(text, name)
    return text.replace("\r\r\n", "\n").lstrip(BYTE_ORDER_MARK).replace(f"\n{BYTE_ORDER_MARK}", "\n")


def first_lines(text: TextIO, start: str = "") -> list[str]:
    """Enough to tell a format by, after the `start` that was read already. A very long last line is cut short."""
    lines, size = [start] * bool(start), len(start)
    while size < _HEAD_CHARACTERS and (line := text.readline(_HEAD_CHARACTERS)):
        lines.append(line)
        size += len(line)
    return lines


def whole_lines(text: TextIO, name: str) -> Iterator[str]:
    """A small compressed file can hold a line that no memory could."""
    while line := text.readline(MOST_LINE_CHARACTERS + 1):
        if len(line) > MOST_LINE_CHARACTERS:
            raise InputError(f"{name}: a line has over {MOST_LINE_CHARACTERS:,} characters. Put a record on each line.")
        yield line


def codec_for(path: str, encoding: str, head: bytes) -> str:
    """For the file that starts with `head`. A pattern matches the end of its path, or of a folder's that holds it.

    A codec that was given for all files is not for one that is plainly UTF-8, which it would garble.
    """
    if encoding == "utf-8":
        return encoding
    own = PurePosixPath(path)
    for files, codec in _choices(encoding):
        if files and any(each.match(files) for each in (own, *own.parents)):
            return codec
        if not files and not _is_plainly_utf8(head, codec):
            return codec
    return "utf-8"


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
    return [(files.strip() if PurePosixPath(files.strip()).parts else "", codec.strip()) for files, _, codec in choices]


def _is_plainly_utf8(head: bytes, rival: str) -> bool:
    """Text in a one-byte codec is valid UTF-8 only if it is ASCII, and UTF-16 has NUL bytes."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)
    except UnicodeError:
        return False
    return b"\0" not in head and (not head.isascii() or len("aa".encode(rival)) > 2)


def _line_ends(head: bytes, newline: str | None) -> str | None:
    """Python's csv on Windows ends lines in CR CR LF, which would read as a blank line after each."""
    return "\n" if b"\r\r\n" in head else newline


@cache
def _codec(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise InputError(f'"{encoding}" is no text encoding. Try utf-8, utf-16 or cp1252.') from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _binary(name: str) -> BinaryFile:
    return BinaryFile(f"{name}: holds NUL bytes, so it is binary or compressed, or it needs {_flag(name, 'utf-16')}.")


def _undecodable(error: UnicodeError, stream: BinaryIO, name: str, codec: str) -> InputError:
    place, likely = name, "cp1252"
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
    return InputError(f"{place}: not UTF-8 text. If it came from Windows, add {_flag(name, likely)}.")


def _flag(name: str, codec: str) -> str:
    """For that one file. Any character that the flag or a shell would act on is left to a wildcard."""
    pattern = re.sub(r'[][,=*"$`\\!]', "?", PurePosixPath(name).name)
    return f'--encoding "{pattern}={codec}"'


def _line_at(stream: BinaryIO, offset: int) -> int:
    stream.seek(0)
    sizes = (min(_BLOCK_BYTES, offset - start) for start in range(0, offset, _BLOCK_BYTES))
    return 1 + sum(stream.read(size).count(b"\n") for size in sizes)
