"""What a user names, as `er` takes it: sentences, a schema, gazetteers and word features."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from er.annotations import Sentence
from er.features.knowledge import Knowledge
from er.gold import canonical
from er.schema import Schema
from er.schema_files import parse_schema
from er.settings import Settings
from er.training import check_groups
from fstpattern.api.name_lists import Lists, read_lists
from fstpattern.api.run import StrPath
from fstpattern.api.tagger_inputs import word_classes_of
from fstpattern.api.word_features import CorpusFeatures
from fstpattern.automata.built_in import built_in_files
from fstpattern.errors import InputError, some_of, warn
from fstpattern.formats.aligning import sentences_of, with_tokens
from fstpattern.formats.reading import Labelled, read_labelled
from fstpattern.progress import Progress
from fstpattern.storage.decoding import read_text
from fstpattern.text.sources import Text

Annotated = Labelled | Iterable[Sentence]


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


def read_sentences(labelled: Annotated, encoding: str = "utf-8") -> list[Sentence]:
    """Raw text is split into tokens and sentences. Sentences are joined where a relation runs from one to another."""
    items: list[Any] = [labelled] if isinstance(labelled, str | os.PathLike) else list(labelled)
    if not all(isinstance(item, Sentence) for item in items):
        items = [each for document in with_tokens(read_labelled(items, encoding)) for each in sentences_of(document)]
    return items


def training_inputs(
    labelled: Annotated,
    schema: Schema | StrPath | None,
    corpus: Text | None,
    lists: Lists | None,
    trainings: Sequence[Settings],
    encoding: str,
    progress: Progress,
) -> tuple[list[Sentence], Schema, Knowledge]:
    """Word classes take a while to learn, so everything else is checked first."""
    for settings in trainings:
        check_groups(settings)
    if corpus is not None and all(settings.method != "default" for settings in trainings):
        warn("Only the default method uses a corpus, so it is passed over. The report's methods take --lists.")
        corpus = None
    given = None if schema is None else load_schema(schema, encoding)
    sentences, chosen = canonical(read_sentences(labelled, encoding), given)
    if not any(sentence.relations for sentence in sentences):
        warn("The labelled data has no relations, so the model will learn entity types alone.")
    gazetteers = {} if lists is None else read_lists(lists, encoding)
    classes = word_classes_of(corpus, encoding, None, progress)
    return sentences, chosen, Knowledge(CorpusFeatures(classes) if classes else None, gazetteers)
