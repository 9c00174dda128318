"""Documents from records with named fields: JSON objects, and the rows of tables and DataFrames."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from fstpattern.errors import InputError, counted, some_of, warn
from fstpattern.storage.sheets import cell_text
from fstpattern.storage.tables import column_key
from fstpattern.text.documents import PASSAGE_CHARACTERS, DocumentId, Passage, text_passages, token_passages

DEFAULT_TEXT_FIELD = "text"
_RECORD_CELLS = 3
"""So many strings that end in a sentence are an id and a text, or the like, and no tokens."""

Fields = Mapping[Any, Any]


@dataclass(frozen=True)
class ReadOptions:
    text_field: str | None = None
    id_field: str | None = None
    encoding: str = "utf-8"

    @property
    def fields(self) -> list[str]:
        """That of the text, and any of the id."""
        return [self.text_field or DEFAULT_TEXT_FIELD, *filter(None, [self.id_field])]


def record_passages(
    records: Iterable[tuple[DocumentId, str, Fields]], name: str, options: ReadOptions
) -> Iterator[Passage]:
    """Each record comes with the id that it has by default, and its place. A field's name may have any case."""
    (text_field, *id_field), gaps, count = options.fields, _Gaps(), 0
    for count, (document, place, record) in enumerate(records, 1):  # noqa: B007  It is used after the loop.
        cell = record[text_field] if text_field in record else _cell_of(record, text_field)
        is_empty = cell is None or (isinstance(cell, str) and not cell.strip())
        if is_empty:
            gaps.add(record, text_field, options.id_field)
        if id_field:
            given = record[id_field[0]] if id_field[0] in record else _cell_of(record, id_field[0])
            if (own := _as_id(given)) == "" and not is_empty:
                raise InputError(f'{place}: no "{id_field[0]}". Fill it in, or drop --id-field.')
            document = document if own == "" else own
        if isinstance(cell, str) and len(cell) <= PASSAGE_CHARACTERS:
            yield Passage(document, 0, cell)
        else:
            yield from cell_passages(document, cell, place)
    gaps.report(count, name, options)


def column_among(columns: Sequence[Any], field: str, name: str, option: str) -> Any:
    """The one column that is called `field`, in that case or else in any."""
    found = [each for each in columns if each == field] or [
        c for c in columns if column_key(str(c)) == column_key(field)
    ]
    if len(found) != 1:
        raise InputError(f'{name}: no single column is "{field}". Give {option} one of: {some_of(columns, 20)}.')
    return found[0]


def cell_passages(document: DocumentId, cell: object, place: str) -> Iterator[Passage]:
    """A cell holds a string, a list of tokens, a list of such sentences, a number, or nothing."""
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    if isinstance(cell, str):
        return text_passages(document, [cell])
    if cell is None or type(cell).__name__ == "NAType":  # pandas.NA, without importing pandas.
        return text_passages(document, [])
    if isinstance(cell, int | float):
        return text_passages(document, [cell_text(cell)])
    if isinstance(cell, list | tuple):
        sentences = cell if cell and all(map(isinstance, cell, itertools.repeat((list, tuple)))) else [cell]
        with suppress(TypeError):  # Joining the tokens is the quickest check that they are strings.
            passages = list(token_passages(document, sentences))
            _check_tokens(passages[0], place)
            return iter(passages)
    raise InputError(
        f"{place}: expected a string or a list of tokens, but found {cell!r:.60}. "
        "Documents are a list of strings, or a dict from each id to its string."
    )


def _check_tokens(passage: Passage, place: str) -> None:
    """A token may hold a space, as "New York" does. But most do not, and none is a sentence."""
    sentences = passage.sentences or ()
    count = sum(map(len, sentences))
    if count > _RECORD_CELLS and 2 * passage.text.count(" ") < 3 * count - 2:
        return
    spaced = [token for sentence in sentences for token in sentence if " " in token.strip()]
    phrase = next((each for each in spaced if each.count(" ") > 1 or each.rstrip()[-1] in ".!?"), None)
    is_record = count <= _RECORD_CELLS and phrase and passage.text.endswith(phrase) and phrase[-1] in ".!?"
    if phrase and (2 * len(spaced) > count or is_record):
        raise InputError(
            f'{place}: a list within a document holds its tokens, but "{phrase:.40}" is a whole text. Give a document '
            "as one string, and several as a list of strings or a dict from each id to its string."
        )


def _cell_of(record: Fields, field: str) -> Any:
    key = column_key(field)
    return next((cell for heading, cell in record.items() if column_key(str(heading)) == key), None)


def _as_id(given: object) -> DocumentId:
    return given if isinstance(given, int) else cell_text(given).strip()


class _Gaps:
    """The records with no text, and the fields that may hold it instead."""

    def __init__(self) -> None:
        self._empty, self._lacking = 0, 0
        self._longest: Counter[str] = Counter()
        self._example: Fields = {}

    def add(self, record: Fields, text_field: str, id_field: str | None) -> None:
        self._empty += 1
        if column_key(text_field) not in (column_key(str(heading)) for heading in record):
            self._lacking, self._example = self._lacking + 1, record or self._example
        texts = {key: len(cell) for key, cell in record.items() if isinstance(cell, str) and " " in cell.strip()}
        if texts := {key: size for key, size in texts.items() if key != id_field}:
            self._longest[max(texts, key=texts.__getitem__)] += 1

    def report(self, total: int, name: str, options: ReadOptions) -> None:
        field, likely = options.fields[0], next(iter(self._longest.most_common(1)), (None,))[0]
        if self._lacking == total and self._example:
            fields = sorted(self._example, key=lambda each: each != likely)
            raise InputError(f'{name}: no field "{field}". Give --text-field one of: {some_of(fields)}.')
        count = f'{name}: {self._empty:,} of {counted(total, "record")} have no "{field}"'
        advice = (
            f', but {self._longest[likely]:,} have "{likely}". If that is the text, give --text-field {likely}.'
            if likely
            else "."
        )
        if 2 * self._lacking > total and likely and not options.text_field:
            raise InputError(f"{count}{advice} To read it as it is, give --text-field {field}.")
        if likely or (self._lacking and self._example) or 2 * self._empty > total > 10:
            warn(count + advice)
