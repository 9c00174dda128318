"""The library changes nothing in the process that hosts it, and its results do not depend on that process's BLAS."""

import csv
import gc
import os
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import fstpattern
from fstpattern.algebra import eigen, exact_product, on_grid
from tests.conftest import FIXTURES, TRAVEL_SEEDS, files_of, travel_text


def settings_of_process():
    threads = [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]
    return threads, gc.isenabled(), gc.get_threshold(), csv.field_size_limit(), list(warnings.filters)


def test_threads_that_share_a_process_leave_it_alone_and_agree(tmp_path):
    (tmp_path / "t.csv").write_text("text\n" + "\n".join(f'"{each}"' for each in [*travel_text(0), "a " * 99_999]))

    def grow(number):
        run = fstpattern.expand(
            tmp_path / "t.csv", TRAVEL_SEEDS, progress=lambda *_: seen.append(settings_of_process())
        )
        return [each.names for each in run.values()]

    seen = []
    alone = grow(0)
    fstpattern.Tagger.bootstrap(travel_text(1), seeds=TRAVEL_SEEDS)  # This loads every library.
    with threadpool_limits(3):
        seen, before = [], settings_of_process()
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(grow, range(8))) == [alone] * 8
        fstpattern.Tagger.bootstrap(
            travel_text(1), seeds=TRAVEL_SEEDS, progress=lambda *_: seen.append(settings_of_process())
        )
        assert [*seen, settings_of_process()] == [before] * (len(seen) + 1)


TRAINING = """
import sys, fstpattern
from tests.test_scripts import text_and_seeds
text, seeds = text_and_seeds("Russian")
(run := fstpattern.expand(text, seeds)).save(f"{sys.argv[1]}/run")
fstpattern.Tagger.bootstrap(text, lists=run).save(f"{sys.argv[1]}/tagger")
"""


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="The kernels are those of x86.")
def test_a_tagger_is_the_same_under_each_blas_kernel(tmp_path):
    for kernel in ("Prescott", "Haswell"):
        settings = os.environ | {"OPENBLAS_CORETYPE": kernel}
        subprocess.run(
            [sys.executable, "-c", TRAINING, tmp_path / kernel], cwd=FIXTURES.parent, env=settings, check=True
        )
    assert files_of(tmp_path / "Prescott") == files_of(tmp_path / "Haswell") != {}


@given(st.integers(0, 99), st.integers(1, 300), st.sampled_from([np.float32, np.float64]))
def test_a_product_on_the_grid_is_exact(seed, width, dtype):
    random = np.random.default_rng(seed)
    left, right = (
        (random.normal(seed % 2, size=(2, width)) * random.lognormal(0, 5, (2, 1))).astype(dtype) for _ in "lr"
    )
    rounded = [np.vectorize(Fraction)(on_grid(each).astype(float)) for each in (left, right)]
    assert (on_grid(left) @ on_grid(right).T).tolist() == (rounded[0] @ rounded[1].T).tolist()
    scale = np.outer(*(np.linalg.norm(each, axis=1) for each in (left, right)))
    assert np.abs((exact_product(left, right.T) - left.astype(float) @ right.T) / scale).max() < 1e-6


@given(st.integers(0, 99), st.integers(1, 12), st.integers(0, 12))
def test_jacobis_rotations_give_lapacks_eigenvalues(seed, size, rank):
    points = np.random.default_rng(seed).integers(-2, 3, (size, rank))
    values, vectors = eigen(points @ points.T)
    assert values == pytest.approx(np.linalg.eigvalsh(points @ points.T)[::-1], abs=1e-9)
    assert vectors * values @ vectors.T == pytest.approx(points @ points.T, abs=1e-9)
    assert vectors.T @ vectors == pytest.approx(np.eye(size), abs=1e-9)
