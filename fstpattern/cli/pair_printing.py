"""What a bootstrap found, as the user reads it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from typer import echo, style

from fstpattern.cli.printing import print_patterns, with_spans
from fstpattern.cli.terminal import one_line
from fstpattern.errors import counted, some_of

if TYPE_CHECKING:
    from fstpattern import Pair, PairExplanation, RelationModel

_PAIRS_SHOWN = 5


def print_pair_lists(model: RelationModel) -> None:
    for relation, own in zip(model.schema.relations, model.pair_lists.values(), strict=True):
        title = f"{style(one_line(own.label), bold=True)} ({one_line(some_of(map(' to '.join, relation.allowed), 3))})"
        used = sum(not seed.problem for seed in own.seeds)
        sources = f"{counted(used, 'seed')} and {counted(len(own.patterns), 'pattern')}"
        echo(f"{title}: {counted(len(own.pairs), 'new pair')} from {sources}")
        width = max((len(_names(pair)) for pair in own.pairs[:_PAIRS_SHOWN]), default=0)
        for pair in own.pairs[:_PAIRS_SHOWN]:
            echo(f"  {pair.score:.2f}  {_names(pair):<{width}}  {style(one_line(next(iter(pair.patterns))), dim=True)}")
        echo()


def print_pair_explanations(explanations: Sequence[PairExplanation]) -> None:
    for number, (label, pair, rank, scores) in enumerate(explanations[:_PAIRS_SHOWN]):
        place = one_line(f"number {rank:,} in {label}" if rank else f"a seed of {label}")
        found = (
            one_line(f"not used: {pair.problem}")
            if pair.problem
            else f"score {pair.score:.2f}, {counted(pair.count, 'mention')}"
        )
        echo(f"{chr(10) * (number > 0)}{style(_names(pair), bold=True)}: {place} ({found})")
        print_patterns(pair.patterns, scores)
        for document, start, text, spans, *_ in pair.evidence:
            echo(f"\n  {with_spans(text, spans)}")
            echo(style(one_line(f"    {document}, characters {start}-{start + len(text)}"), dim=True))
    if others := [_names(each.pair) for each in explanations[_PAIRS_SHOWN:]]:
        echo(f"\nAlso: {some_of(others, 20)}. Give both names to see one.")


def _names(pair: Pair) -> str:
    return one_line(f"{pair.first} -> {pair.second}")
