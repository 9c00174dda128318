"""A run's page: its names with their evidence, its seeds, patterns and automata, and the user's decisions."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fstpattern.automata.automaton import Automaton
from fstpattern.errors import some_of
from fstpattern.lists.results import Name, NameList
from fstpattern.report.page import write_page
from fstpattern.text.locations import StrPath

_HEAVIEST = 99.0
"""JSON has no infinity, and an arc of this weight is as good as impossible."""


def write_run_page(path: StrPath, lists: Sequence[NameList], settings: Mapping[str, Any]) -> None:
    """The same lists give the same bytes. `templates/run.js` reads the rows that are made here."""
    details: list[object] = []
    classes = [_class_summary(each, details) for each in lists]
    write_page(
        Path(path),
        "run",
        ("automaton", "decisions", "names"),
        classes,
        details,
        title=some_of((each.label for each in lists), 3),
        options=_options(settings),
    )


def _class_summary(names: NameList, details: list[object]) -> dict[str, object]:
    """What the tables show. A row that has more to tell starts with the place of that in `details`."""

    def kept(detail: object) -> int:
        details.append(detail)
        return len(details) - 1

    seeds = {seed.name for seed in names.seeds}
    return {
        "label": names.label,
        "names": [(kept(_evidence(name)), name.name, name.score, name.count, name.variant_of) for name in names.names],
        "seeds": [
            (kept(_evidence(seed.evidence)), seed.name, seed.count, seed.spellings, seed.ambiguous_with, seed.closest)
            for seed in names.seeds
        ],
        "patterns": [
            (each.pattern, each.score, each.seeds, each.rivals, each.count, each.precision) for each in names.patterns
        ],
        "automata": [
            (kept(_arcs(each)), trigger, len(each.pruned.final_weights), len(each.pruned.arcs))
            for trigger, each in names.automata.items()
        ],
        "accepted": sorted(names.accepted - seeds),
        "rejected": sorted(names.rejected - seeds),
        "typed": sorted(names.decided.items()),
        "ids": sorted((form, id) for name, id in names.ids.items() for form in names.decided.get(name, [name])),
    }


def _evidence(name: Name | None) -> object:
    if name is None:
        return (), (), None
    examples = [
        (str(each.document), each.start, each.end, each.before, each.text, each.after, each.pattern)
        for each in name.examples
    ]
    grounds = name.grounds and (
        name.grounds.nearest_seeds,
        [*name.grounds.shares.items()],
        [*name.grounds.factors.items()],
    )
    return [*name.patterns.items()], examples, grounds


def _arcs(automaton: Automaton) -> object:
    """The browser lays an automaton out when it is chosen. Graphviz would take seconds over all of a run's."""
    start, arcs, final_weights = automaton.pruned
    return (
        start,
        [(source, target, word, _finite(weight)) for source, target, word, _, weight in arcs],
        [(state, _finite(weight)) for state, weight in enumerate(final_weights) if weight != math.inf],
    )


def _finite(weight: float) -> float:
    return round(weight, 3) if abs(weight) < _HEAVIEST else math.copysign(_HEAVIEST, weight)


def _options(settings: Mapping[str, Any]) -> list[str]:
    """Those that the next round needs, to be like this one."""
    method = ["--method paper"] if settings.get("method") == "paper" else []
    return [*method, f"--top {settings['top']}"] if settings.get("top") else method
