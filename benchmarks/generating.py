"""Any amount of text, made from the shared corpora, with ever more words and with planted classes of names.

Documents are drawn at random. About one token in a hundred is an invented word, from a power law, so no
two copies of a document are alike and the vocabulary never stops growing. Planted sentences come at a steady rate.
"""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

SEEDS = 10
FILE_CHARACTERS = 100_000_000
CHARACTERS_FOR_A_TOKEN = 5.35
_PLANTED_SHARE = 0.3
"""Of documents."""
_NAMES = 200
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
_SHARED_FRAMES = ["Nobody mentioned {} at the time.", "The report named {} twice.", "Critics of {} were not convinced."]
_FRAMES = {
    "vessel": [
        "The trawler {} docked in heavy fog.",
        "Sailors aboard {} radioed for help.",
        "Tugs towed {} into the harbour.",
        "The hull of {} was badly rusted.",
        "A storm drove {} onto the rocks.",
        "The captain of {} refused a pilot.",
    ],
    "comet": [
        "The orbit of {} crosses that of Mars.",
        "Astronomers photographed {} before dawn.",
        "The tail of {} stretched across the sky.",
        "Telescopes tracked {} through perihelion.",
        "Dust from {} causes a meteor shower.",
    ],
}
_LEADS = ["", "On Monday, ", "Last year, ", "In the end, ", "By then, ", "Once again, ", "As expected, ", "That week, "]


def invented_word(number: int) -> str:
    """A different one for each number."""
    word, number = "", number + len(_SYLLABLES) ** 2
    while number:
        number, syllable = divmod(number, len(_SYLLABLES))
        word += _SYLLABLES[syllable]
    return word


def planted_names() -> dict[str, list[str]]:
    """Commonest first. Half of them have two words. Nothing in their spelling tells their class."""
    generator = random.Random(0)
    words = (f"{invented_word(number)}x".title() for number in generator.sample(range(10**6), 4 * _NAMES))
    return {
        label: [f"{next(words)} {next(words)}" if place % 2 else next(words) for place in range(_NAMES)]
        for label in _FRAMES
    }


def generate(sources: Sequence[Path], tokens: int, folder: Path) -> Path:
    """Write about so many tokens. A smaller text is the start of a larger one."""
    documents = _documents([text for path in sources for text in path.read_text("utf-8").split("\n\n") if text.strip()])
    folder.mkdir(parents=True)
    left, number = int(tokens * CHARACTERS_FOR_A_TOKEN), 0
    while left > 0:
        with (folder / f"part-{number:04d}.txt").open("w", encoding="utf-8") as file:
            until = max(left - FILE_CHARACTERS, 0)
            while left > until:
                left -= file.write(next(documents))
        number += 1
    return folder


def _documents(texts: Sequence[str]) -> Iterator[str]:
    generator, names = random.Random(1), planted_names()
    pieces = [re.split(r"(?<= the )", text.strip()) for text in texts]
    weights = [1 / (rank + 10) for rank in range(_NAMES)]
    while True:
        parts = generator.choice(pieces).copy()
        for _ in range(len(parts) // 4):
            word = invented_word(int(generator.paretovariate(0.05)) % 10**12)
            parts[generator.randrange(len(parts))] += f"{word.title() if len(word) % 4 else word} "
        if generator.random() < _PLANTED_SHARE:
            label = generator.choice(list(_FRAMES))
            frame, lead = generator.choice([*_FRAMES[label], *_SHARED_FRAMES]), generator.choice(_LEADS)
            frame = lead + frame[0].lower() + frame[1:] if lead else frame
            parts.append(f"\n{frame.format(*generator.choices(names[label], weights))}")
        yield "".join(parts) + "\n\n"
