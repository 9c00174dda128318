"""A run's lists and patterns, read back after a spreadsheet has saved them in its own encoding and numbers."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from fstpattern.automata.symbols import EPSILON, SLOT, typed_symbol
from fstpattern.errors import InputError
from fstpattern.lists.results import Name, Pattern
from fstpattern.storage.sheets import WINDOWS_CODEC, open_edited
from fstpattern.storage.tables import read_names_table
from fstpattern.text.words import fold

_LARGEST_NUMBER = 1e15
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,'’\s]\d{3})+")


def read_list(path: Path, evidence: Mapping[str, Name]) -> list[Name]:
    """`evidence` has the names that were written."""
    names = []
    for place, name, cells in _rows(path, "name", evidence):
        known = evidence.get(name) or evidence.get(fold(name)) or Name(fold(name), 0, 0, {}, [])
        number = _number(cells.get("score", ""), known.score, place)
        if name:
            names.append(known if number == known.score else replace(known, score=number))
    return names


def read_patterns(path: Path, written: Collection[str]) -> list[Pattern]:
    patterns = []
    for place, text, cells in _rows(path, "pattern", written):
        symbols = [typed_symbol(symbol) for symbol in text.split()]
        if symbols.count(SLOT) != 1 or EPSILON in symbols:
            raise InputError(f"{place}: a pattern is words and one {SLOT}, with spaces between.")
        score, *counts, weight, precision = (cells.get(column, "") for column in Pattern.__match_args__[1:])
        seeds, rivals, count = (_count(count, place) for count in counts)
        number, share = _number(score, 1, place), _number(precision, 0, place) if precision else None
        patterns.append(Pattern(" ".join(symbols), number, seeds, rivals, count, _number(weight, 0, place), share))
    return patterns


def _rows(path: Path, column: str, written: Collection[str]) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Each row's place, its cell under `column` as that was written, and all its cells.

    A cell that has been garbled beyond recognition would pass for a name that was deleted and another that was added.
    """
    sheet, codec = open_edited(path)
    rows = list(read_names_table(sheet.lines, sheet.name, [column]))
    present = {cells[column] for _, cells in rows}
    missing = [each for each in written if not each.isascii() and each not in present]
    forms = [(form, each) for each in missing for form in _garbled(each)]
    uses = Counter(form for form, _ in forms)
    restored = {form: each for form, each in forms if uses[form] == 1 and form in present and form not in written}
    is_any_lost = any(not _fits_windows(each) for each in set(missing) - set(restored.values()))
    for line, cells in rows:
        place, cell = f"{path}, line {line}", restored.get(cells[column], cells[column])
        is_suspect = "??" in cell or (codec == WINDOWS_CODEC and not cell.isascii())
        if ("\ufffd" in cell and cell not in written) or (is_any_lost and is_suspect and cell not in written):
            raise InputError(f'{place}: "{cell}" was garbled when the file was saved. Save it as CSV UTF-8.')
        yield place, cell, cells


def _garbled(text: str) -> set[str]:
    """As Excel saves what its code page lacks, and as it shows UTF-8 that has no byte-order mark."""
    lossy = text.encode(WINDOWS_CODEC, "replace").decode(WINDOWS_CODEC)
    return {lossy, text.encode(errors="replace").decode(WINDOWS_CODEC, "replace")} - {text}


def _fits_windows(text: str) -> bool:
    return text.encode(WINDOWS_CODEC, "ignore").decode(WINDOWS_CODEC) == text


def _count(cell: str, place: str) -> int:
    return int(_number(re.sub(r"\D", "", cell) if _THOUSANDS.fullmatch(cell) else cell, 0, place))


def _number(cell: str, default: float, place: str) -> float:
    try:
        number = float(cell.replace(",", ".") or default)
    except ValueError:
        number = math.nan
    if not abs(number) <= _LARGEST_NUMBER:
        raise InputError(f'{place}: "{cell}" is not a number such as 3 or 0.5, up to {_LARGEST_NUMBER:g}.')
    return int(number) if number.is_integer() else number
