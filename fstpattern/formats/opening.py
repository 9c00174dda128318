"""Open files: an input whose first lines can be looked at beforehand, and an output that appears whole."""

import itertools
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from fstpattern.errors import InputError
from fstpattern.storage.atomic import new_file
from fstpattern.storage.decoding import check_not_binary, decoded
from fstpattern.text.files import STANDARD_INPUT, TextFile, find_files, is_any_text
from fstpattern.text.locations import StrPath

STANDARD_OUTPUT = STANDARD_INPUT

_HEAD_CHARACTERS, _LONGEST_LINE = 1 << 17, 1 << 20


class Opened(NamedTuple):
    file: TextFile
    head: list[str]
    lines: Iterator[str]
    """All of them, the head included, each with the line end that it has in the file."""

    @property
    def name(self) -> str:
        return self.file.name


def one_file(path: StrPath) -> TextFile:
    first, *others = find_files([os.fspath(path)], is_any_text)
    if others:
        raise InputError(f"{os.fspath(path)}: this is several files. Name one.")
    return first


@contextmanager
def open_lines(file: TextFile, encoding: str) -> Iterator[Opened]:
    with file.open() as stream, decoded(stream, file.name, encoding, newline="") as text:
        head = text.readlines(_HEAD_CHARACTERS)
        check_not_binary("".join(head[:10]), file.name)
        yield Opened(file, head, itertools.chain(head, text))


def starts_with_endless_prose(file: TextFile, encoding: str) -> bool:
    """Whether `open_lines` would have to hold a huge line that is no JSON, and so belongs to no labelled format."""
    with file.open() as stream, decoded(stream, file.name, encoding) as text:
        head = text.read(_HEAD_CHARACTERS)
        return not head.lstrip().startswith(("[", "{")) and len(text.readline(_LONGEST_LINE)) == _LONGEST_LINE


@contextmanager
def open_output(path: StrPath, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Standard output for "-". In UTF-8, half an emoji becomes one "?", so that offsets hold."""
    if os.fspath(path) == STANDARD_OUTPUT:
        yield sys.stdout
        return
    errors = "replace" if encoding == "utf-8" else "strict"
    with new_file(Path(path)) as draft, draft.open("w", encoding=encoding, errors=errors, newline="") as file:
        try:
            yield file
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            raise InputError(f'{path}: {encoding} has no "{character}". Save the input as UTF-8.') from None
