"""Features from the names that a list or the corpus has."""

from collections.abc import Iterator

import numpy as np

from fstpattern.tagger.features import Features, Group, jointly
from fstpattern.tagger.gazetteer import Gazetteer
from fstpattern.tagger.scene import NO_CAPITAL, Scene
from fstpattern.tagger.word_classes import CLUSTER_COUNTS, WordClasses


def in_corpus(scene: Scene, classes: WordClasses) -> Iterator[Group]:
    """The evidence of the patterns in which a run of capitals stands there."""
    names, rows = classes.find_names(scene.lexis.name_rows.take(scene.tokens))
    positions, owners, parts = names.spread()
    clusters = dict(zip(CLUSTER_COUNTS, classes.name_clusters.take(rows, axis=0).T, strict=True))
    indicators = {f"name's class of {count}": values for count, values in clusters.items()}
    runs = scene.run_of[scene.capital_at[names.starts]]
    line = (scene.lower_words[runs] < 2) + 2 * (scene.numbers[runs] > 1)
    indicators["name's class and kind of line"] = jointly(clusters[100], line)
    measures = {"name's corpus patterns": classes.name_contexts.take(rows, axis=0)}
    yield Group(Features(indicators, measures), positions, owners)

    shares = classes.name_counts[rows][owners] / classes.counts[scene.lexis.rows[scene.tokens[positions]]]
    indicators = {
        "part in a known name": jointly(parts, scene.parts[scene.capital_at[positions]]),
        "share of the word's mentions in this name": jointly(parts, (-np.log(shares)).clip(0, 8)),
    }
    yield Group.each(Features(indicators), positions)


def in_lists(scene: Scene, gazetteer: Gazetteer) -> Group:
    """Lists match in any case, and the features tell "may" from "May"."""
    names, ranks = gazetteer.find(scene.lexis.listed.take(scene.tokens))
    positions, owners, parts = names.spread()
    in_run = np.append(scene.parts, NO_CAPITAL)[scene.capital_at[positions]]
    is_capital, indicators = in_run != NO_CAPITAL, {}
    with_case, with_run = jointly(parts, is_capital), jointly(parts, in_run)
    for label, own in zip(gazetteer.labels, ranks.take(owners, axis=0).T, strict=True):
        indicators[f'in the list "{label}"'] = with_case * (own > 0)
        indicators[f'place in a run, in the list "{label}"'] = with_run * (own > 0)
        indicators[f'rank in the list "{label}"'] = jointly(own, is_capital) * (own > 0)
    return Group.each(Features(indicators), positions)
