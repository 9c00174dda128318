"""Learn `WordClasses` in two passes over an index: one counts names, and one samples contexts."""

from collections.abc import Callable
from functools import partial
from operator import call
from typing import NamedTuple

import numpy as np

from fstpattern.algebra import on_grid
from fstpattern.corpus.corpus import Corpus, Stream
from fstpattern.corpus.parallel import ordered_map
from fstpattern.kernels import Array
from fstpattern.tagger.corpus_words import CorpusWords
from fstpattern.tagger.matches import Stretches
from fstpattern.tagger.vectors import NO_CONTEXT, cluster, context_weights, reduce
from fstpattern.tagger.word_classes import BYTE_SCALE, CLUSTER_COUNTS, TOPIC_COUNTS, WordClasses
from fstpattern.text.keys import MISSING, KeyTable, key_table, look_up, number_keys, row_keys
from fstpattern.text.words import END_ID

MOST_NAMES, LONGEST_NAME = 400_000, 6
MENTIONS, TOPIC_MENTIONS = 300, 80
"""About so many mentions of a word or name are read."""
MOST_MENTIONS = 16_000_000
"""In a larger text fewer are read of each, which bounds the memory."""
TOPIC_REACH = 10
DIMENSIONS, TOPIC_DIMENSIONS = 80, 48
KEPT_OF_WORD, KEPT_OF_NAME, KEPT_OF_TOPIC = 48, 32, 24
"""Clusters use all the dimensions. A model keeps the first few."""
SAMPLE = 40_000
"""The commonest rows, which settle the axes and the clusters."""


class _Names(NamedTuple):
    rows: Array
    counts: Array
    table: KeyTable


def learn_word_classes(corpus: Corpus) -> WordClasses:
    words = CorpusWords(corpus.vocabulary)
    names = _count_names(corpus, words)
    counts, first_name, share = np.append(words.counts, names.counts), len(words.counts), 1.0
    while np.minimum(counts, share * MENTIONS).sum() > MOST_MENTIONS:
        share *= 0.9
    samples = corpus.each_stream("Reading contexts", partial(_sample, words=words, names=names, share=share))
    owners, contexts, topic_owners, topic_words = map(np.concatenate, zip(*samples, strict=True))
    steps: list[Callable[[], tuple[Array, Array]]] = [
        partial(_embed, owners, contexts, counts, DIMENSIONS, CLUSTER_COUNTS),
        partial(_embed, topic_owners, topic_words, words.counts, TOPIC_DIMENSIONS, TOPIC_COUNTS),
    ]
    corpus.progress("Learning word classes", 0, None)
    (vectors, clusters), (topics, topic_clusters) = ordered_map(call, steps, corpus.jobs)
    return WordClasses(
        keys=words.keys,
        counts=words.counts,
        capitals=words.capitals,
        contexts=vectors[:first_name, :KEPT_OF_WORD].copy(),
        clusters=clusters[:first_name],
        topics=topics[:, :KEPT_OF_TOPIC].copy(),
        topic_clusters=topic_clusters,
        names=names.rows,
        name_counts=names.counts,
        name_contexts=vectors[first_name:, :KEPT_OF_NAME].copy(),
        name_clusters=clusters[first_name:],
    )


def _embed(
    owners: Array, contexts: Array, counts: Array, dimensions: int, cluster_counts: tuple[int, ...]
) -> tuple[Array, Array]:
    sample = np.argsort(-counts, kind="stable")[:SAMPLE]
    vectors = on_grid(reduce(context_weights(owners, contexts, len(counts)), sample, dimensions))
    clusters = np.column_stack([cluster(vectors, sample, count) + 1 for count in cluster_counts])
    clusters[~vectors.any(axis=1)] = 0
    vectors *= BYTE_SCALE
    return vectors.round(out=vectors).astype(np.int8), clusters


def _runs(tokens: Array, words: CorpusWords) -> tuple[Stretches, Array]:
    """The runs of capitals that could be names, and their words' rows. A run with an unknown word has none."""
    starts, ends = Stretches.where(words.is_capitalised[tokens])
    is_short = ends - starts <= LONGEST_NAME
    starts, ends = starts[is_short], ends[is_short]
    positions = starts[:, None] + np.arange(LONGEST_NAME)
    rows = words.rows[tokens.take(positions, mode="clip")] * (positions < ends[:, None])
    rows[np.count_nonzero(rows, axis=1) < ends - starts] = 0
    return Stretches(starts, ends), rows


