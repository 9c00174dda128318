"""Arrays as `.npy` files."""

from pathlib import Path

import numpy as np

from fstpattern.kernels import Array


def save_array(path: Path, array: Array) -> None:
    array = np.ascontiguousarray(array)
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
        file.write(array.reshape(-1).data)  # Unlike np.save, this says why when the disk is full.


def map_array(path: Path) -> Array:
    # Copy-on-write, because numba compiles every kernel a second time for read-only arrays.
    return np.asarray(np.load(path, "c"))
