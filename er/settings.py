"""What a user may choose about training. It loads no heavy library, so that the command's help can quote it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from er.errors import InputError, some_of

METHODS = ("default", "local", "inference", "joint", "belief", "omniscient")
OBJECTIVES = ("softmax", "log-softmax")
WITH_OBJECTIVE = ("inference", "joint")
TIME_LIMIT = 10.0
"""The seconds that prediction gives the solver for one connected component."""

Report = Callable[[int, int], None]
"""Long work calls it with the steps that are done, and the steps in all."""


@dataclass(frozen=True)
class Settings:
    method: str = "default"
    objective: str = "softmax"
    """What the integer program sums, in `inference` and `joint`."""
    without: Sequence[str] = ()
    """The feature groups that are switched off."""
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "without", (self.without,) if isinstance(self.without, str) else tuple(self.without))
        for kind, chosen, known in (("method", self.method, METHODS), ("objective", self.objective, OBJECTIVES)):
            if chosen not in known:
                raise InputError(f'No {kind} is called "{chosen}". Choose from: {some_of(known)}.')
        if self.objective != Settings.objective and self.method not in WITH_OBJECTIVE:
            raise InputError(f'The method "{self.method}" has no choice of objective. Only inference and joint do.')
        if self.seed < 0:
            raise InputError(f"The seed must be 0 or more, not {self.seed}.")

    @property
    def is_constrained(self) -> bool:
        return self.method not in ("local", "omniscient")


@dataclass(frozen=True)
class Folding:
    folds: int = 5
    shuffles: int = 3
    copies_together: bool = False
    """Whether sentences with the same tokens always share a fold."""

    def __post_init__(self) -> None:
        if self.folds < 2 or self.shuffles < 1:
            raise InputError(f"It takes 2 or more folds and 1 or more shuffles, not {self.folds} and {self.shuffles}.")
