"""F1 against the size of the training data, with and without lists."""

import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from er.frames import Table
from fstpattern.api.name_lists import Lists, read_ranked_lists
from fstpattern.api.tagger_inputs import word_classes_of
from fstpattern.api.tagging import Tagger
from fstpattern.errors import InputError, check_range, some_of
from fstpattern.formats.aligning import with_tokens, without_overlaps
from fstpattern.formats.reading import Labelled, read_labelled
from fstpattern.progress import Progress, silent
from fstpattern.storage.atomic import new_folder
from fstpattern.storage.manifest import CURVE, Manifest
from fstpattern.storage.tables import save_table
from fstpattern.tagger.curve import Point, first_tokens, token_count, usual_sizes, without_labels
from fstpattern.tagger.plotting import plot
from fstpattern.tagger.raw_documents import split_for_training
from fstpattern.tagger.training import train_model
from fstpattern.text.locations import StrPath
from fstpattern.text.sources import Text
from fstpattern.text.urls import name_of

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Curve:
    points: Sequence[Point]
    """Precision, recall and F1 are percentages."""

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each point, as in `curve.tsv`."""
        return Table(Point._fields, self.points).to_pandas()

    def save(self, folder: StrPath) -> None:
        """Write `curve.tsv` and `curve.svg`."""
        with new_folder(Path(folder), CURVE) as draft:
            save_table(draft / "curve.tsv", Point._fields, self.points)
            plot(self.points, draft / "curve.svg")
            Manifest.seal(draft, CURVE, {})


def learning_curve(
    labelled: Labelled,
    tests: StrPath | Iterable[StrPath] | Mapping[str, Labelled],
    *,
    lists: Lists | None = None,
    corpus: Text | None = None,
    sizes: Iterable[int] = (),
    without: Iterable[str] = (),
    column: int | None = None,
    encoding: str = "utf-8",
    jobs: int | None = None,
    progress: Progress = silent,
) -> Curve:
    """Train on the first `sizes` tokens with no lists, a run's seeds, and the whole lists, and score on each test set.

    The whole of `labelled` is always one of the sizes. If `without` names labels, all is done again without them.
    """
    split, _ = split_for_training(list(read_labelled(labelled, encoding, column=column)))
    training = list(without_overlaps(with_tokens(split, keep_relations=False)))
    test_sets = {name: list(read_labelled(each, encoding, column=column)) for name, each in _by_name(tests).items()}
    labels, total = sorted({span.label for each in training for span in each.spans}), token_count(training)
    label_sets = [labels, *_fewer(labels, [without] if isinstance(without, str) else list(without))]
    parts = [list(first_tokens(training, size)) for size in _checked_sizes(sizes, total)]
    for part, chosen in itertools.product(parts, label_sets):
        if not any(span.label in chosen for each in part for span in each.spans):
            raise InputError(f"The first {token_count(part):,} tokens hold no span. Give a larger --size.")
    conditions, classes = _conditions(lists, encoding), word_classes_of(corpus, encoding, jobs, progress)
    trials, points = list(itertools.product(label_sets, conditions.items(), parts)), []
    for done, (chosen, (condition, names), part) in enumerate(trials):
        progress("Training taggers", done, len(trials))
        dropped = set(labels) - set(chosen)
        kept = {label: own for label, own in names.items() if label not in dropped}
        tagger = Tagger(train_model(without_labels(part, dropped), kept, lambda: classes))
        for name, test in test_sets.items():
            found = tagger.score(without_labels(test, dropped)).entities.micro
            figures = (round(100 * figure, 2) for figure in (found.precision, found.recall, found.f1))
            points.append(Point(name, ", ".join(chosen), condition, token_count(part), *figures))
    return Curve(points)


def _by_name(tests: StrPath | Iterable[StrPath] | Mapping[str, Labelled]) -> Mapping[str, Labelled]:
    if isinstance(tests, Mapping):
        return tests
    paths = [os.fspath(path) for path in ([tests] if isinstance(tests, str | os.PathLike) else tests)]
    parts = [Path(name_of(path)).parts[Path(path).is_absolute() :] for path in paths]
    for depth in range(1, max(map(len, parts), default=0) + 1):  # As little of each path as tells them apart.
        if len(named := {"/".join(own[-depth:]): path for own, path in zip(parts, paths, strict=True)}) == len(
            {*paths}
        ):
            return named
    return {f"test {number}": path for number, path in enumerate(paths, 1)}


def _fewer(labels: Sequence[str], without: Sequence[str]) -> list[list[str]]:
    if unknown := [label for label in without if label not in labels]:
        raise InputError(f'No span has the label "{unknown[0]}". The training data has: {some_of(labels, 20)}.')
    return [[label for label in labels if label not in without]] if without else []


def _checked_sizes(sizes: Iterable[int], total: int) -> list[int]:
    for size in (sizes := list(sizes)):
        check_range("size", size, 1)
    return sorted({total, *(min(size, total) for size in sizes)}) if sizes else usual_sizes(total)


def _conditions(lists: Lists | None, encoding: str) -> dict[str, Mapping[str, Sequence[str]]]:
    if lists is None:
        return {"no lists": {}}
    names, sure = read_ranked_lists(lists, encoding)
    seeds = {label: own[: sure[label]] for label, own in names.items()}
    return {"no lists": {}} | ({"lists": names} if seeds == names else {"seed lists": seeds, "grown lists": names})
