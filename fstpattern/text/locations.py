"""Paths, globs and URLs among the things that can stand for text."""

import os

StrPath = str | os.PathLike[str]


class Location(os.PathLike[str]):
    """A path, glob or URL that can stand in a list, where a plain string would be a document."""

    def __init__(self, location: str) -> None:
        self._location = location

    def __fspath__(self) -> str:
        return self._location


def locations_in(text: object) -> list[str]:
    """The paths that `text` consists of, or none if it holds documents."""
    if isinstance(text, str | os.PathLike):
        return [os.fspath(text)]
    if isinstance(text, list | tuple) and all(isinstance(item, os.PathLike) for item in text):
        return [os.fspath(item) for item in text]
    return []
