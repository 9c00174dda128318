"""Which of a schema's entity types each of a finder's labels stands for."""

import shlex
from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz import process, utils

from er.schema import Schema
from fstpattern.errors import InputError, some_of, warn
from fstpattern.kernels import Array
from fstpattern.text.name_lists import class_key

_ALIKE = 55


def types_of_labels(labels: Sequence[str], schema: Schema, given: Mapping[str, str | None]) -> Array:
    """A row for each label, with a 1 under its type. A label that is mapped to nothing has none, and is left out."""
    types = {class_key(name): schema.aliases.get(name, name) for name in (*schema.aliases, *schema.entities)}
    types = {key: name for key, name in types.items() if name in schema.entities}
    targets = {class_key(label): target for label, target in given.items()}
    if unknown := [label for label in given if class_key(label) not in map(class_key, labels)]:
        raise InputError(f'--map: the names have no label "{unknown[0]}". They have: {some_of(labels, 20)}.')
    matrix, missing = np.zeros((len(labels), len(schema.entities))), []
    for row, label in enumerate(labels):
        if not (target := given.get(label, targets.get(class_key(label), label))):
            continue
        if (name := target if target in schema.entities else types.get(class_key(target))) is not None:
            matrix[row, schema.entities.index(name)] = 1
        elif class_key(label) in targets:
            raise InputError(f'--map: the schema has no type "{target}". It has: {some_of(schema.entities, 20)}.')
        else:
            missing.append(label)
    if missing:
        raise InputError(
            _advice(missing, schema, [name for name in schema.entities if name not in _taken(schema, matrix)])
        )
    return matrix


def warn_of_idle_relations(schema: Schema, types_of_labels: Array) -> None:
    taken = _taken(schema, types_of_labels)
    if idle := [each.name for each in schema.relations if not any(set(pair) <= set(taken) for pair in each.allowed)]:
        warn(f"No names have the types for {some_of(idle)}, so none will be found. They have: {some_of(taken, 20)}.")


def _taken(schema: Schema, matrix: Array) -> list[str]:
    return [name for name, column in zip(schema.entities, matrix.T, strict=True) if column.any()]


def _advice(missing: Sequence[str], schema: Schema, free: list[str]) -> str:
    """Labels and free types are paired off, the most alike first."""
    likeness = process.cdist(missing, free, processor=utils.default_process)
    guesses = dict.fromkeys(missing, "")
    for left in range(len(free), len(free) - min(likeness.shape), -1):
        row, column = divmod(int(likeness.argmax()), len(free))
        guesses[missing[row]] = free[column] if left == 1 or likeness[row, column] >= _ALIKE else "TYPE"
        likeness[row] = likeness[:, column] = -1
    flags = " ".join(f"--map {shlex.quote(f'{label}={guess}')}" for label, guess in list(guesses.items())[:8])
    return (
        f"The schema has no type {some_of(missing)}. Its types are: {some_of(schema.entities, 20)}. "
        f"Say which is which, such as with {flags} (a label with nothing after the = is left out)."
    )
