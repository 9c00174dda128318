"""Which column of a column file holds what. Its header settles that, or else its first lines do."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from fstpattern.errors import InputError
from fstpattern.storage.decoding import BYTE_ORDER_MARK
from fstpattern.storage.delimited import Dialect
from fstpattern.storage.tables import MOST_TITLE_LINES, column_key

DOCUMENT_START, OUTSIDE = "-DOCSTART-", "O"
COLUMN_SUFFIXES = (".conll", ".iob", ".iob1", ".iob2", ".bio", ".bioes", ".bilou")

_PREFIXES = frozenset("BIESLU")
_SAVED_OUTSIDE = re.compile(r'(?:([,;]) ?O|([,;\t]) ?"O")[,;\s]*$')
_LINES_SAMPLED = 100
_PHRASE_TYPES = frozenset({"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "NC", "VC", "PC"})
_TAG_HEADING = re.compile(r"(?:ner?|bio|iob2?|gold|entity)?[ _-]?(?:tags?|labels?)|ner")
_TOKEN_HEADINGS = ("token", "tokens", "word", "words", "form", "token_text", "text")
"""The likeliest first: beside "word", "text" is a whole sentence."""
_PREDICTED_HEADING = re.compile(r"(?:.*[ _-])?pred(?:icted|ictions?|s)?(?:[ _-].*)?")
_CLASS_HEADING = re.compile(r"(?:ent(?:ity)?[ _-]?)?(?:type|class)_?")
_POS_HEADING = re.compile(r"[ux]?pos(?:[ _-]?tags?)?")
_SENTENCE_HEADING = re.compile(r"(?:sentence|sent|doc|document)(?:[ _-]?(?:#|id|idx|index|no\.?|num|number))?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:E\+\d+)?")
_NO_TOKEN = re.compile(r"\d+\t *\t")


@dataclass(frozen=True)
class Layout:
    """Columns count from 0."""

    width: int
    token: int
    pos: int | None
    tags: tuple[int, ...]
    """The columns of entity tags. Phrase chunks are among them only where there is nothing else."""
    last_tags: int | None
    """The last column of tags of any kind, which is where a tagger adds its own."""
    unprefixed: frozenset[int]
    """The columns of tags that have "PER" for "I-PER"."""
    header_lines: int
    """The number of the line that names the columns, or 0. Any lines above it are a title."""
    has_documents: bool
    is_evident: bool
    """Whether the lines alone show a column file. Prose and lists may also have an "I" or an "O" in line."""
    delimiter: str | None = None
    """That of a table from a spreadsheet, whose cells may be quoted."""
    sentence: tuple[int, ...] = ()
    """The columns that change when the sentence does. An empty cell repeats the one above."""
    numbers_sentences: bool = False
    """Whether a header says that those alone part sentences, so that an empty row does not."""
    predicted: int | None = None
    """The column that a header names as a tagger's."""
    fault: str = ""
    """Why it cannot be read."""

    @classmethod
    def of(cls, lines: Sequence[str]) -> "Layout":
        if named := cls._named(lines):
            return named
        plain = cls._parted_by(None, lines)
        saved = None if plain.tags else next(filter(None, map(_SAVED_OUTSIDE.search, lines[:_LINES_SAMPLED])), None)
        table = cls._parted_by(saved[1] or saved[2], lines) if saved else plain
        return table if table.is_evident and not table.unprefixed else plain

    @classmethod
    def _named(cls, lines: Sequence[str]) -> "Layout | None":
        """A header stands above every tag. It names the tokens' column, and the tags' unless prefixes show that."""
        for number, line in enumerate(lines[:MOST_TITLE_LINES], 1):
            for delimiter in (*"\t,;", None):
                cells = _cells_of_row(line, delimiter) if delimiter else cells_of(line)
                if any(map(_is_full_tag, cells)):
                    return None
                headings = list(map(column_key, cells))
                if len(cells) > 1 and not line.startswith("# ") and set(_TOKEN_HEADINGS) & set(headings):
                    layout = cls._under(headings, number, delimiter, lines[number:])
                    if (
                        any(map(_TAG_HEADING.fullmatch, headings))
                        or set(layout.tags) - layout.unprefixed
                        or layout.fault
                    ):
                        return layout
        return None

    @classmethod
    def _under(cls, headings: Sequence[str], number: int, delimiter: str | None, lines: Sequence[str]) -> "Layout":
        def having(heading: re.Pattern[str]) -> list[int]:
            return [place for place, each in enumerate(headings) if heading.fullmatch(each)]

        token = next(headings.index(heading) for heading in _TOKEN_HEADINGS if heading in headings)
        bare = cls(len(headings), token, None, (), None, frozenset(), number, False, False, delimiter)
        filled = [cells for cells in map(bare.cells, lines) if len(cells) == bare.width]
        rows = [cells for cells in filled if not bare.starts_document(cells)]
        columns = [Counter(column) for column in zip(*rows or [[""] * bare.width], strict=True)]
        named, predicted = having(_TAG_HEADING), having(_PREDICTED_HEADING)
        tagged = [
            place
            for place, column in enumerate(columns)
            if place != token and (_holds_tags(column) or (place in named and any(map(_is_full_tag, column))))
        ]
        tagged.sort(key=lambda place: (place in predicted, place not in named))
        keys = [place for place in range(token) if _numbers_sentences([cells[place] for cells in rows])]
        is_parted = tagged and having(_CLASS_HEADING) and all(len(cell) < 2 for cell in columns[tagged[0]])
        return replace(
            bare._with_tags(tagged, columns),
            pos=next((place for place in having(_POS_HEADING) if "" not in columns[place]), None),
            has_documents=any(DOCUMENT_START in line for line in lines),
            is_evident=bool(tagged) and _share(columns[token], lambda cell: " " in cell) < 0.5,
            sentence=tuple(having(_SENTENCE_HEADING) or keys),
            numbers_sentences=any(headings[place].startswith("sent") for place in having(_SENTENCE_HEADING)),
            predicted=next((place for place in predicted if place in tagged), None),
            fault="prefixes and classes have a column each. Join them, as in B-PER." * bool(is_parted),
        )

    @classmethod
    def _parted_by(cls, delimiter: str | None, lines: Sequence[str]) -> "Layout":
        bare = cls(0, 0, None, (), None, frozenset(), 0, False, False, delimiter)
        filled = list(filter(None, map(bare.cells, lines)))
        rows = [cells for cells in filled if cells[0] != DOCUMENT_START]
        has_documents = len(rows) < len(filled)
        rows = [cells for cells in rows if not cells[0].startswith("#")] or rows or [[""]]
        ((width, even),) = Counter(map(len, rows)).most_common(1)
        cells = list(zip(*(cells for cells in rows if len(cells) == width), strict=True))
        columns = list(map(Counter, cells))
        tagged = [number for number in range(1, width) if _holds_tags(columns[number])]
        starts_with_tag = _share(columns[0], _is_full_tag) > 0.8
        is_numbering = [_share(column, _NUMBER.fullmatch) > 0.8 for column in columns]
        is_key = [_numbers_sentences(column) for column in cells]
        token = int(starts_with_tag and width > 1 and 1 not in tagged)
        while token + 1 < min(tagged, default=width) and (is_numbering[token] or is_key[token]):
            token += 1
        between = range(token + 1, min(tagged, default=width))
        if token and starts_with_tag:
            tagged.insert(0, 0)
        lacks_tokens = is_numbering[0] and not token and any(map(_NO_TOKEN.match, lines[:_LINES_SAMPLED]))
        has_prefixes = any(_is_full_tag(cell) for number in tagged for cell in columns[number].keys() - {OUTSIDE})
        has_outside = any(OUTSIDE in columns[number] for number in tagged)  # Prose has a "B-52" too.
        return replace(
            bare._with_tags(tagged, columns),
            width=width,
            token=token,
            pos=next((number for number in between if _holds_parts_of_speech(columns[number])), None),
            has_documents=has_documents,
            is_evident=2 * even >= len(rows)
            and (has_documents or (has_prefixes and has_outside) or width - 1 in tagged),
            sentence=tuple(number for number in range(token) if is_key[number]),
            fault="column 1 has numbers, and column 2 is empty. Fill it with the tokens." * lacks_tokens,
        )

    def _with_tags(self, tagged: Sequence[int], columns: Sequence[Counter[str]]) -> "Layout":
        return replace(
            self,
            tags=tuple([number for number in tagged if not _holds_chunks(columns[number])] or tagged),
            last_tags=max(tagged, default=None),
            unprefixed=frozenset(number for number in tagged if _lacks_prefixes(columns[number])),
        )

    def cells(self, line: str) -> list[str]:
        """Under a header, an empty cell keeps its place."""
        if not self.delimiter:
            return cells_of(line)
        cells = _cells_of_row(line, self.delimiter)
        if not (self.header_lines and any(cells)):
            return list(filter(None, cells))
        if len(cells) < self.width:  # Two tokens that are quotation marks, and not one quoted cell.
            cells = list(map(str.strip, line.split(self.delimiter)))
        if self.tags and not any("".join(cells[place : place + 1]) for place in (self.token, *self.tags)):
            return []  # An empty row that pandas has numbered.
        return cells if any(cells[self.width :]) else cells[: self.width]

    def starts_document(self, cells: Sequence[str]) -> bool:
        return DOCUMENT_START in (*cells[:1], *cells[self.token : self.token + 1])

    def sentence_of(self, cells: Sequence[str], above: Sequence[str]) -> Sequence[str]:
        """What tells this row's sentence from its neighbours, given that of the row above."""
        if not self.sentence:
            return above
        own = ("".join(cells[place : place + 1]) for place in self.sentence)
        return [cell or older for cell, older in zip_longest(own, above, fillvalue="")]

    def check(self, name: str) -> None:
        if self.fault:
            raise InputError(f"{name}: {self.fault}")

    def is_comment(self, cells: Sequence[str], is_in_sentence: bool) -> bool:
        """A comment starts with "#", which is also a token, and the start of hashtags."""
        if cells[0][:1] != "#":
            return False
        if len(cells) != self.width:
            is_ragged_row = abs(len(cells) - self.width) == 1 and self.width > 1 and _is_full_tag(cells[-1])
            is_spaced = (cells[0] == "#" and len(cells) > 1) or cells[0].startswith("# ")
            return not is_ragged_row and (not is_in_sentence or is_spaced)
        if is_in_sentence or not self.tags:
            return bool(self.token) and cells[0] == "#"
        return not any(is_tag(cells[each]) or (each in self.unprefixed and cells[0] != "#") for each in self.tags)


