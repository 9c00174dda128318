"""Score predicted entities and relations against gold ones."""

import os
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from er.annotations import Relation, Sentence
from er.frames import stacked
from er.schema import MEANS_UNRELATED, UNRELATED, Schema
from er.scores import Scores, score_entities, score_relations
from fstpattern.api.schemas import load_schema
from fstpattern.errors import InputError, some_of, warn
from fstpattern.formats import columns
from fstpattern.formats.comparing import on_one_scale
from fstpattern.formats.reading import Labelled, format_of, layout_of, read_labelled
from fstpattern.text.column_layout import Layout
from fstpattern.text.locations import StrPath

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Scorecard:
    entities: Scores
    relations: Scores
    """A relation is correct with its label, its direction, and the ends and types of both arguments."""
    relation_boundaries: Scores
    """The same, whatever the types of the arguments."""

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each label of each of the three, which the column `kind` tells apart."""
        return stacked("kind", {kind: scores.table for kind, scores in vars(self).items()}).to_pandas()


def score(
    gold: Labelled,
    predicted: Labelled | None = None,
    *,
    column: int | None = None,
    predicted_column: int | None = None,
    schema: Schema | StrPath | None = None,
    encoding: str = "utf-8",
) -> Scorecard:
    """Exact-match scores. The two sides need the same text, but not the same format, tokens or white space.

    Without `predicted`, `gold` is a column file that has the predictions last, as conlleval takes it.
    Columns count from 1, or back from -1. With a `schema`, its aliases apply and its symmetric relations have no
    direction.
    """
    if predicted is not None:
        truth = list(read_labelled(gold, encoding, column=column))
        by_layout = partial(_predicted_column, layout_of(gold, encoding), column)
        is_json = isinstance(predicted, str | os.PathLike) and os.fspath(predicted).endswith((".json", ".jsonl"))
        chosen = by_layout if predicted_column is None else predicted_column
        guesses = list(read_labelled(predicted, "utf-8" if is_json else encoding, column=chosen))
    elif isinstance(gold, str | os.PathLike) and format_of(gold, encoding) in ("columns", None):
        truth, guesses = columns.read_gold_and_predicted(gold, encoding, column, predicted_column)
    else:
        raise InputError("Only a column file can hold both gold and predicted labels. Give the predictions too.")
    rules = None if schema is None else load_schema(schema, encoding)
    wanted, found = ([_comparable(side, rules)] for side in on_one_scale(truth, guesses))
    entities = score_entities(wanted, found)
    _check_labels_meet(entities)
    return Scorecard(entities, score_relations(wanted, found), score_relations(wanted, found, strict=False))


def _comparable(sentence: Sentence, schema: Schema | None) -> Sentence:
    """Without the pairs that are marked as unrelated, since a model does not write those."""
    if schema is None:
        return replace(
            sentence, relations=[each for each in sentence.relations if not MEANS_UNRELATED.fullmatch(each.label)]
        )
    entities = [
        each._replace(label=schema.entity_labels[schema.entity_number(each.label)]) for each in sentence.entities
    ]
    relations = []
    for head, tail, label, _ in sentence.relations:
        if (number := schema.relation_number(label)) != UNRELATED:
            is_turned = schema.relations[number].symmetric and entities[tail] < entities[head]
            relations.append(Relation(*((tail, head) if is_turned else (head, tail)), schema.relations[number].name))
    return replace(sentence, entities=entities, relations=relations)


def _predicted_column(gold: Layout | None, gold_column: int | None, predicted: Layout) -> int | None:
    """The gold file's own column if the two files are laid out alike, and else the last one with tags."""
    if predicted.predicted is not None and gold_column is None:
        return predicted.predicted + 1
    if gold and (predicted.width, predicted.tags) == (gold.width, gold.tags):
        return gold_column
    return None if predicted.last_tags is None else predicted.last_tags + 1


def _check_labels_meet(scores: Scores) -> None:
    gold = [label for label, each in scores.labels.items() if each.gold]
    predicted = [label for label, each in scores.labels.items() if each.predicted]
    if gold and predicted and not set(gold) & set(predicted):
        warn(f"No class is on both sides: gold has {some_of(gold)}, and the predictions have {some_of(predicted)}.")
