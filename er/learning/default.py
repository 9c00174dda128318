"""The default method: networks for types and for relations, tied together by belief propagation.

A relation's network scores each signature against no relation, on top of the log-probabilities of the two types. So
it learns how far a context should sway doubtful types, as "born in" does. Each network is the mean of one member for
each inner fold. What a member says of its held-out fold trains the next stage, and tunes the threshold.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from er.features import entities, pairs
from er.features.batch import Batch
from er.features.columns import Columns
from er.features.groups import Extracted, extract
from er.features.masked import Masked
from er.folds import deal
from er.inference.beliefs import propagate
from er.inference.graph import Labels, Scores
from er.kernels import Array
from er.learning.aims import entity_aims, pair_aims, pair_priors, tune_threshold
from er.learning.network import Aims, Inputs, Network, Recipe, Task, train_network
from er.learning.opinions import ByLabel, Opinions, Outside, log, softmax
from er.settings import Report, Settings

GROUPS = list({**entities.GROUPS, **pairs.GROUPS})
FOLDS = 5
ENTITY_RECIPE = Recipe(hidden=32, epochs=15, rate=0.04, feature_dropout=0.5, smoothing=0.05)
PAIR_RECIPE = Recipe(hidden=64, epochs=16, rate=0.04, feature_dropout=0.55, smoothing=0.0)
_NEGLIGIBLE = 0.03
_FEW_ROWS, _MOST_FEATURES = 1_000, 200_000


@dataclass(frozen=True, eq=False)
class DefaultScorer:
    settings: Settings
    entity_columns: Columns
    entity_network: Network
    pair_columns: Columns
    pair_network: Network
    threshold: float

    @classmethod
    def train(cls, batch: Batch, gold: Labels, settings: Settings, report: Report) -> "DefaultScorer":
        random, steps = np.random.default_rng(settings.seed), iter(range(2 * FOLDS))
        cross_fit = partial(_cross_fit, random=random, step=lambda: report(next(steps), 2 * FOLDS))
        folds = deal(batch.sentences, FOLDS, settings.seed, copies_together=True)[batch.sentence]

        entity_columns, task = _task(_entity_features(batch, settings), entity_aims(batch, gold), least=2)
        entity_network, held_out = cross_fit(task, folds, ENTITY_RECIPE)
        types = softmax(held_out)
        pair_columns, task = _task(_pair_features(batch, types, settings), pair_aims(batch, gold, types), least=3)
        pair_network, held_out = cross_fit(task, folds[batch.pairs.left], PAIR_RECIPE)
        threshold = tune_threshold(batch.pairs, _beliefs(batch, types, held_out), gold)
        return cls(settings, entity_columns, entity_network, pair_columns, pair_network, threshold)

    @classmethod
    def of_arrays(cls, arrays: Mapping[str, Array], settings: Settings) -> "DefaultScorer":
        entity, pair = (Network.of_arrays(arrays, kind) for kind in ("entity", "pair"))
        threshold = arrays["threshold"].item()
        return cls(settings, Columns(arrays["entity_keys"]), entity, Columns(arrays["pair_keys"]), pair, threshold)

    def arrays(self) -> dict[str, Array]:
        return {
            "entity_keys": self.entity_columns.keys,
            **self.entity_network.arrays("entity"),
            "pair_keys": self.pair_columns.keys,
            **self.pair_network.arrays("pair"),
            "threshold": np.array([self.threshold]),
        }

    def with_odds_over(self, divisors: Array) -> "DefaultScorer":
        """With the odds of each signature divided by so much."""
        bias = self.pair_network.bias - np.tile(np.log(np.append(divisors, 1)), 2)
        return replace(self, pair_network=Network.mean_of([self.pair_network._replace(bias=bias)]))

    def opinions(self, batch: Batch, outside: Outside) -> Opinions:
        """The objective is the expected number of right labels, less the threshold for each relation."""

        def own_types() -> Array:
            inputs = _inputs(_entity_features(batch, self.settings), self.entity_columns)
            if not outside.is_hasty:
                return softmax(self.entity_network.scores(inputs))
            types = softmax(self._first_members[0].scores(inputs))
            blended = outside.blend(lambda: types)[:, :-1]
            doubtful = np.flatnonzero(blended.max(axis=1) < (1 - _NEGLIGIBLE) * blended.sum(axis=1))
            types[doubtful] = softmax(self.entity_network.scores(inputs, doubtful))
            return types

        local = outside.blend(own_types)
        types = outside.pinned(local)
        beliefs = _beliefs(batch, types, self._pair_scores(batch, types, outside.is_hasty))
        objective = ByLabel(beliefs.entities, beliefs.relations.copy())
        objective.relations[..., -1] = self.threshold
        return Opinions(objective, beliefs, ByLabel(local, objective.relations).best)

    def _pair_scores(self, batch: Batch, types: Array, is_hasty: bool) -> Array:
        inputs = _inputs(_pair_features(batch, types, self.settings), self.pair_columns)
        if not is_hasty:
            return self.pair_network.scores(inputs)
        scores, priors = self._first_members[1].scores(inputs), pair_priors(batch, types)
        possible = np.flatnonzero(
            (softmax(scores.reshape(priors.shape) + priors)[..., -1] < 1 - _NEGLIGIBLE).any(axis=1)
        )
        scores[possible] = self.pair_network.scores(inputs, possible)
        return scores

    @cached_property
    def _first_members(self) -> tuple[Network, Network]:
        return self.entity_network.first_of(FOLDS), self.pair_network.first_of(FOLDS)


def _cross_fit(
    task: Task, folds: Array, recipe: Recipe, random: np.random.Generator, step: Callable[[], None]
) -> tuple[Network, Array]:
    """The mean of the members, and each row's scores from the member that did not see it."""
    members, held_out = [], np.zeros((len(folds), task.aims.basis.shape[1]), np.float32)
    for fold in range(FOLDS):
        step()
        is_held = folds == fold
        members.append(train_network(task, np.flatnonzero(~is_held | is_held.all()), recipe, random))
        held_out[is_held] = members[-1].scores(task.inputs)[is_held]
    return Network.mean_of(members), held_out


def _entity_features(batch: Batch, settings: Settings) -> Extracted:
    return extract(entities.GROUPS, batch, len(batch.starts), settings.without)


def _pair_features(batch: Batch, types: Array, settings: Settings) -> Extracted:
    if_an_entity = softmax(log(types[:, : len(batch.schema.entities)]))
    return extract(pairs.GROUPS, Masked(batch, if_an_entity), len(batch.pairs.left), settings.without)


def _task(found: Extracted, aims: Aims, least: int) -> tuple[Columns, Task]:
    """Features seen fewer than `least` times only take room, unless the data is so small that most are."""
    columns = Columns.seen_in(found.features, least if len(found.numbers) > _FEW_ROWS else 1, _MOST_FEATURES)
    return columns, Task(_inputs(found, columns), len(columns.keys), aims)


def _inputs(found: Extracted, columns: Columns) -> Inputs:
    return Inputs(columns.rows(found.features), found.numbers)


def _beliefs(batch: Batch, types: Array, outputs: Array) -> ByLabel:
    signatures = batch.schema.signatures
    count = len(signatures.relation)
    by_direction = outputs.astype(float).reshape(-1, 2, count + 1)
    scores = Scores.of(batch.pairs, log(types.astype(float)), by_direction, np.arange(count))
    scores.gains[..., signatures.mirror >= 0] /= 2  # Each direction has learned the whole of a symmetric one's odds.
    return ByLabel(*propagate(scores, signatures))
