"""The report's measures, by cross-validation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean, stdev
from typing import NamedTuple

from er.annotations import Sentence
from er.errors import InputError, counted
from er.features.knowledge import Knowledge
from er.folds import deal
from er.gold import canonical
from er.schema import Schema
from er.scores import Score, score_entities, score_relations
from er.settings import Folding, Report, Settings
from er.training import fit

MEAN_F1, WHOLE_SENTENCES, ENTITY_F1, RELATION_F1 = "mean F1", "whole sentences", "entity F1", "strict relation F1"
SUMMARY = (MEAN_F1, WHOLE_SENTENCES, ENTITY_F1, RELATION_F1)
BY_LABEL = ("accuracy", "precision", "recall", "F1")

Measure = str | tuple[str, str, str]
"""One of `SUMMARY`; or "entity" or "relation", a label, and one of `BY_LABEL`."""


class Spread(NamedTuple):
    mean: float
    over_folds: float
    """The standard deviation of one fold's figure."""
    over_shuffles: float | None
    """The standard deviation of one shuffle's mean, if there were several."""


@dataclass(frozen=True)
class Crossvalidation:
    schema: Schema
    shuffles: Sequence[Sequence[Mapping[Measure, float]]]
    """What was measured in each fold of each shuffle."""

    def __getitem__(self, measure: Measure) -> Spread | None:
        """A label counts in the folds where it is given or predicted. None if there are none."""
        values = [[fold[measure] for fold in folds if measure in fold] for folds in self.shuffles]
        every, means = [value for own in values for value in own], [fmean(own) for own in values if own]
        if not every:
            return None
        return Spread(fmean(every), stdev(every) if every[1:] else 0.0, stdev(means) if means[1:] else None)

    def lead_over(self, other: "Crossvalidation", measure: str) -> tuple[float, float]:
        """The mean difference on the same folds, and its standard error.

        Folds share training data, so the plain error is too small. This one has Nadeau and Bengio's correction.
        """
        pairs = zip(self.shuffles, other.shuffles, strict=True)
        leads = [own[measure] - its[measure] for ours, theirs in pairs for own, its in zip(ours, theirs, strict=True)]
        return fmean(leads), stdev(leads) * (1 / len(leads) + 1 / (len(self.shuffles[0]) - 1)) ** 0.5


def crossvalidate(
    sentences: Sequence[Sentence],
    schema: Schema | None,
    rivals: Mapping[str, Settings],
    knowledge: Knowledge,
    folding: Folding,
    report: Report = lambda done, total: None,
) -> dict[str, Crossvalidation]:
    """All rivals with the same seed get the same folds."""
    folds, shuffles, copies_together = folding.folds, folding.shuffles, folding.copies_together
    sentences, schema = canonical(sentences, schema)
    most = len({tuple(each.tokens) if copies_together else n for n, each in enumerate(sentences) if each.entities})
    if folds > most:
        raise InputError(f"{folds} folds are too many for {counted(most, 'sentence')} with entities. Lower --folds.")
    measured: dict[str, list[list[dict[Measure, float]]]] = {name: [[] for _ in range(shuffles)] for name in rivals}
    for done, (name, shuffle, fold) in enumerate(product(rivals, range(shuffles), range(folds))):
        report(done, len(rivals) * shuffles * folds)
        dealt = list(zip(sentences, deal(sentences, folds, rivals[name].seed + shuffle, copies_together), strict=True))
        train, test = [s for s, own in dealt if own != fold], [s for s, own in dealt if own == fold]
        predicted = fit(train, schema, rivals[name], knowledge).predict(test)
        measured[name][shuffle].append(measure(test, predicted, schema))
    return {name: Crossvalidation(schema, results) for name, results in measured.items()}


def measure(gold: Sequence[Sentence], predicted: Sequence[Sentence], schema: Schema) -> dict[Measure, float]:
    """Both sides must be `canonical`. As in the report, every unrelated ordered pair has a label too."""
    types: Counter[tuple[str, str]] = Counter()
    relations: Counter[tuple[str, str]] = Counter()
    whole, none = 0, schema.no_relation
    for truth, guess in zip(gold, predicted, strict=True):
        typed = [(one.label, other.label) for one, other in zip(truth.entities, guess.entities, strict=True)]
        wanted, given = ({each[:2]: each.label for each in side.relations} for side in (truth, guess))
        types.update(typed)
        relations.update((wanted.get(pair, none), given.get(pair, none)) for pair in wanted | given)
        relations[none, none] += len(typed) * (len(typed) - 1) - len(wanted | given)
        whole += wanted == given and all(one == other for one, other in typed)
    by_label = _by_label("entity", +types) | _by_label("relation", +relations)
    return {
        MEAN_F1: fmean([value for key, value in by_label.items() if key[2] == "F1"] or [1.0]),
        WHOLE_SENTENCES: whole / len(gold),
        ENTITY_F1: score_entities(gold, predicted).micro.f1,
        RELATION_F1: score_relations(gold, predicted).micro.f1,
        **by_label,
    }


def _by_label(kind: str, confusion: Counter[tuple[str, str]]) -> dict[Measure, float]:
    """`confusion` counts each gold label with each predicted one."""
    measured: dict[Measure, float] = {}
    for label in sorted({label for pair in confusion for label in pair}):
        gold, predicted = (sum(count for pair, count in confusion.items() if pair[side] == label) for side in (0, 1))
        score = Score(confusion[label, label], predicted, gold)
        accuracy = 1 - (gold + predicted - 2 * score.correct) / confusion.total()
        values = (accuracy, score.precision, score.recall, score.f1)
        measured |= {(kind, label, name): value for name, value in zip(BY_LABEL, values, strict=True)}
    return measured
