"""Read what a user says about which names are one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from fstpattern.errors import InputError, some_of
from fstpattern.graph.short_forms import name_key
from fstpattern.lists.seeds import given_rows
from fstpattern.storage.sheets import open_sheets, without_notes
from fstpattern.storage.tables import find_header, no_header, read_names_table
from fstpattern.text.locations import StrPath
from fstpattern.text.name_lists import class_key
from fstpattern.text.words import fold

AliasSource: TypeAlias = StrPath | Mapping[str, Iterable[str]]
"""A table or DataFrame with `name`, `alias` and optionally `type`; or a dict from each name to its aliases."""
ANY_TYPE = ""


class Alias(NamedTuple):
    key: str
    type: str


Aliases: TypeAlias = Mapping[Alias, str]
"""The name for each alias, and for each name itself."""


def read_aliases(source: AliasSource, encoding: str = "utf-8") -> Aliases:
    """Where a name is itself another's alias, its own aliases follow it."""
    names: dict[Alias, str] = {}
    itself: dict[Alias, str] = {}
    for place, name, alias, type_ in _rows(source, encoding):
        if not name:
            raise InputError(f'{place}: the alias "{alias}" has no name. Fill in every row.')
        own, other = (Alias(name_key(each), class_key(type_)) for each in (name, alias))
        name = itself.setdefault(own, name)
        if alias and other != own and names.setdefault(other, name) != name:
            raise InputError(f'{place}: "{alias}" is an alias of both "{names[other]}" and "{name}". Keep one.')
    return {alias: _followed(alias, name, names) for alias, name in (itself | names).items()}


def check_types(aliases: Aliases, types: Sequence[str]) -> None:
    for alias, name in aliases.items():
        if alias.type not in (ANY_TYPE, *map(class_key, types)):
            raise InputError(f'The aliases give "{name}" the type "{alias.type}". The types are: {some_of(types, 20)}.')


def _followed(alias: Alias, name: str, names: Aliases) -> str:
    seen = [name]
    while following := names.get(alias._replace(key=name_key(seen[-1]))):
        if following in seen:
            raise InputError(f'"{following}" and "{seen[-1]}" are each an alias of the other. Keep one as the name.')
        seen.append(following)
    return seen[-1]


def _rows(source: AliasSource, encoding: str) -> Iterator[tuple[str, str, str, str]]:
    if isinstance(source, Mapping):
        yield from (("aliases", fold(name), fold(alias), ANY_TYPE) for name, alias, _ in given_rows(source, "aliases"))
        return
    for sheet in without_notes(open_sheets(source, "aliases", encoding), ["name", "alias"]):
        if not (header := find_header(sheet.lines, ["name", "alias"])):
            raise no_header(sheet.lines, sheet.name, ["name", "alias"])
        for line, cells in read_names_table(sheet.lines, sheet.name, ["name"], header, ["alias", "type"]):
            yield f"{sheet.name}, line {line}", fold(cells["name"]), fold(cells["alias"]), fold(cells.get("type", ""))
