"""Where tokens start and end. A word's final period is left to `sentences`, which knows abbreviations."""

import numpy as np

from fstpattern.kernels import Array, inlined, kernel
from fstpattern.text.characters import (
    APOSTROPHE,
    CASELESS,
    COMMA,
    DIGIT,
    HYPHEN,
    JOINER,
    LOWER,
    PERIOD,
    SPACE,
    TAIL,
    UPPER,
)

MAX_TOKEN_BYTES = 250
_SMALL_S, _CAPITAL_S = b"sS"


def find_tokens(text: Array, kinds: Array) -> tuple[Array, Array]:
    """The byte offset and byte length of each token. A run over `MAX_TOKEN_BYTES` is cut into several."""
    starts, lengths = np.empty(len(text), np.uint32), np.empty(len(text), np.uint8)
    count = _find_tokens(text, kinds, starts, lengths)
    return starts[:count], lengths[:count]


@kernel
def _find_tokens(text: Array, kinds: Array, starts: Array, lengths: Array) -> int:
    count = start = 0
    while start < len(text):
        kind = kinds[start]
        if kind in (SPACE, TAIL):
            start += 1
            continue
        end = _word_end(text, kinds, start) if kind <= DIGIT else _punctuation_end(text, kinds, start)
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
    """Letters and digits, and the punctuation that binds them: AT&T, O'Brien, 3.5, U.S, IL-2, 2,4-D."""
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
            binds = after == LOWER or is_initial
        elif link in (PERIOD, COMMA):
            binds = before == DIGIT and after == DIGIT
        elif link == HYPHEN:
            binds = after == DIGIT or is_number
        else:
            binds = link == JOINER
        if not binds:
            return end
        end = following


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
