"""One function for each command. Heavy libraries load only when a command runs."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer, echo

import fstpattern
from fstpattern.automata.sizes import DEFAULT_MAX_ARCS
from fstpattern.cli import extract, labelled, relations, review, tagger
from fstpattern.cli.options import Encoding, IdField, Jobs, RunOrModel, Scheduler, TextArgument, TextField, paper_option
from fstpattern.cli.pair_printing import print_pair_explanations
from fstpattern.cli.printing import print_absence, print_explanations, print_lists, print_tagged
from fstpattern.cli.terminal import one_line, progress_bar
from fstpattern.errors import counted
from fstpattern.lists.settings import Settings
from fstpattern.storage.atomic import check_replaceable
from fstpattern.storage.manifest import RELATION_MODEL, RUN
from fstpattern.text.locations import Location

app = Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.add_typer(review.app)
app.add_typer(extract.app)
app.add_typer(labelled.app)
app.add_typer(tagger.app, name="tagger")
app.add_typer(relations.app, name="relations")

_SOURCE = "RUN_OR_FST_OR_PATTERNS"
_SOURCE_HELP = "A run folder, an OpenFst file, a pattern file, or built-in patterns such as organisations."


def _print_version(wanted: bool) -> None:
    if wanted:
        echo(f"fstpattern {fstpattern.__version__}")
        raise Exit


@app.callback(epilog="Start with: fstpattern demo")
def describe(
    version: Annotated[bool, Option("--version", help="Show the version.", callback=_print_version)] = False,
) -> None:
    """Grow lists of names from a few examples and your own text, with weighted finite-state patterns."""


@app.command(epilog="Example: fstpattern demo -o demo-run")
def demo(output: Annotated[Path, Option("--output", "-o", help="The run folder.")] = Path("demo-run")) -> None:
    """From the State of the Union addresses: lists of countries, US states and virtues, a tagger, and a report."""
    from fstpattern.api.demo import SENTENCES

    check_replaceable(output, RUN)
    with progress_bar() as progress:
        run = fstpattern.demo(progress=progress)
    run.save(output)
    run = fstpattern.load(output)  # With any decisions that the folder holds.
    for label, each in run.items():
        echo(f"Seeds for {label}: {', '.join(seed.name for seed in each.seeds)}")
    echo()
    print_lists(run, most=12)
    title = fstpattern.draw(run, output / "automaton.svg", show_pruned=True)
    echo("A tagger, trained on those lists with no labels:")
    with progress_bar() as progress:
        trained = fstpattern.demo_tagger(run, progress=progress)
    trained.save(output / "tagger")
    print_tagged(trained.predict(SENTENCES), run)
    echo(f"Saved the run in {output}, and the tagger in {output / 'tagger'}.")
    echo(f'A picture of "{title}" is in {output / "automaton.svg"}.')
    echo(f"Open {output / 'report.html'} to see the evidence, and to accept or reject names.")
    echo(f'Next: fstpattern explain {output} "{run["country"].names[0].name}"')


@app.command(epilog="Example: fstpattern index news/ 'archive/*.jsonl.gz' -o news.index")
def index(
    text: TextArgument,
    output: Annotated[Path, Option("--output", "-o", help="The index folder.")],
    text_field: TextField = None,
    id_field: IdField = None,
    encoding: Encoding = "utf-8",
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Tokenise text once. The index can then stand for the text in other commands.

    Run it again to resume, or to take in new and changed files.
    """
    with progress_bar() as progress:
        made = fstpattern.index(
            list(map(Location, text)),
            output,
            text_field=text_field,
            id_field=id_field,
            encoding=encoding,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    sizes = (counted(made.documents, "document"), counted(made.sentences, "sentence"), counted(made.tokens, "token"))
    echo(f"Indexed {', '.join(sizes)} in {output}.")


@app.command(epilog="Example: fstpattern expand news/ --seeds seeds/ -o run")
def expand(
    text: TextArgument,
    seeds: Annotated[
        Path, Option(help="A folder of <class>.txt files, one such file, a table of class and name, or decisions.tsv.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The run folder.")],
    method: Annotated[
        str | None, Option(help="How to rank: learned, or paper for the published method.", show_default="learned")
    ] = None,
    top: Annotated[
        int | None, Option(help="Names to give for each class.", show_default="until the quality falls off")
    ] = None,
    reject: Annotated[
        Path | None, Option(help="Names that you rule out: a list, a folder of <class>.txt files, or a table.")
    ] = None,
    patterns: Annotated[
        Path | None, Option(help="A pattern file or built-in example, to rank with beside the induced patterns.")
    ] = None,
    grammar: Annotated[
        str | None, Option(help="english, german, spanish, neutral, or a file.", show_default="by the text")
    ] = None,
    window: Annotated[int | None, paper_option("window", "Tokens of context on a side.")] = None,
    triggers: Annotated[int | None, paper_option("triggers", "Triggers for each class and side.")] = None,
    keep_ratio: Annotated[float | None, paper_option("keep_ratio", "Prune arcs under this share of the best.")] = None,
    top_patterns: Annotated[int | None, paper_option("top_patterns", "Patterns to keep for each class.")] = None,
    rounds: Annotated[int | None, paper_option("rounds", "Times to grow the lists.")] = None,
    promote: Annotated[int | None, paper_option("promote", "Names that become seeds after a round.")] = None,
    text_field: TextField = None,
    id_field: IdField = None,
    encoding: Encoding = "utf-8",
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Grow a ranked list of names for each class of seeds. The decisions in an earlier run there are used too."""
    typed = zip(Settings.__match_args__, (window, triggers, keep_ratio, top_patterns, rounds, promote), strict=True)
    given: dict[str, Any] = {setting: value for setting, value in typed if value is not None}
    settings = Settings(**given) if given else None
    is_again = check_replaceable(output, RUN) is not None
    with progress_bar() as progress:
        run = fstpattern.expand(
            list(map(Location, text)),
            seeds,
            method=method,
            top=top,
            reject=reject,
            decisions=output if is_again else None,
            patterns=patterns,
            grammar=grammar,
            settings=settings,
            text_field=text_field,
            id_field=id_field,
            encoding=encoding,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    run.save(output)
    print_lists(run, most=10)
    echo(f"Saved the run in {output}. Name grammar: {run.grammar.name}. Its report is {output / 'report.html'}.")


@app.command(epilog='Example: fstpattern explain run "New Zealand"')
def explain(
    run: RunOrModel,
    name: Annotated[str, Argument(metavar="NAME", help="Any name, listed or not.")],
    other: Annotated[str | None, Argument(metavar="[OTHER]", help="In a model, the pair's other name.")] = None,
) -> None:
    """Show the patterns and sentences behind a name or a pair, or why it is not listed."""
    if other is not None or RELATION_MODEL.is_at(run):
        print_pair_explanations(fstpattern.explain_pairs(run, name, other))
        return
    try:
        print_explanations(fstpattern.explain(run, name))
    except fstpattern.NotListed as absence:
        if not absence.reasons:
            raise
        print_absence(name, absence)


@app.command(epilog="Example: fstpattern apply run today.txt -o mentions.jsonl")
def apply(
    patterns: Annotated[Path, Argument(metavar=_SOURCE, help=_SOURCE_HELP)],
    text: TextArgument,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .jsonl, .csv or .tsv file.", show_default="standard output")
    ] = None,
    grammar: Annotated[
        str | None, Option(help="Unless for a run: the name grammar, such as german:word.", show_default="english")
    ] = None,
    text_field: TextField = None,
    id_field: IdField = None,
    encoding: Encoding = "utf-8",
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Find mentions in new text, with their offsets, class, score and pattern."""
    target = None if output == Path("-") else output
    with progress_bar() as progress:
        mentions = fstpattern.iter_mentions(
            patterns,
            list(map(Location, text)),
            grammar=grammar,
            text_field=text_field,
            id_field=id_field,
            encoding=encoding,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
        count = fstpattern.write_mentions(mentions, target or sys.stdout)
    if target:
        echo(f"Wrote {counted(count, 'mention')} to {target}.")


@app.command(epilog="Example: fstpattern draw run --class country --trigger exports -o exports.svg")
def draw(
    source: Annotated[Path, Argument(metavar=_SOURCE, help=_SOURCE_HELP)],
    output: Annotated[Path, Option("--output", "-o", help="An .svg, .png, .pdf or .dot file.")],
    label: Annotated[str | None, Option("--class", help="The class or relation.", show_default="the first")] = None,
    trigger: Annotated[str | None, Option(help="The trigger.", show_default="the best")] = None,
    show_pruned: Annotated[bool, Option("--show-pruned", help="Grey in what pruning removed.")] = False,
    max_arcs: Annotated[int, Option(help="Show this many of the strongest arcs.")] = DEFAULT_MAX_ARCS,
    encoding: Encoding = "utf-8",
) -> None:
    """Draw an automaton."""
    title = fstpattern.draw(
        source, output, label=label, trigger=trigger, show_pruned=show_pruned, max_arcs=max_arcs, encoding=encoding
    )
    echo(f'Drew "{one_line(title)}" in {output}.')


@app.command(epilog="Example: fstpattern export run --format att -o automata/")
def export(
    run: RunOrModel,
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    format: Annotated[str, Option(help="fst, att, far, brackets (one transducer for each class), or spacy.")] = "fst",
) -> None:
    """Write the automata for OpenFst and pynini, or the names for spaCy's EntityRuler."""
    paths = fstpattern.export(run, output, format=format)
    written = paths[0].name if format == "spacy" else f"{counted(len(paths), 'file')} and symbols.txt"
    echo(f"Wrote {written} to {output}.")
