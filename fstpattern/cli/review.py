"""The `review` command, and its questions in a terminal."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer, echo, style

import fstpattern
from fstpattern.cli.options import RunArgument
from fstpattern.cli.printing import highlighted
from fstpattern.cli.terminal import one_line
from fstpattern.errors import InputError, counted

if TYPE_CHECKING:
    from fstpattern import Precision, Question

app = Typer()

_PATTERNS_SHOWN, _SENTENCES_SHOWN = 3, 2
_WORDS = {
    "accept": ("y", "yes", "a", "accept"),
    "reject": ("n", "no", "r", "reject"),
    "skip": ("s", "skip"),
    "undo": ("u", "undo"),
    "quit": ("q", "quit"),
}
_ANSWERS = {word: answer for answer, words in _WORDS.items() for word in words}
_CHOICES = "[y]es, [n]o, [s]kip, [u]ndo, [q]uit"


@app.command(epilog="Example: fstpattern review run --class country --sample 50")
def review(
    run: RunArgument,
    label: Annotated[str | None, Option("--class", help="The class.", show_default="each in turn")] = None,
    sample: Annotated[int, Option(help="Names to draw from each list.")] = 100,
) -> None:
    """Judge a random sample of names, and get the list's precision. The next expand learns from your answers."""
    results = fstpattern.review(run, _ask, label=label, sample=sample)
    echo()
    for own, precision in results.items():
        echo(f"{style(one_line(own), bold=True)}: {_in_words(precision)}")
    if any(precision.judged for precision in results.values()):
        table = one_line(str(run / "decisions.tsv"))
        echo(f"Your answers are in {table}. To learn from them, expand again into the same folder.")


def _ask(question: Question) -> str:
    """It shows no score or rank, which would sway the answer."""
    label, name, number, total = question
    echo(f"\n{style(f'{number:,}/{total:,}', dim=True)}  {style(one_line(name.name), bold=True)}")
    if name.patterns:
        echo(style(f"  {one_line('  |  '.join(list(name.patterns)[:_PATTERNS_SHOWN]))}", dim=True))
    for example in name.examples[:_SENTENCES_SHOWN]:
        echo(f"  {highlighted(example)}")
    is_typed = sys.stdin.isatty()
    while True:
        try:
            word = input(f"{one_line(label)}? {_CHOICES}: ").strip().casefold()
        except (EOFError, KeyboardInterrupt):
            echo()
            return "quit"
        if not is_typed:
            echo(one_line(word))
        if word in _ANSWERS:
            return _ANSWERS[word]
        if word and not is_typed:  # To ask again would give each later answer to the wrong name.
            raise InputError(f'"{word}" is no answer: give {_CHOICES}. The answers before it are saved.')


def _in_words(precision: Precision) -> str:
    right, judged, size, skipped = precision
    if precision.estimate is None:
        return f"no answers yet in a sample of its {counted(size, 'name')}" if size else "no names to review"
    low, high = precision.interval
    basis = f"{right:,} of all {counted(size, 'name')}"
    if judged < size:
        basis = f"95% interval {low:.1%} to {high:.1%}; {right:,} of {judged:,} drawn from {counted(size, 'name')}"
    return f"precision {precision.estimate:.1%} ({basis}{f', and {skipped:,} skipped' * bool(skipped)})"
