"""Entities as one tag for each token. Each scheme is a row of a table, and one decoder serves them all."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from er.annotations import Entity
from fstpattern.errors import InputError
from fstpattern.formats.document import UNNAMED_CLASS
from fstpattern.text.column_layout import OUTSIDE as OUTSIDE


class Scheme(NamedTuple):
    """The prefix of a token's tag, by its place in the entity."""

    alone: str
    first: str
    inside: str
    last: str
    touching: str | None = None
    """If given, the prefix of a first token that follows an entity of the same class."""


SCHEMES = {
    "IO": Scheme("I", "I", "I", "I"),
    "IOB1": Scheme("I", "I", "I", "I", touching="B"),
    "IOB2": Scheme("B", "B", "I", "I"),
    "BIOES": Scheme("S", "B", "I", "E"),
    "BILOU": Scheme("U", "B", "I", "L"),
}
DEFAULT_SCHEME = "IOB2"
_OTHER_NAMES = {"BIO": "IOB2", "IOBES": "BIOES", "BILUO": "BILOU"}
_OPENING, _CLOSING = frozenset("BSU"), frozenset("ESLU")


def scheme_called(name: str) -> Scheme:
    key = _OTHER_NAMES.get(name.upper(), name.upper())
    if key not in SCHEMES:
        raise InputError(f'"{name}" is no tag scheme. Choose from {", ".join(SCHEMES)}.')
    return SCHEMES[key]


def tags_of(entities: Iterable[Entity], length: int, scheme: str = DEFAULT_SCHEME) -> list[str]:
    """The tags of a sentence of `length` tokens. No two of `entities` may overlap."""
    prefixes = scheme_called(scheme)
    tags = [OUTSIDE] * length
    last_end, last_label = 0, ""
    for start, end, label, _ in sorted(entities, key=lambda entity: entity.start):
        if not last_end <= start < end <= length:
            raise ValueError(f"The entity {start}:{end} overlaps another, or is not within {length} tokens.")
        inside = [prefixes.inside] * (end - start - 2)
        marks = [prefixes.first, *inside, prefixes.last] if end - start > 1 else [prefixes.alone]
        if prefixes.touching and (start, label) == (last_end, last_label):
            marks[0] = prefixes.touching
        tags[start:end] = [f"{mark}-{label}" for mark in marks]
        last_end, last_label = end, label
    return tags


def entities_of(tags: Sequence[str], offset: int = 0) -> list[Entity]:
    """Decode the tags of one sentence, in any scheme. Its first token has the number `offset`.

    As in conlleval, a tag that cannot continue the entity before it starts a new one.
    """
    entities: list[Entity] = []
    open_end, open_label = -1, None
    for position, tag in enumerate(tags, offset):
        if tag == OUTSIDE:
            continue
        prefix, label = tag[0], tag[2:] or UNNAMED_CLASS
        continues = position == open_end and label == open_label and prefix not in _OPENING
        entities.append(Entity(entities.pop().start if continues else position, position + 1, label))
        open_end, open_label = position + 1, None if prefix in _CLOSING else label
    return entities
