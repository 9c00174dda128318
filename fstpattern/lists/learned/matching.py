"""Find every name that stands in one of many contexts. This is the scanner, for paths that are this short."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.corpus import Corpus, Stream
from fstpattern.corpus.phrases import positions_in_blocks, value_at
from fstpattern.corpus.sampling import locations
from fstpattern.kernels import Array, inlined, kernel
from fstpattern.lists.learned.boundaries import ENDS, JOINS, STARTS, may_end, may_start
from fstpattern.lists.learned.contexts import COVERS, LEFT, RIGHT, SHAPES, Contexts, context_key
from fstpattern.lists.learned.matches import MOST_PAIRS, Extracted, Matches, add_up
from fstpattern.text.keys import FACTORS, MISSING, KeyTable, key_table, number_keys, number_of

_STEP = "Matching patterns"
_PROBED_TOKENS, _LEAST_PROBED = 600_000, 0.006
_SIEVE_BITS = 17
# What the sieve knows of a word is one integer: a byte of roles, a byte of shapes for each side, and a hash.
_ALONE_AT, _HASH_AT = (8, 16), 24
_SHAPE_BITS = (1 << np.arange(len(SHAPES))).astype(np.uint8)
_LOWEST_BIT = np.array([(bits & -bits).bit_length() - 1 for bits in range(256)])
_WITHOUT_PAIR = _SHAPE_BITS @ ~(COVERS[:, :-1] & COVERS[:, 1:])
"""For each pair of neighbouring places, the shapes that do not cover both."""


class _Hits(NamedTuple):
    start: Array
    end: Array
    context: Array
    name_key: Array


class Matcher:
    """`contexts` are distinct, and `roles` are those of the corpus's words."""

    def __init__(self, contexts: Contexts, roles: Array, longest: int) -> None:
        self._table, self._longest = key_table(contexts.key), longest
        hashes = (np.arange(len(roles), dtype=np.uint64) * FACTORS[0] >> np.uint64(_HASH_AT + 1)).astype(np.int64)
        self._facts = hashes << _HASH_AT | roles
        for place, shift in zip((LEFT - 1, LEFT), _ALONE_AT, strict=True):
            (shape,) = np.flatnonzero(COVERS[:, place] & (SHAPES.sum(axis=1) == 1))
            self._facts |= int(~_SHAPE_BITS[shape]) << shift
            self._facts[contexts.words[contexts.shape == shape, place]] |= 255 << shift
        self._sieve = np.zeros(1 << _SIEVE_BITS, np.uint8)
        for place in range(LEFT + RIGHT - 1):
            own = contexts.where(COVERS[contexts.shape, place] & COVERS[contexts.shape, place + 1])
            cells = _cell.py_func(place, *self._facts[own.words[:, place : place + 2].T])  # type: ignore[attr-defined]
            np.bitwise_or.at(self._sieve, cells, _SHAPE_BITS[own.shape])

    def estimate_matches(self, corpus: Corpus) -> Array:
        """About how often each context matches, judging by the start of each shard."""
        share = min(max(_PROBED_TOKENS / corpus.index.tokens, _LEAST_PROBED), 1)
        counts = np.zeros(len(self._table.keys), np.int64)
        for contexts in corpus.each_stream("Weighing patterns", partial(self._probe, share)):
            np.add.at(counts, contexts, 1)
        return counts / share

    def match(
        self, corpus: Corpus, most: int = MOST_PAIRS, afford: Callable[[Array], Array] | None = None
    ) -> Extracted:
        """If there are too many pairs, whole contexts go, so that the counts of the others stay exact.

        `afford` takes each context's number of names, and tells which contexts stay, with `most` pairs in all.
        """
        is_used = np.ones(len(self._table.keys), np.bool_)

        def thin(found: Extracted) -> Extracted:
            if afford:
                is_used[~afford(np.bincount(found.matches.context, minlength=len(is_used)))] = False
            return found.where(is_used[found.matches.context])

        shards = (each.without_stand_ins(corpus.vocabulary) for each in corpus.each_stream(_STEP, self._tally))
        return add_up((each.where(is_used[each.matches.context]) for each in shards), most, thin)

    def _probe(self, share: float, stream: Stream) -> Array:
        return self._find(stream, round(share * len(stream.tokens))).context

    def _tally(self, stream: Stream) -> Extracted:
        start, end, context, name_key = self._find(stream, len(stream.tokens))
        name, firsts = number_keys(name_key)
        matches = Matches(name, context, np.ones(len(name), np.uint8), locations(stream.shard, start))
        return Extracted(stream.rows(start[firsts], end[firsts], self._longest), matches).merged()

    def _find(self, stream: Stream, until: int) -> _Hits:
        """Names grow by a word at a time. A sieve without branches rules out nearly all, and the rest are looked up."""
        tokens, facts = stream.tokens, self._facts.take(stream.ids)
        levels: list[list[list[Array]]] = [[] for _ in range(self._longest)]
        for starts in positions_in_blocks(tokens[:until], facts & STARTS > 0):
            likely, shapes = np.empty_like(starts), np.empty(len(starts), np.uint8)
            for size, level in enumerate(levels, 1):
                passed, alive = _sift(tokens, facts, self._sieve, size, starts, likely, shapes)
                room = int(np.bitwise_count(shapes[:passed]).sum())
                hits = _Hits(*(np.empty(room, kind) for kind in (np.int32, np.int32, np.int32, np.uint64)))
                count = _confirm(tokens, stream.ids, self._table, size, likely[:passed], shapes, hits)
                level.append([column[:count] for column in hits])
                if not len(starts := starts[:alive]):
                    break
        return _Hits(*map(np.concatenate, zip(*chain.from_iterable(levels), strict=True)))


