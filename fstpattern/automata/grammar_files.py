"""Read a `.grammar` file into shapes."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

import pynini

from fstpattern.automata.built_in import built_in_files
from fstpattern.automata.expressions import Expression
from fstpattern.automata.shapes import Alphabet, D, K, Shape, label_acceptor
from fstpattern.errors import InputError, some_of
from fstpattern.storage.decoding import read_text
from fstpattern.text.words import DASH, Phrase, capitalised, fold

DEFAULT_GRAMMAR, NEUTRAL_GRAMMAR = "english", "neutral"

_ITEM = re.compile(r'"[^"]*"|~?\{[^}]*\}?|\w+|\S')
_RULE = re.compile(r"(\w+)\s*=(.*)")
_HEADING = re.compile(r"\[\s*([\w-]+)\s*\]")
_COMMENT = re.compile(r"(^|\s)#(\s.*|$)|^\s*(#|```).*")


@dataclass(frozen=True)
class Grammar:
    """What a name can look like in one language. Its shapes are in order of preference."""

    name: str
    source: str
    shapes: dict[str, Shape]

    @property
    def is_built_in(self) -> bool:
        """Whether it is a whole built-in grammar, rather than a user's file or one chosen shape."""
        return self.name in built_in_sources()

    def fits(self, phrases: Sequence[Phrase]) -> list[bool]:
        """Whether each phrase is a name of any shape."""
        return list(map(any, zip(*(shape.fits(phrases) for shape in self.shapes.values()), strict=True)))


@cache
def built_in_sources() -> dict[str, str]:
    return {name: path.read_text("utf-8") for name, path in built_in_files(".grammar").items()}


def load_grammar(choice: str | os.PathLike[str], encoding: str = "utf-8") -> Grammar:
    """A built-in grammar's name or a file. `english:word` keeps the one shape called `word`."""
    choice = os.fspath(choice)
    if choice in built_in_sources():
        return parse_grammar(built_in_sources()[choice], choice)
    if Path(choice).is_file():
        grammar = parse_grammar(read_text(Path(choice), encoding), choice)
        return (
            replace(grammar, name=f"./{Path(choice).name}") if Path(choice).is_absolute() else grammar
        )  # It is stored.
    whole, _, shape = choice.rpartition(":")
    if not whole:
        raise InputError(f'No grammar or file is called "{choice}". Built in: {some_of(built_in_sources())}.')
    grammar = load_grammar(whole, encoding)
    if shape not in grammar.shapes:
        raise InputError(f'{whole} has no shape "{shape}". It has: {some_of(grammar.shapes)}.')
    return Grammar(choice, grammar.source, {shape: grammar.shapes[shape]})


@lru_cache(maxsize=16)
def parse_grammar(source: str, name: str) -> Grammar:
    """Rules above the first `[heading]` are shared. Each heading starts a shape, which may redefine them."""
    alphabet = Alphabet(fold(source))
    classes = {"K": label_acceptor([K]), "D": label_acceptor([D])}
    k_to_k = _compile_rule("K | K (K | D)* K", classes, alphabet.spell, name).arcsort()
    shared = alphabet.built_in_rules()
    sections: dict[str, dict[str, pynini.Fst]] = {}
    rules = shared
    for line, statement in _statements(source):
        place = f"{name}, line {line}"

        def no_words(word: str, place: str = place) -> pynini.Fst:
            raise InputError(f'{place}: "name" is made of K and D only. Put "{word}" in one of those.')

        if heading := _HEADING.fullmatch(statement):
            rules = sections[heading[1]] = dict(shared)
        elif not (rule := _RULE.fullmatch(statement)):
            raise InputError(f'{place}: expected "rule = expression" or "[shape]".')
        elif rule[1] == "name":
            rules["name"] = pynini.intersect(_compile_rule(rule[2], classes, no_words, place), k_to_k)
        else:
            over_characters = {key: fst for key, fst in rules.items() if key != "name"}
            rules[rule[1]] = _compile_rule(rule[2], over_characters, alphabet.spell, place)
    shapes = {}
    for title, rules in (sections or {"default": shared}).items():
        if missing := [rule for rule in ("K", "name") if rule not in rules]:
            raise InputError(f'{name}: the shape "{title}" has no rule for {" or ".join(missing)}.')
        shapes[title] = Shape(title, alphabet, rules["K"], rules.get("D", pynini.Fst()), rules["name"])
    return Grammar(name, source, shapes)


def _compile_rule(
    source: str, rules: Mapping[str, pynini.Fst], spell: Callable[[str], pynini.Fst], place: str
) -> pynini.Fst:
    """`upper any* - {The An}`: see docs/grammars.md. `spell` gives the acceptor of one literal word."""

    def operand(item: str) -> pynini.Fst:
        if len(item) > 1 and item[0] == '"':
            return spell(item[1:-1])
        if len(item) > 1 and item[-1] == "}":
            words = item.lstrip("~")[1:-1].split()
            capitals = [capitalised(word) for word in words if item[0] == "~"]
            return pynini.Fst().union(*map(spell, words + capitals)).optimize()
        if item in rules:
            return rules[item].copy()
        if (mark := item.lstrip("~")[:1]) in ('"', "{"):
            raise InputError(f"{place}: a {mark} is not closed.")
        raise InputError(f'{place}: "{item}" is no rule. Quote a word, or use one of: {some_of(rules, 20)}.')

    items = ["-" if item == DASH else item for item in _ITEM.findall(source)]  # As word processors write a minus.
    return Expression(items, operand, place).compile()


def _statements(source: str) -> list[tuple[int, str]]:
    """Each rule or heading with its line number. A rule goes on until the next one starts."""
    statements: list[tuple[int, list[str]]] = []
    for number, line in enumerate(source.split("\n"), 1):
        if line := fold(_COMMENT.sub("", line)):
            if statements and not _RULE.match(line) and not _HEADING.match(line):
                statements[-1][1].append(line)
            else:
                statements.append((number, [line]))
    return [(number, " ".join(lines)) for number, lines in statements]
