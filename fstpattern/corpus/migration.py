"""An index of format 1 holds an older tokeniser's tokens. It also holds its text, which is tokenised again."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TypeGuard

import numpy as np

from fstpattern.corpus.shards import Shard, write_shard
from fstpattern.storage.manifest import checksums_below
from fstpattern.text.documents import DocumentId, Passage
from fstpattern.text.located import Located
from fstpattern.text.tokenized import BETWEEN_PASSAGES, Tokenized, tokenize


def migrated(shards: Sequence[Shard], folder: Path) -> Iterator[tuple[Shard, Tokenized]]:
    """Each shard as today's tokeniser makes it, written below `folder`. Tokens that the user gave stay as they are."""
    shared = _shared_folder(shards)
    for shard in shards:
        tokenized = shard.open() if _was_given(text := shard.text()) else tokenize(_passages_of(text))
        ids = [each.removeprefix(shared) if _is_path(each) else each for each in tokenized.documents]
        (own := folder / str(shard.number)).mkdir()
        write_shard(replace(tokenized, documents=ids), own)
        yield Shard(shard.number, own, checksums_below(own, own), shard.stays_mapped), tokenized


def _shared_folder(shards: Iterable[Shard]) -> str:
    """Of the ids that are absolute paths, which no file may hold any more."""
    folders = {posixpath.dirname(each) for shard in shards for each in shard.text().documents if _is_path(each)}
    return f"{posixpath.commonpath(folders).rstrip('/')}/" if folders else ""


def _is_path(document: DocumentId) -> TypeGuard[str]:
    return isinstance(document, str) and document.startswith("/") and bool(re.search(r":\d+$", document))


def _was_given(shard: Located) -> bool:
    """Given tokens have a space after each, and raw text has some that touch, or lines."""
    starts, ends, _ = shard.word_edges()
    line_ends = int(np.count_nonzero(shard.text == ord("\n")))
    return not (starts[1:] == ends[:-1]).any() and line_ends <= len(BETWEEN_PASSAGES) * (len(shard.documents) - 1)


def _passages_of(shard: Located) -> list[Passage]:
    bounds = [*shard.passage_starts.tolist(), len(shard.text) + len(BETWEEN_PASSAGES)]
    texts = (str(shard.text.data[start : end - len(BETWEEN_PASSAGES)], "utf-8") for start, end in pairwise(bounds))
    return list(map(Passage, shard.documents, shard.passage_offsets.tolist(), texts))