def shows_tagged_tokens(lines: Sequence[str]) -> bool:
    """Whether lines that could also be prose are surely those of a column file."""
    if not any(OUTSIDE in cells_of(line)[1:] for line in lines[:_LINES_SAMPLED]) or len(lines) < 3:
        return False
    layout = Layout.of(lines)
    rows = [cells for cells in map(cells_of, lines[layout.header_lines :]) if len(cells) == layout.width]
    tags = Counter(cells[column] for cells in rows for column in layout.tags)
    return layout.is_evident and bool(tags) and _share(tags, is_tag) > 0.9


def cells_of(line: str) -> list[str]:
    """The cells of a line of a column file. Tabs part them, or spaces where the line has no tab."""
    if line.isascii() and "\t" not in line:
        return line.split()
    line = line.lstrip(BYTE_ORDER_MARK)  # Files that were joined keep theirs.
    if "\t" in line:
        return list(filter(None, map(str.strip, line.split("\t"))))
    if "\xa0" in line and len(cells := line.split()) > 1 and " " not in line.strip() and _is_full_tag(cells[-1]):
        return cells  # Copied from a web page. Otherwise a no-break space is part of a token.
    return list(filter(None, line.strip().split(" ")))


def is_tag(cell: str) -> bool:
    """ "O", a prefix with a class such as "B-PER", or a prefix alone."""
    return cell == OUTSIDE or (cell[:1] in _PREFIXES and (len(cell) == 1 or (cell[1] == "-" and len(cell) > 2)))


