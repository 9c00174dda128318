"""Keep a tally that would grow with the text within bounds, and say when that has cost anything."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from fstpattern.errors import warn

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass
class Bound:
    most: int
    things: str
    advice: str = ""
    _has_warned: bool = False

    def excess(self, tally: Mapping[Key, Value], count: Callable[[Value], float]) -> list[Key]:
        """Nothing while the tally is within the bound. Past it, all its keys but the commonest half of `most`."""
        if len(tally) <= self.most:
            return []
        self.note()
        return sorted(tally, key=lambda key: count(tally[key]), reverse=True)[self.most // 2 :]

    def note(self) -> None:
        if not self._has_warned:
            found = f"Found over {self.most:,} {self.things}."
            warn(f"{found} The rarest were dropped, so counts may be a little low. {self.advice}".strip())
        self._has_warned = True
