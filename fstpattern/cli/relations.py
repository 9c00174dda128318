"""The `relations` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, echo

import fstpattern
from er.settings import METHODS, TIME_LIMIT, Folding, Settings
from fstpattern.cli.options import (
    Column,
    Corpus,
    Encoding,
    IdField,
    Jobs,
    LabelledArgument,
    LabelMap,
    Lists,
    NameLists,
    TaggerModel,
    TextArgument,
    TextField,
    label_map,
)
from fstpattern.cli.pair_printing import print_pair_lists
from fstpattern.cli.relation_tables import print_by_label, print_summary
from fstpattern.cli.terminal import one_line, progress_bar
from fstpattern.errors import counted, some_of
from fstpattern.storage.atomic import check_replaceable
from fstpattern.storage.manifest import RELATION_MODEL
from fstpattern.text.locations import Location

app = Typer(no_args_is_help=True, help="Decide the types of entities and the relations between them together.")

_METHODS = "default, or one of the report's: local, inference, joint, belief"
_FOLDING = "Folds"

Method = Annotated[str, Option(help=f"{_METHODS}.")]
SchemaFile = Annotated[
    str | None, Option(metavar="FILE", help="A schema file, or report or conll04.", show_default="read off the data")
]
Objective = Annotated[str, Option(help="For inference and joint: softmax or log-softmax.")]
Without = Annotated[list[str] | None, Option(metavar="GROUP", help="Switch a feature group off. Repeat it for more.")]
Seed = Annotated[int, Option(help="For all that is random.")]
Folds = Annotated[int, Option(help="How many parts the sentences are dealt into.", rich_help_panel=_FOLDING)]
Shuffles = Annotated[int, Option(help="How many times they are dealt.", rich_help_panel=_FOLDING)]
Together = Annotated[
    bool, Option("--copies-together", help="Keep a sentence's copies in one fold.", rich_help_panel=_FOLDING)
]


@app.command(epilog="Example: fstpattern relations train train.json --corpus news.index -o model")
def train(
    labelled: LabelledArgument,
    output: Annotated[Path, Option("--output", "-o", help="The model folder.")],
    method: Method = Settings.method,
    schema: SchemaFile = None,
    corpus: Corpus = None,
    lists: Lists = None,
    objective: Objective = Settings.objective,
    without: Without = None,
    seed: Seed = Settings.seed,
    encoding: Encoding = "utf-8",
) -> None:
    """Learn entity types and relations from annotated sentences."""
    check_replaceable(output, RELATION_MODEL)
    with progress_bar() as progress:
        model = fstpattern.RelationModel.fit(
            labelled, method=method, schema=schema, corpus=corpus, lists=lists, objective=objective,
            without=_names(without), seed=seed, encoding=encoding, progress=progress,
        )  # fmt: skip
    model.save(output)
    echo(one_line(f"Entity types: {some_of(model.schema.entities, 20)}"))
    for relation in model.schema.relations:
        echo(one_line(f"{relation.name}: {some_of(map(' to '.join, relation.allowed), 4)}"))
    if model.schema.no_relation != "none":
        echo(one_line(f"{model.schema.no_relation}: taken to mean no relation"))
    echo(f"Saved the model in {output}.")


@app.command(epilog="Example: fstpattern relations bootstrap news.index --lists run --pairs pairs.tsv -o model")
def bootstrap(
    text: TextArgument,
    output: Annotated[Path, Option("--output", "-o", help="The model folder, which also gets the pairs and patterns.")],
    tagger: TaggerModel = None,
    lists: NameLists = None,
    pairs: Annotated[Path | None, Option(help="A table of relation, first name and second name.")] = None,
    patterns: Annotated[
        list[str] | None,
        Option(
            metavar="FILE",
            help="Patterns with two slots, or works-for, based-in, located-in or acquired. Repeat it for more.",
        ),
    ] = None,
    schema: Annotated[
        str | None,
        Option(metavar="FILE", help="A schema file, for types and limits.", show_default="read off the pairs"),
    ] = None,
    map: LabelMap = None,
    corpus: Corpus = None,
    top: Annotated[
        int | None, Option(help="List this many pairs of each relation.", show_default="all likely ones")
    ] = None,
    text_field: TextField = None,
    id_field: IdField = None,
    encoding: Encoding = "utf-8",
    jobs: Jobs = None,
) -> None:
    """Learn relations from a few example pairs or written patterns, with no labelled sentences."""
    check_replaceable(output, RELATION_MODEL)
    with progress_bar() as progress:
        model = fstpattern.RelationModel.bootstrap(
            [Location(each) for each in text], tagger=tagger, lists=lists, pairs=pairs, patterns=patterns or (),
            schema=schema, map=label_map(map), corpus=corpus, top=top, text_field=text_field, id_field=id_field,
            encoding=encoding, jobs=jobs, progress=progress,
        )  # fmt: skip
    model.save(output)
    print_pair_lists(model)
    echo(f"Saved the model in {output}. Its report is {output / 'report.html'}.")


@app.command(epilog="Example: fstpattern relations predict model test.json -o predicted.json")
def predict(
    model: Annotated[Path, Argument(metavar="MODEL", help="A folder that relations train wrote.")],
    labelled: Annotated[list[str], Argument(metavar="INPUT", help="Spans, in any format that convert reads.")],
    output: Annotated[str, Option("--output", "-o", help="SpERT (.json), .jsonl, or a folder for brat.")] = "-",
    keep_types: Annotated[bool, Option("--keep-types", help="Take the spans' labels as given.")] = False,
    time_limit: Annotated[float, Option(help="Seconds for the solver, for each group of entities.")] = TIME_LIMIT,
    column: Column = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Give each span a type, and find the relations. The input's own are ignored."""
    loaded = fstpattern.RelationModel.load(model)
    with progress_bar() as progress:
        documents = loaded.annotate(
            labelled, keep_types=keep_types, time_limit=time_limit, column=column, encoding=encoding, progress=progress
        )
        written = fstpattern.write_labelled(documents, output)
    if output != "-":
        found = f"{counted(written.spans, 'span')} and found {counted(written.relations, 'relation')}"
        echo(f"Typed {found} in {counted(written.documents, 'document')}, and wrote {output}.")


