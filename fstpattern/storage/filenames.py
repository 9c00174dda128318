"""File names: those made from users' words, and those that are no user's."""

import re
from collections.abc import Iterable

_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|%~]|^[-. ]|[. ]$')
_LONGEST_BYTES = 150
_LEFT_BY_SYSTEMS = ("Thumbs.db", "desktop.ini", "__MACOSX", "Icon\r")


def file_stems(words: Iterable[str]) -> dict[str, str]:
    """A stem for each word that stays inside its folder, and differs from the rest in more than case."""
    stems: dict[str, str] = {}
    uses: dict[str, int] = {}
    for word in words:
        escaped = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", word)
        stem = escaped.encode()[:_LONGEST_BYTES].decode(errors="ignore")
        use = uses[stem.casefold()] = uses.get(stem.casefold(), 0) + 1
        stems[word] = stem if use == 1 else f"{stem}~{use}"
    return stems


def is_hidden(path: str) -> bool:
    """Also the files that Windows, macOS and Office leave in a folder."""
    name = path.rstrip("/").rpartition("/")[2]
    return name.startswith((".", "~$")) or name in _LEFT_BY_SYSTEMS
