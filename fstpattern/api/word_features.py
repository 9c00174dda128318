"""A corpus's word classes, in the form that `er` takes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from er.features.knowledge import Description
from fstpattern.kernels import Array
from fstpattern.tagger.spelling import Spelling
from fstpattern.tagger.word_classes import BYTE_SCALE, UNKNOWN, WordClasses
from fstpattern.text.word_table import Words
from fstpattern.text.words import SENTENCE_END, SENTENCE_START, to_word


@dataclass(frozen=True)
class CorpusFeatures:
    classes: WordClasses

    def describe_words(self, words: Sequence[str]) -> Description:
        known, rows = self.classes, self._rows(words)
        classes = np.column_stack([known.clusters[rows], known.topic_clusters[rows], known.capitals[rows]])
        return Description(classes, np.hstack([known.contexts[rows], known.topics[rows]]) / np.float32(BYTE_SCALE))

    def describe_names(self, names: Sequence[str]) -> Description:
        """Each by the longest known name within it, and by whether that is the whole."""
        known, parts = self.classes, [name.split() for name in names]
        words = ["", *(word for own in parts for word in (*own, ""))]
        sizes = np.array(list(map(len, parts)), np.int64)
        stretches, rows = known.find_names(self._rows(words))
        shortest_first = np.argsort(stretches.ends - stretches.starts, kind="stable")
        starts, ends, rows = (column[shortest_first] for column in (*stretches, rows))
        owners = np.searchsorted(np.cumsum(sizes + 1), starts)
        classes = np.zeros((len(names), known.name_clusters.shape[1] + 1), np.int64)
        vectors = np.zeros((len(names), known.name_contexts.shape[1]), np.float32)
        classes[owners] = np.column_stack([known.name_clusters[rows], 1 + (ends - starts == sizes[owners])])
        vectors[owners] = known.name_contexts[rows] / np.float32(BYTE_SCALE)
        return Description(classes, vectors)

    def _rows(self, tokens: Sequence[str]) -> Array:
        """Labelled data may be split otherwise than the index, so "Dallas." and "Oslo-based" fall back on a part."""
        rows = self._look_up(tokens)
        unknown = np.flatnonzero(rows == UNKNOWN).tolist()
        if parts := {n: part for n in unknown if (part := _main_part(tokens[n])) != tokens[n]}:
            rows[list(parts)] = self._look_up(list(parts.values()))
        return rows

    def _look_up(self, tokens: Sequence[str]) -> Array:
        """An empty token is unknown."""
        words = Words([SENTENCE_START, SENTENCE_END, *[to_word(token) if token else "-" for token in tokens]])
        return np.where(list(map(bool, tokens)), self.classes.rows_of(Spelling(words))[2:], UNKNOWN)


def _main_part(token: str) -> str:
    parts = token.strip(".,;:-").split("-")
    return parts[0] if token[:1].isupper() else parts[-1]
