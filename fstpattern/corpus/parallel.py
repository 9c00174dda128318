"""Run one function over many shards: on threads, or on whatever else can `map`."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol, TypeVar

from fstpattern.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)


class Workers(Protocol):
    def map(self, function: Callable[[Item], Result], items: Iterable[Item], quick_items: int = 0) -> Iterator[Result]:
        """Results come in the order of the items. On a cluster, the function, items and results are pickled.

        `quick_items` is their number, if each is so small and quick that several may travel together.
        """

    def should_read(self, size: int, total: int) -> bool:
        """Whether one worker should read a stretch of a text's bytes itself, or be handed it a shard at a time."""


class Pending(Protocol[Result_co]):
    def result(self) -> Result_co: ...


@dataclass(frozen=True)
class Threads:
    jobs: int | None = None

    def map(self, function: Callable[[Item], Result], items: Iterable[Item], quick_items: int = 0) -> Iterator[Result]:
        return ordered_map(function, items, self.jobs)

    def should_read(self, size: int, total: int) -> bool:
        """Reading holds the GIL, so threads would only get in each other's way."""
        return False


def ordered_map(function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None) -> Iterator[Result]:
    """Like `map`, on `jobs` threads (by default one a core). It reads only a little ahead of its results."""
    if jobs is None:
        jobs = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}.")
    if jobs == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(jobs) as pool:
        yield from in_order((pool.submit(function, item) for item in items), ahead=jobs)


def in_order(started: Iterable[Pending[Result]], ahead: int) -> Iterator[Result]:
    """Taking a task from `started` starts it. No more than `ahead` run on while a result is in use."""
    running: deque[Pending[Result]] = deque()
    for task in started:
        running.append(task)
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()
