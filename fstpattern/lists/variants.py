"""Mark the names that are only another spelling of a seed, or of a commoner name."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from fstpattern.lists.results import Name, SeedReport

_SHORTEST_WITH_SLIPS = 7
"""In a shorter name, one letter is too likely to make another name."""
_PLURAL = re.compile(r"(?<=[^\W\ds]{2})s$")
_SEPARATORS = re.compile(r"(?<!\d)[\s.,'/-]+|[\s.,'/-]+(?!\d)|[\u0300-\u036f]")
_SLIPS = re.compile(r"[ao](?=e)|(?<=o)u(?=r)|([a-z])(?=\1)(?<!i)")


def mark_variants(names: Sequence[Name], seeds: Sequence[SeedReport]) -> list[Name]:
    usual = {spelling_key(spelling): seed.name for seed in reversed(seeds) for spelling in (seed.name, *seed.spellings)}
    keys = [spelling_key(name.name) for name in names]
    for place in sorted(range(len(names)), key=lambda place: -names[place].count):
        usual.setdefault(keys[place], names[place].name)
    return [
        name if usual[key] == name.name else replace(name, variant_of=usual[key])
        for name, key in zip(names, keys, strict=True)
    ]


def spelling_key(name: str, shortest_with_slips: int = _SHORTEST_WITH_SLIPS) -> str:
    """The same whatever the case, accents, spaces and hyphens, a plural -s, or spellings such as ae for e."""
    singular = _PLURAL.sub("", name) if name.islower() else name
    key = unicodedata.normalize("NFD", singular.casefold().replace("&", "and"))
    letters = key.replace(" ", "")
    key = letters if letters.isalpha() else _SEPARATORS.sub("", key)  # The first is the usual case, and far quicker.
    return _SLIPS.sub("", key.replace("y", "i").replace("z", "s")) if len(key) >= shortest_with_slips else key
