"""`Workers` on a Dask cluster. Dask places the tasks, and runs again those of a worker that dies."""

import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import Any

from distributed import Client, KilledWorker

import fstpattern
from fstpattern.corpus.parallel import Item, Result, in_order
from fstpattern.errors import InputError, holding_warnings, warn

WAIT_SECONDS = 30
_TASKS_FOR_A_THREAD, _MOST_IN_A_TASK = 2, 6
_MANY_TASKS, _MOST_BYTES_REPEATED = 1000, 32 << 20
_LARGEST_SHARE = 0.25
"""Of a text. The other workers would sit idle while one of them read and tokenised a larger file alone."""


class Cluster:
    def __init__(self, client: Client) -> None:
        self._client, self._address = client, client.scheduler.address if client.scheduler else "The Dask client"
        if client.status != "running":
            raise InputError(f"{self._address}: the client is {client.status}. Connect a new one.")
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise InputError(f"{self._address}: no workers. Start some with: dask worker {self._address}") from None
        self._threads = sum(client.nthreads().values())

    def should_read(self, size: int, total: int) -> bool:
        return size <= total * _LARGEST_SHARE

    def map(self, function: Callable[[Item], Result], items: Iterable[Item], quick_items: int = 0) -> Iterator[Result]:
        """All that travels is pickled here. Dask's own way would make arrays read-only, and kernels compile again."""
        size, rest = min(max(-(-quick_items // (2 * self._threads)), 1), _MOST_IN_A_TASK), iter(items)
        shared: Any = _packed(function)
        if len(shared) * (quick_items // size or _MANY_TASKS) > _MOST_BYTES_REPEATED:
            # Sent once, but then Dask is slow to spread the tasks. Scattered data would be lost with its worker.
            shared = self._submit(bytes, shared)
        bundles = iter(lambda: list(islice(rest, size)), [])
        tasks = (self._submit(_run, fstpattern.__version__, shared, _packed(bundle)) for bundle in bundles)
        try:
            for results, messages in map(pickle.loads, in_order(tasks, _TASKS_FOR_A_THREAD * self._threads)):
                for message in messages:
                    warn(message)
                yield from results
        except KilledWorker:
            raise InputError(f"{self._address}: workers keep dying. Give each 1 GB of memory a thread.") from None
        except CancelledError:
            raise InputError(f"{self._address}: the scheduler dropped the work, or has gone. Run this again.") from None

    def _submit(self, function: Callable[..., bytes], *arguments: object) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False)


@contextmanager
def connected(scheduler: str | Client) -> Iterator[Cluster]:
    """A client that is given stays open. None is ever made without an address, which would start a cluster."""
    if isinstance(scheduler, Client):
        yield Cluster(scheduler)
        return
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler must be an address such as tcp://HOST:8786, or a Dask Client, not {scheduler!r}.")
    try:
        client = Client(scheduler, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{scheduler}: no Dask scheduler answers there ({error}). Check the address.") from None
    with client:
        yield Cluster(client)


def _packed(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def _run(version: str, function: bytes, items: bytes) -> bytes:
    if version != fstpattern.__version__:
        raise InputError(f"A worker has fstpattern {fstpattern.__version__}. Install {version} on every machine.")
    with holding_warnings() as messages:
        return _packed((list(map(_unpacked(function), pickle.loads(items))), messages))


@lru_cache(maxsize=1)
def _unpacked(function: bytes) -> Any:
    return pickle.loads(function)
