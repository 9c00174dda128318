"""A real Dask scheduler and worker processes, which listen on loopback alone."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from distributed import Client

# Even without a dashboard, each process serves a health check, and by default does so on every interface.
_ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Loopback(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@contextmanager
def loopback_cluster(workers: int = 2) -> Iterator[Loopback]:
    """Each worker has one thread, and no nanny to bring it back."""
    started: list[subprocess.Popen] = []

    def start(*words: object) -> subprocess.Popen:
        command = [sys.executable, "-m", "dask", *map(str, words), *_ON_LOOPBACK]
        started.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=folder))
        return started[-1]

    with TemporaryDirectory() as folder:
        try:
            scheduler = start("scheduler", "--port", 0, "--scheduler-file", file := Path(folder, "scheduler.json"))
            while not (file.exists() and file.read_text().endswith("}")):
                if scheduler.poll() is not None:
                    raise RuntimeError("The Dask scheduler did not start.")
                time.sleep(0.05)
            address = json.loads(file.read_text())["address"]
            for _ in range(workers):
                start("worker", address, "--nthreads", 1, "--no-nanny", "--local-directory", folder)
            with Client(address, set_as_default=False) as client:
                client.wait_for_workers(workers, timeout=120)
            yield Loopback(address, scheduler, started[1:])
        finally:
            for process in started:
                process.kill()
                process.wait()
