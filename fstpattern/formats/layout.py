"""Which column of a column file holds what. Its first lines settle that."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fstpattern.formats.schemes import OUTSIDE, is_tag
from fstpattern.text.readers import DOCUMENT_START, cells_of

_PHRASE_TYPES = frozenset({"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "NC", "VC", "PC"})
_HEADING = re.compile(r"(?i)(?:ner?|bio|iob2?|gold)?[ _-]?(?:tags?|labels?)|ner")
_TOKEN_HEADING = re.compile(r"(?i)tokens?|words?|text|form")


@dataclass(frozen=True)
class Layout:
    """Columns count from 0."""

    width: int
    token: int
    """1 where the first column numbers the tokens."""
    pos: int | None
    tags: tuple[int, ...]
    """The columns of entity tags. Phrase chunks are among them only where there is nothing else."""
    unprefixed: frozenset[int]
    """The columns of tags that have "PER" for "I-PER"."""
    has_header: bool
    has_documents: bool

    @classmethod
    def of(cls, lines: Sequence[str]) -> "Layout":
        rows = [cells for cells in map(cells_of, lines) if cells and not cells[0].startswith("#")]
        has_documents = any(cells[0] == DOCUMENT_START for cells in rows)
        rows = [cells for cells in rows if cells[0] != DOCUMENT_START]
        has_header = bool(rows) and _is_header(rows[0])
        rows = rows[has_header:] or [cells for cells in map(cells_of, lines) if cells]
        width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
        columns = [Counter(column) for column in zip(*(cells for cells in rows if len(cells) == width), strict=True)]
        tagged = [number for number in range(1, width) if _holds_tags(columns[number])]
        token = int(width > 1 and 1 not in tagged and _share(columns[0], str.isdigit) > 0.9)
        pos = min(tagged, default=width) - 1
        return cls(
            width,
            token,
            pos if pos > token and _holds_parts_of_speech(columns[pos]) else None,
            tuple([number for number in tagged if not _holds_chunks(columns[number])] or tagged),
            frozenset(number for number in tagged if _lacks_prefixes(columns[number])),
            has_header,
            has_documents,
        )

    def is_comment(self, cells: Sequence[str], is_in_sentence: bool) -> bool:
        """For a line that starts with "#", which is also a token, and the start of hashtags."""
        if self.token:
            return True
        if len(cells) != self.width:
            return not is_in_sentence or (cells[0] == "#" and len(cells) > self.width)
        return not is_in_sentence and bool(self.tags) and not any(self._fits(cells, column) for column in self.tags)

    def _fits(self, cells: Sequence[str], column: int) -> bool:
        return is_tag(cells[column]) or (column in self.unprefixed and cells[0] != "#")


def has_tag_column(lines: Sequence[str]) -> bool:
    """Whether a file with no telling name is a column file. Prose and lists may have an "I" or an "O" in line."""
    layout = Layout.of(lines)
    rows = [cells for cells in map(cells_of, lines) if cells and not cells[0].startswith(("#", DOCUMENT_START))]
    even = [cells for cells in rows if len(cells) == layout.width]
    if not layout.tags or len(even) < 0.5 * len(rows):
        return False
    cells = {cells[column] for cells in even for column in layout.tags}
    return any(len(cell) > 2 and is_tag(cell) for cell in cells) or (
        OUTSIDE in cells and layout.tags[-1] == layout.width - 1
    )


def is_class_name(cell: str) -> bool:
    """Whether a cell can be a class with no prefix, and not a tag that is mistyped or of an unknown scheme."""
    return len(cell) > 1 and cell[1] not in "-_" and not cell.endswith(("-B", "-I"))


def _is_header(cells: Sequence[str]) -> bool:
    return any(map(_TOKEN_HEADING.fullmatch, cells[:2])) and any(map(_HEADING.fullmatch, cells[1:]))


def _share(column: Counter[str], test: Callable[[str], object]) -> float:
    return sum(count for cell, count in column.items() if test(cell)) / column.total()


def _holds_tags(column: Counter[str]) -> bool:
    return _share(column, is_tag) >= 0.5 or _share(column, OUTSIDE.__eq__) >= 0.25


def _lacks_prefixes(column: Counter[str]) -> bool:
    cells = column.keys() - {OUTSIDE}
    return bool(cells) and not any(map(is_tag, cells))


def _holds_chunks(column: Counter[str]) -> bool:
    chunks = _share(column, lambda tag: tag[2:] in _PHRASE_TYPES)
    return chunks > 0.8 * _share(column, OUTSIDE.__ne__)


def _holds_parts_of_speech(column: Counter[str]) -> bool:
    """Short codes such as "NNP", "Fpa" and "$(", where a lemma would be a word."""

    def is_code(cell: str) -> bool:
        return cell.isupper() or (len(cell) <= 4 and cell != "_" and not (cell[0].islower() or cell.isdigit()))

    return _share(column, is_code) > 0.9
