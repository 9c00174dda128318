"""Where sentences end, and which periods belong to abbreviations."""

import re
from functools import cache
from importlib.resources import files

import numpy as np

from fstpattern.kernels import Array, inlined, kernel
from fstpattern.text.characters import LOWER, TAIL, UPPER
from fstpattern.text.words import DASH, END_ID, START_ID

# The parts that a word can play, as bits.
_STOP, _SOFT_STOP, _WIDE_STOP, _ABBREVIATION, _INITIAL, _OPENER, _CLOSER, _PAUSE, _PERIOD, _HYPHEN = (
    1 << bit for bit in range(10)
)
_ORDINAL, _BEFORE_ORDINAL, _AFTER_ORDINAL = (1 << bit for bit in range(10, 13))
_ENDING = _STOP | _SOFT_STOP | _WIDE_STOP
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}")
_DAY_AND_MONTH = re.compile(r"[0-9]{1,2}\.[0-9]{1,2}")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_NUMBERS = (
    *map(str, range(1000)),
    *(f"0{n}" for n in range(10)),
    *("X" * n + u for n in range(3) for u in _ROMAN_UNITS),
)

_MOST_TOKENS_WRAPPED = 60
_FULL_LINE_BYTES = 60


def line_breaks(text: Array, kinds: Array, starts: Array, lengths: Array) -> Array:
    """Whether a line break that cannot be a hard wrap comes before each token, and before the end.

    That is a blank line, the end of a line too long to have been wrapped, or the end of a heading:
    a line that would be under half as long as the full line below it, even with that line's first word.
    """
    line_ends = np.r_[-1, np.flatnonzero(text == ord("\n")), len(text)]
    first_tokens = np.searchsorted(starts, np.maximum(line_ends, 0).astype(starts.dtype))
    sizes, token_counts, below = np.diff(line_ends), np.diff(first_tokens), first_tokens[1:-1]
    is_open = np.append(True, kinds[line_ends[1:-1]] != TAIL)  # Whether each line starts outside a broken word.
    certain = ((token_counts[:-1] == 0) & is_open[:-1] | (token_counts[:-1] > _MOST_TOKENS_WRAPPED)) & is_open[1:]
    breaks = np.zeros(len(starts) + 1, np.bool_)
    breaks[below[certain]] = breaks[-1] = True
    full = (sizes[1:] >= _FULL_LINE_BYTES) & (token_counts[1:] > 0) & is_open[1:]
    below, size, size_below = below[full], sizes[:-1][full], sizes[1:][full]
    breaks[below[(2 * (size + lengths[below]) < size_below) & (kinds[starts[below]] != LOWER)]] = True
    return breaks


def word_roles(ids: dict[str, int]) -> tuple[Array, Array]:
    """Each word's roles, and the word that it may turn into: `St` into `St.`, a loose hyphen into a dash.

    Those words are added to `ids`.
    """
    roles = {word: role for word, role in _listed_roles().items() if word in ids}
    for word in [word for word in ids if len(word) == 1 or "." in word]:
        if len(word) == 1 and word.isupper():
            roles[word] = roles.get(word, 0) | _ABBREVIATION | _INITIAL
        elif _DOTTED.fullmatch(word):
            roles[word] = _ABBREVIATION
        elif _DAY_AND_MONTH.fullmatch(word):
            roles[word] = _ORDINAL
    role_of, turned = np.zeros(len(ids), np.int16), np.zeros(len(ids), np.int32)
    for word, role in roles.items():
        role_of[ids[word]] = role
        if role & (_ABBREVIATION | _HYPHEN):
            turned[ids[word]] = ids.setdefault(DASH if role & _HYPHEN else f"{word}.", len(ids))
    return role_of, turned


def mark_sentences(
    tokens: Array, starts: Array, lengths: Array, breaks: Array, kinds: Array, roles: Array, turned: Array
) -> tuple[Array, Array, Array]:
    """The same tokens, starts and lengths, with each sentence between a `<s>` and a `</s>` of no length."""
    marked = [np.empty(3 * len(tokens), array.dtype) for array in (tokens, starts, lengths)]
    count = _mark(tokens, starts, lengths, breaks, kinds, roles, turned, *marked) if len(tokens) else 0
    return marked[0][:count], marked[1][:count], marked[2][:count]


