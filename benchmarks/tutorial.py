"""The peer: CRFsuite with the features and settings of sklearn-crfsuite's tutorial, less part of speech."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pycrfsuite

from er.annotations import Sentence
from fstpattern.formats.schemes import entities_of, tags_of

SETTINGS = {"c1": 0.1, "c2": 0.1, "max_iterations": 100, "feature.possible_transitions": True}


def describe(words: Sequence[str]) -> list[dict[str, object]]:
    items = []
    for place, word in enumerate(words):
        item: dict[str, object] = {
            "bias": 1.0,
            "word.lower()": word.lower(),
            "word[-3:]": word[-3:],
            "word[-2:]": word[-2:],
            "word.isupper()": word.isupper(),
            "word.istitle()": word.istitle(),
            "word.isdigit()": word.isdigit(),
        }
        if place:
            before = words[place - 1]
            item.update(
                {
                    "-1:word.lower()": before.lower(),
                    "-1:word.istitle()": before.istitle(),
                    "-1:word.isupper()": before.isupper(),
                }
            )
        else:
            item["BOS"] = True
        if place + 1 < len(words):
            after = words[place + 1]
            item.update(
                {
                    "+1:word.lower()": after.lower(),
                    "+1:word.istitle()": after.istitle(),
                    "+1:word.isupper()": after.isupper(),
                }
            )
        else:
            item["EOS"] = True
        items.append(item)
    return items


def train_tutorial(sentences: Sequence[Sentence], model: Path) -> None:
    trainer = pycrfsuite.Trainer(params=SETTINGS, verbose=False)
    for sentence in sentences:
        trainer.append(describe(sentence.tokens), tags_of(sentence.entities, len(sentence.tokens)))
    trainer.train(str(model))


class Tutorial:
    def __init__(self, model: Path) -> None:
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open(str(model))

    def tag(self, words: Sequence[str]) -> list[str]:
        return self._tagger.tag(describe(words))

    def predict(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        return [replace(each, entities=entities_of(self.tag(each.tokens)), relations=()) for each in sentences]
