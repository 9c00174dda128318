"""Open files: an input whose first lines can be looked at beforehand, and an output that appears whole."""

import itertools
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from fstpattern.errors import InputError
from fstpattern.storage.atomic import new_file
from fstpattern.storage.decoding import check_ending, check_plain_text, first_lines, whole_lines
from fstpattern.storage.sheets import workbook_tabs
from fstpattern.text.files import STANDARD_INPUT, find_files, is_any_text
from fstpattern.text.locations import StrPath
from fstpattern.text.text_file import TextFile

STANDARD_OUTPUT = STANDARD_INPUT
_HEAD_ROWS = 10_000


class Opened(NamedTuple):
    file: TextFile
    head: list[str]
    """The first lines. A very long last one is cut short."""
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
    """A workbook's lines are those of its sheets, saved as CSV."""
    if file.format == "workbook":
        with file.open() as stream, file.on_disk(stream) as path, path.open("rb") as workbook:
            lines = [line for _, own in workbook_tabs(workbook, file.name) for line in (*own, "\n")]
        yield Opened(file, lines[:_HEAD_ROWS], iter(lines))
        return
    check_ending(file.suffix, file.name)
    with file.open_text(encoding, newline="") as text:
        head = first_lines(text)
        check_plain_text("".join(head[:10]), file.name)
        yield Opened(file, head, itertools.chain.from_iterable(_all_lines(head, whole_lines(text, file.name))))


def _all_lines(head: list[str], rest: Iterator[str]) -> Iterator[Iterable[str]]:
    """Raw text may be one endless line, so a line that was cut is completed only for a reader that asks."""
    yield head[:-1]
    if head:
        yield [head[-1] if head[-1].endswith(("\n", "\r")) else head[-1] + next(rest, "")]
    yield rest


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
