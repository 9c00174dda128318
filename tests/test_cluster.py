"""A real Dask scheduler and two worker processes, on loopback, held to the same work on threads."""

import os
import subprocess
import sys
from functools import partial
from itertools import count

import psutil
import pytest
from distributed import Client

import fstpattern
from benchmarks.loopback import loopback_cluster
from fstpattern import InputError
from fstpattern.corpus import cluster
from tests.conftest import NEWS, SEEDS, TRAVEL_SEEDS, files_of, travel_text

pytestmark = pytest.mark.usefixtures("small_shards")


@pytest.fixture(scope="module")
def dask():
    with loopback_cluster() as started:
        yield started


@pytest.fixture
def text(tmp_path):
    """Workers read the small files themselves, and are handed the large one in shards."""
    (folder := tmp_path / "text").mkdir()
    for number, documents in enumerate([80, 10, 10, 20, 20]):
        (folder / f"{number}.txt").write_text("\n\n".join(travel_text(number, documents)), "utf-8")
    return folder


def saved(folder, *arguments, **options):
    fstpattern.expand(*arguments, **options).save(folder)
    return files_of(folder)


def test_nothing_listens_beyond_loopback(dask):
    sockets = [each for own in (dask.scheduler, *dask.workers) for each in psutil.Process(own.pid).net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_an_index_and_its_mentions_are_those_of_threads(dask, text, tmp_path, run):
    url = f"file://{text}"
    index = fstpattern.index(url, tmp_path / "dask", scheduler=dask.address)
    assert files_of(index.path) == files_of(fstpattern.index(url, tmp_path / "threads").path)
    for source in (index, url):
        assert fstpattern.apply(run, source, scheduler=dask.address) == fstpattern.apply(run, index) != []


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_a_run_is_that_of_threads_byte_for_byte(dask, text, tmp_path, method):
    (tmp_path / "own.patterns").write_text("[country]\nmet in <ENT> ,\n")
    grow = partial(saved, method=method, patterns=tmp_path / "own.patterns", top=20)
    with Client(dask.address, set_as_default=False) as client:
        assert grow(tmp_path / "dask", text, TRAVEL_SEEDS, scheduler=client) == grow(
            tmp_path / "own", text, TRAVEL_SEEDS
        )
        assert client.status == "running"


def test_a_workers_error_reaches_the_user(dask, text, tmp_path):
    (text / "2.txt").write_bytes(b"caf\xe9")
    with pytest.raises(InputError, match=r"2.txt, line 1: not UTF-8"):
        fstpattern.index(text, tmp_path / "index", scheduler=dask.address)


def test_a_workers_warning_reaches_the_user(dask, text, tmp_path):
    (text / "2.txt").write_bytes(b"\0\1\2" * 300)
    with pytest.warns(fstpattern.InputWarning, match=r"Skipped .*2.txt"):
        fstpattern.index(text, tmp_path / "index", scheduler=dask.address)


def test_a_cluster_that_cannot_work_says_why(dask, monkeypatch):
    with pytest.raises(InputError, match="must be an address"):
        fstpattern.expand(NEWS, SEEDS, scheduler="")
    monkeypatch.setattr(fstpattern, "__version__", "0.0.1")
    with pytest.raises(InputError, match=r"Install 0.0.1 on every machine"):
        fstpattern.expand(NEWS, SEEDS, scheduler=dask.address)


def test_an_ordinary_run_imports_no_dask():
    code = f"import sys, fstpattern.cli.main; fstpattern.expand({str(NEWS)!r}, {str(SEEDS)!r}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True, env=os.environ).split()
    assert "numba" in modules and not {"dask", "distributed"} & set(modules)


def test_a_worker_that_is_killed_part_way_changes_nothing(dask, text, tmp_path, monkeypatch):
    """It uses the cluster up, so it comes last."""
    reports = count()

    def kill(step, done, total):
        if next(reports) == 3:
            dask.workers[0].kill()

    on_dask = saved(tmp_path / "dask", text, TRAVEL_SEEDS, scheduler=dask.address, progress=kill)
    assert dask.workers[0].wait() and on_dask == saved(tmp_path / "threads", text, TRAVEL_SEEDS)

    monkeypatch.setattr(cluster, "WAIT_SECONDS", 1)
    with Client(dask.address, set_as_default=False) as client:
        client.retire_workers(list(client.nthreads()))
        with pytest.raises(InputError, match=r"no workers. Start some with: dask worker"):
            fstpattern.expand(NEWS, SEEDS, scheduler=client)
