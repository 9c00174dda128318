"""Number the names, so that the spellings of one count together, and so do a pair's long and short forms."""

from collections import defaultdict

import numpy as np

from fstpattern.graph.pairs.harvest import Harvest
from fstpattern.graph.short_forms import forms_of
from fstpattern.kernels import Array
from fstpattern.text.keys import numbered
from fstpattern.text.words import fold

_RARE = 0.15
"""A long form with under this share of a pair's commonest form is more likely a mistake than the full name."""


class Names:
    def __init__(self, harvest: Harvest) -> None:
        self.texts: list[str] = []
        """The commonest spelling of each name."""
        self._numbers: dict[str, int] = {}
        of_spelling, short_forms = np.empty(len(harvest.texts), np.int64), []
        for spelling in np.argsort(-np.bincount(harvest.spellings), kind="stable").tolist():
            whole, parts, initials = forms_of(harvest.texts[spelling])
            of_spelling[spelling] = number = self._numbers.setdefault(whole, len(self._numbers))
            if number == len(self.texts):
                self.texts.append(harvest.texts[spelling])
                short_forms.append(sorted({*parts, *initials}))
        self.of_mention: Array = of_spelling[harvest.spellings]
        self._shorter = [[self._numbers[key] for key in own if key in self._numbers] for own in short_forms]
        self._lengths, self._has_shorter = (
            np.array(list(map(len, self.texts))),
            np.array(list(map(bool, self._shorter))),
        )
        mentions = np.bincount(self.of_mention)
        by_type = zip(harvest.types, harvest.probabilities.T, strict=True)
        self._chances = {type_: np.bincount(self.of_mention, column) / mentions for type_, column in by_type}

    def alike(self, name: str) -> list[int]:
        """The name itself, and then its short forms."""
        forms = forms_of(fold(name))
        return [self._numbers[key] for key in (forms.whole, *sorted(forms.parts)) if key in self._numbers]

    def chances(self, ends: Array, head: str, tail: str) -> Array:
        """That the two names in each row have these types, going by all their mentions."""
        return np.asarray(self._chances[head][ends[:, 0]] * self._chances[tail][ends[:, 1]])

    def fullest(self, heads: Array, tails: Array, counts: Array) -> Array:
        """For each of these distinct pairs, the one that it is short for, or itself.

        ("Oswald", "Dallas") is ("Lee Oswald", "Dallas") if no other Oswald is paired with Dallas as often.
        """
        rows = {pair: row for row, pair in enumerate(zip(heads.tolist(), tails.tolist(), strict=True))}
        longer: defaultdict[int, list[int]] = defaultdict(list)
        for row in np.flatnonzero(self._has_shorter[heads] | self._has_shorter[tails]).tolist():
            head, tail = heads.item(row), tails.item(row)
            for one in (head, *self._shorter[head]):
                for other in (tail, *self._shorter[tail]):
                    if (short := rows.get((one, other), row)) != row:
                        longer[short].append(row)
        fullest = np.arange(len(heads))
        for short, options in longer.items():
            fullest[short] = max(options, key=counts.item)
        return np.asarray(fullest[fullest[fullest]])

    def usual(self, names: Array, fullest: Array, counts: Array) -> Array:
        """One side's `names`, where each of the `fullest` pairs has its longest one that is not rare."""
        own, firsts = numbered(fullest, names)
        totals, most = np.bincount(own, counts), np.zeros(len(fullest))
        np.maximum.at(most, fullest[firsts], totals)
        common = firsts[totals >= _RARE * most[fullest[firsts]]]
        common = common[np.argsort(self._lengths[names[common]], kind="stable")]
        usual = names.copy()
        usual[fullest[common]] = names[common]
        return usual
