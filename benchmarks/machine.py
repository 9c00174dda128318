"""What the times were measured on."""

import os
import platform
import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.bench import Bench
from benchmarks.page import Table

PEERS = ("gensim", "spacy", "pynini", "python-crfsuite", "PySCIPOpt", "distributed")


def machine(bench: Bench) -> Iterator[Table]:
    """The hardware, and the versions of the peers."""
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    memory, peers = psutil.virtual_memory().total / 2**30, ", ".join(f"{peer} {version(peer)}" for peer in PEERS)
    row = processor[0], len(os.sched_getaffinity(0)), f"{memory:.0f} GB", platform.python_version(), peers
    yield Table(("Processor", "Cores", "Memory", "Python", "Peers"), [row])
