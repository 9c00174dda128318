"""Put a class's scores into words: why a name is in, why one is out, and what else a seed may mean."""

from collections.abc import Sequence

import numpy as np

from fstpattern.kernels import Array
from fstpattern.lists.learned.scoring import NEAR_NEGATIVES, Candidates, Scores
from fstpattern.lists.results import Grounds

_NAMES_SHOWN = 3
_NOTABLE = 0.15
"""How far from 1 a factor must be to deserve a mention."""
NEIGHBOURS, LEAST_STRANGERS, LEAST_MENTIONS = 10, 7, 10


class Reasons:
    """`spelled` has the name of each of the candidates' rows."""

    def __init__(self, candidates: Candidates, scores: Scores, spelled: Sequence[str]) -> None:
        self._candidates, self._scores, self._spelled = candidates, scores, spelled
        self._factors = np.column_stack(list(scores.factors.values()))
        given = list(candidates.known.negatives)
        self._negatives = [*given, *map(self._such_as, scores.negatives[len(given) :]), "no class"]

    def grounds(self, rows: Array) -> list[Grounds]:
        profiles, regression, targets = self._candidates.profiles, self._scores.regression, self._scores.targets
        features = profiles.features[rows]
        to_seeds = (features @ profiles.features[: self._candidates.known.seed_count].T).toarray()
        nearest = np.argsort(-to_seeds, axis=1, kind="stable")[:, :_NAMES_SHOWN].tolist()
        # A name's own part in the weights is no evidence for it.
        own_part = np.zeros(len(targets), np.float32)
        own_part[regression.rows] = regression.coefficients(targets)
        parts = features @ (profiles.view_of * self._scores.weights[:, None])
        parts = (parts - features.power(2) @ profiles.view_of * own_part[rows, None]).clip(0)
        shares = (parts.astype(float) / (parts.sum(axis=1, keepdims=True) + 1e-12)).round(2).tolist()
        factors: list[dict[str, float]] = [{} for _ in rows]
        for place, column in np.argwhere(abs(self._factors[rows] - 1) >= _NOTABLE).tolist():
            factors[place][self._name_of(column, rows[place])] = round(float(self._factors[rows[place], column]), 2)
        return [
            Grounds([self._spelled[seed] for seed in seeds], dict(zip(profiles.views, share, strict=True)), own)
            for seeds, share, own in zip(nearest, shares, factors, strict=True)
        ]

    def chief_doubts(self, rows: Array) -> list[str]:
        """What lowered each score most, or nothing if it is simply unlike the seeds."""
        columns, least = self._factors[rows].argmin(axis=1), self._factors[rows].min(axis=1, initial=1)
        return [
            self._name_of(column, row) if factor <= 1 - 2 * _NOTABLE else ""
            for row, column, factor in zip(rows.tolist(), columns.tolist(), least.tolist(), strict=True)
        ]

    def other_meanings(self, is_member: Array) -> list[str]:
        """For each seed, the names outside the class that it is most like, if nearly all its neighbours are such."""
        regression, known = self._scores.regression, self._candidates.known
        meanings = []
        for seed in range(known.seed_count):
            is_other = regression.rows != seed
            nearest = regression.rows[is_other][np.argsort(-regression.similarity[seed, is_other], kind="stable")]
            nearest = nearest[: min(NEIGHBOURS, is_member.sum() - 1)]
            strangers = nearest[~is_member[nearest]]
            is_ambiguous = len(strangers) >= LEAST_STRANGERS and self._candidates.sample_sizes[seed] >= LEAST_MENTIONS
            meanings.append(self._such_as(strangers) if is_ambiguous else "")
        return meanings

    def _such_as(self, rows: Array) -> str:
        return f"names such as {', '.join(self._spelled[row] for row in rows[:_NAMES_SHOWN])}"

    def _name_of(self, column: int, row: int) -> str:
        name = list(self._scores.factors)[column]
        return f"close to {self._negatives[self._scores.nearest_negatives[row]]}" if name == NEAR_NEGATIVES else name
