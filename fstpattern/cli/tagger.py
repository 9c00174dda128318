"""The commands for the tagger."""

import itertools
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, echo, style

import fstpattern
from fstpattern.cli.labelled import print_scores
from fstpattern.cli.options import (
    Column,
    Corpus,
    Encoding,
    IdField,
    Jobs,
    LabelledArgument,
    Lists,
    TextArgument,
    TextField,
)
from fstpattern.cli.terminal import one_line, progress_bar
from fstpattern.errors import counted, some_of
from fstpattern.storage.atomic import check_replaceable
from fstpattern.storage.manifest import CURVE, TAGGER
from fstpattern.text.locations import Location

app = Typer(no_args_is_help=True, help="Train a CRF tagger, with labels or without, and tag text.")

ModelArgument = Annotated[Path, Argument(metavar="MODEL", help="A folder that train or bootstrap wrote.")]
ModelOutput = Annotated[Path, Option("--output", "-o", help="The model's folder.")]

_REASONS_FOR, _REASONS_AGAINST = 6, 2


@app.command(epilog="Example: fstpattern tagger train train.conll --lists run --corpus news.index -o model")
def train(
    labelled: LabelledArgument,
    output: ModelOutput,
    lists: Lists = None,
    corpus: Corpus = None,
    dev: Annotated[str | None, Option(help="Labelled data on which to balance precision and recall.")] = None,
    column: Column = None,
    encoding: Encoding = "utf-8",
    jobs: Jobs = None,
) -> None:
    """Train a tagger on labelled data."""
    check_replaceable(output, TAGGER)
    held_out = list(fstpattern.read_labelled(dev, encoding, column=column)) if dev else None
    with progress_bar() as progress:
        tagger = fstpattern.Tagger.fit(
            labelled,
            lists=lists,
            corpus=corpus,
            dev=held_out,
            column=column,
            encoding=encoding,
            jobs=jobs,
            progress=progress,
        )
    _save(tagger, output)
    if held_out:
        print_scores("Dev", tagger.score(held_out).entities)


@app.command(epilog="Example: fstpattern tagger bootstrap news/ --seeds seeds/ -o model")
def bootstrap(
    text: TextArgument,
    output: ModelOutput,
    seeds: Annotated[Path | None, Option(help="Example names to grow lists from, as for expand.")] = None,
    lists: Lists = None,
    corpus: Annotated[
        str | None, Option(help="An index to grow lists in and learn word classes from.", show_default="TEXT")
    ] = None,
    text_field: TextField = None,
    id_field: IdField = None,
    encoding: Encoding = "utf-8",
    jobs: Jobs = None,
) -> None:
    """Train a tagger with no labels, from raw text and seeds or lists."""
    check_replaceable(output, TAGGER)
    with progress_bar() as progress:
        tagger = fstpattern.Tagger.bootstrap(
            list(map(Location, text)),
            seeds=seeds,
            lists=lists,
            corpus=corpus,
            text_field=text_field,
            id_field=id_field,
            encoding=encoding,
            jobs=jobs,
            progress=progress,
        )
    _save(tagger, output)


@app.command(epilog="Example: fstpattern tagger tag model news/ -o spans.jsonl")
def tag(
    model: ModelArgument,
    text: Annotated[
        list[str], Argument(metavar="INPUT", help="Raw text as for expand, a file of tokens, or labelled data.")
    ],
    output: Annotated[
        str, Option("--output", "-o", help="Any format that convert writes, by its name, or - for JSON Lines.")
    ] = "-",
    text_field: TextField = None,
    id_field: IdField = None,
    encoding: Encoding = "utf-8",
    jobs: Jobs = None,
) -> None:
    """Find the spans in a text. A column file keeps its lines, and gains a column of tags."""
    with progress_bar() as progress:
        count = fstpattern.Tagger.load(model).tag(
            list(map(Location, text)),
            output,
            text_field=text_field,
            id_field=id_field,
            encoding=encoding,
            jobs=jobs,
            progress=progress,
        )
    if output != "-":
        echo(f"Wrote {counted(count, 'span')} to {output}.")


@app.command(epilog="Example: fstpattern tagger explain model 'She flew to Lima.'")
def explain(model: ModelArgument, sentence: Annotated[str, Argument(help="The text itself, in quotes.")]) -> None:
    """Show the features that speak most for and against each span in a text."""
    explained = fstpattern.Tagger.load(model).explain(sentence)
    for span, every in explained:
        reasons = [reason for reason in every if reason.feature != "bias"]
        echo(f"{style(one_line(span.text), bold=True)}  {one_line(span.label)}  {span.confidence:.2f}")
        against = [reason for reason in reasons[-_REASONS_AGAINST:] if reason.weight < 0]
        for token, feature, weight in [reason for reason in reasons[:_REASONS_FOR] if reason.weight > 0] + against:
            echo(f"  {weight:+5.1f}  {one_line(f'{token}: {feature}')}")
    if not explained:
        echo("The tagger finds no span here.")


@app.command(epilog="Example: fstpattern tagger curve train.conll --test test.conll --lists run -o curve")
def curve(
    labelled: LabelledArgument,
    test: Annotated[list[str], Option(help="Labelled data to score on. Repeat it for more test sets.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the table and the plot.")],
    lists: Lists = None,
    corpus: Corpus = None,
    size: Annotated[
        list[int] | None, Option(help="Tokens to train on, beside all of them. Repeat it.", show_default="by thirds")
    ] = None,
    without: Annotated[list[str] | None, Option(help="Also run it all without this label. Repeat it.")] = None,
    column: Column = None,
    encoding: Encoding = "utf-8",
    jobs: Jobs = None,
) -> None:
    """Measure F1 against training size, with no lists, seed lists and grown lists."""
    check_replaceable(output, CURVE)
    with progress_bar() as progress:
        result = fstpattern.learning_curve(
            labelled,
            test,
            lists=lists,
            corpus=corpus,
            sizes=size or (),
            without=without or (),
            column=column,
            encoding=encoding,
            jobs=jobs,
            progress=progress,
        )
    result.save(output)
    in_order = sorted(result.points, key=lambda point: (-len(point.labels), point.test, point.tokens))
    for (labels, name), points in itertools.groupby(in_order, lambda point: (point.labels, point.test)):
        rows = [list(row) for _, row in itertools.groupby(points, lambda point: point.tokens)]
        echo(style(f"F1 on {one_line(name)}: {one_line(labels)}", bold=True))
        echo(f"{'tokens':>11}" + "".join(f"{point.lists:>13}" for point in rows[0]))
        for row in rows:
            echo(f"{row[0].tokens:11,}" + "".join(f"{point.f1:13.2f}" for point in row))
        echo()
    echo(f"Saved the table in {output / 'curve.tsv'}, and the plot in {output / 'curve.svg'}.")


def _save(tagger: "fstpattern.Tagger", output: Path) -> None:
    tagger.save(output)
    echo(f"Saved a tagger of {one_line(some_of(tagger.labels))} in {output}.")
