"""Random labelled documents about invented people and towns. Some frames tell the class, and some do not."""

import random
import re

from fstpattern import Document, Span
from tests.planted import invented

_WORDS = invented(900, seed=4)
NAMES = {
    "person": [f"{first} {last}" for first, last in zip(_WORDS[:300], _WORDS[300:600], strict=True)],
    "town": [word if number % 4 else f"Port {word}" for number, word in enumerate(_WORDS[600:])],
}
ONE_WORD_NAMES = {"person": _WORDS[:300], "town": _WORDS[600:]}
TELLING = [
    "The judge asked {person} to speak on Monday.",
    "{person} said that the bridge in {town} was safe.",
    "We drove north to {town} on Friday.",
    "The mayor of {town} thanked {person} warmly.",
    "A letter from {person} arrived on Tuesday, and nobody read it.",
]
VAGUE = ["They talked about {person} all day.", "They talked about {town} all day."]


def stories(count, names, frames=TELLING, seed=0, sentences=4):
    generator, documents = random.Random(seed), []
    for number in range(count):
        text, spans = "", []
        for place, part in enumerate(re.split(r"[{}]", " ".join(generator.choices(frames, k=sentences)))):
            if place % 2:
                label, part = part, generator.choice(names[part])
                spans.append(Span(len(text), len(text) + len(part), label, part))
            text += part
        documents.append(Document(number, text, spans))
    return documents


def part_of(names, start, end=None):
    return {label: own[start:end] for label, own in names.items()}


def f1(tagger, documents):
    return tagger.score(documents).entities.micro.f1
