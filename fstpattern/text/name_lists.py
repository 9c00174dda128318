"""Files with one name on each line, as people type them and spreadsheets save them."""

import re
import unicodedata
from pathlib import Path

from fstpattern.errors import warn
from fstpattern.text.words import fold

TABLE_SUFFIXES = (".csv", ".tsv")

_COMMENT = re.compile(r"^\s*#.*|\s#\s.*")
_LIST_MARK = re.compile(r"^(?:[-*•]|\d+[.)]) (?=\S)")


def listed_names(text: str, file: Path) -> list[str]:
    """Folded, and without blank lines, comments, list marks or a header."""
    lines = (_LIST_MARK.sub("", fold(_COMMENT.sub("", line))).rstrip(",; ") for line in text.split("\n"))
    names = [line for line in lines if line]
    has_header = bool(names) and class_key(names[0]) in (class_key(fold(file.stem)), "name", "names", "seed", "seeds")
    if has_header:
        warn(f'{file}: "{names[0]}" is taken for a header. If it belongs in the list, move it down a line.')
    return list(map(unquote_cell, names[has_header:]))


def unquote_cell(cell: str) -> str:
    """Undo what a spreadsheet does to a cell that holds a comma or a quote."""
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell


def class_key(label: str) -> str:
    """The same for two spellings of a class that differ only as typing slips do."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".:")
