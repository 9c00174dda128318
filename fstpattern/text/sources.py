"""Whatever a caller gives as text: paths, strings, token lists or a DataFrame."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

from fstpattern.errors import InputError, some_of
from fstpattern.text.documents import DocumentId, Passage
from fstpattern.text.files import find_files
from fstpattern.text.locations import locations_in
from fstpattern.text.readers import DEFAULT_TEXT_FIELD, ReadOptions, cell_passages, read_file
from fstpattern.text.text_file import TextFile

Text = str | os.PathLike[str] | Iterable[Any]
"""A path or glob, a list of `Path`s, a list of strings or token lists, a dict of them by id, or a DataFrame."""


def read_passages(text: Text, options: ReadOptions) -> Iterator[Passage]:
    """Paths are checked now; files are read as the passages are taken."""
    if locations := locations_in(text):
        return file_passages(find_files(locations), options)
    assert not isinstance(text, str | os.PathLike)
    if isinstance(text, list | tuple) and text and all(map(_names_a_text_file, text)):
        raise InputError(f'Strings in a list are documents. To read "{text[0]}", wrap each name in Path().')
    return _object_passages(_cells(text, options), options)


def file_passages(files: Iterable[TextFile], options: ReadOptions) -> Iterator[Passage]:
    for file in files:
        yield from read_file(file, options)


def _object_passages(cells: Iterable[tuple[Any, Any]], options: ReadOptions) -> Iterator[Passage]:
    for key, cell in cells:
        if isinstance(cell, os.PathLike):
            yield from read_passages(cell, options)
        else:
            document: DocumentId = key if isinstance(key, int) else str(key)
            yield from cell_passages(document, cell.tolist() if hasattr(cell, "tolist") else cell, f"Document {key}")


def _cells(text: Any, options: ReadOptions) -> Iterable[tuple[Any, Any]]:
    """Each document's id and content. The id is its position, unless a key or a column gives one."""
    if isinstance(text, Mapping):
        return text.items()
    if not hasattr(text, "columns"):
        return enumerate(_values(text))
    field = options.text_field or DEFAULT_TEXT_FIELD
    for column, option in ((field, "text_field"), (options.id_field, "id_field")):
        if column and list(text.columns).count(column) != 1:
            raise InputError(f'No single column is "{column}". Give {option} one of: {some_of(text.columns)}.')
    cells = _values(text[field])
    return zip(_values(text[options.id_field]), cells, strict=True) if options.id_field else enumerate(cells)


def _values(column: Any) -> Iterable[Any]:
    if hasattr(column, "isna"):  # pandas has several kinds of missing value.
        return (None if missing else value for value, missing in zip(column.tolist(), column.isna(), strict=True))
    return cast(Iterable[Any], column)


def _names_a_text_file(item: object) -> bool:
    if not isinstance(item, str) or len(item) > 250 or not TextFile(item, item).format:
        return False
    return os.path.isfile(item)  # noqa: PTH113  Path.is_file raises on some strings.
