"""Read the example pairs."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from fstpattern.automata.slots import label_key
from fstpattern.errors import InputError, some_of
from fstpattern.storage.delimited import Row, usual_dialect
from fstpattern.storage.sheets import Sheet, open_sheets, without_notes
from fstpattern.storage.tables import Header, check_title, filled_rows, find_header, read_names_table
from fstpattern.text.locations import StrPath
from fstpattern.text.name_files import stands_out
from fstpattern.text.words import fold

PairSource: TypeAlias = StrPath | Mapping[str, Iterable[tuple[str, str]]]
"""A table or DataFrame of relation, first name and second name, or a dict from each relation to its pairs."""
Examples: TypeAlias = dict[str, list[tuple[str, str]]]
_Pair: TypeAlias = tuple[str, str, str, str]
"""Its place, its relation and its two names."""

_COLUMNS = ("relation", "first", "second")
_ENDS = (("first", "second"), ("head", "tail"), ("subject", "object"), ("source", "target"))
_WAY_OUT = 'Add a header row that says which column is "relation", which "first" and which "second".'


def read_pairs(source: PairSource, encoding: str = "utf-8") -> Examples:
    """Relations in alphabetical order, each in its commonest spelling and with its distinct pairs."""
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    pairs: defaultdict[str, dict[tuple[str, str], None]] = defaultdict(dict)
    sheets = [] if isinstance(source, Mapping) else without_notes(open_sheets(source, "pairs", encoding), _COLUMNS[:1])
    for place, *cells in _given(source) if isinstance(source, Mapping) else (p for s in sheets for p in _pairs_in(s)):
        relation, first, second = map(fold, cells)
        if not (relation and first and second):
            raise InputError(f"{place}: a pair needs a relation and two names. Fill in every cell.")
        labels[label_key(relation)][relation] += 1
        pairs[label_key(relation)][first, second] = None
    if not pairs:
        raise InputError(f"{source if isinstance(source, str | os.PathLike) else 'The pairs'}: no pairs are given.")
    return {labels[key].most_common(1)[0][0]: list(own) for key, own in sorted(pairs.items())}


def _given(source: Mapping[str, Iterable[tuple[str, str]]]) -> Iterator[_Pair]:
    for relation, pairs in source.items():
        for pair in pairs:
            if not isinstance(pair, tuple | list) or len(pair) != 2 or not all(isinstance(each, str) for each in pair):
                raise InputError(
                    f'The pairs of "{relation}" must each be two names, as ("Peru", "Lima"), not {pair!r}.'
                )
            yield f'The pairs of "{relation}"', relation, *pair


def _pairs_in(sheet: Sheet) -> Iterator[_Pair]:
    """A table with no column of relations, such as a model's own, is named after its relation."""
    header = find_header(sheet.lines, _COLUMNS) or find_header(sheet.lines, _COLUMNS[:1])
    columns: Sequence[str]
    if header and len(header.named) > 2:
        columns = ["relation", *_ends_in(header, sheet)]
    elif (header := find_header(sheet.lines, _COLUMNS[1:])) and sheet.stem:
        columns = _COLUMNS[1:]
        if len(header.named) > 2 and "score" not in header.named:
            raise InputError(f'{sheet.name}, line {header.line}: no column is called "relation". {_WAY_OUT}')
    else:
        sheet, header = _by_position(sheet)
        columns = _COLUMNS
    for line, cells in read_names_table(sheet.lines, sheet.name, columns, header):
        yield f"{sheet.name}, line {line}", cells.get("relation", sheet.stem), cells[columns[-2]], cells[columns[-1]]


def _ends_in(header: Header, sheet: Sheet) -> Sequence[str]:
    """The headings of the two names: a usual pair, or else the only two others, in their order."""
    others = [heading for heading in header.named if heading != "relation"]
    for ends in _ENDS:
        found = [
            [each for each in others if each == end] or [each for each in others if each.startswith(end)]
            for end in ends
        ]
        if list(map(len, found)) == [1, 1]:
            return found[0] + found[1]
    if len(others) > 2:
        raise InputError(f"{sheet.name}, line {header.line}: any two of {some_of(others)} may be the names. {_WAY_OUT}")
    return others


def _by_position(sheet: Sheet) -> tuple[Sheet, Header]:
    """The sheet without its title, and the header that it lacks: the relation comes first, and then its names."""
    dialect = usual_dialect(sheet.lines)
    rows = filled_rows(sheet.lines, sheet.name, dialect) if dialect else []
    if not dialect or not (top := next((row for row in rows if row.filled > 2), None)):
        raise InputError(f"{sheet.name}: no row has three cells. Write a relation and two names on each.")
    above = list(dialect.rows(sheet.lines[: top.line - 1], sheet.name))
    check_title(
        above, Header(top.line, dialect._replace(is_spaced=False), []), sheet.name, lambda c: sum(map(bool, c)) > 1
    )
    margin = next(place for place, cell in enumerate(top.cells) if cell)
    _check_order(
        sheet, [row._replace(cells=row.cells[margin:]) for row in rows if row.line >= top.line and row.filled > 2]
    )
    headings = [*[""] * margin, *_COLUMNS]
    return sheet._replace(lines=["\n"] * (top.line - 1) + list(sheet.lines[top.line - 1 :])), Header(
        0, dialect, headings
    )


def _check_order(sheet: Sheet, rows: Sequence[Row]) -> None:
    """Relations are written unlike names, or else they come again more often."""
    columns = list(zip(*(row.cells for row in rows), strict=False))[: len(_COLUMNS)]
    place = f"{sheet.name}, line {rows[0].line}"
    if sheet.has_header or (len(rows) > 1 and columns[0].count(columns[0][0]) == 1 and _is_headed(columns)):
        raise InputError(f'{place}: "{", ".join(rows[0].cells):.60}" may be a header or a pair. {_WAY_OUT}')
    relations, *names = ((all(map(_is_capitalised, column)), len(set(map(label_key, column)))) for column in columns)
    if relations >= min(names) or not all(any(map(str.isalpha, cell)) for cell in columns[0]):
        raise InputError(f"{place}: the first column does not look like relations. {_WAY_OUT}")


def _is_headed(columns: Sequence[Sequence[str]]) -> bool:
    (relation, *relations), *names = columns
    is_usual = (names[0][0].casefold(), names[1][0].casefold()) in _ENDS
    is_unlike = _is_capitalised(relation) and not any(map(_is_capitalised, relations))
    return is_usual or is_unlike or all(stands_out(heading, cells) for heading, *cells in names)


def _is_capitalised(cell: str) -> bool:
    """As a name is, and as neither "works_for" nor "WORKS_FOR" is."""
    return cell[:1].isupper() and "_" not in cell