@kernel
def _mark(
    tokens: Array,
    starts: Array,
    lengths: Array,
    breaks: Array,
    kinds: Array,
    roles: Array,
    turned: Array,
    out_tokens: Array,
    out_starts: Array,
    out_lengths: Array,
) -> int:
    out_tokens[0], out_starts[0], out_lengths[0] = START_ID, starts[0], 0
    count, at, previous_end, pending = 1, 0, -1, 0
    while at < len(tokens):
        word, start, end = tokens[at], starts[at], starts[at] + lengths[at]
        role, ends = roles[word], breaks[at] and at > 0
        attached = start == previous_end
        has_period = role != 0 and not breaks[at + 1] and roles[tokens[at + 1]] & _PERIOD != 0
        has_period = has_period and starts[at + 1] == end
        if pending and not (role & _ENDING or (role & _CLOSER and attached)):
            if pending & _ABBREVIATION:
                ends |= role & _OPENER != 0 and not has_period
            elif pending & _SOFT_STOP and kinds[start] == LOWER:
                pass
            elif not role & _PAUSE:
                ends |= not attached or pending & _WIDE_STOP != 0 or kinds[start] == UPPER
            pending = 0
        if ends:
            out_tokens[count], out_starts[count], out_lengths[count] = END_ID, previous_end, 0
            out_tokens[count + 1], out_starts[count + 1], out_lengths[count + 1] = START_ID, start, 0
            count, pending = count + 2, 0
        if role & _ENDING:
            is_dotted = role & _PERIOD != 0 and attached and not ends and not breaks[at + 1]
            pending = 0 if is_dotted and _is_ordinal(tokens, starts, kinds, roles, at) else role
        elif role & _HYPHEN and not attached:
            word = turned[word]
        elif role & _ABBREVIATION and has_period:
            # "vitamin C. The" ends with a letter and a period; "J. A. Smith" has two initials.
            is_last = breaks[at + 2] or (
                roles[tokens[at + 2]] & _OPENER != 0 and (breaks[at + 3] or not roles[tokens[at + 3]] & _PERIOD)
            )
            if not (role & _INITIAL and is_last) and lengths[at + 1] == 1:
                word, end, at, pending = turned[word], end + 1, at + 1, _ABBREVIATION
        out_tokens[count], out_starts[count], out_lengths[count] = word, start, end - start
        count, at, previous_end = count + 1, at + 1, end
    out_tokens[count], out_starts[count], out_lengths[count] = END_ID, previous_end, 0
    return count + 1


@inlined
def _is_ordinal(tokens: Array, starts: Array, kinds: Array, roles: Array, period: int) -> bool:
    """Whether this period makes an ordinal of the number before it: "am 3. Oktober", "Friedrich II. von Preußen"."""
    if not roles[tokens[period - 1]] & _ORDINAL:
        return False
    following, kind = roles[tokens[period + 1]], kinds[starts[period + 1]]
    is_introduced = roles[tokens[max(period - 2, 0)]] & _BEFORE_ORDINAL != 0 and following & _OPENER == 0
    return bool(kind == LOWER or following & _AFTER_ORDINAL != 0 or is_introduced)


@cache
def _listed_roles() -> dict[str, int]:
    abbreviations = [
        form
        for word in _read_words("abbreviations.txt")
        for form in ((word, word.capitalize(), word.upper()) if word.islower() else (word,))
    ]
    roles: dict[str, int] = {}
    for role, words in (
        (_STOP | _PERIOD, ["."]),
        (_STOP, "।॥؟۔։።፧။"),
        (_SOFT_STOP, ["!", "?", "..."]),
        (_WIDE_STOP, "。！？｡"),
        (_CLOSER, "\"')]}»«›‹」』）"),
        (_PAUSE, ",;:"),
        (_HYPHEN, ["-"]),
        (_ORDINAL, _NUMBERS),
        (_ABBREVIATION, abbreviations),
        (_OPENER, _read_words("openers.txt")),
        (_BEFORE_ORDINAL, [form for word in _read_words("before-ordinals.txt") for form in (word, word.capitalize())]),
        (_AFTER_ORDINAL, _read_words("after-ordinals.txt")),
    ):
        roles |= {word: roles.get(word, 0) | role for word in words}
    return roles


def _read_words(name: str) -> list[str]:
    lines = files("fstpattern.text").joinpath(name).read_text("utf-8").splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]
