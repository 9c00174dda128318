"""The table of what a user decided about names. docs/reviewing.md describes it."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from fstpattern.errors import InputError
from fstpattern.storage.atomic import new_file
from fstpattern.storage.decoding import read_text
from fstpattern.storage.tables import header_in, read_own_text, save_table, without_comments
from fstpattern.text.name_lists import class_key
from fstpattern.text.words import fold

SEED, ACCEPT, REJECT, UNDECIDED = "seed", "accept", "reject", ""
_VERDICTS = {word: word for word in (SEED, ACCEPT, REJECT, UNDECIDED)} | {"accepted": ACCEPT, "rejected": REJECT}
_COLUMNS = ("class", "name", "decision")


class Decision(NamedTuple):
    label: str
    name: str
    verdict: str
    """`SEED`, `ACCEPT` or `REJECT`. `UNDECIDED` takes back an older decision."""
    cells: Mapping[str, str] = {}
    """The row's other cells by column: an `id`, or the user's own notes."""

    @property
    def key(self) -> tuple[str, str]:
        return self.label, self.name


class Decisions:
    """One decision for each name of a class. Of two that are given, the later stands, and keeps the other's notes."""

    def __init__(self, rows: Iterable[Decision] = ()) -> None:
        self._rows: dict[tuple[str, str], Decision] = {}
        for row in rows:
            older = self._rows.get(key := row.key)
            self._rows[key] = row._replace(cells={**older.cells, **row.cells}) if older else row

    def __iter__(self) -> Iterator[Decision]:
        return iter(self._rows.values())

    def __len__(self) -> int:
        return len(self._rows)

    def __or__(self, later: Iterable[Decision]) -> "Decisions":
        return Decisions([*self, *later])

    def verdict(self, label: str, name: str) -> str:
        row = self._rows.get((label, name))
        return row.verdict if row else UNDECIDED

    def of_class(self, label: str) -> list[Decision]:
        return [row for row in self if row.label == label and row.verdict]

    def for_classes(self, labels: Iterable[str]) -> "Decisions":
        """With each class spelled as in `labels`, where it differs only as typing slips do."""
        exact = {fold(label): label for label in labels}
        loose = {class_key(folded): label for folded, label in exact.items()}
        typed = {row.label for row in self}
        usual = {label: exact.get(fold(label)) or loose.get(class_key(fold(label)), label) for label in typed}
        return Decisions(row._replace(label=usual[row.label]) for row in self)

    def write(self, path: Path) -> None:
        rows = [row for row in self if row.verdict or row.cells]
        others = list(dict.fromkeys(column for row in rows for column in row.cells))
        with new_file(path) as draft:
            cells = ((*row[:3], *(row.cells.get(column, "") for column in others)) for row in rows)
            save_table(draft, [*_COLUMNS, *others], cells)


def read_decisions(file: Path, encoding: str = "utf-8") -> Decisions | None:
    """None if the file is some other list or table. UTF-8 comes first: `encoding` may be meant for the text alone."""
    try:
        text = read_text(file)
    except InputError:
        text = read_text(file, encoding)
    if header_in(text, ["name", "decision"]):
        return parse_decisions(text, file)
    _check_no_verdicts(without_comments(text), file)
    return None


def parse_decisions(text: str, file: Path) -> Decisions:
    others = _other_columns(text)
    rows, lines = [], {}
    for line, cells in read_own_text(text, str(file), _COLUMNS, others):
        label, name, word = map(fold, cells[:3])
        verdict = _VERDICTS.get(word.casefold())
        is_header = (label.casefold(), name.casefold(), word.casefold()) == _COLUMNS  # Of a table with other notes.
        if is_header or not name or (label.startswith("#") and not verdict):
            continue
        if verdict is None:
            raise InputError(f'{file}, line {line}: "{word}" is no decision. Write seed, accept or reject.')
        if not label:
            raise InputError(f'{file}, line {line}: "{name}" has no class. Fill in every row.')
        row = Decision(label, name, verdict, {key: cell for key, cell in zip(others, cells[3:], strict=True) if cell})
        if verdict:
            lines[row.key, verdict == REJECT] = line
            if opposite := lines.get((row.key, verdict != REJECT)):
                raise InputError(f'{file}, lines {opposite} and {line}: "{name}" is both in and out. Delete one.')
        rows.append(row)
    return Decisions(rows) | (row for row in rows if row.verdict)  # Within a table, an empty cell takes nothing back.


def _other_columns(text: str) -> list[str]:
    header = header_in(text, ["class", "name"])
    return [column for column in header if column and column not in _COLUMNS and header.count(column) == 1]


def _check_no_verdicts(text: str, file: Path) -> None:
    """Under another heading, decisions would go unseen, and the rejected names would pass for seeds."""
    if others := _other_columns(text):
        rows = [cells[2:] for _, cells in read_own_text(text, str(file), _COLUMNS[:2], others)]
        for column, cells in zip(others, zip(*rows, strict=True), strict=False):
            verdicts = {_VERDICTS.get(cell.casefold()) for cell in cells}
            if REJECT in verdicts and None not in verdicts:
                raise InputError(f'{file}: the column "{column}" holds decisions. Call it "decision".')
