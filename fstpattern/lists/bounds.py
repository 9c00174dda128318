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
    _has_warned: bool = False

    def excess(self, tally: Mapping[Key, Value], count: Callable[[Value], int]) -> list[Key]:
        """Nothing while the tally is within the bound. Past it, all its keys but the commonest half of `most`."""
        if len(tally) <= self.most:
            return []
        self.note()
        return sorted(tally, key=lambda key: count(tally[key]), reverse=True)[self.most // 2 :]

    def note(self) -> None:
        if not self._has_warned:
            warn(f"Found over {self.most:,} {self.things}. The rarest were dropped, so small counts may be too low.")
        self._has_warned = True
