"""Labelled documents to a file or a folder, whole or not at all. Its name settles the format."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from fstpattern.errors import InputError, holding_warnings, reported_losses
from fstpattern.formats import brat, columns, huggingface, prodigy, span_table, spert
from fstpattern.formats.document import Document, offset_of
from fstpattern.formats.opening import STANDARD_OUTPUT, open_output
from fstpattern.formats.reading import labelled_files, read_labelled
from fstpattern.formats.schemes import DEFAULT_SCHEME, scheme_called
from fstpattern.storage.guard import guarding_inputs
from fstpattern.storage.manifest import INDEX
from fstpattern.text.column_layout import COLUMN_SUFFIXES
from fstpattern.text.files import note_files
from fstpattern.text.locations import StrPath

_FORMATS = {
    **dict.fromkeys((*COLUMN_SUFFIXES, ".tsv", ".txt"), "columns"),
    **dict.fromkeys((".jsonl", ".ndjson"), "prodigy"),
    ".json": "spert",
    ".csv": "table",
    ".ann": "brat pair",
    "": "brat folder",
}
WRITE_TAGS = ("columns", "huggingface")
TAKE_SECTIONS = ("columns", "prodigy", "table")
"""The formats whose writers take a `Continuation`, unless it is to be JSON with tokens."""
_SCHEMES_BY_SUFFIX = {".iob1": "IOB1", ".bioes": "BIOES", ".bilou": "BILOU"}


class Written(NamedTuple):
    """How much the writer was given. Warnings count whatever the format then left out."""

    documents: int
    spans: int
    relations: int


@guarding_inputs()
def write_labelled(
    documents: Iterable[Document],
    path: StrPath,
    *,
    scheme: str | None = None,
    keep_tokens: bool = True,
    inputs: Iterable[StrPath] = (),
) -> Written:
    """Write the format that the name gives, as `output_format` reads it. "-" is JSON Lines on standard output.

    `scheme` is for tags, and IOB2 by default. Without `keep_tokens`, Prodigy-style JSON Lines leaves the tokens out,
    and is many times smaller. `path` cannot be one of `inputs`, nor a file that is being read for `documents`.
    """
    format = output_format(path)
    if scheme and format not in WRITE_TAGS:
        raise InputError(
            f"{path}: only columns have a tag scheme, and .hf.jsonl. Drop --scheme, or end the name in .conll."
        )
    scheme = scheme or _SCHEMES_BY_SUFFIX.get(Path(path).suffix.lower(), DEFAULT_SCHEME)
    scheme_called(scheme)
    documents = read_labelled(documents)
    with holding_warnings():  # Reading them gives the same warnings.
        note_files(
            [*documents.files, *labelled_files([os.fspath(each) for each in inputs if not INDEX.is_at(Path(each))])]
        )
    counts = [0, 0, 0]

    def counting() -> Iterator[Document]:
        for document in documents:
            counts[0] += not offset_of(document)
            counts[1] += len(document.spans)
            counts[2] += len(document.relations)
            yield document

    if format == "brat folder":
        brat.write_folder(counting(), Path(path))
    elif format == "brat pair":
        brat.write_pair(counting(), Path(path))
    else:
        with reported_losses() as losses, open_output(path) as file:
            if format == "columns":
                columns.write(counting(), file, losses, scheme)
            elif format == "huggingface":
                huggingface.write(counting(), file, losses, scheme)
            elif format == "spert":
                spert.write(counting(), file)
            elif format == "table":
                span_table.write(counting(), file, losses)
            else:
                prodigy.write(counting(), file, losses, keep_tokens)
    return Written(*counts)


def output_format(path: StrPath, default: str | None = None) -> str:
    """Refuses a name that tells no format, so that a caller can check it before any long work.

    `default` is for a name such as "eng.testb" or "tagged", which is not that of a folder.
    """
    if os.fspath(path) == STANDARD_OUTPUT:
        return "prodigy"
    if os.fspath(path).lower().endswith(".hf.jsonl"):
        return "huggingface"
    suffix = "" if os.fspath(path).endswith("/") else Path(path).suffix.lower()
    if default and not (suffix and suffix in _FORMATS) and not _names_a_folder(path):
        return default
    if suffix not in _FORMATS and not Path(path).is_dir():
        raise InputError(
            f"{path}: the name tells no format. End it in .conll or .tsv for columns, .json for SpERT, "
            ".jsonl for spans of text, .hf.jsonl for lists of tokens and tags, "
            ".csv for a table of spans, or / for a brat folder."
        )
    return _FORMATS.get(suffix, "brat folder")


def _names_a_folder(path: StrPath) -> bool:
    return os.fspath(path).endswith("/") or Path(path).is_dir()
