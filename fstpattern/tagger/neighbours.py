"""Features from a token's own sentence."""

from collections.abc import Iterator

import numpy as np

from fstpattern.tagger.features import Features, Group, jointly
from fstpattern.tagger.scene import Scene
from fstpattern.text.keys import number_keys
from fstpattern.text.words import END_ID

_REACH = 4


def in_sentence(scene: Scene) -> Iterator[Group]:
    yield _word_pairs(scene)
    yield _outlines(scene)
    yield Group(_of_runs(scene), scene.capitals, scene.run_of)
    yield _near_runs(scene)
    yield Group.each(_of_capitals(scene), scene.capitals)


def _word_pairs(scene: Scene) -> Group:
    words, positions = scene.words, np.flatnonzero(~scene.lexis.is_plain.take(scene.tokens) & (scene.tokens > END_ID))
    indicators = {
        "word and the one before": jointly(words[positions - 1], words[positions]),
        "word and the one after": jointly(words[positions], words[positions + 1]),
    }
    return Group.each(Features(indicators), positions)


def _outlines(scene: Scene) -> Group:
    numbers, firsts = number_keys(scene.three_outlines)
    before, own, after = (scene.outlines.take(firsts + offset, mode="wrap") for offset in (-1, 0, 1))
    indicators = {
        "outline and the one before": jointly(before, own),
        "outline and the one after": jointly(own, after),
        "three outlines": scene.three_outlines[firsts],
    }
    return Group(Features(indicators), np.arange(len(numbers)), numbers)


def _of_runs(scene: Scene) -> Features:
    return Features(
        {
            "word before the run": scene.words[scene.runs.starts - 1],
            "word after the run": scene.words[scene.runs.ends],
            "kind of line": jointly(np.minimum(scene.lower_words, 3), np.minimum(scene.numbers, 3), scene.is_headline),
            "first word of the document": scene.words[scene.sections[scene.run_sections] + 1],
        }
    )


def _near_runs(scene: Scene) -> Group:
    """A bag of the words on each side, beyond the first."""
    steps, count = np.arange(1, _REACH)[:, None], len(scene.runs.starts)
    before = np.maximum(scene.runs.starts - 1 - steps, scene.run_markers[0]).ravel()
    after = np.minimum(scene.runs.ends + steps, scene.run_markers[1]).ravel()
    features = Features({"word shortly before": scene.words[before], "word shortly after": scene.words[after]})
    return Group(features, np.tile(scene.capitals, len(steps)), (scene.run_of + (steps - 1) * count).ravel())


def _of_capitals(scene: Scene) -> Features:
    capitals, outlines = scene.capitals, scene.outlines[scene.capitals]
    starts, ends = scene.runs.starts[scene.run_of], scene.runs.ends[scene.run_of]
    indicators = {
        "outline in a headline": outlines * scene.is_headline[scene.run_of],
        "first word of the run": scene.words[starts] * (capitals > starts),
        "last word of the run": scene.words[ends - 1] * (capitals < ends - 1),
        "part in a run of this length": jointly(scene.parts, np.minimum(ends - starts, 5)),
    }
    if scene.lexis.resources.classes:
        usual_case = scene.lexis.capitals[scene.tokens[capitals]]
        indicators["case in the corpus"] = jointly(usual_case, outlines, scene.is_forced)
    return Features(indicators)
