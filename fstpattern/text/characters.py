"""What kind of character each byte of UTF-8 text belongs to."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np

from fstpattern.kernels import Array, kernel
from fstpattern.text.words import ENTITY, decode_entity, fold

# The order matters: up to CASELESS are letters, up to DIGIT start a word, and up to TAIL continue one.
LOWER, UPPER, CASELESS, DIGIT, TAIL, SPACE, PERIOD, COMMA, APOSTROPHE, HYPHEN, JOINER, OTHER = range(12)

_PUNCTUATION = {".": PERIOD, ",": COMMA, ":": COMMA, "'": APOSTROPHE, "-": HYPHEN, "&": JOINER, "_": JOINER}
_CATEGORIES = {"Ll": LOWER, "Lu": UPPER, "Lt": UPPER, "Cc": SPACE, "Cf": TAIL}
_MAJOR_CATEGORIES = {"L": CASELESS, "N": DIGIT, "M": TAIL, "Z": SPACE}
_ENTITY = re.compile(ENTITY.encode())
_LOOKAHEAD = 4


@cache
def kind_of(character: str) -> int:
    """TAIL is whatever belongs to the character before it: an accent, or an invisible mark."""
    if character == "\u200b":
        return SPACE
    if (folded := fold(character)) in _PUNCTUATION:
        return _PUNCTUATION[folded]
    category = unicodedata.category(character)
    return _CATEGORIES.get(category, _MAJOR_CATEGORIES.get(category[0], OTHER))


_BYTE_KINDS = np.array([kind_of(chr(byte)) for byte in range(128)] + [TAIL] * 128, np.uint8)


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def table_by_code_point(points: Array, value_of: Callable[[str], int]) -> Array:
    """A table to index with `points`. Only the characters that occur reach Python, once each."""
    table = np.bincount(points).astype(np.int32)
    distinct = np.flatnonzero(table)
    table[distinct] = [value_of(chr(point)) for point in distinct.tolist()]
    return table


def byte_kinds(text: Array) -> Array:
    """A kind for each byte, then a few SPACEs to look ahead into.

    A character's first byte has its kind and the others are TAIL. An HTML entity is one character.
    """
    kinds = np.empty(len(text) + _LOOKAHEAD, np.uint8)
    kinds[len(text) :] = SPACE
    _look_up(text, _BYTE_KINDS, kinds)
    wide = np.flatnonzero(text >= 0x80)
    wide_bytes = text[wide]
    points = code_points(wide_bytes.tobytes().decode())
    kinds[wide[wide_bytes >= 0xC0]] = table_by_code_point(points, kind_of)[points]
    buffer = text.data
    for start in np.flatnonzero(text == ord("&")).tolist():
        if (entity := _ENTITY.match(buffer, start)) and len(decoded := decode_entity(entity[0].decode())) == 1:
            kinds[start] = kind_of(decoded)
            kinds[start + 1 : entity.end()] = TAIL
    return kinds


@kernel
def _look_up(text: Array, table: Array, kinds: Array) -> None:
    for position in range(len(text)):
        kinds[position] = table[text[position]]
