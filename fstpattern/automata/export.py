"""Write automata in OpenFst's formats."""

import errno
import os
from collections.abc import Mapping
from pathlib import Path

import pynini

from fstpattern.automata.arcs import list_arcs


def write_fst(fst: pynini.Fst, path: Path) -> None:
    path.write_bytes(fst.write_to_string())


def write_symbols(symbols: pynini.SymbolTableView, path: Path) -> None:
    path.write_bytes("".join(f"{symbol}\t{label}\n" for label, symbol in symbols).encode())


def write_att(fst: pynini.Fst, path: Path) -> None:
    """AT&T text, start state first. Unlike `fstprint`, it has enough digits to restore each weight exactly."""
    listing = list_arcs(fst)
    lines = [(arc.source, "\t".join(map(str, arc))) for arc in listing.arcs]
    lines += [(state, f"{state}\t{weight}") for state, weight in listing.finals.items()]
    lines.sort(key=lambda line: (line[0] != listing.start, line[0]))
    path.write_bytes("".join(f"{text}\n" for _, text in lines).encode())


def write_far(fsts: Mapping[str, pynini.Fst], path: Path) -> None:
    """OpenFst raises no error when a write fails. So the file is first filled to its size, and then held to that."""
    size = 24 + sum(12 + len(key.encode()) + len(fst.write_to_string()) for key, fst in fsts.items())
    path.write_bytes(bytes(size))
    with pynini.Far(path, "w") as archive:
        for key in sorted(fsts, key=str.encode):  # A FAR drops keys that come out of order.
            archive[key] = fsts[key]
    if path.stat().st_size < size:
        raise OSError(errno.EIO, os.strerror(errno.EIO), str(path))
