"""Tokenise text once, for many runs."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.index import Index, write_index
from fstpattern.corpus.shards import SHARD_CHARACTERS
from fstpattern.errors import InputError
from fstpattern.progress import Progress, silent
from fstpattern.storage.atomic import new_folder
from fstpattern.storage.manifest import INDEX
from fstpattern.text import tokenized
from fstpattern.text.documents import Passage, text_passages
from fstpattern.text.locations import locations_in
from fstpattern.text.readers import ReadOptions
from fstpattern.text.sources import Text, read_passages


class Token(NamedTuple):
    word: str
    """The folded form, as it stands on arcs."""
    start: int
    end: int


def index(
    text: Text,
    folder: str | os.PathLike[str],
    *,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str = "utf-8",
    jobs: int | None = None,
    progress: Progress = silent,
) -> Index:
    """Write an index of `text` to `folder`, whole or not at all. It stands for the text from then on."""
    if given := index_in(text):
        raise InputError(f"{given.path}: this is already an index. Give it to expand or apply as it is.")
    passages = read_passages(text, ReadOptions(text_field, id_field, encoding))
    with new_folder(Path(folder), INDEX) as draft:
        write_index(passages, draft, jobs, progress)
    return Index.open(Path(folder))


def tokenize(text: str) -> list[list[Token]]:
    """The sentences of one document, each as its tokens, exactly as an index would have them."""
    sentences = []
    for batch in tokenized.batches(text_passages(0, [text]), SHARD_CHARACTERS):
        shard = tokenized.tokenize(batch)
        positions = np.arange(len(shard.tokens))
        tokens = [
            Token(shard.words[token], place.start, place.end)
            for token, place in zip(shard.tokens.tolist(), shard.places(positions, positions + 1), strict=True)
        ]
        sentences += [tokens[start + 1 : end - 1] for start, end in pairwise(shard.sentence_starts.tolist())]
    return sentences


@contextmanager
def indexed(
    text: Text,
    options: ReadOptions,
    jobs: int | None,
    progress: Progress,
    read: Callable[[Text, ReadOptions], Iterable[Passage]] = read_passages,
) -> Iterator[Index]:
    """The index that `text` names, or one that lasts as long as the block."""
    given = index_in(text)
    with nullcontext(given) if given else indexed_passages(read(text, options), jobs, progress) as index:
        yield index


@contextmanager
def indexed_passages(passages: Iterable[Passage], jobs: int | None, progress: Progress) -> Iterator[Index]:
    with TemporaryDirectory(prefix="fstpattern-") as folder:
        write_index(passages, Path(folder), jobs, progress)
        yield Index.read(Path(folder))


def index_in(text: Text) -> Index | None:
    """The index that `text` names, if it names one."""
    paths = [Path(location) for location in locations_in(text)]
    indexes = [path for path in paths if os.path.isfile(path / INDEX.filename)]  # noqa: PTH113  Never raises.
    if indexes and len(paths) > 1:
        raise InputError(f"{indexes[0]}: an index cannot be mixed with other text. Index it all together.")
    return Index.open(indexes[0]) if indexes else None
