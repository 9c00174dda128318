"""Where the work on shards is done."""

from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from typing import TYPE_CHECKING, TypeAlias

from fstpattern.corpus.parallel import Threads, Workers
from fstpattern.errors import InputError

if TYPE_CHECKING:
    from distributed import Client

Scheduler: TypeAlias = "str | Client | None"
"""The address of a Dask scheduler, or a client of one. Without either, threads do the work."""


def workers_of(jobs: int | None, scheduler: Scheduler) -> AbstractContextManager[Workers]:
    if scheduler is None:
        return nullcontext(Threads(jobs))
    if not find_spec("distributed"):
        raise InputError('A scheduler needs Dask. Install it with: pip install "dask[distributed]"')
    from fstpattern.corpus.cluster import connected

    return connected(scheduler)
