"""Tell that a word was not in a text, without keeping the text's words: a run is often shared, and its text is not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fstpattern.kernels import Array
from fstpattern.text.keys import FACTORS
from fstpattern.text.word_table import WordTable, word_keys

_BITS_FOR_A_WORD, _PROBES = 12, 3


class WordFilter(NamedTuple):
    """A Bloom filter, which takes about one absent word in a hundred for present. An empty one lacks nothing."""

    bits: bytes = b""

    @classmethod
    def of(cls, text: WordTable) -> "WordFilter":
        is_set = np.zeros(-(-len(text.words) * _BITS_FOR_A_WORD // 64) * 64, np.bool_)
        is_set[_probes(text.letters.keys, len(is_set))] = True
        return cls(np.packbits(is_set).tobytes())

    def lacks(self, words: Sequence[str]) -> list[str]:
        is_set = np.unpackbits(np.frombuffer(self.bits, np.uint8))
        probed = is_set[_probes(word_keys(words), len(is_set))] if self.bits else np.ones((len(words), 1))
        return [word for word, bits in zip(words, probed, strict=True) if not bits.all()]


def _probes(keys: Array, size: int) -> Array:
    return np.asarray((keys[:, None] * FACTORS[:_PROBES] >> np.uint64(24)) % np.uint64(size), np.int64)
