"""The time and memory of a command, and the time of a call. Memory is read from Linux's /proc."""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

REPEATS = 3


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: int
    own_megabytes: int
    """The peak without pages of files, which the system takes back when it needs them."""


def start_command(*words: object) -> subprocess.Popen:
    return subprocess.Popen([sys.executable, "-m", "fstpattern", *map(str, words)], stdout=subprocess.DEVNULL)


def run_command(*words: object) -> Cost:
    """One whole `fstpattern` process. Its memory is watched, since `wait4` would count this process's too."""
    started, child, peak, own = time.perf_counter(), start_command(*words), 0, 0
    while child.poll() is None:
        peak = max(peak, megabytes(child.pid, "VmHWM"))
        own = max(own, megabytes(child.pid, "RssAnon|RssShmem"))
        time.sleep(0.01)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return Cost(time.perf_counter() - started, round(peak), round(own))


def megabytes(process: int, fields: str) -> float:
    """The sum of those fields of a process's status."""
    return sum(map(int, re.findall(rf"(?:{fields}):\s*(\d+)", Path(f"/proc/{process}/status").read_text()))) / 1024


def commands_in_turns(output: Path, *commands: Sequence[object], repeats: int = REPEATS) -> list[Cost]:
    """Each command's median time and highest memory. Every run writes `output` afresh."""

    def afresh(command: Sequence[object]) -> Cost:
        shutil.rmtree(output, ignore_errors=True)
        return run_command(*command, "-o", output)

    turns = [[afresh(command) for command in commands] for _ in range(repeats)]
    columns = (zip(*costs, strict=True) for costs in zip(*turns, strict=True))
    return [Cost(median(seconds), max(peaks), max(owns)) for seconds, peaks, owns in columns]


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def in_turns(*works: Callable[[], object], repeats: int = REPEATS) -> list[float]:
    """The median seconds of each. They take turns, so that a busy spell does not fall on one alone."""
    turns = [[seconds_of(work) for work in works] for _ in range(repeats)]
    return [median(seconds) for seconds in zip(*turns, strict=True)]


def bytes_in(folder: Path, pattern: str = "*") -> int:
    return sum(path.stat().st_size for path in folder.rglob(pattern) if path.is_file())
