"""Tell text that has no spaces between its words. The tokeniser takes a whole clause of it for one token."""

import re
from collections.abc import Iterable, Iterator

from fstpattern.errors import InputError, warn
from fstpattern.text.documents import Passage
from fstpattern.text.located import Located

_SYLLABLES = "\u3005\u3041-\u309f\u3400-\u9fff\uf900-\ufaff"  # Han and hiragana
_LETTERS = "\u30a1-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Katakana, Thai, Lao, Burmese and Khmer
_SCRIPT = re.compile(f"[{_SYLLABLES}{_LETTERS}]")
_CLAUSE = re.compile(rf"(?:[^\s{_SYLLABLES}，、。]{{0,12}}[{_SYLLABLES}]){{5,}}|[{_LETTERS}]{{20,}}")
_SAMPLE_CHARACTERS = 4000
_MESSAGE = (
    "The text has no spaces between its words, so no name inside a clause can be found. "
    "Split it with a tokeniser for its language, and give lists of tokens or a .conll file."
)


def in_unspaced_script(name: str) -> bool:
    return bool(_SCRIPT.search(name))


def check_spaced(text: Located) -> None:
    if _is_unspaced(text.text[: 3 * _SAMPLE_CHARACTERS].tobytes().decode(errors="ignore")):
        raise InputError(_MESSAGE)


def warning_if_unspaced(passages: Iterable[Passage]) -> Iterator[Passage]:
    """The same passages. Their first few thousand characters are looked at."""
    rest, sample = iter(passages), ""
    for passage in rest:
        yield passage
        if len(sample := f"{sample} {passage.text[:_SAMPLE_CHARACTERS]}") > _SAMPLE_CHARACTERS:
            break
    if _is_unspaced(sample):
        warn(_MESSAGE)
    yield from rest


def _is_unspaced(sample: str) -> bool:
    """Whether most of it is in runs too long to be words."""
    return in_unspaced_script(sample) and 2 * sum(map(len, _CLAUSE.findall(sample))) > len("".join(sample.split()))
