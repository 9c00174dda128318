"""What the benchmarks share: their arguments, unpacked corpora, and a timed run of the command."""

import argparse
import lzma
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: float


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds text/ and bench/")
    return parser


def unpack(corpus: Path, folder: Path) -> Path:
    folder.mkdir(parents=True)
    for packed in sorted(corpus.glob("*.xz")):
        with lzma.open(packed) as source, (folder / packed.stem).open("wb") as target:
            shutil.copyfileobj(source, target)
    return folder


def start_command(*words: object) -> subprocess.Popen:
    return subprocess.Popen([sys.executable, "-m", "fstpattern", *map(str, words)], stdout=subprocess.DEVNULL)


def watch_command(*words: object) -> Cost:
    """`run_command`, but the memory leaves out pages of files, which the system takes back when it needs them."""
    started, child, peak = time.perf_counter(), start_command(*words), 0
    while child.poll() is None:
        sizes = re.findall(r"Rss(?:Anon|Shmem):\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())
        peak = max(peak, sum(map(int, sizes)))
        time.sleep(0.01)
    if child.returncode:
        raise SystemExit(f"fstpattern {words[0]} failed")
    return Cost(time.perf_counter() - started, peak / 1024)


def run_command(*words: object) -> Cost:
    """Wall time and peak resident memory of one whole `fstpattern` process."""
    started = time.perf_counter()
    child = start_command(*words)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"fstpattern {words[0]} failed")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)
