"""A schema, by its file or its name."""

from pathlib import Path

from er.schema import Schema
from er.schema_files import parse_schema
from fstpattern.automata.built_in import built_in_files
from fstpattern.errors import InputError, some_of
from fstpattern.storage.decoding import read_text
from fstpattern.text.locations import StrPath


def load_schema(schema: Schema | StrPath, encoding: str = "utf-8") -> Schema:
    """From a file, or by the name of a built-in one."""
    if isinstance(schema, Schema):
        return schema
    path, built_in = Path(schema), built_in_files(".schema")
    if not path.is_file() and str(schema) in built_in:
        return parse_schema(read_text(built_in[str(schema)]), str(schema))
    if not path.is_file():
        raise InputError(f"{path}: no such file. Built-in schemas: {some_of(built_in)}.")
    return parse_schema(read_text(path, encoding), str(path))
