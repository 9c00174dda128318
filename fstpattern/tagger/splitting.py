"""Split raw text as a model's training data was split: "IL - 2" in one corpus, "London-based" in another."""

import re
import string
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fstpattern.formats.document import Document
from fstpattern.kernels import Array, borrowed, inlined, kernel
from fstpattern.tagger.periods import keep_periods, loses_period, period_habits
from fstpattern.text.characters import APOSTROPHE, CASELESS, DIGIT, HYPHEN, TAIL, byte_kinds, kind_of
from fstpattern.text.hyphenation import mend_line_ends
from fstpattern.text.keys import KeyTable, key_table

_MARKS = re.escape(string.punctuation)
_BOUND = re.compile(rf"(?<=[^\W_])[{_MARKS}](?=[^\W_])")
_APART = re.compile(rf"(?<=[^\W_] )[{_MARKS}](?= [^\W_])")
_NEVER_BINDING = "'\".,"
"""The tokeniser tells "U.S." from "said.The", and "O'Brien" from "Smith's", better than a count could."""
_LEAST_EVIDENCE = 3
_LOOSE, _BINDING, _REPEATING = 1, 2, 4
_APOSTROPHE, _HYPHEN = b"'-"


@dataclass(frozen=True)
class Splitting:
    """Where the training tokens differ from the tokeniser's."""

    loose: str = ""
    """Marks that are always tokens of their own."""
    binding: tuple[str, ...] = ()
    """Marks that hold a token together, each between "a" for a letter and "0" for a digit: "a-a", "0/0"."""
    characters: bool = False
    """Whether each letter of a script without case is a token, as in many Chinese corpora."""
    repeating: str = ""
    """Marks of which a row is one token."""
    solitary: str = ""
    """Marks that make a sentence of their own, more often than they start a longer one."""
    with_period: tuple[int, ...] = field(default=(), repr=False)
    without_period: tuple[int, ...] = field(default=(), repr=False)

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Splitting":
        sentences = [sentence for document in documents for sentence in document.sentences() if sentence]
        words = [word for sentence in sentences for word in (*sentence, "")]
        counts, text = Counter(words), " ".join(words)
        inside: Counter[str] = Counter()
        caseless: Counter[bool] = Counter()
        for word, count in counts.items():
            if len(word) > 1 and any(map(str.isalnum, word)):
                inside.update(dict.fromkeys(word, count))
            if word and kind_of(word[0]) == CASELESS:
                caseless[len(word) == 1] += count
        loose = [mark for mark in string.punctuation if counts[mark] >= max(_LEAST_EVIDENCE, 200 * inside[mark])]
        bound, apart = _settings(_BOUND, text, 1), _settings(_APART, text, 2)
        binding = [
            setting
            for setting, count in sorted(bound.items())
            if count >= max(_LEAST_EVIDENCE, apart[setting] / 10) and setting[1] not in (*_NEVER_BINDING, *loose)
        ]
        rows = {word[0] for word in counts if len(word) > 2 and word[0] in string.punctuation and len(set(word)) == 1}
        openings = Counter((sentence[0], len(sentence) == 1) for sentence in sentences)
        solitary = [
            mark for mark in string.punctuation if openings[mark, True] >= max(_LEAST_EVIDENCE, openings[mark, False])
        ]
        return cls(
            "".join(loose),
            tuple(binding),
            caseless[True] >= max(20, 50 * caseless[False]),
            "".join(sorted(rows - set(loose))),
            "".join(solitary),
            *period_habits(words),
        )

    def apply(self, text: Array, starts: Array, ends: Array, is_last: Array) -> tuple[Array, Array, Array]:
        """Split and join the tokeniser's tokens. Offsets are in bytes, and `is_last` marks the ends of sentences."""
        if self == Splitting():
            return starts, ends, is_last
        with_period, without_period = self._periods
        starts, ends, is_last = keep_periods(text, starts, ends, is_last, with_period)
        if self.solitary:
            is_solitary = (ends - starts == 1) & np.isin(text[starts], list(self.solitary.encode()))
            is_last = is_last | np.roll(is_last, 1) & is_solitary
        is_cut = loses_period(text, starts, ends, without_period)
        new = np.empty(len(text), np.int64), np.empty(len(text), np.int64), np.empty(len(text), np.bool_)
        kinds = byte_kinds(text)
        mend_line_ends(text, kinds, np.zeros(1, np.int64))
        count = _resplit(text, kinds, self._rules, self.characters, starts, ends, is_last, is_cut, *new)
        return new[0][:count], new[1][:count], new[2][:count]

    @cached_property
    def _periods(self) -> list[KeyTable]:
        return [key_table(np.array(hashes, np.uint64)) for hashes in (self.with_period, self.without_period)]

    @cached_property
    def _rules(self) -> Array:
        """By a mark's byte, and by whether a digit stands before it and after it."""
        rules = np.zeros((256, 2, 2), np.uint8)
        rules[list(self.loose.encode())] = _LOOSE
        rules[list(self.repeating.encode())] = _REPEATING
        for setting in self.binding:
            rules[ord(setting[1]), int(setting[0] == "0"), int(setting[2] == "0")] |= _BINDING
        return rules


