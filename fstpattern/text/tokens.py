"""Where tokens start and end. A word's final period is left to `sentences`, which knows abbreviations."""

import numpy as np

from fstpattern.kernels import Array, borrowed, inlined, kernel
from fstpattern.text.characters import (
    APOSTROPHE,
    CASELESS,
    COMMA,
    DIGIT,
    HYPHEN,
    JOINER,
    LOWER,
    OTHER,
    PERIOD,
    SPACE,
    TAIL,
    UPPER,
)

MAX_TOKEN_BYTES = 250
_SMALL_S, _CAPITAL_S, _PLUS, _HASH, _AT, _SLASH, _BRACKET = b"sS+#@/("
_LONGEST_CODE = 6


def find_tokens(text: Array, kinds: Array) -> tuple[Array, Array]:
    """The byte offset and byte length of each token. A run over `MAX_TOKEN_BYTES` is cut into several."""
    starts, lengths = np.empty(len(text), np.uint32), np.empty(len(text), np.uint8)
    count = _find_tokens(text, kinds, starts, lengths)
    return starts[:count], lengths[:count]


@kernel
def _find_tokens(text: Array, kinds: Array, starts: Array, lengths: Array) -> int:
    text, kinds = borrowed(text), borrowed(kinds)
    count = start = 0
    while start < len(text):
        kind = kinds[start]
        if kind in (SPACE, TAIL):
            start += 1
            continue
        if kind <= DIGIT or _is_prefix(text, kinds, start):
            end = _word_end(text, kinds, start + (kind > DIGIT))
            if kinds[end] == OTHER and kind <= UPPER:
                end = _signs_end(text, kinds, end)
        else:
            end = _punctuation_end(text, kinds, start)
        while end - start > MAX_TOKEN_BYTES:
            cut = start + MAX_TOKEN_BYTES
            while text[cut] & 0xC0 == 0x80:
                cut -= 1
            starts[count], lengths[count] = start, cut - start
            count, start = count + 1, cut
        starts[count], lengths[count] = start, end - start
        count, start = count + 1, end + (kinds[end] == SPACE)
    return count


@inlined
def _word_end(text: Array, kinds: Array, start: int) -> int:
    """Letters and digits, and the punctuation that binds them: AT&T, O'Brien, 3.5, U.S, IL-2, 2,4-D, PL/I."""
    end, is_number = start, True
    while True:
        piece = end
        while kinds[np.uint64(end)] <= TAIL:
            end += 1
        link = kinds[end]
        if link == SPACE:
            return end
        following = _after(kinds, end)
        before, after = kinds[_before(kinds, end)], kinds[following]
        if after > DIGIT:
            return end
        is_number = is_number and kinds[piece] == DIGIT and before == DIGIT
        if link == APOSTROPHE:
            if kinds[start] == LOWER and after == UPPER and not _is_possessive(text, kinds, following):
                return following  # l'Allemagne
            binds = after <= CASELESS and not _is_possessive(text, kinds, following)
        elif link == PERIOD and before != DIGIT:
            is_initial = after == UPPER and end - piece <= 2 and kinds[_after(kinds, following)] > DIGIT
            binds = (
                after == LOWER
                or is_initial
                or (before == UPPER and end - piece == 3 and _starts_code(kinds, following))
            )
        elif link in (PERIOD, COMMA):
            binds = before == DIGIT and after == DIGIT
        elif link == HYPHEN:
            binds = after == DIGIT or is_number
        else:
            binds = link == JOINER or (text[end] == _SLASH and _is_code(text, kinds, start, following))
        if not binds:
            return end
        end = following


@inlined
def _is_prefix(text: Array, kinds: Array, at: int) -> bool:
    """Whether the mark here starts a word, as in #MeToo, @ada and .NET."""
    is_tag = (text[at] == _HASH or text[at] == _AT) and kinds[at + 1] <= CASELESS
    if not (is_tag or (kinds[at] == PERIOD and _starts_code(kinds, at + 1))):
        return False
    before = kinds[_before(kinds, at)]
    return bool(before == SPACE or (before > DIGIT and (is_tag or text[at - 1] == _BRACKET)))


@inlined
def _starts_code(kinds: Array, at: int) -> bool:
    """Whether three capitals stand here alone, as in .NET and ASP.NET."""
    return bool(kinds[at] == UPPER and kinds[at + 1] == UPPER and kinds[at + 2] == UPPER and kinds[at + 3] > TAIL)


@inlined
def _signs_end(text: Array, kinds: Array, at: int) -> int:
    """Past the signs that end a word, as in C#, Disney+, C++ and C++17. In "a+b" none does."""
    if text[at] == _PLUS and kinds[at + 1] == OTHER and text[at + 1] == _PLUS and kinds[at + 2] > CASELESS:
        at += 2
        while kinds[at] == DIGIT or kinds[at] == TAIL:
            at += 1
    elif (text[at] == _PLUS or text[at] == _HASH) and kinds[at + 1] > TAIL:
        at += 1
    return at


@inlined
def _is_code(text: Array, kinds: Array, start: int, end: int) -> bool:
    """Whether the slash before `end` is within a few capitals and digits, as in PL/I, OS/2 and TCP/IP."""
    while kinds[end] <= TAIL:
        end += 1
    if (
        end - start > _LONGEST_CODE
        or kinds[start] != UPPER
        or (kinds[end] == OTHER and _signs_end(text, kinds, end) > end)
    ):
        return False
    while start < end and kinds[start] != LOWER and kinds[start] != TAIL and kinds[start] != PERIOD:
        start += 1
    return start == end and not (kinds[end] == PERIOD and kinds[end + 1] == UPPER)


@inlined
def _punctuation_end(text: Array, kinds: Array, start: int) -> int:
    """One character, except for `'s`, `...` and `--`."""
    kind, end = kinds[start], _after(kinds, start)
    if kind == APOSTROPHE and _is_possessive(text, kinds, end):
        return end + 1
    while (kind in (PERIOD, HYPHEN)) and kinds[end] == kind:
        end = _after(kinds, end)
    return end


@inlined
def _is_possessive(text: Array, kinds: Array, position: int) -> bool:
    if kinds[position] > UPPER or kinds[position + 1] <= TAIL:
        return False
    return bool(text[position] == _SMALL_S or text[position] == _CAPITAL_S)


@inlined
def _after(kinds: Array, position: int) -> int:
    position += 1
    while kinds[position] == TAIL:
        position += 1
    return position


@inlined
def _before(kinds: Array, position: int) -> int:
    position -= 1
    while kinds[position] == TAIL:
        position -= 1
    return position
