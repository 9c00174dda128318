"""Features come in groups, each of which can be switched off by name."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from er.features.keys import Feature
from er.kernels import Array

Source = TypeVar("Source")
Group: TypeAlias = Callable[[Source], Iterator[Feature | Array]]
"""Yields features, and blocks of real numbers with a row for each entity or pair."""


class Extracted(NamedTuple):
    features: list[Feature]
    numbers: Array


def extract(groups: Mapping[str, Group[Source]], source: Source, count: int, without: Collection[str]) -> Extracted:
    features, blocks = [Feature("bias", np.zeros(count, np.int64))], [np.zeros((count, 0), np.float32)]
    for name, group in groups.items():
        for each in () if name in without else group(source):
            if isinstance(each, Feature):
                features.append(Feature(f"{name} {each.name}", each.values, each.rows))
            else:
                blocks.append(each)
    return Extracted(features, np.concatenate(blocks, axis=1, dtype=np.float32))
