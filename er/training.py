"""Train any of the methods on annotated sentences."""

from collections.abc import Mapping, Sequence

import numpy as np

from er.annotations import Sentence
from er.errors import InputError, some_of
from er.features.batch import Batch
from er.features.knowledge import Knowledge
from er.gold import canonical, gold_labels, partial_labels
from er.kernels import Array
from er.learning import default, published
from er.learning.opinions import Scorer
from er.model import Model
from er.schema import Schema
from er.settings import Report, Settings


def fit(
    sentences: Sequence[Sentence],
    schema: Schema | None = None,
    settings: Settings = Settings(),  # noqa: B008  It is frozen.
    knowledge: Knowledge = Knowledge(),  # noqa: B008
    report: Report = lambda done, total: None,
) -> Model:
    """Without a schema, it is read off the sentences."""
    check_groups(settings)
    batch = Batch.of(*canonical(sentences, schema), knowledge)
    return Model(batch.schema, settings, knowledge, _kind(settings).train(batch, gold_labels(batch), settings, report))


def fit_partial(
    sentences: Sequence[Sentence], schema: Schema, excess: Sequence[float], knowledge: Knowledge, report: Report
) -> Model:
    """The default method, where a pair is unknown unless it has a relation or the schema's `no_relation`.

    For each relation, `excess` is how many times better its odds are in these sentences than in the text to come.
    """
    batch, settings = Batch.of(*canonical(sentences, schema), knowledge), Settings()
    scorer = default.DefaultScorer.train(batch, partial_labels(batch, sentences), settings, report)
    return Model(schema, settings, knowledge, scorer.with_odds_over(np.array(excess)[schema.signatures.relation]))


def scorer_of_arrays(arrays: Mapping[str, Array], settings: Settings) -> Scorer:
    """Undo `Scorer.arrays`."""
    return _kind(settings).of_arrays(arrays, settings)


def feature_groups(method: str) -> list[str]:
    return default.GROUPS if method == "default" else published.GROUPS


def check_groups(settings: Settings) -> None:
    if unknown := [name for name in settings.without if name not in feature_groups(settings.method)]:
        raise InputError(
            f'The method "{settings.method}" has no feature group "{unknown[0]}". '
            f"It has: {some_of(feature_groups(settings.method), 30)}."
        )


def groups_in_use(settings: Settings, sentences: Sequence[Sentence], schema: Schema, knowledge: Knowledge) -> list[str]:
    """Those that are switched on, and have something to see."""
    needs = {
        "tags-": any(sentence.pos for sentence in sentences),
        "word-": knowledge.words is not None,
        "gazetteers": bool(knowledge.gazetteers),
        "related-words": any(relation.words for relation in schema.relations),
    }
    idle = tuple(prefix for prefix, is_met in needs.items() if not is_met)
    switched_on = (name for name in feature_groups(settings.method) if name not in settings.without)
    return [name for name in switched_on if not name.startswith(idle)]


def _kind(settings: Settings) -> type[default.DefaultScorer | published.PublishedScorer]:
    return default.DefaultScorer if settings.method == "default" else published.PublishedScorer
