"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from fstpattern.errors import InputError
from fstpattern.lists.settings import Settings

_READING = "Reading text"

TextArgument = Annotated[
    list[str],
    Argument(
        metavar="TEXT",
        help="Files, folders or globs of text, tables, PDF, Word, HTML or mail; - for stdin; or an index.",
    ),
]
LabelledArgument = Annotated[
    list[str],
    Argument(
        metavar="LABELLED",
        help="CoNLL columns, brat, PubTator, JSON of tokens or spans, or an annotation tool's export.",
    ),
]
RunArgument = Annotated[Path, Argument(metavar="RUN", help="A folder that expand wrote.")]
RunOrModel = Annotated[
    Path, Argument(metavar="RUN_OR_MODEL", help="A folder that expand or relations bootstrap wrote.")
]
TextField = Annotated[
    str | None,
    Option(help="The column or JSON field that holds the text.", show_default="text", rich_help_panel=_READING),
]
IdField = Annotated[
    str | None,
    Option(help="The column or JSON field of a document's id.", show_default="file:line", rich_help_panel=_READING),
]
Encoding = Annotated[
    str,
    Option(
        help="The encoding of the files that you give, or of some: cp1252, or seeds.csv=cp1252.",
        rich_help_panel=_READING,
    ),
]
Column = Annotated[
    int | None,
    Option(
        help="In a column file, the column of tags, from 1 or back from -1.",
        show_default="the first with entity tags",
        rich_help_panel=_READING,
    ),
]
Lists = Annotated[Path | None, Option(help="A run, or lists of names: a folder of <class>.txt, one file, or a table.")]
TaggerModel = Annotated[Path | None, Option("--tagger", metavar="MODEL", help="A tagger that finds the names.")]
NameLists = Annotated[Path | None, Option("--lists", help="Or a run, or lists of names, to look them up in.")]
LabelMap = Annotated[
    list[str] | None,
    Option("--map", metavar="LABEL=TYPE", help="The type for a label; LABEL= leaves it out. Repeat it for more."),
]
Corpus = Annotated[
    str | None, Option(help="Unlabelled text or its index, to learn word classes from; or a model that has them.")
]
Jobs = Annotated[int | None, Option("--jobs", "-j", help="Threads to use.", show_default="all cores")]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="A Dask scheduler, such as tcp://HOST:8786, to do the work on shards."),
]


def paper_option(setting: str, help: str) -> Any:
    panel = "The published method (any of these selects it)"
    return Option(help=help, show_default=str(getattr(Settings, setting)), rich_help_panel=panel)


def label_map(given: list[str] | None) -> dict[str, str]:
    """An option may be repeated, or hold several pairs with commas between them."""
    pairs: dict[str, str] = {}
    for pair in filter(str.strip, (pair for each in given or () for pair in each.split(","))):
        label, sign, type_ = (part.strip() for part in pair.partition("="))
        if not sign:
            raise InputError(f'--map takes LABEL=TYPE, such as PER=person, and not "{pair}".')
        if pairs.setdefault(label, type_) != type_:
            raise InputError(f'--map gives "{label}" two types: "{pairs[label]}" and "{type_}". Keep one.')
    return pairs
