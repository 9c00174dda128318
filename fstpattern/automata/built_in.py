"""The grammars and patterns that come with the package."""

from importlib.resources import files
from pathlib import Path


def built_in_files(suffix: str) -> dict[str, Path]:
    """By name, in order."""
    paths = sorted(Path(str(path)) for path in files("fstpattern.grammars").iterdir())
    return {path.stem: path for path in paths if path.suffix == suffix}
