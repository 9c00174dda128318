"""Put a class's scores into words: why a name is in, why one is out, and what else a seed may mean."""

from collections.abc import Sequence

import numpy as np

from fstpattern.kernels import Array
from fstpattern.lists.learned.known import REJECTED
from fstpattern.lists.learned.scoring import NEAR_RIVAL, NEAR_SIBLING, Candidates, Scores
from fstpattern.lists.results import CUT_OFF, Grounds

_NAMES_SHOWN = 3
_NOTABLE = 0.15
"""How far from 1 a factor must be to deserve a mention."""
NEIGHBOURS, LEAST_STRANGERS, LEAST_MENTIONS = 10, 7, 10
_CLEARLY_OUT = 0.25


class Reasons:
    """`spelled` has the name of each of the candidates' rows."""

    def __init__(self, candidates: Candidates, scores: Scores, spelled: Sequence[str]) -> None:
        self._candidates, self._scores, self._spelled = candidates, scores, spelled
        self._factor_names, self._factors = list(scores.factors), np.column_stack(list(scores.factors.values()))
        rivals = [label if label == REJECTED else f'the class "{label}"' for label in candidates.known.negatives]
        self._groups = {NEAR_RIVAL: rivals, NEAR_SIBLING: list(map(self._such_as, scores.siblings))}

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

    def other_meanings(self) -> list[str]:
        """For each seed, the names outside the class that it is most like, if nearly all its neighbours are such."""
        regression, known = self._scores.regression, self._candidates.known
        is_stranger = self._scores.score < _CLEARLY_OUT
        is_stranger[: len(known.examples)] = np.arange(len(known.examples)) >= known.seed_count
        # A rare name is like a seed by chance, and a longer or shorter reading of a name tells nothing new.
        is_telling = self._candidates.sample.sizes >= LEAST_MENTIONS
        is_telling[self._candidates.nesting.outer[self._candidates.nesting.inner < known.seed_count]] = False
        telling, meanings = np.flatnonzero(is_telling[regression.rows]), []
        for seed in range(known.seed_count):
            others = telling[telling != seed]
            nearest = regression.rows[others[np.argsort(-regression.similarity[seed, others], kind="stable")]]
            nearest = nearest[: min(NEIGHBOURS, np.count_nonzero(~is_stranger[nearest]))]
            strangers = nearest[is_stranger[nearest]]
            is_ambiguous = (
                len(strangers) >= LEAST_STRANGERS - 3 * (self._scores.score[seed] < CUT_OFF) and is_telling[seed]
            )
            meanings.append(self._such_as(strangers) if is_ambiguous else "")
        return meanings

    def _such_as(self, rows: Array) -> str:
        return f"names such as {', '.join(self._spelled[row] for row in rows[:_NAMES_SHOWN])}"

    def _name_of(self, column: int, row: int) -> str:
        name = self._factor_names[column]
        return f"close to {self._groups[name][self._scores.nearest[name][row]]}" if name in self._groups else name
