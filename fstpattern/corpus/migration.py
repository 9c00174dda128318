"""An index of format 1 holds an older tokeniser's tokens. It also holds its text, which is tokenised again."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from fstpattern.corpus.shards import Shard, write_shard
from fstpattern.storage.manifest import checksums_below
from fstpattern.text.documents import Passage
from fstpattern.text.located import Located
from fstpattern.text.tokenized import BETWEEN_PASSAGES, Tokenized, tokenize


def migrated(shards: Iterable[Shard], folder: Path) -> Iterator[tuple[Shard, Tokenized]]:
    """Each shard as today's tokeniser makes it, written below `folder`. Tokens that the user gave stay as they are."""
    for shard in shards:
        if _was_given(text := shard.text()):
            yield shard, shard.open()
            continue
        (own := folder / str(shard.number)).mkdir()
        write_shard(tokenized := tokenize(_passages_of(text)), own)
        yield Shard(shard.number, own, checksums_below(own, own), shard.stays_mapped), tokenized


def _was_given(shard: Located) -> bool:
    """Given tokens have a space after each, and raw text has some that touch, or lines."""
    starts, ends, _ = shard.word_edges()
    line_ends = int(np.count_nonzero(shard.text == ord("\n")))
    return not (starts[1:] == ends[:-1]).any() and line_ends <= len(BETWEEN_PASSAGES) * (len(shard.documents) - 1)


def _passages_of(shard: Located) -> list[Passage]:
    bounds = [*shard.passage_starts.tolist(), len(shard.text) + len(BETWEEN_PASSAGES)]
    texts = (str(shard.text.data[start : end - len(BETWEEN_PASSAGES)], "utf-8") for start, end in pairwise(bounds))
    return list(map(Passage, shard.documents, shard.passage_offsets.tolist(), texts))