@app.command(epilog="Example: fstpattern relations crossval data.json --method local --method joint")
def crossval(
    labelled: LabelledArgument,
    method: Annotated[
        list[str] | None, Option(help=f"{_METHODS}, omniscient. Repeat it for more.", show_default="all")
    ] = None,
    schema: SchemaFile = None,
    corpus: Corpus = None,
    lists: Lists = None,
    objective: Objective = Settings.objective,
    without: Without = None,
    folds: Folds = Folding.folds,
    shuffles: Shuffles = Folding.shuffles,
    copies_together: Together = False,
    seed: Seed = Settings.seed,
    encoding: Encoding = "utf-8",
) -> None:
    """Compare methods on the same folds, and print the report's tables."""
    with progress_bar() as progress:
        results = fstpattern.crossval(
            labelled, methods=_names(method) or METHODS, schema=schema, corpus=corpus, lists=lists,
            objective=objective, without=_names(without), folds=folds, shuffles=shuffles,
            copies_together=copies_together, seed=seed, encoding=encoding, progress=progress,
        )  # fmt: skip
    print_by_label(results)
    print_summary(results)


@app.command(epilog="Example: fstpattern relations ablate data.json --method inference --lists names/")
def ablate(
    labelled: LabelledArgument,
    method: Method = Settings.method,
    schema: SchemaFile = None,
    corpus: Corpus = None,
    lists: Lists = None,
    objective: Objective = Settings.objective,
    without: Without = None,
    folds: Folds = Folding.folds,
    shuffles: Shuffles = 1,
    copies_together: Together = False,
    seed: Seed = Settings.seed,
    encoding: Encoding = "utf-8",
) -> None:
    """Cross-validate a method with each feature group left out in turn."""
    with progress_bar() as progress:
        results = fstpattern.ablate(
            labelled, method=method, schema=schema, corpus=corpus, lists=lists, objective=objective,
            without=_names(without), folds=folds, shuffles=shuffles, copies_together=copies_together, seed=seed,
            encoding=encoding, progress=progress,
        )  # fmt: skip
    print_summary(results)


def _names(given: list[str] | None) -> list[str]:
    """An option may be repeated, or hold several names with commas between them."""
    return [name for each in given or () for name in each.replace(",", " ").split()]