def _settings(marks: re.Pattern[str], text: str, reach: int) -> Counter[str]:
    def side(position: int) -> str:
        return "0" if text[position].isdigit() else "a"

    return Counter(side(m.start() - reach) + m[0] + side(m.start() + reach) for m in marks.finditer(text))


@kernel
def _resplit(
    text: Array,
    kinds: Array,
    rules: Array,
    characters: bool,
    starts: Array,
    ends: Array,
    is_last: Array,
    is_cut: Array,
    new_starts: Array,
    new_ends: Array,
    new_is_last: Array,
) -> int:
    text, kinds, rules = borrowed(text), borrowed(kinds), borrowed(rules)
    starts, ends, is_last = borrowed(starts), borrowed(ends), borrowed(is_last)
    count = token = 0
    while token < len(starts):
        start = starts[token]
        while token + 2 < len(starts) and _binds(text, kinds, rules, starts, ends, is_last, token):
            token += 2
        while token + 1 < len(starts) and _repeats(text, rules, starts, ends, is_last, token):
            token += 1
        was_alone = False
        for byte in range(start, ends[token]):
            if kinds[byte] != TAIL:
                is_alone = rules[_mark_at(text, kinds, byte), 0, 0] == _LOOSE or (
                    characters and kinds[byte] == CASELESS
                )
                if byte > start and (is_alone or was_alone or (is_cut[token] and byte == ends[token] - 1)):
                    new_starts[count], new_ends[count], new_is_last[count] = start, byte, False
                    count, start = count + 1, byte
                was_alone = is_alone
        new_starts[count], new_ends[count], new_is_last[count] = start, ends[token], is_last[token]
        count, token = count + 1, token + 1
    return count


@inlined
def _binds(text: Array, kinds: Array, rules: Array, starts: Array, ends: Array, is_last: Array, token: int) -> bool:
    """Whether the next token is a binding mark, with no space on either side."""
    mark, after = ends[token], ends[token + 1]
    if starts[token + 1] != mark or starts[token + 2] != after or is_last[token] or is_last[token + 1]:
        return False
    if kinds[starts[token]] > DIGIT or kinds[after] > DIGIT or (after > mark + 1 and kinds[mark + 1] != TAIL):
        return False
    sides = int(kinds[mark - 1] == DIGIT), int(kinds[after] == DIGIT)
    return bool(rules[_mark_at(text, kinds, mark), sides[0], sides[1]] & _BINDING)


@inlined
def _mark_at(text: Array, kinds: Array, byte: int) -> int:
    """A curly apostrophe or another hyphen counts as the ASCII one, and an HTML entity for a letter as no mark."""
    kind = kinds[byte]
    return 0 if kind <= DIGIT else _APOSTROPHE if kind == APOSTROPHE else _HYPHEN if kind == HYPHEN else int(text[byte])


@inlined
def _repeats(text: Array, rules: Array, starts: Array, ends: Array, is_last: Array, token: int) -> bool:
    mark = text[starts[token]]
    is_same = text[starts[token + 1]] == mark and starts[token + 1] == ends[token] and not is_last[token]
    return bool(is_same and rules[mark, 0, 0] & _REPEATING)
