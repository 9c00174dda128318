"""The `extract` command."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Option, Typer, echo, style

import fstpattern
from fstpattern.cli.options import (
    Encoding,
    IdField,
    Jobs,
    LabelMap,
    NameLists,
    TaggerModel,
    TextArgument,
    TextField,
    label_map,
)
from fstpattern.cli.terminal import one_line, progress_bar
from fstpattern.errors import counted
from fstpattern.text.locations import Location

app = Typer()

_EDGES_SHOWN = 3


@app.command(epilog="Example: fstpattern extract news/ --tagger tagger --relations model -o graph")
def extract(
    text: TextArgument,
    relations: Annotated[Path, Option(metavar="MODEL", help="A folder that relations train or bootstrap wrote.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the graph and its report.")],
    tagger: TaggerModel = None,
    lists: NameLists = None,
    map: LabelMap = None,
    aliases: Annotated[Path | None, Option(help="A table with the columns name and alias.")] = None,
    text_field: TextField = None,
    id_field: IdField = None,
    encoding: Encoding = "utf-8",
    jobs: Jobs = None,
) -> None:
    """Find the names and relations in a text, and merge them into a graph."""
    with progress_bar() as progress:
        graph = fstpattern.extract(
            [Location(each) for each in text], relations=relations, tagger=tagger, lists=lists, map=label_map(map),
            aliases=aliases, output=output, text_field=text_field, id_field=id_field, encoding=encoding, jobs=jobs,
            progress=progress,
        )  # fmt: skip
    for relation, count in Counter(edge.relation for edge in graph.edges).most_common():
        echo(f"{style(one_line(relation), bold=True)}: {counted(count, 'edge')}")
        for edge in islice((edge for edge in graph.edges if edge.relation == relation), _EDGES_SHOWN):
            names = one_line(f"{edge.head.name} -> {edge.tail.name}")
            echo(f"  {edge.confidence:.2f}  {names}  ({counted(edge.count, 'time')})")
    found = f"{counted(len(graph.nodes), 'node')} and {counted(len(graph.edges), 'edge')}"
    echo(f"Saved {found} in {output}. Open {output / 'report.html'}.")
