"""Tokenise text once, for many runs."""

import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fstpattern.api.workers import Scheduler, workers_of
from fstpattern.corpus.building import Plan, copy_index, plan_of_files, plan_of_passages, temporary_index, write_index
from fstpattern.corpus.index import Index
from fstpattern.corpus.parallel import Threads, Workers
from fstpattern.corpus.shards import SHARD_CHARACTERS
from fstpattern.errors import InputError
from fstpattern.progress import Progress, silent
from fstpattern.storage.manifest import INDEX
from fstpattern.text import tokenized
from fstpattern.text.documents import Passage, text_passages
from fstpattern.text.fields import ReadOptions
from fstpattern.text.located import in_characters
from fstpattern.text.locations import locations_in
from fstpattern.text.sources import Text, read_passages, text_files
from fstpattern.text.words import END_ID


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
    scheduler: Scheduler = None,
    progress: Progress = silent,
) -> Index:
    """Write an index of `text` to `folder`, whole or not at all. It stands for the text from then on.

    Files that an earlier index there has, or that an interrupted call finished, are not indexed again unless they
    have changed. An index of an older format is brought up to date.
    `scheduler` is a Dask client, or the address of its scheduler.
    """
    options = ReadOptions(text_field, id_field, encoding)
    if (given := index_in(text, options)) and not given.is_outdated:
        raise InputError(f"{given.path}: this is already an index. Give it to expand or apply as it is.")
    if given:
        copy_index(given, Path(folder))
    else:
        with workers_of(jobs, scheduler) as workers:
            write_index(_plan(text, options), Path(folder), options, workers, progress)
    return Index.open(Path(folder))


def tokenize(text: str) -> list[list[Token]]:
    """The sentences of one document, each as its tokens, exactly as an index would have them."""
    sentences = []
    for batch in tokenized.batches(text_passages(0, [text]), SHARD_CHARACTERS):
        shard = tokenized.tokenize(batch)
        *edges, is_last = shard.word_edges()
        passages = np.searchsorted(shard.passage_starts, edges[0], side="right") - 1
        shifts = (shard.passage_offsets - in_characters(shard.text, shard.passage_starts))[passages]
        starts, ends = ((in_characters(shard.text, each) + shifts).tolist() for each in edges)
        words = map(shard.words.__getitem__, shard.tokens[shard.tokens > END_ID].tolist())
        tokens = list(map(Token, words, starts, ends))
        sentences += [tokens[start:end] for start, end in pairwise([0, *(np.flatnonzero(is_last) + 1).tolist()])]
    return sentences


def indexed(
    text: Text,
    options: ReadOptions,
    jobs: int | None,
    progress: Progress,
    read: Callable[[Text, ReadOptions], Iterable[Passage]] | None = None,
    workers: Workers | None = None,
) -> AbstractContextManager[Index]:
    """The index that `text` names, or one that lasts as long as the block. `read` is for text in other formats."""
    if given := index_in(text, options):
        return nullcontext(given)
    plan = plan_of_passages(read(text, options)) if read else _plan(text, options)
    return temporary_index(plan, workers or Threads(jobs), progress)


def indexed_passages(
    passages: Iterable[Passage], jobs: int | None, progress: Progress
) -> AbstractContextManager[Index]:
    return temporary_index(plan_of_passages(passages), Threads(jobs), progress)


def _plan(text: Text, options: ReadOptions) -> Plan:
    if locations := locations_in(text):
        return plan_of_files(text_files(locations, options), options)
    return plan_of_passages(read_passages(text, options))


def index_in(text: Text, options: ReadOptions) -> Index | None:
    """The index that `text` names, if it names one."""
    paths = [Path(location) for location in locations_in(text)]
    indexes = [path for path in paths if os.path.isfile(path / INDEX.filename)]  # noqa: PTH113  Never raises.
    if indexes and len(paths) > 1:
        raise InputError(f"{indexes[0]}: an index cannot be mixed with other text. Index it all together.")
    if not indexes:
        return None
    (index := Index.open(indexes[0])).check_fields(options)
    return index
