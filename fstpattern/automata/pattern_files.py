"""Read a pattern file. docs/patterns.md describes the language."""

import math
import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pynini

from fstpattern.automata.arcs import count_arcs, list_arcs, slot_counts, unite
from fstpattern.automata.built_in import built_in_files
from fstpattern.automata.pattern_lines import CLASS_NAME, LineCompiler
from fstpattern.automata.slots import ANY_WORD, NUMBER, Slot, arguments_of
from fstpattern.automata.symbols import SLOT
from fstpattern.automata.word_lists import WordList, read_word_list
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.errors import InputError, some_of
from fstpattern.storage.decoding import read_text
from fstpattern.storage.sheets import LIST_SUFFIXES
from fstpattern.text.name_lists import unquote_cell
from fstpattern.text.words import fold

PATTERNS_SUFFIX = ".patterns"
MOST_ARCS = 200_000
LEAST_WEIGHT, MOST_WEIGHT = 0.001, 1_000_000

_WITH_PLUSES = re.compile(r'"[^"]*"|(\w+\+\+)')
_COMMENT = re.compile(r"(^|\s)#.*|^\s*```.*")
_HEADING = re.compile(r"\[ ?([^\[\]<]*[^\[\]< ]) ?\]")
_DEFINITION = re.compile(rf"({CLASS_NAME}) ?= ?(.*)")
_WEIGHT = re.compile(r"(?i) weight ?= ?(\S*)$")
_TABLE_HEADER = re.compile(r"pattern\tscore\b")
_TABLE_ROW = re.compile(r"([^\t]+)\t(-?[\d.][\d.e+-]*)(?<!\.)(?:\t[\d.e+-]*)*")
_QUOTED_CELL = re.compile(r'"[^"]*(?:""[^"]*)+"')


@dataclass(frozen=True, eq=False)
class PatternFile:
    """`sections` has the compiled lines under each heading, and under None those above the first."""

    path: Path
    sections: Mapping[str | None, Sequence[pynini.Fst]]
    heading_lines: Mapping[str, int]
    symbols: pynini.SymbolTable
    lists: Mapping[str, WordList]
    has_two_slots: bool

    def check_one_slot(self) -> None:
        if self.has_two_slots:
            raise InputError(f"{self.path}: these patterns relate two names. Give them to relations bootstrap.")

    def acceptor(self, label: str) -> WrittenAcceptor | None:
        """For `Scanner(acceptor, shape)`: the patterns under this class's heading, and those under none."""
        self.check_one_slot()
        return self._unite([*self.sections.get(None, ()), *self.sections.get(label, ())])

    def lines(self) -> dict[str, list[pynini.Fst]]:
        """The file on its own, where patterns under no heading belong to the class that is the file's stem."""
        lines: dict[str, list[pynini.Fst]] = {}
        for heading, fsts in self.sections.items():
            lines.setdefault(heading or fold(self.path.stem), []).extend(fsts)
        return lines

    def classes(self) -> dict[str, WrittenAcceptor]:
        return {label: acceptor for label, fsts in sorted(self.lines().items()) if (acceptor := self._unite(fsts))}

    def check_headings(self, labels: Collection[str]) -> None:
        for heading, line in self.heading_lines.items():
            if heading not in labels:
                raise InputError(
                    f'{self.path}, line {line}: the class "{heading}" has no seeds. '
                    f"Give it some, or use one of: {some_of(labels, 20)}."
                )

    def _unite(self, fsts: Sequence[pynini.Fst]) -> WrittenAcceptor | None:
        return WrittenAcceptor.using(list_arcs(unite(fsts, self.symbols)), self.lists) if fsts else None


def load_patterns(choice: str | os.PathLike[str], encoding: str = "utf-8") -> PatternFile:
    """A file, or else the name of a built-in example. `encoding` is also that of the file's lists."""
    path, built_in = Path(choice).expanduser(), built_in_files(PATTERNS_SUFFIX)
    if path.is_file():
        return _read(path, encoding)
    if os.fspath(choice) in built_in:
        return _read(built_in[os.fspath(choice)], "utf-8")
    raise InputError(f"{path}: no such pattern file. Built in: {some_of(built_in)}.")


