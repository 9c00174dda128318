"""Stored JSON as the types that the code declares. Anything else raises one of the errors that mean damage."""

import math
from collections.abc import Callable, Mapping
from functools import cache, partial
from operator import call
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

_Reader = Callable[[Any], Any]
_RANGES = {int: (-(2**63), 2**64), float: (-math.inf, math.inf)}


def typed(kind: Any, value: Any) -> Any:
    """`typed(list[Span], [[0, 4, "city", "Oslo"]])` is `[Span(0, 4, "city", "Oslo")]`.

    A dataclass or a named tuple comes from its fields, by name or in order, and may lack those that have defaults.
    """
    return _reader(kind)(value)


def require(*conditions: object) -> None:
    if not all(conditions):
        raise ValueError("Not what fstpattern writes.")


@cache
def _reader(kind: Any) -> _Reader:
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Any:
        return lambda value: value
    if origin is UnionType and parts[1:] == (NoneType,):
        read = _reader(parts[0])
        return lambda value: None if value is None else read(value)
    if origin is UnionType:
        return partial(_one_of, parts)
    if origin in (dict, Mapping):
        read = _reader(parts[1])
        return lambda value: dict(zip(value, map(read, value.values()), strict=True))
    if origin is tuple and ... not in parts:
        readers = list(map(_reader, parts))
        return lambda value: tuple(read(each) for read, each in zip(readers, _one_of((list,), value), strict=True))
    if origin:
        read, container = _reader(parts[0]), origin if origin in (tuple, frozenset) else list
        return lambda value: container(map(read, _one_of((list,), value)))
    if hasattr(kind, "__match_args__"):
        return partial(_record, kind, {name: _reader(hint) for name, hint in get_type_hints(kind).items()})
    return partial(_one_of, (float, int) if kind is float else (kind,))


def _one_of(kinds: tuple[type, ...], value: Any) -> Any:
    kind = type(value)
    if kind not in kinds or (kind in _RANGES and not _RANGES[kind][0] < value < _RANGES[kind][1]):
        raise TypeError(f"Expected {kinds[0].__name__}, but found {value!r:.60}.")
    return value


def _record(kind: type, readers: Mapping[str, _Reader], fields: Any) -> Any:
    if type(fields) is dict:
        return kind(**{name: readers[name](value) for name, value in fields.items()})
    return kind(*map(call, readers.values(), _one_of((list,), fields)), *fields[len(readers) :])
