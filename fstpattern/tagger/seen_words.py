"""What the training text tells of its words, whatever their case."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.features import jointly
from fstpattern.tagger.spelling import Spelling
from fstpattern.tagger.tags import OUTSIDE
from fstpattern.text.keys import KeyTable, key_table, look_up, number_keys

_LEAST_COUNT, _OUTSIDE_FOR_EACH_INSIDE = 20, 50


@dataclass(frozen=True, eq=False)
class SeenWords:
    keys: Array
    lower_sections: Array
    """How many sections have the word in lower case. That tells "Rain" in a headline from "Spain"."""
    is_plain: Array
    """Whether, without a capital, it is common and hardly ever in a name. Such words need fewer features."""

    @classmethod
    def of(cls, batch: Batch, tags: Array, whole_documents: bool) -> "SeenWords":
        spelling = Spelling(batch.words)
        numbers, firsts = number_keys(spelling.plain)
        positions = np.flatnonzero(spelling.is_lower[batch.tokens])
        words = numbers[batch.tokens[positions]]
        sections = np.searchsorted(batch.sections(whole_documents), positions)
        lower_sections = np.bincount(words[number_keys(jointly(words, sections))[1]], minlength=len(firsts))
        has_no_capital = ~spelling.is_capitalised[batch.tokens]
        outside, inside = (
            np.bincount(numbers[batch.tokens[has_no_capital & chosen]], minlength=len(firsts))
            for chosen in (tags == OUTSIDE, tags > OUTSIDE)
        )
        is_plain = outside >= np.maximum(_LEAST_COUNT, _OUTSIDE_FOR_EACH_INSIDE * inside)
        return cls(spelling.plain[firsts], lower_sections, is_plain)

    def look_up(self, spelling: Spelling) -> tuple[Array, Array]:
        """`lower_sections` and `is_plain` for other words."""
        rows = look_up(self._table, spelling.plain)
        return np.append(self.lower_sections, 0)[rows], np.append(self.is_plain, False)[rows] & ~spelling.is_capitalised

    @cached_property
    def _table(self) -> KeyTable:
        return key_table(self.keys)