def _count_names(corpus: Corpus, words: CorpusWords) -> _Names:
    def count(stream: Stream) -> tuple[Array, Array]:
        _, rows = _runs(words.tokens_of(stream), words)
        numbers, firsts = number_keys(row_keys(rows))
        return rows[firsts], np.bincount(numbers)

    rows, counts = np.zeros((0, LONGEST_NAME), np.int32), np.zeros(0, np.int64)
    for shard_rows, shard_counts in corpus.each_stream("Counting names", count):
        rows, counts = np.concatenate([rows, shard_rows]), np.append(counts, shard_counts)
        if len(rows) > 8 * MOST_NAMES:  # Dropping the rarest as we go bounds the memory.
            rows, counts = _commonest(rows, counts, 4 * MOST_NAMES)
    rows, counts = _commonest(rows, counts, MOST_NAMES)
    rows, counts = rows[counts > 1], counts[counts > 1]
    return _Names(rows, counts, key_table(row_keys(rows)))


def _commonest(rows: Array, counts: Array, most: int) -> tuple[Array, Array]:
    numbers, firsts = number_keys(row_keys(rows))
    totals = np.bincount(numbers, counts * (rows[:, 0] > 0)).astype(np.int64)
    kept = np.argsort(-totals, kind="stable")[:most]
    return rows[firsts[kept]], totals[kept]


def _sample(stream: Stream, words: CorpusWords, names: _Names, share: float) -> tuple[Array, Array, Array, Array]:
    """The owners and contexts of some mentions of words and names, and then the same for topics."""
    tokens, random = words.tokens_of(stream), np.random.default_rng(stream.shard)
    draws = random.random(len(tokens), np.float32) * words.rarity[tokens]
    runs, run_rows = _runs(tokens, words)
    positions = np.flatnonzero(draws < share * MENTIONS)
    # A word inside a run has the run's contexts too, so "Gasquet" learns from "beat Richard Gasquet in".
    starts, ends = positions.copy(), positions + 1
    around = np.searchsorted(runs.ends, positions, side="right")
    inside = np.flatnonzero(np.append(runs.starts, len(tokens))[around] <= positions)
    starts[inside], ends[inside] = runs.starts[around[inside]], runs.ends[around[inside]]
    of_words = _contexts(tokens, words, Stretches(starts, ends), Stretches(positions, positions + 1))

    numbers = look_up(names.table, row_keys(run_rows))
    known = np.flatnonzero(numbers != MISSING)
    known = known[random.random(len(known)) * names.counts[numbers[known]] < share * MENTIONS]
    whole = Stretches(runs.starts[known], runs.ends[known])
    owners = np.append(words.rows[tokens[positions]], numbers[known] + np.int32(len(words.counts)))

    centres = np.flatnonzero(draws < share * TOPIC_MENTIONS)
    steps = np.delete(np.arange(-TOPIC_REACH, TOPIC_REACH + 1), TOPIC_REACH)
    topics = words.as_topic[tokens].take(centres[:, None] + steps, mode="clip")
    return owners, np.vstack([of_words, _contexts(tokens, words, whole, whole)]), words.rows[tokens[centres]], topics


def _contexts(tokens: Array, words: CorpusWords, outer: Stretches, inner: Stretches) -> Array:
    """On each side: the two words past `outer`, and the word past `inner` if that is another."""
    columns: list[Array] = []
    for past_outer, past_inner, step in ((outer.starts - 1, inner.starts - 1, -1), (outer.ends, inner.ends, 1)):
        first = tokens.take(past_outer, mode="clip")
        for places, is_there in (
            (past_outer, True),
            (past_outer + step, first > END_ID),
            (past_inner, past_inner != past_outer),
        ):
            codes = words.as_context[tokens.take(places, mode="clip")] + len(columns) * words.context_count
            columns.append(np.where(is_there, codes, NO_CONTEXT).astype(np.uint16))
    return np.column_stack(columns)
