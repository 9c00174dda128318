"""Whatever a caller gives as text: paths, strings, token lists or a DataFrame."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from typing import Any

from fstpattern.errors import InputError
from fstpattern.storage.sheets import columns_of, is_frame, values_of
from fstpattern.text.documents import Passage
from fstpattern.text.fields import Fields, ReadOptions, cell_passages, column_among, record_passages
from fstpattern.text.files import find_files
from fstpattern.text.locations import locations_in
from fstpattern.text.readers import check_id_field, read_file
from fstpattern.text.spacing import in_unspaced_script
from fstpattern.text.text_file import TextFile

Text = str | os.PathLike[str] | Iterable[Any]
"""A path or glob, a list of `Path`s, of strings, of token lists or of records, a dict by id, or a DataFrame."""


def read_passages(text: Text, options: ReadOptions) -> Iterator[Passage]:
    """Paths are checked now; files are read as the passages are taken."""
    if locations := locations_in(text):
        return file_passages(text_files(locations, options), options)
    if is_frame(text):
        return _frame_passages(text, options)
    if isinstance(text, Mapping):
        if {"id", options.fields[0]} <= text.keys():
            raise InputError("A dict has a document for each id, but this is a record. Put records in a list.")
        _check_no_id_field(options)
        return _object_passages(text.items(), options)
    if not isinstance(text, Iterable) or isinstance(text, bytes):
        raise InputError(f"Text is a path, a list of strings, a dict of them by id, or a DataFrame, not {text!r:.60}.")
    if isinstance(text, list | tuple) and text:
        _check_documents(text)
    items = iter(values_of(text))
    ahead = list(islice(items, 1))
    if ahead and isinstance(ahead[0], Mapping):
        return record_passages(map(_as_record, enumerate(chain(ahead, items))), "The text", options)
    if not (ahead and isinstance(ahead[0], os.PathLike)):
        _check_no_id_field(options)
    return _object_passages(enumerate(chain(ahead, items)), options)


def text_files(locations: Iterable[str], options: ReadOptions) -> list[TextFile]:
    check_id_field(files := find_files(locations), options)
    return files


def file_passages(files: Iterable[TextFile], options: ReadOptions) -> Iterator[Passage]:
    for file in files:
        yield from read_file(file, options)


def _object_passages(cells: Iterable[tuple[Any, Any]], options: ReadOptions) -> Iterator[Passage]:
    for key, cell in cells:
        if isinstance(cell, os.PathLike):
            yield from read_passages(cell, options)
        else:
            yield from cell_passages(key if isinstance(key, int) else str(key), cell, f"Document {key}")


def _frame_passages(frame: Any, options: ReadOptions) -> Iterator[Passage]:
    """A document's id is its position, unless a column gives one."""
    wanted = zip(options.fields, repeat("The text"), ("text_field", "id_field"))
    columns = [values_of(frame[column_among(columns_of(frame), *each)]) for each in wanted]
    records = (dict(zip(options.fields, cells, strict=True)) for cells in zip(*columns, strict=True))
    return record_passages(map(_as_record, enumerate(records)), "The text", options)


def _as_record(numbered: tuple[int, Any]) -> tuple[int, str, Fields]:
    number, record = numbered
    if not isinstance(record, Mapping):
        raise InputError(f"Document {number}: expected a dict like those before it, but found {record!r:.60}.")
    return number, f"Document {number}", record


def _check_no_id_field(options: ReadOptions) -> None:
    if options.id_field:
        raise InputError(f'The text has no fields, so no "{options.id_field}". For ids, give a dict by id.')


def _check_documents(items: Sequence[Any]) -> None:
    """Refuse the lists that are most likely meant as something else."""
    if all(map(_names_a_text_file, items)):
        raise InputError(f'Strings in a list are documents. To read "{items[0]}", wrap each name in Path().')
    if len(items) > 2 and all(map(_is_token, items)) and not all(map(in_unspaced_script, items)):
        raise InputError(
            f'Strings in a list are documents, but these are single words: "{items[0]}", "{items[1]}". Put the tokens '
            "of a sentence in a list of their own. If each is a document, give a dict from each id to its string."
        )
    if all(type(item) is tuple and len(item) == 2 for item in items) and any(map(_has_a_text, items)):
        raise InputError("A tuple in a list is a sentence's tokens. For pairs of an id and a text, give dict(pairs).")


def _is_token(item: object) -> bool:
    return isinstance(item, str) and item.split() == [item]


def _has_a_text(pair: tuple[object, object]) -> bool:
    return any(isinstance(each, str) and " " in each for each in pair)


def _names_a_text_file(item: object) -> bool:
    if not isinstance(item, str) or len(item) > 250 or not TextFile(item, item).format:
        return False
    return os.path.isfile(item)  # noqa: PTH113  Path.is_file raises on some strings.
