"""The `extract` command."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Option, Typer, echo, style

import fstpattern
from fstpattern.cli.options import Encoding, IdField, Jobs, NameLists, TaggerModel, TextArgument, TextField
from fstpattern.cli.terminal import one_line, progress_bar
from fstpattern.errors import InputError, counted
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
    map: Annotated[
        list[str] | None,
        Option(metavar="LABEL=TYPE", help="The schema's type for a label; LABEL= leaves it out. Repeat it for more."),
    ] = None,
    aliases: Annotated[Path | None, Option(help="A table with the columns name and alias.")] = None,
    text_field: TextField = None,
    id_field: IdField = None,
    encoding: Encoding = "utf-8",
    jobs: Jobs = None,
) -> None:
    """Find the names and relations in a text, and merge them into a graph."""
    with progress_bar() as progress:
        graph = fstpattern.extract(
            [Location(each) for each in text], relations=relations, tagger=tagger, lists=lists, map=_pairs(map or []),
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


def _pairs(given: list[str]) -> dict[str, str]:
    """An option may be repeated, or hold several pairs with commas between them."""
    pairs: dict[str, str] = {}
    for pair in filter(str.strip, (pair for each in given for pair in each.split(","))):
        label, sign, type_ = (part.strip() for part in pair.partition("="))
        if not sign:
            raise InputError(f'--map takes LABEL=TYPE, such as PER=person, and not "{pair}".')
        if pairs.setdefault(label, type_) != type_:
            raise InputError(f'--map gives "{label}" two types: "{pairs[label]}" and "{type_}". Keep one.')
    return pairs
