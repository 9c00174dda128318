"""Roth and Yih's tables. After each sentence comes a block of relations between its rows, which may be empty.

7  Peop  0  O  NNP/NNP  Ada/Lovelace  O  O  O
7  O     1  O  IN       of            O  O  O
7  Loc   2  O  NNP      London        O  O  O

0  2  Live_In
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from er.annotations import Entity, Relation
from fstpattern.errors import InputError, counted
from fstpattern.formats.document import Document
from fstpattern.formats.opening import Opened
from fstpattern.formats.schemes import OUTSIDE
from fstpattern.text.column_layout import cells_of

_ROW_WIDTH, _RELATION_WIDTH = 9, 3
_MOST_DIGITS = 18


@dataclass
class _Table:
    id: int
    words: list[str] = field(default_factory=list)
    pos: list[str] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    entity_of_row: dict[str, int] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)

    def add_row(self, label: str, row: str, pos: str, phrase: str) -> None:
        # A slash joins the words of a name. Under one part of speech and no name's class, it is a real slash.
        is_joined = "/" in pos or label not in (OUTSIDE, "Other")
        words = [word for word in phrase.split("/") if word and is_joined] or [phrase]
        tags = pos.split("/")
        if label != OUTSIDE:
            self.entity_of_row[row] = len(self.entities)
            self.entities.append(Entity(len(self.words), len(self.words) + len(words), label))
        self.words += ["," if word == "COMMA" else word for word in words]
        self.pos += (tags + tags[-1:] * len(words))[: len(words)]

    def add_relation(self, head: str, tail: str, label: str, place: str) -> None:
        for row in (head, tail):
            if row not in self.entity_of_row:
                raise InputError(f"{place}: sentence {self.id} has no entity in row {row}. Correct the relation.")
        self.relations.append(Relation(self.entity_of_row[head], self.entity_of_row[tail], label))

    def document(self) -> Document:
        return Document.from_tokens(self.id, [self.words], self.entities, self.relations, self.pos)


def is_row(cells: Sequence[str]) -> bool:
    return len(cells) == _ROW_WIDTH and cells[0].isdecimal() and cells[2].isdecimal() and len(cells[0]) <= _MOST_DIGITS


def read(opened: Opened) -> Iterator[Document]:
    """One document for each sentence, with the sentence's own number as its id."""
    table = None
    for number, cells in enumerate(map(cells_of, opened.lines), 1):
        if is_row(cells):
            sentence, label, row, _, pos, phrase, *_ = cells
            if table is None or table.id != int(sentence) or row == "0":
                if table:
                    yield table.document()
                table = _Table(int(sentence))
            table.add_row(label, row, pos, phrase)
        elif table and len(cells) == _RELATION_WIDTH:
            head, tail, label = cells
            table.add_relation(head, tail, label, f"{opened.name}, line {number}")
        elif cells and not cells[0].startswith("#"):
            raise InputError(
                f"{opened.name}, line {number}: {counted(len(cells), 'column')} make no row and no relation. "
                f"A row has {_ROW_WIDTH}, with numbers in the first and third, and a relation has {_RELATION_WIDTH}."
            )
    if table:
        yield table.document()
