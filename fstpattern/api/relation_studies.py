"""Compare methods, or feature groups, by cross-validation on the same folds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from er.evaluation import Crossvalidation, crossvalidate
from er.schema import Schema
from er.settings import METHODS, WITH_OBJECTIVE, Folding, Settings
from er.training import feature_groups, groups_in_use
from fstpattern.api.name_lists import Lists
from fstpattern.api.relation_inputs import Annotated, training_inputs
from fstpattern.progress import Progress, silent
from fstpattern.text.locations import StrPath
from fstpattern.text.sources import Text


def crossval(
    labelled: Annotated,
    *,
    methods: str | Sequence[str] = METHODS,
    schema: Schema | StrPath | None = None,
    corpus: Text | None = None,
    lists: Lists | None = None,
    objective: str = Settings.objective,
    without: Sequence[str] = (),
    folds: int = Folding.folds,
    shuffles: int = Folding.shuffles,
    copies_together: bool = False,
    seed: int = Settings.seed,
    encoding: str = "utf-8",
    progress: Progress = silent,
) -> dict[str, Crossvalidation]:
    """The report's measures for each method. `objective` and `without` apply to the methods that have them."""
    names = [methods] if isinstance(methods, str) else methods
    rivals = {name: _where_they_apply(Settings(name, without=without, seed=seed), objective, names) for name in names}
    trainings, folding = list(rivals.values()), Folding(folds, shuffles, copies_together)
    sentences, chosen, knowledge = training_inputs(labelled, schema, corpus, lists, trainings, encoding, progress)
    return crossvalidate(sentences, chosen, rivals, knowledge, folding, partial(progress, "Folds"))


def ablate(
    labelled: Annotated,
    *,
    method: str = Settings.method,
    schema: Schema | StrPath | None = None,
    corpus: Text | None = None,
    lists: Lists | None = None,
    objective: str = Settings.objective,
    without: Sequence[str] = (),
    folds: int = Folding.folds,
    shuffles: int = 1,
    copies_together: bool = False,
    seed: int = Settings.seed,
    encoding: str = "utf-8",
    progress: Progress = silent,
) -> dict[str, Crossvalidation]:
    """The measures with "all features", and then "without" each group that this input gives anything to see."""
    settings, folding = Settings(method, objective, without, seed), Folding(folds, shuffles, copies_together)
    sentences, chosen, knowledge = training_inputs(labelled, schema, corpus, lists, [settings], encoding, progress)
    rivals = {"all features": settings} | {
        f"without {group}": replace(settings, without=(*settings.without, group))
        for group in groups_in_use(settings, sentences, chosen, knowledge)
    }
    return crossvalidate(sentences, chosen, rivals, knowledge, folding, partial(progress, "Folds"))


def _where_they_apply(settings: Settings, objective: str, methods: Sequence[str]) -> Settings:
    """A choice that none of the methods has is kept, so that it is refused."""
    elsewhere = {group for method in methods for group in feature_groups(method)} - {*feature_groups(settings.method)}
    if settings.method in WITH_OBJECTIVE or not set(methods) & set(WITH_OBJECTIVE):
        settings = replace(settings, objective=objective)
    return replace(settings, without=[group for group in settings.without if group not in elsewhere])
