"""Which words keep their period in the training data. Words are known by the hashes of their bytes."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from fstpattern.kernels import Array
from fstpattern.text.documents import encode
from fstpattern.text.keys import MISSING, KeyTable, look_up, span_hashes

PERIOD = ord(".")
_SHORT = 3
"""One sighting is enough for a word of so many letters. For a longer one it may be a slip."""
_RANK = re.compile(r"\d+\.")


def period_habits(words: Sequence[str]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The words that mostly keep a period, as "FC." and the "3." of "am 3. Mai" do, and those that never do.

    The second are only those with a period inside a sentence, as in "Dr . Roth". An empty word ends each sentence.
    """
    kept, apart, inside = Counter[str](), Counter[str](), Counter[str]()
    for before, word, following in zip(["", *words], words, words[1:], strict=False):
        if word == ".":
            apart[before] += 1
            inside[before] += bool(following)
        elif word.endswith(".") and word[-2].isalnum() and (before.islower() or not _RANK.fullmatch(word)):
            kept[word[:-1]] += 1
    return (
        _hashes([word for word, count in kept.items() if count > 2 * apart[word] + (len(word) > _SHORT)]),
        _hashes([word for word, count in inside.items() if count and word not in kept]),
    )


def keep_periods(
    text: Array, starts: Array, ends: Array, is_last: Array, words: KeyTable
) -> tuple[Array, Array, Array]:
    """Join each of `words` to its period. That then ends no sentence, if just one space follows it."""
    periods = np.flatnonzero((text[starts[1:]] == PERIOD) & (ends - starts == 1)[1:] & (starts[1:] == ends[:-1])) + 1
    periods = periods[look_up(words, span_hashes(text, starts[periods - 1], ends[periods - 1])) != MISSING]
    if not len(periods):
        return starts, ends, is_last
    periods = periods[starts.take(periods + 1, mode="clip") == ends[periods] + 1]
    is_last = is_last.copy()
    is_last[periods] = False
    return np.delete(starts, periods), np.delete(ends, periods - 1), np.delete(is_last, periods - 1)


def loses_period(text: Array, starts: Array, ends: Array, words: KeyTable) -> Array:
    """Whether each token is one of `words` and a period."""
    has_period: Array = (text[ends - 1] == PERIOD) & (ends - starts > 1)
    has_period[has_period] = look_up(words, span_hashes(text, starts[has_period], ends[has_period] - 1)) != MISSING
    return has_period


def _hashes(words: Sequence[str]) -> tuple[int, ...]:
    encoded = list(map(encode, words))
    bounds = np.cumsum([0, *map(len, encoded)])
    text = np.frombuffer(bytearray().join(encoded), np.uint8)
    return tuple(sorted(span_hashes(text, bounds[:-1], bounds[1:]).tolist()))
