"""Hugging Face's token classification: a sentence's tokens, and a tag for each.

{"id": "a", "tokens": ["Ada", "wrote"], "ner_tags": ["B-PER", "O"]}
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, TextIO

from fstpattern.errors import Losses
from fstpattern.formats.aligning import sentences_of
from fstpattern.formats.columns import as_tagged, written_tags
from fstpattern.formats.document import Document
from fstpattern.formats.escapes import unescape
from fstpattern.formats.records import Record, to_json
from fstpattern.formats.schemes import entities_of
from fstpattern.storage.sheets import ParquetTable
from fstpattern.text.column_layout import is_class_name, is_tag

_TOKEN_FIELDS = ("tokens", "words")
_TAG_FIELDS, _VAGUE_FIELDS = ("ner_tags", "ner_labels", "ner"), ("tags", "labels", "label")


def recognises(record: Record) -> bool:
    return bool(_token_field(record) and _tag_field(record)) and "entities" not in record


def read(record: Record, losses: Losses) -> Document:
    tokens, field = record.strings(_token_field(record) or "tokens"), _tag_field(record) or _only_field(record)
    if any(isinstance(tag, int) for tag in record.typed(field, list)):
        raise record.error(
            f'"{field}" has numbers, and the file does not say what they stand for. Write the tags\' names, as '
            "ClassLabel.int2str gives them, or save the data set with to_parquet."
        )
    tags = record.strings(field)
    if len(tags) != len(tokens):
        raise record.error(f'"{field}" has {len(tags)} tags for {len(tokens)} tokens. Give one for each.')
    if not any(is_tag(tag) and "-" in tag for tag in tags):
        tags = [f"I-{tag}" if is_class_name(tag) else tag for tag in tags]
    if (odd := next((tag for tag in tags if not is_tag(tag)), None)) is not None:
        raise record.error(f'"{odd:.40}" is no tag such as B-PER, I-PER or O. Correct it.')
    entities = [each._replace(label=unescape(each.label)) for each in entities_of(tags)]
    return Document.from_tokens(record.id(), [tokens], entities)


def write(documents: Iterable[Document], file: TextIO, losses: Losses, scheme: str) -> None:
    """A sentence on each line. Ids are strings, since a column has one type."""
    for document in as_tagged(documents, losses):
        for sentence in filter(lambda sentence: sentence.tokens, sentences_of(document)):
            tags = written_tags(sentence, scheme, losses, f"document {document.id}")
            file.write(f"{to_json({'id': str(sentence.id), 'tokens': sentence.tokens, 'ner_tags': tags})}\n")


def parquet_records(table: ParquetTable, name: str) -> Iterator[Record]:
    """With names for the numbers in each list, where the file's description of its features has them."""
    names = dict(_class_names(table.metadata.get(b"huggingface", b"{}")))
    for number, row in enumerate(table.rows(table.columns), 1):
        for field, known in names.items():
            if isinstance(row.get(field), list):
                row[field] = [known.get(each, each) for each in row[field]]
        yield Record(row, f"{name}, row {number}", f"{name}:{number}")


def _class_names(description: bytes) -> Iterator[tuple[str, dict[Any, str]]]:
    with suppress(ValueError, LookupError, TypeError, AttributeError):  # Numbers with no names are refused later.
        for field, kind in json.loads(description)["info"]["features"].items():
            if names := (kind[0] if isinstance(kind, list) else kind.get("feature", {})).get("names"):
                yield field, dict(enumerate(names))


def _only_field(record: Record) -> str:
    """For a record that is known by those around it."""
    return next((field for field in _VAGUE_FIELDS if field in record), _TAG_FIELDS[0])


def _token_field(record: Record) -> str | None:
    lists = (field for field in _TOKEN_FIELDS if isinstance(record.get(field), list))
    return next((field for field in lists if all(isinstance(token, str) for token in record.get(field))), None)


def _tag_field(record: Record) -> str | None:
    """A field such as "tags" may hold anything, so it needs a tag, or numbers and no raw text beside it."""
    for field in (*_TAG_FIELDS, *_VAGUE_FIELDS):
        if isinstance(tags := record.get(field), list) and all(isinstance(tag, str | int) for tag in tags):
            has_tag = any(is_tag(tag) if isinstance(tag, str) else "text" not in record for tag in tags)
            if field in _TAG_FIELDS or has_tag:
                return field
    return None
