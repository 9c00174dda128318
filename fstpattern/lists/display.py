"""A class's results as tables, for pandas and for notebooks."""

from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from er import notebook
from er.frames import Table
from fstpattern.errors import counted

if TYPE_CHECKING:
    from fstpattern.lists.results import Name, NameList, Pattern

_NAMES_SHOWN, _CLASSES_SHOWN, _NAMES_IN_LINE = 15, 30, 8
_EACH_SIDE = 35
_PATTERN_COLUMNS = ("pattern", "score", "seeds", "rivals", "count", "written", "precision")


def _names(names: "NameList") -> Table:
    rows = (
        (each.name, each.score, each.count, next(iter(each.patterns), ""), each.variant_of, each.name in names.accepted)
        for each in names.names
    )
    return Table(("name", "score", "count", "best_pattern", "variant_of", "accepted"), rows)


def pattern_table(patterns: Sequence["Pattern"]) -> Table:
    return Table(_PATTERN_COLUMNS, map(attrgetter(*_PATTERN_COLUMNS), patterns))


def _seeds(names: "NameList") -> Table:
    rows = (
        (each.name, each.count, "; ".join(each.ambiguous_with), "; ".join(each.spellings), each.closest)
        for each in names.seeds
    )
    return Table(("name", "count", "ambiguous_with", "found_as", "closest"), rows)


def _examples(names: "NameList") -> Table:
    rows = (
        (name.name, each.document, each.start, each.end, each.pattern, each.sentence)
        for name in names.names
        for each in name.examples
    )
    return Table(("name", "document", "start", "end", "pattern", "sentence"), rows)


TABLES = {
    "names": _names,
    "patterns": lambda names: pattern_table(names.patterns),
    "seeds": _seeds,
    "examples": _examples,
}


def list_html(names: "NameList") -> str:
    rows = ((each.name, each.score, each.count, next(iter(each.patterns), ""), _glimpse(each)) for each in names.names)
    sources = f"{counted(len(names.seeds), 'seed')} and {counted(len(names.patterns), 'pattern')}"
    facts = f"{counted(len(names.names), 'name')} from {sources}"
    table = Table(("name", "score", "mentions", "best pattern", "example"), rows)
    return notebook.block(notebook.title(names.label, facts), notebook.table(table, _NAMES_SHOWN, len(names.names)))


def _glimpse(name: "Name") -> str:
    """A few words on each side of its first example."""
    if not name.examples:
        return ""
    example = name.examples[0]
    before = (
        example.before if len(example.before) <= _EACH_SIDE else f"…{example.before[-_EACH_SIDE:].partition(' ')[2]}"
    )
    after = example.after if len(example.after) <= _EACH_SIDE else f"{example.after[:_EACH_SIDE].rpartition(' ')[0]}…"
    return before + example.text + after


def run_html(lists: Sequence["NameList"]) -> str:
    rows = (
        (
            each.label,
            len(each.names),
            len(each.seeds),
            len(each.patterns),
            ", ".join(name.name for name in each.names[:_NAMES_IN_LINE]),
        )
        for each in lists
    )
    table = Table(("class", "names", "seeds", "patterns", "best names"), rows)
    return notebook.block(notebook.table(table, _CLASSES_SHOWN, len(lists)))
