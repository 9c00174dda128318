"""The settings of the published method."""

from dataclasses import dataclass

from fstpattern.errors import check_range

_RANGES = {
    "window": (1, 20),
    "triggers": (1, None),
    "keep_ratio": (0, 1),
    "top_patterns": (1, None),
    "rounds": (1, None),
    "promote": (1, None),
}


@dataclass(frozen=True)
class Settings:
    window: int = 6
    """Tokens of context on each side of a seed."""
    triggers: int = 500
    """Triggers for each class, on each side."""
    keep_ratio: float = 0.2
    """An arc is pruned when its posterior is under this share of the best out of its state."""
    top_patterns: int = 100
    """Patterns kept for each class."""
    rounds: int = 1
    promote: int = 10
    """Names of each class that become seeds after a round."""

    def __post_init__(self) -> None:
        for setting, (least, most) in _RANGES.items():
            check_range(setting, getattr(self, setting), least, most)
