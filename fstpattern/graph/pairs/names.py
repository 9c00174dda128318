"""Number the names, so that the spellings of one count together, and so do a pair's long and short forms."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from fstpattern.graph.pairs.harvest import Harvest
from fstpattern.graph.short_forms import forms_of
from fstpattern.kernels import Array
from fstpattern.text.words import fold

_FEW_MENTIONS, _RARE_SHARE = 3, 0.3
"""A long form that is rare beside its short form is more likely a tagger's slip than the full name."""
_IF_RUN_TOGETHER = 0.05
"""What is left of the chance of a rare name that is two commoner ones, as "Acme and Zed Corp" is."""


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
        self._has_shorter, self._mentions = np.array(list(map(bool, self._shorter))), np.bincount(self.of_mention)
        common = {
            text for text, name in zip(harvest.texts, of_spelling, strict=True) if self._mentions[name] > _FEW_MENTIONS
        }
        is_two = np.array([text not in common and any(map(common.issuperset, _halves(text))) for text in self.texts])
        by_type = zip(harvest.types, harvest.probabilities.T, strict=True)
        scale = _IF_RUN_TOGETHER**is_two / self._mentions
        self._chances = {type_: np.bincount(self.of_mention, column) * scale for type_, column in by_type}

    def alike(self, name: str) -> list[int]:
        """The name itself, and then its short forms."""
        forms = forms_of(fold(name))
        return [self._numbers[key] for key in (forms.whole, *sorted(forms.parts)) if key in self._numbers]

    def chances(self, ends: Array, head: str, tail: str) -> Array:
        """That the two names in each row have these types, going by all their mentions."""
        return np.asarray(self._chances[head][ends[:, 0]] * self._chances[tail][ends[:, 1]])

    def usual_forms(self, heads: Array, tails: Array, counts: Array) -> Array:
        """For each of these distinct pairs, the one that it is another form of, or itself.

        ("Oswald", "Dallas") is ("Lee Oswald", "Dallas") if no other Oswald is paired with Dallas as often.
        """
        longer, shorter = defaultdict(list), defaultdict(list)
        rarest = np.minimum(self._mentions[heads], self._mentions[tails])
        for short, long in self._short_and_long(heads, tails):
            is_rare_name = rarest[long] < min(_FEW_MENTIONS, _RARE_SHARE * rarest[short])
            if is_rare_name or counts[long] < _RARE_SHARE * counts[short]:
                shorter[long].append(short)
            else:
                longer[short].append(long)
        usual = np.arange(len(heads))
        for pair in shorter.keys() | longer.keys():
            # A slip may hold two names, and must not join their pairs.
            options = [long for long in longer[pair] if not shorter.get(long)] or shorter.get(pair) or [pair]
            usual[pair] = max(options, key=counts.item)
        return np.asarray(usual[usual[usual]])

    def _short_and_long(self, heads: Array, tails: Array) -> Iterator[tuple[int, int]]:
        rows = {pair: row for row, pair in enumerate(zip(heads.tolist(), tails.tolist(), strict=True))}
        for long in np.flatnonzero((self._has_shorter[heads] | self._has_shorter[tails]) & (heads != tails)).tolist():
            head, tail = heads.item(long), tails.item(long)
            for one in (head, *self._shorter[head]):
                for other in (tail, *self._shorter[tail]):
                    if (short := rows.get((one, other), long)) != long:
                        yield short, long


def _halves(name: str) -> Iterator[tuple[str, str]]:
    """On each side of a word in lower case, or of a full stop."""
    words = name.split()
    for place, word in enumerate(words[1:-1], 1):
        if word.islower() or word.endswith("."):
            yield " ".join(words[: place + word.endswith(".")]), " ".join(words[place + 1 :])
