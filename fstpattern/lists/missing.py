"""Tell the user about seeds that are not in the text, with their closest spellings."""

import re
from collections.abc import Mapping, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from fstpattern.corpus.corpus import Corpus
from fstpattern.errors import InputError, counted, some_of, warn
from fstpattern.lists.matching import FoundSeed, caseless, find_spellings
from fstpattern.text.tokenized import split_phrases
from fstpattern.text.words import Phrase, spell

_MOST_SHOWN = 5
_MOST_LOOKED_UP = 100
_LEAST_SIMILARITY = 0.65
_WORD_BREAK = re.compile(r"[-_+]|%20|(?<=[a-z])(?=[A-Z])")


def report_missing(corpus: Corpus, classes: Mapping[str, Sequence[FoundSeed]]) -> dict[str, str]:
    """Warn once for each class with missing seeds, or stop if no seed was found. Returns closest spellings."""
    missing = {label: [seed.name for seed in seeds if not seed.phrases] for label, seeds in classes.items()}
    looked_up = [name for names in missing.values() for name in names[:_MOST_LOOKED_UP]]
    closest = _closest_spellings(corpus, looked_up) if looked_up else {}
    messages = [_message(label, names, len(classes[label]), closest) for label, names in missing.items() if names]
    if not any(seed.phrases for seeds in classes.values() for seed in seeds):
        others = " Nor do the seeds of any other class." if len(messages) > 1 else ""
        raise InputError(messages[0] + others)
    for message in messages:
        warn(message)
    return closest


def nearest(word: str, choices: Sequence[str]) -> list[str]:
    """Up to three choices that are a slip or two of the keyboard away from `word`, nearest first."""
    found = process.extract(word, choices, scorer=OSA.normalized_similarity, limit=3, score_cutoff=_LEAST_SIMILARITY)
    return [choice for choice, _, _ in found]


def _message(label: str, missing: Sequence[str], total: int, closest: Mapping[str, str]) -> str:
    if len(missing) == total:
        summary = f'None of the {counted(total, "seed")} for "{label}" occurs in the text.'
    else:
        names = some_of((f'"{name}"' for name in missing), _MOST_SHOWN)
        summary = f'Not in the text, {len(missing):,} of the {counted(total, "seed")} for "{label}": {names}.'
    hints = [f'Closest to "{name}": {closest[name]}.' for name in missing if name in closest]
    advice = ["Give each name its own line or row."] * any(name.count(", ") > 1 for name in missing)
    return " ".join([summary, *hints[:_MOST_SHOWN], *advice])


def _respellings(name: str) -> list[str]:
    """ "New Zealand", for new_zealand, new-zealand and NewZealand, and "Ada Marsh" for "Marsh, Ada"."""
    return [_WORD_BREAK.sub(" ", name), name.replace(" ", "-"), " ".join(reversed(name.split(", ")))]


def _closest_spellings(corpus: Corpus, names: Sequence[str]) -> dict[str, str]:
    """Try each name with one word changed to a near one, and keep the changes that the text really has."""
    words = corpus.vocabulary.words
    by_frequency = list(dict.fromkeys(words[word].casefold() for word in corpus.vocabulary.commonest_first.tolist()))
    guesses: dict[str, list[Phrase]] = {}
    for name, phrase in zip(names, map(caseless, split_phrases(names)), strict=True):
        guesses[name] = [
            (*phrase[:place], near, *phrase[place + 1 :])
            for place, word in enumerate(phrase)
            for near in nearest(word, by_frequency)
        ]
        guesses[name][:0] = map(caseless, split_phrases(_respellings(name)))
    spellings = find_spellings(corpus, (guess for phrases in guesses.values() for guess in phrases))
    closest = {}
    for name, phrases in guesses.items():
        found = [spellings[guess][0] for guess in dict.fromkeys(phrases) if guess in spellings][:2]
        if found:
            closest[name] = ", ".join(f"{spell(near.phrase)} ({counted(near.total, 'time')})" for near in found)
    return closest
