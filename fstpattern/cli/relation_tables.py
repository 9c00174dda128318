"""Cross-validation's results, as the report's tables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from typer import echo, style

from fstpattern.cli.terminal import one_line
from fstpattern.errors import counted

if TYPE_CHECKING:
    from er.evaluation import Crossvalidation, Spread


def print_by_label(results: Mapping[str, Crossvalidation]) -> None:
    from er.evaluation import BY_LABEL

    schema = next(iter(results.values())).schema
    for kind, labels in (("entity", schema.entities), ("relation", schema.relation_labels)):
        rows = [
            [label, method, *(_cell(result[kind, label, measure]) for measure in BY_LABEL)]
            for label in labels
            for method, result in results.items()
        ]
        _print_table([kind, "method", *BY_LABEL], rows)


def print_summary(results: Mapping[str, Crossvalidation]) -> None:
    from er.evaluation import SUMMARY

    (baseline, first), *others = results.items()
    _print_table(["", *SUMMARY], [[name, *(_cell(each[m], True) for m in SUMMARY)] for name, each in results.items()])
    if others:
        leads = [[name, *(_lead(*each.lead_over(first, measure)) for measure in SUMMARY)] for name, each in others]
        _print_table([f"against {baseline}", *SUMMARY], leads)
    shuffles = len(first.shuffles)
    spread = "± is the standard deviation over folds" + (", and (±) that over shuffles" if shuffles > 1 else "")
    echo(f"Means over {counted(len(first.shuffles[0]), 'fold')} and {counted(shuffles, 'shuffle')}. {spread}.")
    echo("The mean F1 is over all labels, that of unrelated pairs included. A whole sentence has every label right.")
    if others:
        echo("A difference has its standard error, and * if it is more than twice that.")


def _cell(spread: Spread | None, with_shuffles: bool = False) -> str:
    if spread is None:
        return "-"
    over_shuffles = f" (±{spread.over_shuffles:.3f})" if with_shuffles and spread.over_shuffles is not None else ""
    return f"{spread.mean:.3f} ±{spread.over_folds:.3f}{over_shuffles}"


def _lead(difference: float, error: float) -> str:
    return f"{difference:+.3f} ±{error:.3f}{' *' if abs(difference) > 2 * error else ''}"


def _print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    cells = [[one_line(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        echo(line if number else style(line, bold=True))
    echo()
