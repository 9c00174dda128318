"""Progress bars and messages on standard error."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from fstpattern.errors import without_secrets
from fstpattern.progress import Progress, silent

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")


def one_line(text: str) -> str:
    """Users' text on one line, without the control characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def note(kind: str, message: str) -> None:
    print(f"{kind}: {one_line(without_secrets(message))}", file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar that follows the current step and then vanishes. Nothing is shown outside a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, progress

    columns = (progress.TextColumn("{task.description}"), progress.BarColumn(), progress.TimeElapsedColumn())
    screen = console.Console(stderr=True, soft_wrap=True)
    with progress.Progress(*columns, console=screen, transient=True, redirect_stdout=False) as bar:
        task, current = bar.add_task("Starting", total=None), ""

        def show(step: str, done: int, total: int | None) -> None:
            nonlocal task, current
            if step != current:
                bar.remove_task(task)
                task, current = bar.add_task(step, total=total), step
            count = f"{done:,}" if total is None else f"{done:,}/{total:,}"
            bar.update(task, description=f"{step} {count}", completed=done, total=total)

        yield show
