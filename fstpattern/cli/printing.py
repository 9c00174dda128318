"""Results as the user reads them, on standard output."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from typer import echo, style

from fstpattern.cli.terminal import one_line
from fstpattern.errors import counted, some_of

if TYPE_CHECKING:
    from fstpattern import Document, Example, Explanation, Grounds, NotListed, Run, Span

_PATTERNS_SHOWN = 15
_SEEDS_SHOWN = 3


def print_lists(run: Run, most: int) -> None:
    """The top of each list, with the score and the two best patterns of each name."""
    for label, each in run.items():
        found = sum(seed.count > 0 for seed in each.seeds)
        new = [name for name in each.names if name.name not in each.accepted]
        accepted = f", {counted(len(each.accepted), 'accepted name')}" * bool(each.accepted)
        summary = f"{counted(len(new), 'new name')} from {counted(found, 'seed')}{accepted}"
        echo(f"{style(one_line(label), bold=True)}: {summary} and {counted(len(each.patterns), 'pattern')}")
        shown = list(islice((name for name in new if not name.variant_of), most))
        width = max((len(name.name) for name in shown), default=0)
        for name in shown:
            patterns = style(one_line("  |  ".join(list(name.patterns)[:2])), dim=True)
            echo(f"  {_score(name.score):>4}  {one_line(name.name):<{width}}  {patterns}")
        ambiguous = [seed for seed in each.seeds if seed.ambiguous_with]
        for seed in ambiguous[:_SEEDS_SHOWN]:
            echo(f'  The seed "{one_line(seed.name)}" looks ambiguous with {one_line(some_of(seed.ambiguous_with))}.')
        if len(ambiguous) > _SEEDS_SHOWN:
            echo(f"  So do {len(ambiguous) - _SEEDS_SHOWN:,} more, which seeds.tsv marks.")
        echo()


def print_tagged(documents: Iterable[Document], run: Run) -> None:
    """Each text with its spans marked, and then the names among them that the run does not have."""
    listed = {name.name for each in run.values() for name in each.names}
    listed |= {seed.name for each in run.values() for seed in each.seeds}
    unlisted: list[str] = []
    for document in documents:
        echo(f"  {with_spans(document.text, document.spans)}")
        unlisted += (span.text for span in document.spans if span.text not in listed)
    echo(f"  In no list: {one_line(some_of(unlisted, 10))}.\n" if unlisted else "")


def with_spans(text: str, spans: Iterable[Span]) -> str:
    line, done = "", 0
    for span in spans:
        line += one_line(text[done : span.start]) + style(f"[{one_line(span.text)}]", bold=True)
        line, done = line + style(f"({one_line(span.label)})", dim=True), span.end
    return line + one_line(text[done:])


def print_explanations(explanations: Sequence[Explanation]) -> None:
    for number, (label, name, rank, scores, accepted) in enumerate(explanations):
        place = f"number {rank:,} in {label}" if rank else f"a seed of {label}"
        found = f"score {_score(name.score)}, {counted(name.count, 'mention')}"
        echo(f"{chr(10) * (number > 0)}{style(one_line(name.name), bold=True)}: {one_line(place)} ({found})")
        if accepted:
            echo("  You accepted it.")
        if name.variant_of:
            echo(f"  Another spelling of {one_line(name.variant_of)}.")
        if name.grounds:
            _print_grounds(name.grounds)
        print_patterns(name.patterns, scores)
        for example in name.examples:
            source = f"{example.document}, characters {example.start}-{example.end}: {example.pattern}"
            echo(f"\n  {highlighted(example)}")
            echo(style(f"    {one_line(source)}", dim=True))


def print_patterns(counts: Mapping[str, int], scores: Mapping[str, float]) -> None:
    if counts:
        echo(style("\n  weight  mentions  pattern", dim=True))
    for pattern, count in list(counts.items())[:_PATTERNS_SHOWN]:
        echo(f"  {scores.get(pattern, 0):>6g}  {count:>8,}  {one_line(pattern)}")
    if len(counts) > _PATTERNS_SHOWN:
        echo(f"  and {len(counts) - _PATTERNS_SHOWN:,} more")


def highlighted(example: Example) -> str:
    """The brackets mark the name where there is no bold."""
    marked = style(f"[{one_line(example.text)}]", bold=True)
    return f"{one_line(example.before)}{marked}{one_line(example.after)}"


def print_absence(name: str, absence: NotListed) -> None:
    echo(f"{style(one_line(name), bold=True)}: in no list")
    for label, reason in absence.reasons.items():
        echo(f"  {one_line(label)}: {one_line(reason)}")
    if absence.closest:
        echo(f"  Listed names that are spelled like it: {one_line(some_of(absence.closest))}")


def _print_grounds(grounds: Grounds) -> None:
    echo(f"  Most like the seeds {one_line(some_of(grounds.nearest_seeds))}.")
    echo(f"  Evidence: {', '.join(f'{view} {share:.0%}' for view, share in grounds.shares.items())}.")
    for reason, factor in grounds.factors.items():
        echo(f"  {'Raised' if factor > 1 else 'Lowered'} by a factor of {factor:g}: {one_line(reason)}.")


def _score(score: float) -> str:
    return f"{score:.2f}" if isinstance(score, float) else str(score)
