"""Judge a random sample of a run's names, and so measure its lists."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from fstpattern.api.run import Run
from fstpattern.api.run_decisions import read_asked, read_run_decisions, record_asked, record_decision
from fstpattern.api.run_folder import read_run, refresh_page
from fstpattern.errors import InputError, check_range, some_of
from fstpattern.lists.decisions import ACCEPT, REJECT, UNDECIDED, Decision
from fstpattern.lists.precision import Precision, random_order
from fstpattern.lists.results import Name, NameList
from fstpattern.text.locations import StrPath

SKIP, UNDO, QUIT = "skip", "undo", "quit"
_ANSWERS = (ACCEPT, REJECT, SKIP, UNDO, QUIT)


class Question(NamedTuple):
    """Is `name` one of the class `label`? It is `number` in a sample of `total`."""

    label: str
    name: Name
    number: int
    total: int


def review(
    folder: StrPath, ask: Callable[[Question], str] | None = None, *, label: str | None = None, sample: int = 100
) -> dict[str, Precision]:
    """Put a random sample of each saved list to `ask`, and return the lists' precision.

    `ask` answers "accept", "reject", "skip", "undo" or "quit". Each answer is saved at once, and a later call goes
    on where this one stopped. Without `ask`, nothing is asked or written.
    """
    if isinstance(folder, Run):
        raise InputError("A review keeps its answers in the run's folder. Save the run, and give that folder.")
    check_range("sample", sample, 1)
    lists, grammar, settings, words = read_run(Path(folder))
    chosen = lists if label is None else [Run(lists, grammar, settings, words)[label]]
    answers = _Answers(Path(folder), lists)
    drawn = {each.label: _drawn_from(each, answers) for each in chosen}
    if ask:
        questions = [
            Question(own, name, number, min(sample, len(names)))
            for own, names in drawn.items()
            for number, name in enumerate(names[:sample], 1)
        ]
        try:
            _put(questions, ask, answers)
        finally:
            refresh_page(Path(folder), lists, settings)
    return {own: _precision(own, names, sample, answers) for own, names in drawn.items()}


class _Answers:
    def __init__(self, folder: Path, lists: Sequence[NameList]) -> None:
        self._folder, self._lists = folder, lists
        self.decisions = read_run_decisions(folder).for_classes(each.label for each in lists)
        self.asked = read_asked(folder)

    def to(self, label: str, name: Name) -> str:
        return self.decisions.verdict(label, name.name) or (SKIP if (label, name.name) in self.asked else UNDECIDED)

    def save(self, question: Question, answer: str) -> None:
        key, verdict = (question.label, question.name.name), UNDECIDED if answer == SKIP else answer
        if verdict != self.decisions.verdict(*key):
            self.decisions = record_decision(self._folder, self._lists, Decision(*key, verdict))
        self.asked = record_asked(self._folder, key, answer != UNDECIDED)


def _drawn_from(names: NameList, answers: _Answers) -> list[Name]:
    """The list in a random order, without the names that had a decision when it was saved.

    A name that is judged and then deleted still counts, or deleting the wrong ones would make the sample perfect.
    """
    listed = {name.name: name for name in names.names}
    judged = {name: Name(name, 0, 0, {}, []) for name in names.deleted if answers.decisions.verdict(names.label, name)}
    order = random_order({*listed, *names.deleted} - names.accepted - names.rejected)
    return [name for each in order if (name := listed.get(each) or judged.get(each))]


def _put(questions: Sequence[Question], ask: Callable[[Question], str], answers: _Answers) -> None:
    """Undo reaches back into earlier sittings, and the names that were skipped in those come last."""

    def having(*wanted: str) -> list[Question]:
        return [each for each in questions if answers.to(each.label, each.name) in wanted]

    done = [each for each in having(ACCEPT, REJECT) if (each.label, each.name.name) in answers.asked]
    queue, replaced = [*done, *having(UNDECIDED), *having(SKIP)], [UNDECIDED] * len(done)
    while len(replaced) < len(queue) and (answer := ask(question := queue[len(replaced)])) != QUIT:
        if answer not in _ANSWERS:
            raise InputError(f"{answer!r} is no answer. Known: {some_of(_ANSWERS)}.")
        if answer != UNDO:
            replaced.append(answers.to(question.label, question.name))
            answers.save(question, answer)
        elif replaced:
            older = replaced.pop()
            answers.save(queue[len(replaced)], older)


def _precision(label: str, drawn: Sequence[Name], sample: int, answers: _Answers) -> Precision:
    """A name that the user picked out counts only where the draw reached it too."""
    unbroken = list(takewhile(bool, (answers.to(label, name) for name in drawn)))
    asked = (number for number, name in enumerate(drawn[: len(unbroken)], 1) if (label, name.name) in answers.asked)
    is_complete = len(unbroken) >= min(sample, len(drawn))
    counted = unbroken[: max([sample * is_complete, *asked])]
    return Precision(counted.count(ACCEPT), len(counted) - counted.count(SKIP), len(drawn), counted.count(SKIP))
