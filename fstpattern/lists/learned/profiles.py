"""Three views of each candidate, as unit vectors: its contexts, its topic, and its spelling."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array
from fstpattern.lists.learned.contexts import NO_CONTEXT, SHAPES, context_keys
from fstpattern.lists.learned.mentions import REACH, Sample
from fstpattern.lists.learned.rows import along_rows, count_shared, unit_rows, with_entries
from fstpattern.text.keys import number_keys, row_keys

_LEAST_TOPIC_PMI = 1
_COMMONEST_TOPIC_WORD = 1 / 400
_UNSHARED_WEIGHT = 0.3
_ENDINGS = (2, 3, 4)
TOPIC_WEIGHT, SPELLING_WEIGHT = 0.2, 0.05


class Profiles(NamedTuple):
    """A row of features for each of a sample's names: the views side by side, each scaled by its weight."""

    features: csr_array
    views: dict[str, int]
    """Each view's number of columns."""
    context_keys: Array
    context_means: Array

    @property
    def view_of(self) -> Array:
        """A row for each feature, with a 1 under its view."""
        return np.repeat(np.eye(len(self.views), dtype=np.float32), list(self.views.values()), axis=0)


class ContextView(NamedTuple):
    features: csr_array
    keys: Array
    means: Array
    """Each column's mean entry, before rows are scaled to unit length."""


def build_profiles(
    contexts: ContextView, topic: csr_array, names: Array, seed_count: int, vocabulary: Vocabulary
) -> Profiles:
    spelling = _spelling(names, vocabulary)
    # Spelling counts for more when the seeds share more of it than other names do.
    seeds = spelling[:seed_count].sum(axis=0)  # Its products avoid BLAS, whose last bits vary.
    among_seeds = ((seeds * seeds).sum() - seed_count) / max(seed_count * (seed_count - 1), 1)
    excess = max(among_seeds - (seeds * spelling.mean(axis=0)).sum() / seed_count, 0)
    topic.data *= TOPIC_WEIGHT**0.5
    spelling.data *= (SPELLING_WEIGHT * (0.2 + 10 * excess) ** 0.5) ** 0.5
    views = {"contexts": contexts.features, "topic": topic, "spelling": spelling}
    widths = {name: view.shape[1] for name, view in views.items()}
    return Profiles(hstack(list(views.values()), "csr"), widths, contexts.keys, contexts.means)


def context_view(sample: Sample) -> ContextView:
    """Weighted by smoothed pointwise mutual information. A context that only one name has just lengthens its row."""
    keys = context_keys(sample.windows).ravel()
    numbers, firsts = number_keys(keys)
    counts, kept = count_shared(sample.offsets * len(SHAPES), numbers, keys[firsts] != NO_CONTEXT)
    ones = np.ones(len(sample.names), np.float32)
    totals = ones @ counts
    expected = along_rows(counts, sample.sizes / len(sample.windows)) * totals.take(counts.indices)
    entries = np.sqrt(np.log1p(counts.data / expected)) * np.log1p(counts.data) ** 0.3
    weighted = with_entries(counts, entries)
    means = (ones @ weighted) / (ones @ with_entries(counts, np.ones_like(entries)))
    unshared = sample.sizes * len(SHAPES) - counts.sum(axis=1)
    return ContextView(unit_rows(weighted, _UNSHARED_WEIGHT * unshared), keys[firsts[kept]], means)


def topic_view(sample: Sample, vocabulary: Vocabulary) -> csr_array:
    """The words that are far commoner near the name than in the text at large."""
    shares = (vocabulary.occurrences / vocabulary.occurrences.sum()).astype(np.float32)
    counts, words = count_shared(sample.offsets * 2 * REACH, sample.windows.ravel(), shares < _COMMONEST_TOPIC_WORD)
    expected = along_rows(counts, sample.sizes * 2 * REACH) * shares[words].take(counts.indices)
    excess = np.maximum(np.log(counts.data / expected) - _LEAST_TOPIC_PMI, 0)
    topic = with_entries(counts, excess * np.log1p(counts.data))
    topic.eliminate_zeros()
    return unit_rows(topic)


def _spelling(names: Array, vocabulary: Vocabulary) -> csr_array:
    """The name's words, and the last few letters of its last word."""
    points, starts, ends = vocabulary.letters
    last = names[np.arange(len(names)), np.count_nonzero(names, axis=1) - 1]
    places = ends[last, None] - 1 - np.arange(max(_ENDINGS))
    backwards = points.take(places, mode="clip") * (places >= starts[last, None])
    endings = [row_keys(backwards[:, :size]) + np.uint64(size) for size in _ENDINGS]
    keys = np.column_stack([*endings, names.astype(np.uint64)])
    columns, firsts = number_keys(keys.ravel())
    offsets = np.arange(len(names) + 1) * keys.shape[1]
    return unit_rows(count_shared(offsets, columns, keys.ravel()[firsts] != 0, least_rows=1)[0])
