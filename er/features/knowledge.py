"""What is known of words and names from outside the labelled sentences."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from er.kernels import Array

_NOT_COMPARED = re.compile(r"[\W_]+")


class Description(NamedTuple):
    classes: Array
    """For each word or name, a row of whole numbers, such as its clusters."""
    vectors: Array
    """For each, a row of about unit length, with the most telling columns first. Zeros where unknown."""


class WordFeatures(Protocol):
    def describe_words(self, words: Sequence[str]) -> Description: ...

    def describe_names(self, names: Sequence[str]) -> Description:
        """A name is an entity's tokens with spaces between them."""


class _Nothing:
    def describe_words(self, words: Sequence[str]) -> Description:
        return Description(np.zeros((len(words), 0), np.int64), np.zeros((len(words), 0), np.float32))

    def describe_names(self, names: Sequence[str]) -> Description:
        return self.describe_words(names)


@dataclass(frozen=True)
class Knowledge:
    words: WordFeatures | None = None
    gazetteers: Mapping[str, Collection[str]] = field(default_factory=dict)
    """Lists of names, by what they list."""

    @property
    def describer(self) -> WordFeatures:
        return self.words or _Nothing()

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
