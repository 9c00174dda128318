"""The form in which tokens are compared, stored and written on arcs.

A word is a token after folding and escaping: `O’Brien` is `O'Brien`, and the token `<eps>` is `\\<eps>`.
So no word holds white space or looks like a reserved symbol, and each is safe in OpenFst's text files.
"""

import html
import html.entities
import re
import unicodedata
from collections.abc import Iterable

Phrase = tuple[str, ...]

SENTENCE_START, SENTENCE_END = "<s>", "</s>"
START_ID, END_ID = 0, 1
DASH = "–"
ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"

_INVISIBLE = "\u00ad\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_FOLDS = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ´", "'")
    | dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("\u2010\u2011", "-")
    | dict.fromkeys(_INVISIBLE, "")
    | {"…": "...", "\u200b": " "}
)
_BROKEN = re.compile(r"(?<=[\w\u0300-\u036f])([-\u2010\u00ad])[ \t\r]*\n[ \t]*(?=\w)")
NEEDS_WORK = re.compile(r"[^!-~]|[&<\\]")
_TO_ESCAPE = re.compile(r"[\x00-\x20]|\\|^<(?=.)")
_ESCAPED = re.compile(r"\\(x[0-9a-f]{2}|.?)")
# After the hyphen and the slash come the hyphen and the two apostrophes of Hebrew.
_CLOSED_UP = re.compile(r" (?='[sS]\b|[,!?)]|\.(?![A-Z]))| ([-/\u05be\u05f3\u05f4]) |(?<=\w') (?=\w)|(?<=\() ")


def decode_entity(entity: str) -> str:
    """`&amp;` is `&`. Anything that only looks like an HTML entity stays as it is."""
    return html.unescape(entity) if entity[1] == "#" else html.entities.html5.get(entity[1:], entity)


def fold(text: str) -> str:
    """NFC, with entities decoded, quotes straight, spaces plain, invisible marks gone and broken words whole."""
    decoded = re.sub(ENTITY, lambda match: decode_entity(match[0]), text)
    decoded = _BROKEN.sub(_mended, decoded) if "\n" in decoded else decoded
    return " ".join(unicodedata.normalize("NFC", decoded.translate(_FOLDS)).split())


def to_word(token: str) -> str:
    if token and not NEEDS_WORK.search(token):
        return token
    return _TO_ESCAPE.sub(_escape, fold(token)) or "\\"


def to_token(word: str) -> str:
    """Undo the escaping of `to_word`."""
    return _ESCAPED.sub(_unescape, word) if "\\" in word else word


def capitalised(word: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return word[:1].upper() + word[1:]


def spell(phrase: Iterable[str]) -> str:
    """Words as a reader writes them: `Mercedes - Benz` is "Mercedes-Benz"."""
    return _CLOSED_UP.sub(r"\1", " ".join(map(to_token, phrase)))


def _mended(broken: re.Match[str]) -> str:
    """Between two letters, and before a small one, the hyphen is only there for the break."""
    before, after = broken.string[broken.start() - 1], broken.string[broken.end()]
    return "" if after.islower() and not before.isdigit() else broken[1]


def _escape(match: re.Match[str]) -> str:
    return f"\\{match[0]}" if match[0] in "\\<" else f"\\x{ord(match[0]):02x}"


def _unescape(match: re.Match[str]) -> str:
    return chr(int(match[1][1:], 16)) if len(match[1]) == 3 else match[1]
