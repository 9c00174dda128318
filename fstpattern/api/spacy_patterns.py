"""A run's names as patterns for spaCy's EntityRuler.

They are phrases and not lists of tokens, so the ruler splits them with the very tokenizer that splits the text.
"""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from fstpattern.api.run import Run
from fstpattern.errors import InputError
from fstpattern.lists.results import Name, NameList
from fstpattern.text.words import fold

_LANGUAGES = {"english": "en", "german": "de", "spanish": "es"}
_ANY_LANGUAGE = "xx"
_ODD_SPACES = ("\n", "\r\n", " \n", "\xa0")
"""spaCy makes a token of any white space but one plain space."""


class _Entry(NamedTuple):
    label: str
    name: str
    strength: tuple[bool, float]
    """Whether the user gave it, and its score."""
    spellings: list[str]


def write_ruler_patterns(run: Run, path: Path) -> None:
    """A ruler has no context to go by, so a name of several classes goes to the one that is surest of it."""
    keeps_period = _period_test(run.grammar.name)
    entries = sorted(
        (entry for each in run.values() for entry in _entries(each)), key=lambda e: e.strength, reverse=True
    )
    owners: dict[str, _Entry] = {}
    for entry in entries:
        owners.setdefault(entry.name, entry)
    for entry in entries:
        for phrase in _ways_to_write(entry.spellings, keeps_period):
            if fold(phrase) not in run[entry.label].rejected:
                owners.setdefault(phrase, entry)
    with path.open("w", encoding="ascii", newline="") as file:
        for phrase, (label, name, _, _) in owners.items():
            file.write(json.dumps({"label": label, "pattern": phrase, "id": run[label].ids.get(name, name)}) + "\n")


def _entries(names: NameList) -> Iterator[_Entry]:
    def quoted(name: Name | None) -> list[str]:
        return [example.text for example in name.examples] if name else []

    for seed in names.seeds:
        for spelling in seed.spellings or [seed.name]:
            yield _Entry(names.label, spelling, (True, 0), [spelling, *quoted(seed.evidence)])
    for name in names.names:
        yield _Entry(names.label, name.name, (name.name in names.accepted, name.score), [name.name, *quoted(name)])


def _ways_to_write(spellings: list[str], keeps_period: Callable[[str], bool]) -> Iterator[str]:
    """What fstpattern folds into one name, and spaCy tells apart."""
    name = spellings[0]
    forms = [*spellings, name.replace("'", "’"), name.replace("&", "&amp;"), unicodedata.normalize("NFD", name)]
    for form in dict.fromkeys(forms):
        yield form
        if keeps_period(form):
            yield f"{form}."
        for gap in re.finditer(" ", form):
            yield from (form[: gap.start()] + space + form[gap.end() :] for space in _ODD_SPACES)


def _period_test(grammar: str) -> Callable[[str], bool]:
    """Whether spaCy leaves a sentence's period on a name's last token, as in "vitamin D."."""
    try:
        import spacy
    except ImportError:
        raise InputError('This format needs spaCy. In a clone, run: pip install ".[spacy]"') from None
    tokenizer = spacy.blank(_LANGUAGES.get(grammar.partition(":")[0], _ANY_LANGUAGE)).tokenizer
    return lambda name: not name.endswith(".") and tokenizer(f"{name}.")[-1].text != "."
