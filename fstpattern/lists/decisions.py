"""The table of what a user decided about names. docs/reviewing.md describes it."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from fstpattern.errors import InputError, holding_warnings
from fstpattern.storage.atomic import new_file
from fstpattern.storage.delimited import is_comment
from fstpattern.storage.sheets import Sheet
from fstpattern.storage.tables import find_header, no_header, read_names_table, write_table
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

    def write(self, path: Path, remarks: Iterable[str] = ()) -> None:
        rows = [row for row in self if row.verdict or row.cells]
        others = list(dict.fromkeys(column for row in rows for column in row.cells))
        with (
            new_file(path, is_ours=True) as draft,
            draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
        ):
            file.writelines(remarks)
            cells = ((*row[:3], *(row.cells.get(column, "") for column in others)) for row in rows)
            write_table(file, [*_COLUMNS, *others], cells)


def is_decisions(sheet: Sheet) -> bool:
    """Under another heading, decisions would go unseen, and the rejected names would pass for seeds."""
    if find_header(sheet.lines, _COLUMNS[1:]):
        return True
    header = find_header(sheet.lines, _COLUMNS[:2])
    if header and len(header.headings) > len(_COLUMNS[:2]):
        with holding_warnings():  # Reading it as seeds will give them.
            rows = [cells for _, cells in read_names_table(sheet.lines, sheet.name, _COLUMNS[:2], header)]
        for column in {column: None for cells in rows for column in cells if column not in _COLUMNS}:
            verdicts = {_VERDICTS.get(cells.get(column, "").casefold()) for cells in rows}
            if REJECT in verdicts and None not in verdicts:
                raise InputError(f'{sheet.name}: the column "{column}" holds decisions. Call it "decision".')
    return False


def read_decisions(sheet: Sheet) -> Decisions:
    rows, places, lines = [], [], {}
    if not (header := find_header(sheet.lines, _COLUMNS)):
        raise no_header(sheet.lines, sheet.name, _COLUMNS)
    for line, typed in enumerate(sheet.lines[: header.line - 1], 1):
        if not is_comment(typed) and typed.casefold().split()[-1:] in ([ACCEPT], [REJECT]):
            raise InputError(f"{sheet.name}, line {line}: a decision above the header. Move the header to the top.")
    for line, cells in read_names_table(sheet.lines, sheet.name, _COLUMNS[:2], header, ["decision", "id"]):
        label, name, word = (fold(cells.pop(column, "")) for column in _COLUMNS)
        places.append((place := f"{sheet.name}, line {line}", label, name))
        if (verdict := _VERDICTS.get(word.casefold())) is None:
            raise InputError(f'{place}: "{word}" is no decision. Write seed, accept or reject.')
        if not verdict and (last := name.split()[-1:]) and last[0] in _VERDICTS and last[0] != SEED:
            raise InputError(f'{place}: "{name}" has its decision in the same cell. Part the two as the header does.')
        if verdict and not name:
            raise InputError(f'{place}: "{word}" has no name. Fill in every row.')
        row = Decision(label, name, verdict, {column: cell for column, cell in cells.items() if cell})
        if verdict:
            lines[row.key, verdict == REJECT] = line
            if opposite := lines.get((row.key, verdict != REJECT)):
                both = f"{sheet.name}, lines {opposite} and {line}"
                raise InputError(f'{both}: "{name}" is both in and out. Delete one.')
        rows += [row] * bool(name)
    check_classes(places)
    return Decisions(rows) | (row for row in rows if row.verdict)  # Within a table, an empty cell takes nothing back.


def remarks_in(sheet: Sheet) -> list[str]:
    """A table's title and comments, each as a comment, so that to write the table again loses none."""
    if not (header := find_header(sheet.lines, _COLUMNS)):
        return []
    rows = (row for row in header.dialect.rows(sheet.lines, sheet.name) if row.filled)
    remarks = (row for row in rows if row.line < header.line or is_comment(row.cells[0]))
    texts = (row.source[0] if is_comment(row.source[0]) else " ".join(row.cells) for row in remarks)
    return [f"# {' '.join(text.lstrip('# ').split())}\n" for text in texts if not text.startswith(("sep=", "```"))]


def check_classes(rows: Iterable[tuple[str, str, str]]) -> None:
    """Of each row's place, class and name. A class that has no name on any row may be a name in the wrong cell."""
    rows = list(rows)
    labels = {class_key(label) for _, label, name in rows if name}
    for place, label, name in rows:
        if name and not label:
            raise InputError(f'{place}: "{name}" has no class. Fill in every row.')
        if label.startswith("#") and (not name or class_key(label.lstrip("#")) in labels):
            raise InputError(f'{place}: "{label}" may be a class or a comment. A comment has a space after its "#".')
        if label and class_key(label) not in labels:
            raise InputError(f'{place}: "{label:.50}" stands where a class does, with no name. Fill in every row.')
