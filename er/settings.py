"""What a user may choose about training. It loads no heavy library, so that the command's help can quote it."""

from collections.abc import Sequence
from dataclasses import dataclass

from er.errors import InputError, some_of

METHODS = ("default", "local", "inference", "joint", "belief", "omniscient")
OBJECTIVES = ("softmax", "log-softmax")


@dataclass(frozen=True)
class Settings:
    method: str = "default"
    objective: str = "softmax"
    """What the integer program sums, in `inference` and `joint`."""
    without: Sequence[str] = ()
    """The feature groups that are switched off."""
    seed: int = 0

    def __post_init__(self) -> None:
        for kind, chosen, known in (("method", self.method, METHODS), ("objective", self.objective, OBJECTIVES)):
            if chosen not in known:
                raise InputError(f'No {kind} is called "{chosen}". Choose from: {some_of(known)}.')
        if self.objective != Settings.objective and not self.has_objective:
            raise InputError(f'The method "{self.method}" has no choice of objective. Only inference and joint do.')
        if self.seed < 0:
            raise InputError(f"The seed must be 0 or more, not {self.seed}.")

    @property
    def has_objective(self) -> bool:
        return self.method in ("inference", "joint")

    @property
    def is_constrained(self) -> bool:
        return self.method not in ("local", "omniscient")
