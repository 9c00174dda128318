"""Precision, recall and F1 of entities and relations. Only an exact match counts, and a repeat counts once."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from er.annotations import Entity, Sentence
from er.frames import Table

if TYPE_CHECKING:
    import pandas

_Items = set[tuple[str, Hashable]]
"""What one sentence claims: each item's label, and whatever else has to match."""


class Score(NamedTuple):
    """Counts, and the ratios from 0 to 1 that follow from them. A ratio of nothing is 0."""

    correct: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.correct else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.correct else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.predicted + self.gold) if self.correct else 0.0


@dataclass(frozen=True)
class Scores:
    labels: Mapping[str, Score]
    """Each label that either side uses, in order of name."""

    @property
    def micro(self) -> Score:
        """The counts of all labels together."""
        scores = self.labels.values()
        return Score(
            sum(score.correct for score in scores),
            sum(score.predicted for score in scores),
            sum(score.gold for score in scores),
        )

    @property
    def table(self) -> Table:
        rows = ((label, each.precision, each.recall, each.f1, *each) for label, each in self.labels.items())
        return Table(("label", "precision", "recall", "f1", *Score._fields), rows)

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each label."""
        return self.table.to_pandas()


def score_entities(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Scores:
    """An entity is correct if its label and both of its ends are."""

    def items_of(sentence: Sentence) -> _Items:
        return {(entity.label, (entity.start, entity.end)) for entity in sentence.entities}

    return _tally(gold, predicted, items_of)


def score_relations(gold: Iterable[Sentence], predicted: Iterable[Sentence], *, strict: bool = True) -> Scores:
    """A relation is correct if its label, its direction and its arguments' ends are; if `strict`, their types too."""

    def argument(entity: Entity) -> Hashable:
        return entity.start, entity.end, entity.label if strict else None

    def items_of(sentence: Sentence) -> _Items:
        arguments = [argument(entity) for entity in sentence.entities]
        return {(each.label, (arguments[each.head], arguments[each.tail])) for each in sentence.relations}

    return _tally(gold, predicted, items_of)


def _tally(gold: Iterable[Sentence], predicted: Iterable[Sentence], items_of: Callable[[Sentence], _Items]) -> Scores:
    correct, found, wanted = Counter[str](), Counter[str](), Counter[str]()
    for truth, guess in zip(map(items_of, gold), map(items_of, predicted), strict=True):
        correct.update(label for label, _ in truth & guess)
        found.update(label for label, _ in guess)
        wanted.update(label for label, _ in truth)
    return Scores({label: Score(correct[label], found[label], wanted[label]) for label in sorted(found | wanted)})
