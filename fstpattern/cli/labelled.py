"""The commands for labelled data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer, echo, style

import fstpattern
from fstpattern.cli.options import Column, Encoding, LabelledArgument
from fstpattern.cli.terminal import one_line
from fstpattern.errors import counted

if TYPE_CHECKING:
    from er.scores import Scores

app = Typer()


@app.command(epilog="Example: fstpattern convert export.jsonl -o train.conll")
def convert(
    labelled: LabelledArgument,
    output: Annotated[
        str,
        Option(
            "--output",
            "-o",
            help="Columns (.conll, .tsv), Hugging Face's lists (.hf.jsonl), SpERT (.json), Prodigy-style .jsonl, "
            "a .csv of spans, or a folder for brat.",
        ),
    ],
    scheme: Annotated[
        str | None, Option(help="The tags to write in columns: IO, IOB1, IOB2, BIOES or BILOU.", show_default="IOB2")
    ] = None,
    column: Column = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Write labelled data in another format."""
    written = fstpattern.convert(labelled, output, scheme=scheme, column=column, encoding=encoding)
    if output != "-":
        relations = f" and {counted(written.relations, 'relation')}" if written.relations else ""
        documents, spans = counted(written.documents, "document"), counted(written.spans, "span")
        echo(f"Read {documents} with {spans}{relations}, and wrote {output}.")


@app.command(epilog="Example: fstpattern score test.conll tagged.conll")
def score(
    gold: Annotated[str, Argument(metavar="GOLD", help="The right labels, in any format that convert reads.")],
    predicted: Annotated[
        str | None,
        Argument(metavar="[PREDICTED]", help="Labels for the same text.", show_default="the last column of GOLD"),
    ] = None,
    column: Column = None,
    predicted_column: Annotated[
        int | None, Option(help="The column of predicted tags.", show_default="the last")
    ] = None,
    schema: Annotated[
        str | None, Option(metavar="FILE", help="A schema, for its aliases and symmetric relations.")
    ] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Give the precision, recall and F1 of predicted entities and relations."""
    card = fstpattern.score(
        gold, predicted, column=column, predicted_column=predicted_column, schema=schema, encoding=encoding
    )
    print_scores("Entities", card.entities)
    if card.relations.micro.predicted:
        for title, scores in ("Relations", card.relations), ("Relations, types aside", card.relation_boundaries):
            echo()
            print_scores(title, scores)
    elif card.relations.micro.gold:
        echo(f"\nNo relation was predicted, and the gold data has {card.relations.micro.gold:,}.")


def print_scores(title: str, scores: Scores) -> None:
    """A row of percentages and counts for each label, and one for all of them together."""
    rows = [*((one_line(label), each) for label, each in scores.labels.items()), ("all (micro)", scores.micro)]
    width = max(len(title), *(len(label) for label, _ in rows))
    echo(style(f"{title:<{width}}  precision  recall      F1     gold  predicted  correct", bold=True))
    for label, each in rows:
        ratios = f"{100 * each.precision:9.2f}  {100 * each.recall:6.2f}  {100 * each.f1:6.2f}"
        echo(f"{label:<{width}}  {ratios}  {each.gold:7,}  {each.predicted:9,}  {each.correct:7,}")
