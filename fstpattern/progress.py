"""The callback through which long work reports how far it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with a step's name, the units done, and the units in all if that is known."""


def silent(step: str, done: int, total: int | None) -> None:
    """The default: report to no one."""
