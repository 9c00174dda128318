"""Arrays as `.npy` files."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from fstpattern.kernels import Array
from fstpattern.storage.manifest import Manifest


def save_array(path: Path, array: Array) -> None:
    array = np.ascontiguousarray(array)
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
        file.write(array.reshape(-1).data)  # Unlike np.save, this says why when the disk is full.


def map_array(path: Path) -> Array:
    # Copy-on-write, because numba compiles every kernel a second time for read-only arrays.
    return np.asarray(np.load(path, "c"))


def arrays_of(record: Any) -> dict[str, Array]:
    """The fields of a dataclass that are arrays."""
    values = {field.name: getattr(record, field.name) for field in fields(record)}
    return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}


def save_arrays(folder: Path, arrays: Mapping[str, Array]) -> None:
    folder.mkdir()
    for name, array in arrays.items():
        save_array(folder / f"{name}.npy", array)


def map_arrays(manifest: Manifest, folder: str) -> dict[str, Array]:
    """Kernels trust what they read, so each checksum comes first."""
    names = [name for name in manifest.checksums if name.startswith(f"{folder}/")]
    return {Path(name).stem: map_array(manifest.verified(name)) for name in names}
