"""Two labellings of the same text, on one scale, however each is split into documents, sentences and tokens."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, islice, pairwise, takewhile

from er.annotations import Entity, Relation, Sentence
from fstpattern.errors import InputError
from fstpattern.formats.document import Document

# White space, and the controls and invisible marks that the tokeniser may leave between tokens.
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]+")
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 20, 25


def on_one_scale(gold: Sequence[Document], predicted: Sequence[Document]) -> tuple[Sentence, Sentence]:
    """Each side as one sentence, whose tokens are all of its characters but white space.

    The same documents in another order are put in the gold order. Any other difference in the text is an error.
    """
    gold_texts, predicted_texts = ([_squeezed(each.text) for each in side] for side in (gold, predicted))
    text = "".join(gold_texts)
    if text != "".join(predicted_texts):
        if sorted(gold_texts) != sorted(predicted_texts):
            position = sum(takewhile(bool, map(str.__eq__, text, "".join(predicted_texts))))
            raise InputError(
                f"The texts differ: gold {_around(position, gold, gold_texts)}, but predicted "
                f"{_around(position, predicted, predicted_texts)}. Score predictions for the same text."
            )
        partners = zip(_by_text(gold, gold_texts), _by_text(predicted, predicted_texts), strict=True)
        predicted = [predicted[number] for _, number in sorted(partners)]
    return _as_sentence(gold, text), _as_sentence(predicted, text)


def _squeezed(text: str) -> str:
    joined = "".join(text.split())
    return joined if joined.isprintable() else _BLANK.sub("", joined)


def _by_text(documents: Sequence[Document], texts: Sequence[str]) -> list[int]:
    """The documents' numbers, in order of text. Ids tell the copies of a text apart."""
    return sorted(range(len(documents)), key=lambda number: (texts[number], str(documents[number].id)))


def _as_sentence(documents: Sequence[Document], text: str) -> Sentence:
    entities: list[Entity] = []
    relations: list[Relation] = []
    position = 0
    for document in documents:
        edges = sorted({0, len(document.text), *(edge for span in document.spans for edge in span[:2])})
        sizes = (len(_squeezed(document.text[start:end])) for start, end in pairwise(edges))
        places = dict(zip(edges, accumulate(sizes, initial=position), strict=True))
        relations += [
            Relation(head + len(entities), tail + len(entities), label) for head, tail, label, _ in document.relations
        ]
        entities += [Entity(places[span.start], places[span.end], span.label) for span in document.spans]
        position = places[len(document.text)]
    return Sentence(text, entities, relations)


def _around(position: int, documents: Sequence[Document], texts: Sequence[str]) -> str:
    """What one side has at this position of the scale, and where."""
    starts = list(accumulate(map(len, texts), initial=0))
    if position == starts[-1]:
        return f"ends after document {documents[-1].id}" if documents else "is empty"
    number = bisect_right(starts, position) - 1
    document = documents[number]
    offsets = (offset for offset, character in enumerate(document.text) if _squeezed(character))
    offset = next(islice(offsets, position - starts[number], None))
    excerpt = " ".join(document.text[max(0, offset - _CHARACTERS_BEFORE) : offset + _CHARACTERS_AFTER].split())
    return f'has "{excerpt}" (document {document.id}, character {offset})'