@inlined
def _cell(place: int, first: int, second: int) -> int:
    """Where the sieve has a bit for each shape with a context that has these words at `place` and the next."""
    return (first >> _HASH_AT + 1 + 5 * place ^ second >> _HASH_AT) & (1 << _SIEVE_BITS) - 1


@kernel
def _sift(
    tokens: Array, facts: Array, sieve: Array, size: int, starts: Array, likely: Array, shapes: Array
) -> tuple[int, int]:
    """Note the names of `size` words that may have a context. Those that can grow move to the front of `starts`."""
    passed = alive = 0
    for start in starts:
        near = _around(tokens, facts, start, start + size)
        possible = near[LEFT - 1] >> _ALONE_AT[0] & near[LEFT] >> _ALONE_AT[1] & 255
        for place in range(LEFT + RIGHT - 1):
            possible &= sieve[np.uint64(_cell(place, near[place], near[place + 1]))] | _WITHOUT_PAIR[place]
        has_start = may_start(near[LEFT - 2], near[LEFT - 1], value_at(tokens, facts, start))
        last = value_at(tokens, facts, start + size - 1)
        has_end = (last & ENDS != 0) & may_end(value_at(tokens, facts, start + size - 2), last, near[LEFT])
        likely[np.uint64(passed)], shapes[np.uint64(passed)] = start, possible
        passed += has_start & has_end & (possible != 0)
        starts[np.uint64(alive)] = start
        alive += has_start & (near[LEFT] & (ENDS | JOINS) != 0)
    return passed, alive


@kernel
def _confirm(tokens: Array, ids: Array, table: KeyTable, size: int, starts: Array, shapes: Array, hits: _Hits) -> int:
    count = 0
    for name in range(len(starts)):
        start, name_key = starts[name], np.uint64(0)
        for place in range(size):
            name_key += np.uint64(value_at(tokens, ids, start + place)) * FACTORS[place]
        words = _around(tokens, ids, start, start + size)
        left = shapes[name]
        while left:
            shape, left = _LOWEST_BIT[left], left & (left - 1)
            hits.start[count], hits.end[count], hits.name_key[count] = start, start + size, name_key
            hits.context[count] = number_of(table, context_key(shape, words))
            count += hits.context[count] != MISSING
    return count


@inlined
def _around(tokens: Array, values: Array, start: int, end: int) -> tuple[int, int, int, int, int]:
    """The values of the words in a context's five places. Only the outer ones can lie beyond the shard."""
    return (
        value_at(tokens, values, max(start - 3, 0)),
        value_at(tokens, values, max(start - 2, 0)),
        value_at(tokens, values, start - 1),
        value_at(tokens, values, end),
        value_at(tokens, values, min(end + 1, len(tokens) - 1)),
    )
