"""A table with one row for each span, to look at in a spreadsheet. It cannot be read back."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from fstpattern.errors import Losses
from fstpattern.formats.document import Document, offset_of
from fstpattern.storage.tables import write_table

_COLUMNS = ("document", "start", "end", "label", "text", "confidence")


def write(documents: Iterable[Document], file: TextIO, losses: Losses) -> None:
    def rows() -> Iterator[tuple[object, ...]]:
        for document in documents:
            message = "Left out {}, which a table of spans cannot hold (.json and .jsonl can)"
            losses.add(message, "relation", f"document {document.id}", len(document.relations))
            offset = offset_of(document)
            yield from ((document.id, offset + start, offset + end, *rest) for start, end, *rest in document.spans)

    write_table(file, _COLUMNS, rows(), ",")
