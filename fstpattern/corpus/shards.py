"""One shard on disk: a tokenised batch as a folder of flat files."""

import json
from pathlib import Path

from fstpattern.storage.arrays import map_array, save_array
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
        save_array(folder / f"{name}.npy", getattr(shard, name))


def open_shard(folder: Path) -> Tokenized:
    """Map a shard into memory. Kernels trust what they read, so check its checksums first."""
    return Tokenized(**vars(open_text(folder)), words=read_words(folder).split("\n"))


def open_text(folder: Path) -> Located:
    arrays = {name: map_array(folder / f"{name}.npy") for name in _ARRAYS}
    return Located(documents=json.loads((folder / "documents.json").read_bytes()), **arrays)


def read_words(folder: Path) -> str:
    return (folder / WORDS).read_bytes().decode()
