"""The features of distinct words, each worked out once however often the word occurs."""

from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array
from fstpattern.tagger.features import Features, jointly
from fstpattern.tagger.gazetteer import Gazetteer
from fstpattern.tagger.seen_words import SeenWords
from fstpattern.tagger.spelling import Spelling
from fstpattern.tagger.splitting import Splitting
from fstpattern.tagger.word_classes import CLUSTER_COUNTS, TOPIC_COUNTS, UNKNOWN, WordClasses
from fstpattern.text.word_table import WordTable

OFFSETS = (0, -1, 1, -2, 2)


class Resources(NamedTuple):
    """What a model's features draw on, beside the text."""

    splitting: Splitting
    whole_documents: bool
    """Whether it learned from documents, and so looks beyond a token's sentence."""
    seen: SeenWords
    classes: WordClasses | None = None
    gazetteer: Gazetteer | None = None


class Lexis:
    """The arrays are by word id. Without word classes or lists, theirs are all zeros."""

    def __init__(self, words: WordTable, resources: Resources, is_training: bool = False) -> None:
        self.resources, self.spelling, self.is_training = resources, Spelling(words), is_training
        self.lower_sections, self.is_plain = resources.seen.look_up(self.spelling)
        classes, gazetteer, nothing = resources.classes, resources.gazetteer, np.zeros(len(words.words), np.int32)
        self.rows = classes.rows_of(self.spelling) if classes else nothing
        self.name_rows = self.rows * self.spelling.is_capitalised
        clusters = classes.clusters.take(self.rows, axis=0).T + 1 if classes else [nothing] * len(CLUSTER_COUNTS)
        self.clusters = {count: own.astype(np.uint64) for count, own in zip(CLUSTER_COUNTS, clusters, strict=True)}
        self.capitals = np.where(self.rows == UNKNOWN, 1, classes.capitals[self.rows] + 64) if classes else nothing
        self.listed = gazetteer.numbers_of(self.spelling) if gazetteer else nothing

    def features(self) -> dict[int, Features]:
        """For each offset, what a word gives to the token from which it stands at that offset."""
        spelling, classes, gazetteer = self.spelling, self.resources.classes, self.resources.gazetteer
        far = {"word": spelling.plain, "outline": spelling.outline}
        near: dict[str, Array] = {}
        own = {"bias": np.ones(len(self.rows), np.uint64), "exact word": spelling.exact, "shape": spelling.shape}
        own |= {f"prefix of {size}": spelling.prefix(size) for size in range(1, 5)}
        own |= {f"suffix of {size}": spelling.suffix(size) for size in range(1, 5)}
        measures = {}
        if classes:
            far["class of 100"], near["class of 1000"] = self.clusters[100], self.clusters[1000]
            own |= {f"class of {count}": self.clusters[count] for count in (30, 300)}
            topics = zip(TOPIC_COUNTS, classes.topic_clusters.take(self.rows, axis=0).T, strict=True)
            own |= {f"topic of {count}": values for count, values in topics}
            own["corpus count"] = jointly(np.log1p(classes.counts[self.rows]) // 2, spelling.outline)
            rows = np.where(self.is_plain, UNKNOWN, self.rows)
            measures["corpus contexts"] = classes.contexts.take(rows, axis=0)
            measures["corpus topics"] = classes.topics.take(rows, axis=0)
        if gazetteer:
            for label, parts in zip(gazetteer.labels, gazetteer.parts.take(self.listed, axis=0).T, strict=True):
                near[f'part of a name in the list "{label}"'] = jointly(parts, spelling.is_capitalised) * (parts > 0)
        around = {offset: far | near if abs(offset) == 1 else far for offset in OFFSETS[1:]}
        return {0: Features(far | near | own, measures)} | {
            offset: Features({f"{name} at {offset:+}": values for name, values in indicators.items()})
            for offset, indicators in around.items()
        }
