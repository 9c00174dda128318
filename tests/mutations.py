"""Seeded damage to bytes, JSON and arrays. `FSTPATTERN_FUZZ=100` makes the tests that use it try 100 times as much."""

import copy
import io
import json
import os
import random
import re
import warnings
from contextlib import contextmanager

import numpy as np

from fstpattern import InputError, InputWarning

EFFORT = int(os.environ.get("FSTPATTERN_FUZZ", "1"))

_PIECES = [
    *(bytes([mark]) for mark in b"\0\t\n\r \"'\\,;|#()[]{}<>*+?-=@~/:.&"),
    *b"<ENT> <eps> <s> </s> <a:1> <a:2> @a B- I- O -DOCSTART- T1 R1 -1 0 1e999 nan weight= null &#0; &#xD800;".split(),
    *(text.encode() for text in ("\ufeff", "\u00ad", "\u0301", "\u2028", "\x85", "İ", "²", "٣", "𝔸", "\n\n")),
    *(b"\xff", b"\\ud800", b"9" * 25, b"9" * 5000, b"x" * 300, b"(" * 2000, b"[" * 2000, b" a" * 100),
]
_VALUES = [None, True, -1, 0, 1, 3, 300, 2**31, 10**30, 0.5, -1e300, float("nan"), float("inf")]
_VALUES += ["", " ", "x", "a b", "a\nb", "\0", "\ud800", "../x", "<ENT>", "<eps>", [], [[]], [0], ["x"], {}, {"x": 1}]


def draws(name, count):
    """Each case has a generator of its own, so that it can be repeated alone."""
    return (random.Random(f"{name} {case}") for case in range(count * EFFORT))


@contextmanager
def refused_or_accepted(case, may_refuse=True):
    """Any failure but an `InputError` would reach a user as a traceback."""
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        try:
            yield
        except Exception as error:
            error.add_note(f"The case: {case!r:.2000}")
            if not (may_refuse and isinstance(error, InputError)):
                raise


def mutated_bytes(data, draw):
    parts = re.findall(rb"(?s)\w+|.", data)
    for _ in range(draw.choice([1, 1, 2, 4])):
        start = draw.randrange(len(parts) + 1)
        end = start + draw.choice([0, 1, 1, 1, 3, 20, len(parts)])
        copied = parts[(other := draw.randrange(len(parts) + 1)) : other + draw.choice([1, 3, 20])]
        parts[start:end] = draw.choice([[], copied, [draw.randbytes(1)], *[[draw.choice(_PIECES)]] * 3])
    return b"".join(parts)


def mutated_value(value, draw):
    """One part of a JSON value is replaced, dropped or repeated."""
    if not value or not isinstance(value, list | dict) or draw.random() < 0.05:
        return draw.choice(_VALUES)
    value, action = copy.copy(value), draw.random()
    key, other = draw.choices(list(value) if isinstance(value, dict) else range(len(value)), k=2)
    if action < 0.06:
        del value[key]
    elif action < 0.09:
        value[other] = value[key]
    elif action < 0.12 and isinstance(value, dict):
        value[draw.choice([each for each in _VALUES if isinstance(each, str)])] = value.pop(key)
    else:
        value[key] = mutated_value(value[key], draw)
    return value


def mutated_array(array, draw):
    array, action = array.copy(), draw.randrange(8)
    if action < 4 and array.size:
        limits = np.iinfo(array.dtype) if array.dtype.kind in "iu" else None
        values = [limits.min, limits.max, 0, 1, min(array.max().item() + 1, limits.max)] if limits else []
        values = values or [np.nan, np.inf, -np.inf, 6e4, -6e4, 0]
        array.flat[draw.choice([0, -1, draw.randrange(array.size), slice(None)])] = draw.choice(values)
        return array
    if action < 6:
        return draw.choice([array[1:], array[:0], array[..., 1:], array[::-1], array.T, array[None], array.sum()])
    with warnings.catch_warnings(action="ignore"):
        return draw.choice([array.repeat(2, -1), array.astype(draw.choice(["i1", ">i8", "f4", "?", "U1", "O"]))])


def mutated_file(name, data, draw):
    """Mostly in a way that leaves a file of the same kind, so that more than its first check is tried."""
    if draw.random() < 0.25 or not name.endswith((".npy", ".json", ".jsonl")):
        return mutated_bytes(data, draw)
    if name.endswith(".npy"):
        np.save(file := io.BytesIO(), mutated_array(np.load(io.BytesIO(data)), draw))
        return file.getvalue()
    lines = data.splitlines() if name.endswith(".jsonl") else [data]
    line = draw.randrange(len(lines))
    lines[line] = json.dumps(mutated_value(json.loads(lines[line]), draw)).encode()
    return b"\n".join(lines)
