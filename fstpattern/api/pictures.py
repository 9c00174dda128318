"""Pictures of a run's automata, a pattern file, or any FST."""

from pathlib import Path

from fstpattern.api.opening import Bare, Patterns, open_patterns
from fstpattern.api.run import Run
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.drawing import FORMATS, render, to_dot
from fstpattern.automata.pattern_files import PatternFile
from fstpattern.automata.sizes import DEFAULT_MAX_ARCS, MOST_DRAWN_ARCS
from fstpattern.errors import InputError, check_range, some_of
from fstpattern.graph.pairs.results import PairLists
from fstpattern.storage.atomic import new_file
from fstpattern.text.locations import StrPath


def draw(
    source: Patterns,
    output: StrPath,
    *,
    label: str | None = None,
    trigger: str | None = None,
    show_pruned: bool = False,
    max_arcs: int = DEFAULT_MAX_ARCS,
    encoding: str = "utf-8",
) -> str:
    """Draw an automaton to an `.svg`, `.png`, `.pdf` or `.dot` file, and return the picture's title.

    In a run or a bootstrapped model, `label` and `trigger` choose the automaton; by default it is the first class's
    best. In a pattern file, `label` chooses the class.
    """
    path = Path(output)
    if (format := path.suffix.lower()[1:]) not in FORMATS:
        raise InputError(f"{path}: the name must end in one of {some_of(f'.{known}' for known in FORMATS)}.")
    check_range("max_arcs", max_arcs, 1, MOST_DRAWN_ARCS)
    opened = open_patterns(source, encoding)
    if isinstance(opened, Run | PairLists):
        opened = Bare.of(_choose(opened, label, trigger))
    elif isinstance(opened, PatternFile):
        opened = _choose_written(opened, label, trigger)
    elif label or trigger:
        raise InputError("--class and --trigger choose within a run, but this is a single automaton.")
    fst, title, _, unpruned = opened
    if show_pruned and not unpruned:
        raise InputError("Only a run's own automata know what pruning removed. Leave out --show-pruned.")
    picture = render(to_dot(fst, title, max_arcs, unpruned if show_pruned else None), format)
    with new_file(path) as draft:
        draft.write_bytes(picture)
    return title


def _choose_written(file: PatternFile, label: str | None, trigger: str | None) -> Bare:
    if trigger:
        raise InputError("Written patterns have no triggers. Leave out --trigger.")
    classes = file.classes()
    label = label or next(iter(classes))
    if label not in classes:
        raise InputError(f'{file.path} has no class "{label}". It has: {some_of(classes, 20)}.')
    return Bare(classes[label].fst, f"{label}: {file.path.name}", label)


def _choose(run: Run | PairLists, label: str | None, trigger: str | None) -> Automaton:
    automata = [item for each in ([run[label]] if label else run.values()) for item in each.automata.items()]
    for word, automaton in automata:
        if trigger in (None, word):
            return automaton
    where = f'"{label}"' if label else "The run"
    if not automata:
        raise InputError(f"{where} has no automata, because no induced pattern was kept.")
    known = some_of(dict.fromkeys(word for word, _ in automata), 12)
    raise InputError(f'{where} has no trigger "{trigger}". It has: {known}.')
