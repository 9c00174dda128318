"""Arrays as `.npy` files."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from fstpattern.kernels import Array
from fstpattern.storage.manifest import Manifest
from fstpattern.storage.records import require

Layout = Mapping[str, str]
"""Each array's type and axes, as in "int16 words 4". Axes that have one name have one size."""


def save_array(path: Path, array: Array) -> None:
    array = np.ascontiguousarray(array)
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
        file.write(array.reshape(-1).data)  # Unlike np.save, this says why when the disk is full.


def map_array(path: Path) -> Array:
    """Unlike `np.load`, this knows no pickles and no archives."""
    # Copy-on-write, because numba compiles every kernel a second time for read-only arrays.
    return np.asarray(np.lib.format.open_memmap(path, "c"))


def arrays_of(record: Any) -> dict[str, Array]:
    """The fields of a dataclass that are arrays."""
    values = {field.name: getattr(record, field.name) for field in fields(record)}
    return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}


def save_arrays(folder: Path, arrays: Mapping[str, Array]) -> None:
    folder.mkdir()
    for name, array in arrays.items():
        save_array(folder / f"{name}.npy", array)


def read_arrays(manifest: Manifest, folder: str, layout: Layout, **sizes: int) -> dict[str, Array]:
    arrays = {name: map_array(manifest.verified(f"{folder}/{name}.npy")) for name in layout}
    check_layout(arrays, layout, **sizes)
    return arrays


def check_layout(arrays: Mapping[str, Array], layout: Layout, **sizes: int) -> None:
    """Kernels check no bounds, so this comes before any of them. `sizes` are those of the axes that are known."""
    for name, array in arrays.items():
        dtype, *axes = layout[name].split()
        require(array.dtype == dtype, array.flags.carray)
        for axis, size in zip(axes, array.shape, strict=True):
            require(size == (int(axis) if axis.isdigit() else sizes.setdefault(axis, size)))


def is_within(array: Array, least: float, most: float) -> bool:
    """NaN is within nothing."""
    return not array.size or least <= array.min().item() <= array.max().item() <= most


def is_sorted(array: Array) -> bool:
    return bool((array[:-1] <= array[1:]).all())
