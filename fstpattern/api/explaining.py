"""Why a name is in a run's lists, or why it is not."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from fstpattern.api.run import Run, as_run
from fstpattern.errors import InputError, some_of
from fstpattern.lists.missing import nearest
from fstpattern.lists.results import CUT_OFF, Name, NameList
from fstpattern.text.locations import StrPath
from fstpattern.text.tokenized import split_phrases
from fstpattern.text.words import Phrase, fold, spell, to_token


class Explanation(NamedTuple):
    """Why a name is in one class."""

    label: str
    name: Name
    rank: int | None
    """Its place in the list, from 1. A seed has none."""
    pattern_scores: Mapping[str, float]
    accepted: bool = False


class NotListed(InputError):
    """The name is in no list. `reasons` says why for each class, and is empty if the text cannot hold the name."""

    def __init__(self, message: str, reasons: Mapping[str, str] | None = None, closest: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.reasons, self.closest = reasons or {}, list(closest)


def explain(run: Run | StrPath, name: str) -> list[Explanation]:
    """The patterns and sentences behind a name or seed, in each class that has it. Its exact case comes first.

    For any other name, it raises `NotListed`.
    """
    run = as_run(run)
    known = [explanation for each in run.values() for explanation in _explanations(each)]
    for key in (fold, _loosely):
        wanted = key(name)
        if found := [each for each in known if key(each.name.name) == wanted]:
            return sorted(found, key=lambda each: each.rank or 0)
        verdicts = {label: verdict for label, each in run.items() if (verdict := _verdict(each, wanted, key))}
        if verdicts:
            break
    close = nearest(name, list(dict.fromkeys(each.name.name for each in known)))
    hint = f" Closest: {some_of(close)}." if close else ""
    (phrase,) = split_phrases([name])
    absent = list(map(to_token, run.words.lacks(phrase)))
    if not verdicts and (absent or not phrase):
        cause = f'the text does not have the word "{absent[0]}"' if absent else "it is no name"
        raise NotListed(f'"{name}" is in no list of this run: {cause}.{hint}', closest=close)
    reasons = verdicts | {label: _never_judged(each, phrase) for label, each in run.items() if label not in verdicts}
    summary = " ".join(f"For {label}: {reason}" for label, reason in list(reasons.items())[:3])
    raise NotListed(f'"{name}" is in no list of this run. {summary}{hint}', reasons, close)


def _explanations(names: NameList) -> Iterator[Explanation]:
    scores = {pattern.pattern: pattern.score for pattern in names.patterns}
    for seed in names.seeds:
        yield Explanation(names.label, seed.evidence or Name(seed.name, 0, 0, {}, []), None, scores)
    for rank, name in enumerate(names.names, 1):
        yield Explanation(names.label, name, rank, scores, name.name in names.accepted)


def _verdict(names: NameList, wanted: str, key: Callable[[str], str]) -> str:
    """What was decided about a name that the class did consider."""
    if wanted in map(key, names.rejected):
        return "You rejected it."
    if wanted in map(key, names.deleted):
        return "It was deleted from the list."
    for rank, (name, (score, doubt)) in enumerate(names.passed_over.items(), len(names.names) + 1):
        if key(name) == wanted:
            place = f"It scores {score:g} and would be number {rank:,}"
            if score >= CUT_OFF:
                return f"{place}, but --top ended the list sooner."
            return f"{place}, under the cut-off of {CUT_OFF}: {doubt or 'not used enough as the seeds are'}."
    return ""


def _never_judged(names: NameList, phrase: Phrase) -> str:
    if not any(seed.count for seed in names.seeds):
        return "None of the seeds is in the text."
    if not names.can_hold(phrase):
        return "It is not written as the names of this class are."
    if names.boundaries:
        return f'No pattern extracts "{spell(phrase)}" as a whole name, or too few do for it to be a candidate.'
    return "No kept pattern extracts it, or --top ended the list sooner."


def _loosely(name: str) -> str:
    return fold(name).casefold().replace(" ", "")
