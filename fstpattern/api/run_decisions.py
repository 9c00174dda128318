"""The table of decisions in a run's folder. It is the user's file: no checksum covers it, and no save loses it."""

from collections.abc import Sequence
from pathlib import Path

from fstpattern.errors import InputError, some_of, warn
from fstpattern.lists.decisions import (
    ACCEPT,
    REJECT,
    SEED,
    UNDECIDED,
    Decision,
    Decisions,
    parse_decisions,
    read_decisions,
)
from fstpattern.lists.results import NameList
from fstpattern.storage.atomic import new_file
from fstpattern.storage.decoding import read_text
from fstpattern.storage.manifest import RUN, Manifest
from fstpattern.storage.tables import read_own_table, save_table
from fstpattern.text.locations import StrPath
from fstpattern.text.words import fold

DECISIONS, ASKED, SEEDS = "decisions.tsv", "asked.tsv", "seeds.tsv"
_STATES = {SEED: "now a seed", ACCEPT: "now accepted", REJECT: "now rejected", UNDECIDED: "undecided again"}


def read_run_decisions(folder: Path) -> Decisions:
    """The rows for the run's own seeds are there to be given to `expand`, and decide nothing.

    Any other name that is marked as a seed counts as accepted.
    """
    path = folder / DECISIONS
    if not path.exists():
        return Decisions()
    try:
        text = read_text(path)
    except InputError:
        raise InputError(f"{path}: not UTF-8 text. Save it again as UTF-8.") from None
    table = parse_decisions(text, path) if text.strip() else Decisions()
    is_known = Manifest.read(folder, RUN).is_unchanged(SEEDS)
    seeds = Decisions(
        Decision(fold(label), name, SEED)
        for _, (label, name) in (read_own_table(folder / SEEDS, ["class", "name"]) if is_known else ())
    )

    def settled(row: Decision) -> Decision:
        if row.verdict != SEED:
            return row
        return row._replace(verdict=ACCEPT if is_known and not seeds.verdict(*row.key) else UNDECIDED)

    return Decisions(map(settled, table.for_classes({row.label for row in seeds})))


def read_earlier_decisions(source: StrPath | None, encoding: str) -> Decisions:
    """From a run's folder, or from a table."""
    if source is None:
        return Decisions()
    path = Path(source).expanduser()
    if not path.is_file():
        return read_run_decisions(Manifest.read(path, RUN).folder)
    if (table := read_decisions(path, encoding)) is None:
        raise InputError(f'{path}: no header row names "class", "name" and "decision".')
    return table


def merged_decisions(folder: Path, lists: Sequence[NameList], own: Decisions, given: Decisions) -> Decisions:
    """For a run that is to replace the one in `folder`. It warns of each answer there that gives way."""
    labels = [each.label for each in lists]
    there = read_run_decisions(folder).for_classes(labels)
    changed = [
        f'"{row.name}" is {_STATES[row.verdict]} ({row.label})'
        for row in given
        if (older := there.verdict(*row.key)) and older != row.verdict and (older, row.verdict) != (ACCEPT, SEED)
    ]
    if changed:
        warn(f"What you gave overrules older answers in {folder / DECISIONS}: {some_of(changed, 10)}.")
    merged = own | (row for row in there if row.verdict or not own.verdict(*row.key)) | given
    rows = (row._replace(verdict=UNDECIDED) if row.verdict == SEED else row for row in merged)
    return Decisions(row for row in rows if row.verdict or row.cells)


def with_seeds(decisions: Decisions, lists: Sequence[NameList]) -> Decisions:
    """The table to write, which `expand` can then take for its seeds."""
    seeds = [
        Decision(each.label, seed.name, SEED, {"id": each.ids[seed.name]} if seed.name in each.ids else {})
        for each in lists
        for seed in each.seeds
    ]
    return Decisions(seeds) | decisions | (row for row in seeds if decisions.verdict(*row.key) != REJECT)


def record_decision(folder: Path, lists: Sequence[NameList], decision: Decision) -> Decisions:
    """Return all the decisions. The table is read afresh, since another review or an editor may have changed it."""
    decisions = read_run_decisions(folder).for_classes(each.label for each in lists) | [decision]
    with_seeds(decisions, lists).write(folder / DECISIONS)
    return decisions


def read_asked(folder: Path) -> set[tuple[str, str]]:
    """The class and name of each question that a review had an answer to. One with no decision was skipped."""
    rows = read_own_table(folder / ASKED, ["class", "name"]) if (folder / ASKED).exists() else ()
    return {(label, name) for _, (label, name) in rows}


def record_asked(folder: Path, key: tuple[str, str], is_asked: bool) -> set[tuple[str, str]]:
    asked = read_asked(folder) | {key} if is_asked else read_asked(folder) - {key}
    with new_file(folder / ASKED) as draft:
        save_table(draft, ["class", "name"], sorted(asked))
    return asked
