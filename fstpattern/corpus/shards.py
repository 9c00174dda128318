"""One shard on disk: a tokenised batch as a folder of flat files."""

import json
from pathlib import Path

import numpy as np

from fstpattern.kernels import Array
from fstpattern.text.located import Located
from fstpattern.text.tokenized import Tokenized

SHARD_CHARACTERS = 16_000_000

_ARRAYS = ("tokens", "starts", "lengths", "text", "passage_offsets", "passage_starts")
WORDS, TOKENS = "words.txt", "tokens.npy"
SHARD_FILES = (WORDS, "documents.json", *(f"{name}.npy" for name in _ARRAYS))


def write_shard(shard: Tokenized, folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / WORDS).write_bytes("\n".join(shard.words).encode())
    (folder / "documents.json").write_text(json.dumps(shard.documents), "ascii")
    for name in _ARRAYS:
        with (folder / f"{name}.npy").open("wb") as file:
            array = getattr(shard, name)
            np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
            file.write(array.data)  # Unlike np.save, this says why when the disk is full.


def open_shard(folder: Path) -> Tokenized:
    """Map a shard into memory. Kernels trust what they read, so check its checksums first."""
    return Tokenized(**vars(open_text(folder)), words=read_words(folder).split("\n"))


def open_text(folder: Path) -> Located:
    arrays = {name: map_array(folder / f"{name}.npy") for name in _ARRAYS}
    return Located(documents=json.loads((folder / "documents.json").read_bytes()), **arrays)


def read_words(folder: Path) -> str:
    return (folder / WORDS).read_bytes().decode()


def map_array(path: Path) -> Array:
    # Copy-on-write, because numba compiles every kernel a second time for read-only arrays.
    return np.asarray(np.load(path, "c"))
