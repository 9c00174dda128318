"""Read an OpenFst file that a user made or changed."""

import subprocess
import sys
from pathlib import Path

import pynini

from fstpattern.automata.arcs import MOST_COST, MOST_GAIN, Listing, build_fst, has_sound_weights, list_arcs, slot_counts
from fstpattern.automata.pruning import check_converges
from fstpattern.automata.symbols import EPSILON, SLOT, symbol_table, typed_symbol
from fstpattern.errors import InputError

_MAGIC, _FAR_MAGIC = ((number).to_bytes(4, "little") for number in (2125659606, 2125656924))
_PATIENCE_SECONDS = 20
_BYTES_A_SECOND = 1_000_000
# A damaged file can abort the process that reads it, so a child reads it and passes on a checked copy.
# OpenFst believes any length that it reads, and would spend a minute on filling gigabytes.
_CHILD = """
import contextlib, os, resource, sys, pywrapfst
with contextlib.suppress(OSError, ValueError):  # Only Linux has this limit.
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, [used + (64 << 20) + 100 * os.path.getsize(sys.argv[1])] * 2)
if sys.argv[2] == "far":  # Its automata, side by side.
    archive = pywrapfst.FarReader.open(sys.argv[1])
    fst, *others = (pywrapfst.convert(each, "vector") for _, each in archive)
    if archive.error() or not all(-1 <= each.start() < each.num_states() and each.verify() for each in (fst, *others)):
        sys.exit(1)
    fst.union(*others)
else:
    fst = pywrapfst.convert(pywrapfst.Fst.read(sys.argv[1]), "vector")
tables = filter(None, (fst.input_symbols(), fst.output_symbols()))
if not (-1 <= fst.start() < fst.num_states() and fst.verify() and all(word for t in tables for _, word in t)):
    sys.exit(1)
sys.stdout.buffer.write(fst.write_to_string())
"""


def is_fst_file(path: Path) -> bool:
    """By its first bytes, or by its name, so that a damaged one is still reported as that."""
    with path.open("rb") as file:
        return path.suffix.lower() in (".fst", ".far", ".att", ".gz") or file.read(4) in (_MAGIC, _FAR_MAGIC)


def read_fst(path: Path) -> pynini.Fst:
    """Any OpenFst file, with its own arc type and symbols. An archive gives the union of its automata."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    patience = _PATIENCE_SECONDS + path.stat().st_size / _BYTES_A_SECOND
    with path.open("rb") as file:
        kind = "far" if file.read(4) == _FAR_MAGIC else "fst"
    try:
        command = [sys.executable, "-P", "-c", _CHILD, str(path.resolve()), kind]
        child = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=patience, check=True)
    except subprocess.SubprocessError:
        raise InputError(f"{path}: damaged, or not an OpenFst file. AT&T text needs fstcompile first.") from None
    return pynini.Fst.read_from_string(child.stdout)


def checked_patterns(fst: pynini.Fst, name: str) -> Listing:
    """The input side of an automaton, trimmed and without epsilons, once it is known to be safe to scan with."""
    if fst.input_symbols() is None:
        raise InputError(f"{name}: its words are missing. Run fstcompile with --keep_isymbols --keep_osymbols.")
    listing = list_arcs(pynini.connect(fst))
    typed = {symbol: typed_symbol(symbol) for symbol in listing.symbols}
    arcs = [arc._replace(input=typed[arc.input], output=typed[arc.input]) for arc in listing.arcs]
    listing = listing._replace(arcs=arcs)
    symbols = symbol_table(typed.values())
    if slot_counts(listing) - {1}:
        raise InputError(f"{name}: every path must cross {SLOT} exactly once, and some do not.")
    if not has_sound_weights(listing):
        raise InputError(f"{name}: a weight is -ln p, from {-MOST_GAIN} to {MOST_COST:,.0f}, and some are not.")
    if epsilons := [arc for arc in arcs if arc.input == EPSILON]:
        try:
            check_converges(build_fst(listing._replace(arcs=epsilons), symbols))
        except InputError:
            raise InputError(f"{name}: a cycle of epsilons has a probability of 1 or more. Remove it.") from None
    return list_arcs(build_fst(listing, symbols).rmepsilon())
