"""Files with one name on each line, as people type them and spreadsheets save them."""

import re
import unicodedata
from pathlib import Path

from fstpattern.errors import InputError, warn
from fstpattern.text.words import fold

TABLE_SUFFIXES = (".csv", ".tsv")
LIST_SUFFIXES = (".txt", *TABLE_SUFFIXES)

_COMMENT = re.compile(r"^\s*#.*|\s#\s.*|^\s*(?:```.*|[-=_]{3,}\s*)$")  # Also Markdown's fences and rules.
_LIST_MARK = re.compile(r"^\s*(?:[-–—*•·▪◦]|\d+[.)])\s+(?=\S)")
_UNDERLINED = re.compile(r"\s*\S.*\n(?:={3,}|-{3,})\s*\n")
_SEPARATOR = re.compile(r"[,;](?!\d)")
_HEADERS = ("name", "names", "seed", "seeds")


def listed_names(text: str, file: Path) -> list[str]:
    """Folded, and without blank lines, comments, list marks, a title or a header."""
    typed = [line for line in (_LIST_MARK.sub("", _COMMENT.sub("", line)) for line in text.split("\n")) if line.strip()]
    if 2 * sum("\t" in line.strip() for line in typed) > len(typed):
        raise InputError(f"{file}: its lines have several columns. Keep one name on each line, or call the file .tsv.")
    lines = list(filter(None, (fold(line).rstrip(",; ") for line in typed)))
    names = list(map(unquote_cell, lines))
    if len(lines) == 1 and names == lines and len(_SEPARATOR.findall(lines[0])) > 1:
        raise InputError(f"{file}: all is on one line. Put a name on each line, or quotes around this if it is one.")
    if names and (is_header(names[0], file) or names[0].endswith(":") or _UNDERLINED.match(text)):
        warn(f'{file}: "{names.pop(0)}" is taken for a header. If it belongs in the list, move it down a line.')
    return names


def is_header(name: str, file: Path) -> bool:
    """Whether it says "name", or repeats the file's class, in the singular or the plural."""
    word, label = class_key(name), class_key(class_of(file))
    return word in _HEADERS or word in _with_plurals(label) or label in _with_plurals(word)


def class_of(file: Path) -> str:
    """Windows hides endings, so a file may have got its own twice."""
    stem = Path(file.stem)
    return fold(stem.stem if stem.suffix.lower() in LIST_SUFFIXES else file.stem)


def unquote_cell(cell: str) -> str:
    """Undo what a spreadsheet does to a cell that holds a comma or a quote."""
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell


def class_key(label: str) -> str:
    """The same for two spellings of a class that differ only as typing slips do."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".:")


def _with_plurals(word: str) -> tuple[str, ...]:
    return word, f"{word}s", f"{word}es", f"{word.removesuffix('y')}ies"
