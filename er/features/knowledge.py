"""What is known of words and names from outside the labelled sentences."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from er.kernels import Array

_NOT_COMPARED = re.compile(r"[\W_]+")


class Description(NamedTuple):
    classes: Array
    """For each phrase, a row of small whole numbers, such as its clusters. Negative where unknown."""
    vectors: Array
    """For each phrase, a row of about unit length. Zeros where unknown."""


class WordFeatures(Protocol):
    def describe(self, phrases: Sequence[str]) -> Description:
        """A phrase is one token, or an entity's tokens with spaces between them."""


@dataclass(frozen=True)
class Knowledge:
    words: WordFeatures | None = None
    gazetteers: Mapping[str, Iterable[str]] = field(default_factory=dict)
    """Lists of names, by what they list."""

    @cached_property
    def lists_of(self) -> dict[str, list[str]]:
        """For the `bare` form of each name, the gazetteers that have it."""
        lists: dict[str, list[str]] = {}
        for label, names in self.gazetteers.items():
            for name in set(map(bare, names)) - {""}:
                lists.setdefault(name, []).append(label)
        return lists


def bare(name: str) -> str:
    """Letters and digits alone, in one case, so that it does not matter how a name was split into tokens."""
    return _NOT_COMPARED.sub("", unicodedata.normalize("NFC", name).casefold())
