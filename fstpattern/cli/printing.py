"""Results as the user reads them, on standard output."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from typer import echo, style

from fstpattern.cli.terminal import one_line
from fstpattern.errors import counted, some_of

if TYPE_CHECKING:
    from fstpattern import Explanation, Run

_PATTERNS_SHOWN = 15


def print_lists(run: Run, most: int) -> None:
    """The top of each list, with the score and the two best patterns of each name."""
    for label, each in run.items():
        found = sum(seed.count > 0 for seed in each.seeds)
        summary = f"{counted(len(each.names), 'new name')} from {counted(found, 'seed')}"
        echo(f"{style(one_line(label), bold=True)}: {summary} and {counted(len(each.patterns), 'pattern')}")
        width = max((len(name.name) for name in each.names[:most]), default=0)
        for name in each.names[:most]:
            patterns = style(one_line("  |  ".join(list(name.patterns)[:2])), dim=True)
            echo(f"  {name.score:>3g}  {one_line(name.name):<{width}}  {patterns}")
        if ambiguous := [seed.name for seed in each.seeds if seed.ambiguous_with]:
            echo(f"  Seeds that look ambiguous: {one_line(some_of(ambiguous))}")
        echo()


def print_explanations(explanations: Sequence[Explanation]) -> None:
    for number, (label, name, rank, scores) in enumerate(explanations):
        place = f"number {rank:,} in {label}" if rank else f"a seed of {label}"
        found = f"{counted(len(name.patterns), 'pattern')}, {counted(name.count, 'mention')}"
        echo(f"{chr(10) * (number > 0)}{style(one_line(name.name), bold=True)}: {one_line(place)} ({found})")
        if name.patterns:
            echo(style("\n  score  mentions  pattern", dim=True))
        for pattern, count in list(name.patterns.items())[:_PATTERNS_SHOWN]:
            echo(f"  {scores.get(pattern, 0):>5g}  {count:>8,}  {one_line(pattern)}")
        if len(name.patterns) > _PATTERNS_SHOWN:
            echo(f"  and {len(name.patterns) - _PATTERNS_SHOWN:,} more")
        for example in name.examples:
            marked = style(f"[{one_line(example.text)}]", bold=True)
            source = f"{example.document}, characters {example.start}-{example.end}: {example.pattern}"
            echo(f"\n  {one_line(example.before)}{marked}{one_line(example.after)}")
            echo(style(f"    {one_line(source)}", dim=True))
