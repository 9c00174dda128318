"""Labelled data from one format to another."""

from fstpattern.formats.reading import Labelled, read_labelled
from fstpattern.formats.writing import Written, write_labelled
from fstpattern.text.locations import StrPath


def convert(
    labelled: Labelled,
    output: StrPath,
    *,
    scheme: str | None = None,
    column: int | None = None,
    encoding: str = "utf-8",
) -> Written:
    """Write `labelled` in the format that the name of `output` gives. Warnings count whatever that cannot hold.

    `column` is the column of tags to read, from 1 or back from -1. `scheme` is the tag scheme to write.
    """
    return write_labelled(read_labelled(labelled, encoding, column=column), output, scheme=scheme)
