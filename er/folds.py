"""Dealing sentences into folds."""

from collections.abc import Sequence

import numpy as np

from er.annotations import Sentence
from er.kernels import Array


def deal(sentences: Sequence[Sentence], folds: int, seed: int, copies_together: bool) -> Array:
    """Each sentence's fold, at random. Copies are sentences with the same tokens."""
    groups: dict[object, int] = {}
    keys = (tuple(sentence.tokens) if copies_together else n for n, sentence in enumerate(sentences))
    group_of = [groups.setdefault(key, len(groups)) for key in keys]
    return np.random.default_rng(seed).permutation(len(groups))[group_of] % folds
