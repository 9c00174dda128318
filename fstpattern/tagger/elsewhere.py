"""Features from the rest of a token's section."""

from collections.abc import Iterator

import numpy as np

from fstpattern.kernels import Array, kernel
from fstpattern.tagger.features import Features, Group, jointly
from fstpattern.tagger.scene import Scene
from fstpattern.tagger.word_classes import BYTE_SCALE, WordClasses, unit_rows
from fstpattern.text.keys import key_table, look_up

_WITHOUT_TOPIC = 500
"""The corpus's commonest words say nothing of a document's topic."""


def in_section(scene: Scene) -> Iterator[Group]:
    keys = jointly(scene.words[scene.capitals], scene.run_sections[scene.run_of])
    table = key_table(keys)
    same = look_up(table, keys)  # Capitals share a number if they are one word in one section.
    lower = np.flatnonzero(scene.is_lower)
    sections = np.repeat(np.arange(len(scene.sections) - 1), np.diff(scene.sections))
    also_lower = look_up(table, jointly(scene.words[lower], sections[lower]))
    is_also_lower = np.bincount(also_lower + 1, minlength=len(same) + 1)[same + 1] > 0
    yield Group.each(Features(_case(scene, same, is_also_lower) | _fuller_mention(scene, same)), scene.capitals)
    yield _other_contexts(scene, same)
    if classes := scene.lexis.resources.classes:
        yield _topics(scene, classes)


def _case(scene: Scene, same: Array, is_also_lower: Array) -> dict[str, Array]:
    has_free_capital, lexis = np.bincount(same, ~scene.is_forced)[same] > 0, scene.lexis
    # In training a word's own section must not count, or the feature would look better than it is.
    lower_sections = lexis.lower_sections[scene.tokens[scene.capitals]] - (is_also_lower & lexis.is_training)
    return {
        "case in the document": jointly(is_also_lower, has_free_capital, scene.is_forced),
        "case in the training text": jointly(np.minimum(lower_sections, 2), scene.is_forced),
    }


def _fuller_mention(scene: Scene, same: Array) -> dict[str, Array]:
    """The first of the longest runs that hold the same word: "John Smith" for "Smith"."""
    (starts, ends), count = scene.runs, len(same)
    sizes, best = np.where(scene.is_headline, 0, ends - starts)[scene.run_of], np.zeros(count, np.int64)
    np.maximum.at(best, same, sizes * count + np.arange(count)[::-1])
    fullest = count - 1 - best[same] % max(count, 1)
    is_fuller, first, last = sizes[fullest] > sizes, starts[scene.run_of[fullest]], ends[scene.run_of[fullest]] - 1
    return {
        "first word of a fuller mention": scene.words[first] * is_fuller,
        "last word of a fuller mention": scene.words[last] * is_fuller,
        "part in a fuller mention": (scene.parts[fullest] + 1) * is_fuller,
        "class of a fuller mention's first word": scene.classes_at(first, 300) * is_fuller,
        "class of a fuller mention's last word": scene.classes_at(last, 300) * is_fuller,
    }


def _other_contexts(scene: Scene, same: Array) -> Group:
    """A capital borrows the contexts of the same word's first mention, and of the two on each side."""
    indicators = {
        "word before it elsewhere": scene.words[scene.runs.starts - 1][scene.run_of],
        "word after it elsewhere": scene.words[scene.runs.ends][scene.run_of],
        "three outlines elsewhere": scene.three_outlines[scene.capitals],
        "class before it elsewhere": scene.classes_at(scene.capitals - 1, 100),
        "class after it elsewhere": scene.classes_at(scene.capitals + 1, 100),
    }
    borrowers, lenders = np.empty((2, 5 * len(same)), np.int64)
    count = _link(same, np.full((len(same), 3), -1), borrowers, lenders)
    return Group(Features(indicators), scene.capitals[borrowers[:count]], lenders[:count])


def _topics(scene: Scene, classes: WordClasses) -> Group:
    totals = np.zeros((len(scene.sections) - 1, classes.topics.shape[1]))
    _add_topics(scene.lexis.rows.take(scene.tokens), scene.sections, classes.topics, totals)
    measures = {"document's topic": unit_rows(totals) * BYTE_SCALE / 2}
    features = Features({"capital": np.ones(len(totals), np.uint64)}, measures)
    return Group(features, scene.capitals, scene.run_sections[scene.run_of])


@kernel
def _link(same: Array, earlier: Array, borrowers: Array, lenders: Array) -> int:
    """`earlier` holds each word's first mention and its latest two."""
    count = 0
    for capital, word in enumerate(same):
        first, latest, before_that = earlier[word]
        for other in (latest, before_that):
            if other >= 0:
                borrowers[count], lenders[count] = capital, other
                borrowers[count + 1], lenders[count + 1] = other, capital
                count += 2
        if before_that > first:
            borrowers[count], lenders[count] = capital, first
            count += 1
        earlier[word, 0], earlier[word, 1], earlier[word, 2] = capital if first < 0 else first, capital, latest
    return count


@kernel
def _add_topics(rows: Array, sections: Array, topics: Array, totals: Array) -> None:
    for section in range(len(totals)):
        for row in rows[sections[section] : sections[section + 1]]:
            if row > _WITHOUT_TOPIC:
                for dimension in range(topics.shape[1]):
                    totals[section, dimension] += topics[row, dimension]