def is_class_name(cell: str) -> bool:
    """Whether a cell can be a class with no prefix, and not a tag that is mistyped or of an unknown scheme."""
    return len(cell) > 1 and cell[1] not in "-_" and not cell.endswith(("-B", "-I"))


def _cells_of_row(line: str, delimiter: str) -> list[str]:
    """Quotes that break the rules are tokens, from a program that does not quote."""
    dialect = Dialect(delimiter, is_spaced=delimiter != "\t")
    cells = ('"' in line and dialect.cells(line)) or dialect.bare_cells(line.lstrip(BYTE_ORDER_MARK))
    return list(map(str.strip, cells))


def _numbers_sentences(column: Sequence[str]) -> bool:
    """Whether most of its cells repeat the one above, and have a digit, as "7" and "s7" do."""
    return 2 * sum(one == other and not one.isalpha() and one[-1:].isdigit() for one, other in pairwise(column)) > len(
        column
    )


def _is_full_tag(cell: str) -> bool:
    return cell == OUTSIDE or (len(cell) > 1 and is_tag(cell))


def _share(column: Counter[str], test: Callable[[str], object]) -> float:
    return sum(count for cell, count in column.items() if test(cell)) / column.total()


def _holds_tags(column: Counter[str]) -> bool:
    return _share(column, _is_full_tag) >= 0.5 or _share(column, OUTSIDE.__eq__) >= 0.25


def _lacks_prefixes(column: Counter[str]) -> bool:
    cells = column.keys() - {OUTSIDE}
    return bool(cells) and not any(map(is_tag, cells))


def _holds_chunks(column: Counter[str]) -> bool:
    return _share(column, lambda tag: tag[2:] in _PHRASE_TYPES) > 0.8 * _share(column, OUTSIDE.__ne__)


def _holds_parts_of_speech(column: Counter[str]) -> bool:
    """Short codes such as "NNP", "Fpa" and "$(", where a lemma would be a word and a filler has no letter."""

    def is_code(cell: str) -> bool:
        return cell.isupper() or (len(cell) <= 4 and not (cell[:1].islower() or cell.isdigit()))

    return _share(column, is_code) > 0.9 and any(cell[0].isalpha() for cell in column)
