"""Count each shard's words, and find the commonest of a text that has too many to hold."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.shards import Shard
from fstpattern.kernels import Array, kernel
from fstpattern.storage.scratch import Spool
from fstpattern.text.characters import CASELESS, DIGIT, LOWER, UPPER, kind_of, table_by_code_point
from fstpattern.text.keys import number_keys
from fstpattern.text.tokens import MAX_TOKEN_BYTES
from fstpattern.text.word_table import Letters, word_keys
from fstpattern.text.words import START_ID

_KINDS = (UPPER, LOWER, CASELESS, DIGIT)
STAND_INS = tuple(first + rest * MAX_TOKEN_BYTES for first, rest in ("Xx", "xx", "字字", "00", "##"))
"""For the rare words of each kind, and of no kind. A grammar takes them for such words, and no token is so long."""

_NEEDED = 1 << 40
_SHARDS_FOR_A_RANGE = 40
_WEIGHED = np.dtype([("key", np.uint64), ("weight", np.int64)])


class Census(NamedTuple):
    """One shard's words. The arrays are by its own ids."""

    lines: bytes
    keys: Array
    counts: Array
    """How often the word occurs, in how many sentences, and how many of them it opens."""
    stand_ins: Array | None
    """Which of `STAND_INS` suits the word."""


def take_census(shard: Shard, with_stand_ins: bool) -> Census:
    letters = Letters.of((lines := shard.lines()).decode())
    counts = _count_words(shard.tokens(), len(letters.starts))
    return Census(lines, letters.keys, counts, _stand_ins(letters) if with_stand_ins else None)


def weigh_words(shard: Shard, needed: Collection[str]) -> Array:
    """Each word's key and count, sorted by key. A word that is `needed` once its case is folded outweighs all."""
    lines = shard.lines().decode()
    keys = Letters.of(lines).keys
    is_needed = np.isin(Letters.of(lines.casefold()).keys, word_keys(needed))
    weighed, order = np.empty(len(keys), _WEIGHED), np.argsort(keys)
    weighed["key"] = keys[order]
    weighed["weight"] = (_count_words(shard.tokens(), len(keys))[:, 0] + _NEEDED * is_needed)[order]
    return weighed


def heaviest_keys(shards: Iterable[Array], shard_count: int, most: int) -> Array:
    """From each shard's `weigh_words`. They wait on disk, and are added up one range of keys at a time."""
    ranges, spool = -(-shard_count // _SHARDS_FOR_A_RANGE), Spool()
    edges = np.array([(n << 64) // ranges for n in range(ranges)], np.uint64)
    cuts = []
    for weighed in shards:
        rows = np.append(np.searchsorted(weighed["key"], edges), len(weighed))
        cuts.append(spool.add(weighed.tobytes()).start + rows * _WEIGHED.itemsize)
    keys, weights = np.zeros(0, np.uint64), np.zeros(0)
    for n in range(ranges):
        rows = np.frombuffer(bytearray().join(spool.read(slice(own[n], own[n + 1])) for own in cuts), _WEIGHED)
        numbers, firsts = number_keys(rows["key"].copy())
        keys, weights = np.append(keys, rows["key"][firsts]), np.append(weights, np.bincount(numbers, rows["weight"]))
        best = np.argsort(-weights, kind="stable")[:most]
        keys, weights = keys[best], weights[best]
    return keys


def _stand_ins(letters: Letters) -> Array:
    kinds = table_by_code_point(letters.points, kind_of).take(letters.points)
    kind = np.where(np.logical_or.reduceat(kinds == UPPER, letters.starts), UPPER, kinds[letters.starts])
    return np.select([kind == each for each in _KINDS], list(range(len(_KINDS))), len(_KINDS)).astype(np.uint8)


def _count_words(tokens: Array, size: int) -> Array:
    counts = np.zeros((size, 4), np.int32)
    _count(tokens, counts)
    return counts[:, :3]


@kernel
def _count(tokens: Array, counts: Array) -> None:
    """The fourth column holds the last sentence that had the word."""
    sentence, opens = 0, False
    for token in tokens:
        word = np.uint32(token)
        sentence += token == START_ID
        counts[word, 0] += 1
        counts[word, 1] += counts[word, 3] != sentence
        counts[word, 2] += opens
        counts[word, 3], opens = sentence, token == START_ID
