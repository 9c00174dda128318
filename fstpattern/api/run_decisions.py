"""The table of decisions in a run's folder. It is the user's file: no checksum covers it, and no save loses it."""

import os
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
    read_decisions,
    remarks_in,
)
from fstpattern.lists.results import NameList
from fstpattern.storage.atomic import new_file
from fstpattern.storage.manifest import RUN, Manifest
from fstpattern.storage.sheets import WINDOWS_CODEC, open_edited, open_sheets
from fstpattern.storage.tables import read_names_table, save_table
from fstpattern.text.locations import StrPath
from fstpattern.text.tokenized import split_phrases
from fstpattern.text.word_filter import WordFilter
from fstpattern.text.words import fold

DECISIONS, ASKED, SEEDS = "decisions.tsv", "asked.tsv", "seeds.tsv"
WORDS = "learned/words.filter"
_STATES = {SEED: "now a seed", ACCEPT: "now accepted", REJECT: "now rejected", UNDECIDED: "undecided again"}


def read_run_decisions(folder: Path) -> Decisions:
    """The rows for the run's own seeds are there to be given to `expand`, and decide nothing.

    Any other name that is marked as a seed counts as accepted.
    """
    path = folder / DECISIONS
    if not path.exists():
        return Decisions()
    manifest, (sheet, codec) = Manifest.read(folder, RUN), open_edited(path)
    table = read_decisions(sheet) if any(map(str.strip, sheet.lines)) else Decisions()
    if codec == WINDOWS_CODEC:
        _check_not_garbled(table, words_of_run(manifest), path)
    is_known = manifest.is_unchanged(SEEDS)
    seeds = Decisions(Decision(fold(label), name, SEED) for label, name in (_named(folder / SEEDS) if is_known else ()))

    def settled(row: Decision) -> Decision:
        if row.verdict != SEED:
            return row
        return row._replace(verdict=ACCEPT if is_known and not seeds.verdict(*row.key) else UNDECIDED)

    return Decisions(map(settled, table.for_classes({row.label for row in seeds})))


def words_of_run(manifest: Manifest) -> WordFilter:
    return WordFilter(manifest.verified(WORDS).read_bytes() if WORDS in manifest.checksums else b"")


def read_earlier_decisions(source: StrPath | None, encoding: str) -> Decisions:
    """From a run's folder, or from a table."""
    if source is None:
        return Decisions()
    if isinstance(source, str | os.PathLike) and not (path := Path(source).expanduser()).is_file():
        return read_run_decisions(Manifest.read(path, RUN).folder)
    return Decisions(row for sheet in open_sheets(source, "decisions", encoding) for row in read_decisions(sheet))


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
    with_seeds(decisions, lists).write(folder / DECISIONS, remarks_of(folder))
    return decisions


def remarks_of(folder: Path) -> list[str]:
    return remarks_in(open_edited(folder / DECISIONS)[0]) if (folder / DECISIONS).exists() else []


def read_asked(folder: Path) -> set[tuple[str, str]]:
    """The class and name of each question that a review had an answer to. One with no decision was skipped."""
    return set(_named(folder / ASKED)) if (folder / ASKED).exists() else set()


def record_asked(folder: Path, key: tuple[str, str], is_asked: bool) -> set[tuple[str, str]]:
    asked = read_asked(folder) | {key} if is_asked else read_asked(folder) - {key}
    with new_file(folder / ASKED, is_ours=True) as draft:
        save_table(draft, ["class", "name"], sorted(asked))
    return asked


def _named(path: Path) -> list[tuple[str, str]]:
    sheet, _ = open_edited(path)
    return [
        (cells["class"], cells["name"]) for _, cells in read_names_table(sheet.lines, sheet.name, ["class", "name"])
    ]


def _check_not_garbled(table: Decisions, words: WordFilter, path: Path) -> None:
    """A spreadsheet's code page is taken for the western one only if the names then are those of the text."""
    names = [row.name for row in table if not row.name.isascii() or "?" in row.name]
    for name, phrase in zip(names, split_phrases(names), strict=True):
        if "?" in name or not words.bits or words.lacks(phrase):
            raise InputError(f'{path}: not UTF-8 text, and "{name}" may be garbled. Save it again as CSV UTF-8.')
