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
    """OpenFst reports no failed write. So the file is held to its size: each entry, its place, and three numbers."""
    with pynini.Far(path, "w") as archive:
        for key in sorted(fsts, key=str.encode):  # A FAR drops keys that come out of order.
            archive[key] = fsts[key]
    size = 24 + sum(12 + len(key.encode()) + len(fst.write_to_string()) for key, fst in fsts.items())
    if (missing := size - path.stat().st_size) > 0:
        with path.open("ab") as file:
            file.write(bytes(missing))  # This fails as OpenFst did, and says why.
        raise OSError(errno.EIO, os.strerror(errno.EIO), str(path))
