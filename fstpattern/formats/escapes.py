"""Labels in formats where white space ends a field: "work of art" is written `work%20of%20art`."""

import re
from urllib.parse import quote, unquote

_ANY_SPACE = re.compile(r"\s|%(?=[0-9A-F]{2})")
_ALL_BUT_INNER_SPACES = re.compile(r"[^\S ]|^ | $|%(?=[0-9A-F]{2})")
_ESCAPES = re.compile(r"(?:%[0-9A-F]{2})+")


def escape(label: str, *, keep_spaces: bool = False) -> str:
    return (_ALL_BUT_INNER_SPACES if keep_spaces else _ANY_SPACE).sub(lambda match: quote(match[0]), label)


def unescape(label: str) -> str:
    """Undo `escape`, and leave alone a label such as "top%10" that it cannot have written."""

    def undone(match: re.Match[str]) -> str:
        characters = unquote(match[0])
        return match[0] if characters.replace("%", "").strip() else characters

    return _ESCAPES.sub(undone, label)
