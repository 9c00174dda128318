"""LISTS: a run, or any lists of names, as plain names for each class."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from fstpattern.api.run import Run, load
from fstpattern.lists.results import NameList
from fstpattern.lists.seeds import read_seeds
from fstpattern.storage.manifest import RUN
from fstpattern.text.locations import StrPath

Lists: TypeAlias = Run | StrPath | Mapping[str, Iterable[str]]


def read_lists(lists: Lists, encoding: str = "utf-8") -> dict[str, list[str]]:
    """Each class's names in their order. A run stands for its seeds, accepted names and others, less the rejected."""
    return read_ranked_lists(lists, encoding)[0]


def read_ranked_lists(lists: Lists, encoding: str = "utf-8") -> tuple[dict[str, list[str]], dict[str, int]]:
    """`read_lists`, and how many at the top of each list the user gave: a run's seeds and accepted names, or all."""
    if isinstance(lists := _opened(lists), Run):
        given = {label: len(each.seeds) + len(each.accepted) for label, each in lists.items()}
        return {label: _names_of(each) for label, each in lists.items()}, given
    names = {label: [seed.name for seed in seeds] for label, seeds in read_seeds(lists, encoding).items()}
    return names, {label: len(own) for label, own in names.items()}


def read_scored_lists(lists: Lists, encoding: str = "utf-8") -> dict[str, dict[str, float]]:
    """`read_lists`, with a score of at most 1 for each name. One that the user gave has 1."""
    lists = _opened(lists)
    scores = {label: dict.fromkeys(names, 1.0) for label, names in read_lists(lists, encoding).items()}
    for label, each in lists.items() if isinstance(lists, Run) else ():
        scores[label] |= {name.name: min(name.score, 1) for name in each.names if name.name not in each.accepted}
    return scores


def _opened(lists: Lists) -> Lists:
    return load(lists) if isinstance(lists, str | os.PathLike) and RUN.is_at(Path(lists)) else lists


def _names_of(each: NameList) -> list[str]:
    listed = sorted((name.name for name in each.names), key=lambda name: name not in each.accepted)
    return [*(seed.name for seed in each.seeds), *listed]
