"""How the library tells a caller about bad input. `er` does so in the same way, and cannot import from here."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from er.errors import (
    InputError,
    InputWarning,
    UnknownLabel,
    check_range,
    counted,
    holding_warnings,
    some_of,
    warn,
    without_secrets,
)

__all__ = [
    "InputError",
    "InputWarning",
    "Losses",
    "UnknownLabel",
    "check_range",
    "counted",
    "holding_warnings",
    "reported_losses",
    "some_of",
    "warn",
    "without_secrets",
]


class Losses:
    """What was passed over, as one warning for each kind."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()
        self._first_places: dict[tuple[str, str], str] = {}

    def add(self, message: str, noun: str, place: str, count: int = 1) -> None:
        """In `message`, "{}" stands for the counted noun, as in "Left out {}, which columns cannot hold"."""
        if count:
            self._counts[message, noun] += count
            self._first_places.setdefault((message, noun), place)

    def report(self) -> None:
        for (message, noun), count in self._counts.items():
            warn(f"{message.format(counted(count, noun))}. The first: {self._first_places[message, noun]}.")


@contextmanager
def reported_losses() -> Iterator[Losses]:
    """The warnings come when the block ends well."""
    losses = Losses()
    yield losses
    losses.report()
