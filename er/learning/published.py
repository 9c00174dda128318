"""The report's methods: `local`, `inference`, `joint`, and its baselines `belief` and `omniscient`."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from er.features.batch import Batch
from er.features.columns import Columns
from er.features.groups import extract
from er.features.keys import Feature, both
from er.features.published import ENTITY_GROUPS, PAIR_GROUPS
from er.gold import gold_labels
from er.inference.beliefs import propagate
from er.inference.graph import Labels, Scores, offsets, pair_offsets, pairs_of_one_sentence
from er.inference.solver import Solver
from er.kernels import Array
from er.learning.opinions import ByLabel, Opinions, Outside, log, softmax
from er.learning.perceptron import Perceptrons
from er.schema import UNRELATED
from er.settings import Report, Settings

GROUPS = [*ENTITY_GROUPS, *PAIR_GROUPS]
EPOCHS = 20
_OF_ARGUMENTS = ("gazetteers", "length", "words", "words-joined")


@dataclass(frozen=True, eq=False)
class PublishedScorer:
    settings: Settings
    entity_columns: Columns
    entity_weights: Array
    pair_columns: Columns
    pair_weights: Array

    @classmethod
    def train(cls, batch: Batch, gold: Labels, settings: Settings, report: Report) -> "PublishedScorer":
        of_entities, of_pairs = _features(batch, settings)
        entity_columns, pair_columns = Columns.seen_in(of_entities), Columns.seen_in(of_pairs)
        entity_rows, pair_rows = entity_columns.rows(of_entities), pair_columns.rows(of_pairs)
        entities = Perceptrons(entity_rows, gold.types, len(batch.schema.entities))
        pairs = Perceptrons(pair_rows, gold.relations.ravel(), len(batch.schema.relation_labels))
        random, solver = np.random.default_rng(settings.seed), Solver(batch.schema)
        for epoch in range(EPOCHS):
            report(epoch, EPOCHS)
            if settings.method == "joint":
                _train_jointly(entities, pairs, solver, batch.sizes, random.permutation(len(batch.sizes)), settings)
            else:
                entities.train_one_versus_all(random.permutation(len(gold.types)))
                pairs.train_one_versus_all(random.permutation(gold.relations.size))
        return cls(settings, entity_columns, entities.averaged, pair_columns, pairs.averaged)

    @classmethod
    def of_arrays(cls, arrays: Mapping[str, Array], settings: Settings) -> "PublishedScorer":
        entities, pairs = Columns(arrays["entity_keys"]), Columns(arrays["pair_keys"])
        return cls(settings, entities, arrays["entity_weights"], pairs, arrays["pair_weights"])

    def arrays(self) -> dict[str, Array]:
        return {
            "entity_keys": self.entity_columns.keys,
            "entity_weights": self.entity_weights,
            "pair_keys": self.pair_columns.keys,
            "pair_weights": self.pair_weights,
        }

    def opinions(self, batch: Batch, outside: Outside) -> Opinions:
        of_entities, of_pairs = _features(batch, self.settings)
        types = self.entity_columns.rows(of_entities).times(self.entity_weights).astype(float)
        relations = self.pair_columns.rows(of_pairs).times(self.pair_weights).astype(float)
        relations = relations.reshape(-1, 2, len(batch.schema.relation_labels))
        posteriors = ByLabel(outside.blend(lambda: softmax(types)), softmax(relations))
        if self.settings.method == "belief":
            logs = log(outside.pinned(posteriors.entities)), log(posteriors.relations)
            signatures = batch.schema.signatures
            beliefs = ByLabel(*propagate(Scores.of(batch.pairs, *logs, signatures.relation), signatures))
            return Opinions(beliefs, beliefs, posteriors.best)
        is_log = self.settings.objective == "log-softmax"
        return Opinions(ByLabel(*map(log, posteriors)) if is_log else posteriors, posteriors, posteriors.best)


def _train_jointly(
    entities: Perceptrons, pairs: Perceptrons, solver: Solver, sizes: Array, order: Array, settings: Settings
) -> None:
    """One epoch of Collins's structured perceptron, with exact inference on each sentence."""
    entity_bounds, pair_bounds = offsets(sizes).tolist(), (2 * pair_offsets(sizes)).tolist()
    labels = len(solver.schema.relation_labels)
    for sentence in order.tolist():
        own_entities, own_pairs = entity_bounds[sentence : sentence + 2], pair_bounds[sentence : sentence + 2]
        if entities.step(*own_entities) & pairs.step(*own_pairs):
            continue  # The gold labels keep to the schema, so inference would return them.
        types, relations = entities.activations(*own_entities), pairs.activations(*own_pairs).reshape(-1, 2, labels)
        if settings.objective == "softmax":  # The log-softmax differs from the activations by a constant.
            types, relations = softmax(types), softmax(relations)
        scores = Scores.of(pairs_of_one_sentence(len(types)), types, relations, solver.schema.signatures.relation)
        best = solver.decide(scores).labels
        entities.correct(entity_bounds[sentence], best.types)
        pairs.correct(pair_bounds[sentence], best.relations.ravel())


def _features(batch: Batch, settings: Settings) -> tuple[list[Feature], list[Feature]]:
    """Of entities, and of ordered pairs. Those have their own joined with the direction, and their arguments' too."""
    heads, tails = batch.pairs.heads.ravel(), batch.pairs.tails.ravel()
    of_entities = extract(ENTITY_GROUPS, batch, len(batch.starts), settings.without).features
    of_pairs = []
    for name, values, rows in extract(PAIR_GROUPS, batch, len(batch.pairs.left), settings.without).features:
        ordered = np.arange(len(heads)) if rows is None else (2 * rows[:, None] + [0, 1]).ravel()
        of_pairs.append(Feature(name, both(np.repeat(values, 2), ordered % 2), ordered))
    inside = [feature for feature in of_entities if feature.name.split()[0] in _OF_ARGUMENTS]
    for side, entities in (("head", heads), ("tail", tails)):
        of_pairs += [feature.of_rows(f"{side} {feature.name}", entities) for feature in inside]
    if settings.method == "omniscient":
        types, relations = gold_labels(batch)
        related = np.flatnonzero(relations != UNRELATED)
        of_entities.append(Feature("gold head", relations.ravel()[related], heads[related]))
        of_entities.append(Feature("gold tail", relations.ravel()[related], tails[related]))
        of_pairs.append(Feature("gold types", both(types[heads], types[tails])))
    return of_entities, of_pairs
