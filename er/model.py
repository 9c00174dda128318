"""A trained model, which predicts the types and relations of given spans."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from er.annotations import Sentence
from er.errors import InputError, some_of
from er.features.batch import Batch
from er.features.knowledge import Knowledge
from er.features.packed import Packed
from er.gold import about, check_spans
from er.inference.constraints import Constraint
from er.inference.graph import Pairs, Scores, reaches
from er.inference.solver import Decision, Solver
from er.kernels import Array
from er.learning.opinions import Opinions, Outside, Scorer
from er.predictions import Decided, Prediction, decided, in_given_order, predictions
from er.schema import Schema
from er.settings import TIME_LIMIT, Settings

_BATCH_SIZE = 30_000
"""Entities and pairs, and a little for each token."""
REACH = 20
"""`decide_packed` relates no entities that are further apart than so many, so a sentence may hold any number."""

_Given = tuple[Sentence, Array | None]


@dataclass(frozen=True, eq=False)
class Model:
    """It can be shared between threads.

    `entity_probabilities` are another source's, such as a tagger's marginals: for each entity, a row that follows
    `schema.entity_labels`. The last column, "not an entity", may be left out. `outside_weight` is their share against
    the model's own view of the types: with 1, they replace it.
    """

    schema: Schema
    settings: Settings
    knowledge: Knowledge
    scorer: Scorer

    def predict(
        self,
        sentences: Iterable[Sentence],
        *,
        entity_probabilities: Iterable[ArrayLike] | None = None,
        outside_weight: float = 0.5,
        time_limit: float | None = TIME_LIMIT,
    ) -> list[Prediction]:
        """Only the spans of the given entities count: their labels, and any relations, are ignored."""
        solver = Solver(self.schema, time_limit)
        batches = _batches(self._checked(sentences, entity_probabilities))
        return [each for given in batches for each in self._predict(given, outside_weight, solver, ())]

    def decide(
        self,
        sentence: Sentence,
        constraints: Constraint | Sequence[Constraint] = (),
        *,
        entity_probabilities: ArrayLike | None = None,
        outside_weight: float = 0.5,
        time_limit: float | None = TIME_LIMIT,
    ) -> Prediction:
        """`predict` for one sentence, under pins and constraints of your own."""
        constraints = [constraints] if isinstance(constraints, Constraint) else constraints
        given = list(self._checked([sentence], None if entity_probabilities is None else [entity_probabilities]))
        return self._predict(given, outside_weight, Solver(self.schema, time_limit), constraints)[0]

    def decide_packed(self, packed: Packed, probabilities: Array, outside_weight: float) -> Decided:
        """`predict` for a whole corpus, with no object for any sentence. The entities are in the order of the text."""
        batch = Batch(packed, self.schema, self.knowledge, reach=REACH)
        opinions = self.scorer.opinions(batch, Outside(probabilities, outside_weight, is_hasty=True))
        decision = self._decision(batch.pairs, opinions, Solver(self.schema, TIME_LIMIT), ())
        return decided(self.schema, batch.pairs, opinions, decision)

    @staticmethod
    def unpaired(packed: Packed) -> Array:
        """For each sentence, how many pairs of its entities stand too far apart for `decide_packed` to consider."""
        beyond = (packed.sizes - 1 - reaches(packed.sizes, REACH)).clip(0)
        return np.asarray(beyond * (beyond + 1) // 2)

    def scores(self, sentence: Sentence, constraints: Sequence[Constraint] = ()) -> tuple[Array, Array]:
        """What `decide` maximises, as `Inference` takes it."""
        _, pairs, opinions = self._opinions(list(self._checked([sentence], None)), 0, constraints)
        entities, by_pair = opinions.objective
        relations = np.zeros((len(entities), len(entities), by_pair.shape[2]))
        relations[pairs.heads, pairs.tails] = by_pair
        return entities, relations

    def _predict(
        self, given: Sequence[_Given], weight: float, solver: Solver, constraints: Sequence[Constraint]
    ) -> list[Prediction]:
        batch, pairs, opinions = self._opinions(given, weight, constraints)
        return predictions(batch, pairs, opinions, self._decision(pairs, opinions, solver, constraints))

    def _decision(
        self, pairs: Pairs, opinions: Opinions, solver: Solver, constraints: Sequence[Constraint]
    ) -> Decision:
        if self.settings.is_constrained:
            return solver.decide(Scores.of(pairs, *opinions.objective, self.schema.signatures.relation), constraints)
        if constraints:
            raise InputError(f'The method "{self.settings.method}" has no inference, so it takes no constraints.')
        return Decision(opinions.local, [])

    def _opinions(
        self, given: Sequence[_Given], weight: float, constraints: Sequence[Constraint]
    ) -> tuple[Batch, Pairs, Opinions]:
        if not 0 <= weight <= 1:
            raise InputError(f"outside_weight must be from 0 to 1, not {weight}.")
        batch = Batch.of([sentence for sentence, _ in given], self.schema, self.knowledge)
        rows = [probabilities for _, probabilities in given if probabilities is not None]
        pins = {}
        for constraint in constraints:
            if constraint.entities(len(batch.order)) and (pinned := constraint.pinned_type):
                with constraint.blamed():
                    pins[batch.order.tolist().index(pinned[0])] = self.schema.entity_number(pinned[1])
        outside = Outside(_normalised(np.concatenate(rows))[batch.order] if rows else None, weight, pins)
        return batch, *in_given_order(batch, self.scorer.opinions(batch, outside))

    def _checked(self, sentences: Iterable[Sentence], probabilities: Iterable[ArrayLike] | None) -> Iterator[_Given]:
        outside = repeat(None) if probabilities is None else iter(probabilities)
        for number, sentence in enumerate(sentences if isinstance(sentences, Iterable) else [sentences]):
            if not isinstance(sentence, Sentence):
                raise InputError(
                    f"Expected Sentences, but found {sentence!r:.60}. Give files or Documents to annotate."
                )
            try:
                check_spans(sentence)
                rows = None if probabilities is None else _rows(next(outside, None), sentence, self.schema)
            except InputError:
                with about(sentence, number):
                    raise
            yield sentence, rows


def _batches(given: Iterable[_Given]) -> Iterator[list[_Given]]:
    batch: list[_Given] = []
    size = 0
    for each in given:
        batch.append(each)
        size += 1 + len(each[0].entities) * (len(each[0].entities) + 1) // 2 + len(each[0].tokens) // 8
        if size >= _BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _rows(given: ArrayLike | None, sentence: Sentence, schema: Schema) -> Array:
    count, width = len(sentence.entities), len(schema.entity_labels)
    rows = np.asarray(given, float) if count else np.zeros((0, width))
    if rows.shape not in ((count, width), (count, width - 1)):
        raise InputError(f"its entity probabilities need {count} rows, each for: {some_of(schema.entity_labels, 20)}.")
    return rows if rows.shape[1] == width else np.column_stack([rows, np.zeros(count)])


def _normalised(rows: Array) -> Array:
    totals = rows.sum(axis=1, keepdims=True)
    if not ((rows >= 0).all() and (totals > 0).all() and np.isfinite(totals).all()):
        raise InputError("Entity probabilities must be finite, 0 or more, and not all 0. Take exp() of log scores.")
    return np.asarray(rows / totals)