def _read(path: Path, encoding: str) -> PatternFile:
    compiler = LineCompiler()
    sections: dict[str | None, list[pynini.Fst]] = {}
    heading_lines: dict[str, int] = {}
    lists: dict[str, WordList] = {}
    label, arcs, kinds = None, 0, set()
    for number, typed in enumerate(read_text(path, encoding).split("\n"), 1):
        place = f"{path}, line {number}"
        typed = _without_comment(typed, place)
        if not (line := fold(typed)) or _TABLE_HEADER.match(typed):
            continue
        if heading := _HEADING.fullmatch(line):
            label = heading[1]
            heading_lines.setdefault(label, number)
        elif not (definition := _DEFINITION.fullmatch(line)):
            fst, has_two_slots = _pattern(typed, compiler, place)
            kinds.add(has_two_slots)
            if len(kinds) > 1:
                raise InputError(f"{place}: patterns with {SLOT} and those with two slots need a file each.")
            sections.setdefault(label, []).append(fst)
            if (arcs := arcs + count_arcs(fst)) > MOST_ARCS:
                raise InputError(f"{place}: the file needs over {MOST_ARCS:,} arcs. Put long lists in list files.")
        elif file := _list_file(path.parent, typed.partition("=")[2].strip(), place):
            lists[compiler.define_list(definition[1], place)] = read_word_list(file, encoding)
        else:
            compiler.define(definition[1], definition[2], place)
    if not sections:
        raise InputError(f'{path}: holds no patterns. Write one on each line, such as "analyst at {SLOT} ."')
    return PatternFile(path, sections, heading_lines, compiler.symbols, lists, kinds.pop())


def _without_comment(typed: str, place: str) -> str:
    """Also refuses what the notation would read otherwise than the tokeniser does."""
    bare = _COMMENT.sub("", typed)
    if _TABLE_ROW.fullmatch(typed.strip()) and not typed.lstrip().startswith("#"):  # A run's row is as it was written.
        return typed.strip()
    is_hashtag = bare.strip() and re.match(r"\s#\w", typed[len(bare) :])
    if doubt := (is_hashtag and typed[len(bare) :].split()[0]) or next(filter(None, _WITH_PLUSES.findall(bare)), ""):
        raise InputError(f'{place}: to match {doubt}, put it in quotes. A comment has a space after its "#".')
    return bare.strip()


def _list_file(folder: Path, typed: str, place: str) -> Path | None:
    """The file that a definition names, unless it gives the words themselves."""
    name = Path(unquote_cell(typed))
    file = folder / name
    exists = os.path.isfile(file)  # noqa: PTH113 (Path.is_file raises on a name that is too long)
    if "|" in typed or name.suffix.lower() not in LIST_SUFFIXES:
        if name.suffix and exists:
            raise InputError(f"{place}: a list file must end in one of {some_of(LIST_SUFFIXES)}. Rename {name}.")
        return None
    if not exists:
        raise InputError(f"{place}: the list {file} does not exist. Its path starts from the pattern file's folder.")
    return file


def _pattern(typed: str, compiler: LineCompiler, place: str) -> tuple[pynini.Fst, bool]:
    """Also tells whether it has two slots."""
    line, weight = _without_weight(typed, place)
    fst = compiler.compile(line, place)
    listing = list_arcs(fst.copy().set_input_symbols(compiler.symbols))
    for state in listing.finals:
        fst.set_final(state, -math.log(weight))
    of_pairs = sorted(symbol for symbol in listing.symbols if Slot.of(symbol) or symbol in (ANY_WORD, NUMBER))
    if of_pairs and SLOT in listing.symbols:
        raise InputError(f"{place}: {of_pairs[0]} is unknown beside {SLOT}. To match this text, put it in quotes.")
    if of_pairs:
        arguments_of(listing, place)
    else:
        _check_one_slot(slot_counts(listing), place)
    return fst, bool(of_pairs)


def _check_one_slot(slots: set[int], place: str) -> None:
    if 2 in slots:
        raise InputError(f"{place}: a match could have {SLOT} twice. Write a pattern for each name.")
    if slots == {0}:
        raise InputError(f"{place}: the pattern has no {SLOT}. Put that where the name stands.")
    if 0 in slots:
        raise InputError(
            f"{place}: a match could have no {SLOT}. Put brackets around alternatives, as in (at | with) {SLOT}, "
            'and quotes around a "?" or "*" to match.'
        )


def _without_weight(typed: str, place: str) -> tuple[str, float]:
    """The folded pattern and its weight. In a row of a run's table, that is the score."""
    line, weight = fold(typed), "1"
    if row := _TABLE_ROW.fullmatch(typed):
        line, weight = fold(row[1]), row[2]
    elif given := _WEIGHT.search(line):
        line, weight = line[: given.start()], given[1]
    try:
        number = float(weight)
    except ValueError:
        number = math.nan
    if not LEAST_WEIGHT <= number <= MOST_WEIGHT:
        raise InputError(f'{place}: a weight is a number from {LEAST_WEIGHT} to {MOST_WEIGHT:,}, not "{weight}".')
    return unquote_cell(line) if _QUOTED_CELL.fullmatch(line) else line, number
