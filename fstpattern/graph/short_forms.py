"""What a name is known by across documents, and the shorter names that may stand for it within one."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from fstpattern.automata.built_in import built_in_files
from fstpattern.lists.variants import spelling_key

_WORD = re.compile(r"[^\s,]+")
_TAIL = re.compile(r"['-][a-z]+$")
_BETWEEN_WORDS = re.compile(r"\s+|(?<=[a-z])-?(?=[A-Z])")
_INITIALS, _SHORT_NAME, _SHORTEST_WITH_SLIPS = 3, 6, 5
_LONGEST = 6
"""A name with more words is a title or a mistake, and has no short forms."""


class Forms(NamedTuple):
    """Each is a `name_key`."""

    whole: str
    parts: Sequence[str]
    initials: Sequence[str]


@lru_cache(maxsize=1 << 17)
def name_key(name: str) -> str:
    """The same whatever the case, accents and marks. Slips count within a word, and spaces only in a short name."""
    joined = spelling_key(name, len(name) + 1)
    if len(joined) <= _SHORT_NAME:
        return " ".join(filter(None, map(spelling_key, name.split()))) if len(joined) > _INITIALS else joined
    return "".join(map(_word_key, _BETWEEN_WORDS.split(name)))


def forms_of(name: str) -> Forms:
    """ "Lee Harvey Oswald" has the parts "Oswald", "Harvey Oswald", "Lee", "Lee Harvey" and "Lee Oswald"."""
    words = _essential(name)
    whole = name_key(" ".join(words)) or name
    if not 1 < len(words) <= _LONGEST:
        return Forms(whole, (), ())
    parts = {name_key(" ".join(part)) for part in _parts(words)} - {whole, ""}
    capitals = [word for word in words if word[0].isupper()]
    has_initials = len(capitals) > 1 and words[0] in capitals and words[-1] in capitals
    initials = {name_key("".join(word[0] for word in some)) for some in (words, capitals) if has_initials}
    return Forms(whole, tuple(parts), tuple(initials))


def has_legal_form(name: str) -> bool:
    return name.rpartition(" ")[2] in legal_forms() and " " in name


@cache
def legal_forms() -> frozenset[str]:
    """As they are written after a name."""
    words = [word for word in name_parts()["endings"] if word.isalpha()]
    return frozenset(case(word) + dot for word in words for case in (str.title, str.upper) for dot in ("", ".")) | {
        "GmbH",
        "plc",
    }


@lru_cache(maxsize=1 << 17)
def _word_key(word: str) -> str:
    return spelling_key(word, _SHORTEST_WITH_SLIPS)


def _essential(name: str) -> list[str]:
    known, tail = name_parts(), _TAIL.search(name, 1)
    words = _WORD.findall(name[: tail.start()] if tail and tail[0] in known["endings"] else name)
    start, end = 0, len(words)
    if end > 1 and _bare(words[0]) in known["articles"]:
        start = 1
    if end - start > 2 and words[-1].isupper() and _bare(words[-2]) in known["endings"] - {"&"}:
        end -= 1  # A ticker, as in "Norvik Steel Inc NRVK".
    while end - start > 1 and _bare(words[end - 1]) in known["endings"]:
        end -= 1
    return words[start:end]


def _parts(words: list[str]) -> Iterator[list[str]]:
    can_go = list(map(_can_go, words))
    for cut in range(1, len(words)):
        if all(can_go[:cut]):
            yield words[cut:]
        if all(can_go[cut:]):
            yield words[:cut]
    if len(words) > 2 and all(can_go[1:-1]):
        yield [words[0], words[-1]]


@lru_cache(maxsize=1 << 17)
def _can_go(word: str) -> bool:
    """A word in lower case or a number makes another thing of a name, as in "Gulf of Mexico" and "Boeing 747"."""
    bare, known = _bare(word), name_parts()
    return bare in known["particles"] or not (word.islower() or word[0].isdigit() or bare in known["qualifiers"])


def _bare(word: str) -> str:
    return word.casefold().replace(".", "")


@cache
def name_parts() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(built_in_files(".toml")["name-parts"].read_text("utf-8"))
    return {kind: frozenset(words) for kind, words in lists.items()}
