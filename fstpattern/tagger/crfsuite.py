"""Training with CRFsuite, and the exact weights in the file that it writes."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pycrfsuite
from scipy import sparse

from fstpattern.kernels import Array
from fstpattern.progress import Progress
from fstpattern.tagger.features import ABSENT, MEASURE_SCALE, Group, keys_of
from fstpattern.tagger.weights import Weights
from fstpattern.text.keys import MISSING, KeyTable, key_table, look_up, number_keys

Item = dict[bytes, float]
"""A token as CRFsuite takes it. Features and tags are named by 16 hexadecimal digits."""

_COMMON, _MOST_OPENED = 10, 1_500_000
"""A feature with this count gets a weight for every tag, up to so many weights in all."""
_UNSEEN = -100.0
"""The bias of a tag that the training data lacks."""
_CHUNKS = {"features": b"FEAT", "tags": b"CQDB", "names": b"CQDB", "of_tags": b"LFRF", "of_names": b"AFRF"}
"""The parts of a model file, and the bytes that each starts with. The header ends with their offsets."""
_HEADER = np.dtype(
    [(field, "<u4") for field in ("magic", "size", "type", "version", "unset", "tag_count", "name_count", *_CHUNKS)]
)
_FEATURE = np.dtype([("is_transition", "<u4"), ("source", "<u4"), ("tag", "<u4"), ("weight", "<f8")])
_NAME = np.dtype([("number", "<u4"), ("size", "<u4"), ("digits", "S16"), ("end", "u1")])
_BEFORE_FEATURES, _BEFORE_NAMES = 12, 24 + 256 * 8


class Counts(NamedTuple):
    """The keys of the features that are worth learning, and of the common ones among them."""

    wanted: KeyTable
    common: Array

    @classmethod
    def of(cls, tagged: Iterable[tuple[Iterable[Group], Array]], tag_count: int) -> "Counts":
        """A feature that occurs once, outside any name, is left out. Those would be most of a model."""
        keys, counts = [], []
        for groups, tags in tagged:
            positions, own, _ = _entries(groups)
            numbers, firsts = number_keys(own)
            keys.append(own[firsts])
            counts.append(np.bincount(numbers, (tags.clip(max=1) + 1)[positions]))  # Twice inside a name.
        numbers, firsts = number_keys(every := np.concatenate(keys))
        totals = np.bincount(numbers, np.concatenate(counts))
        commonest = np.sort(np.argsort(-totals, kind="stable")[: _MOST_OPENED // tag_count])
        return cls(key_table(every[firsts[totals > 1]]), every[firsts[commonest[totals[commonest] >= _COMMON]]])


def openings(keys: Array, tags: Array) -> Iterator[tuple[list[Item], Array]]:
    """Examples that let these features count against a tag too.

    CRFsuite gives a feature weights only for the tags that it occurs with, even with a value of 0.
    """
    item = dict.fromkeys(names_of(keys), 0.0)
    return (([item], tag) for tag in tags[:, None])


def items_of(groups: Iterable[Group], size: int, wanted: KeyTable) -> list[Item]:
    """The wanted features at each of `size` positions."""
    positions, keys, values = _entries(groups)
    numbers, firsts = number_keys(keys)
    values[look_up(wanted, keys[firsts])[numbers] == MISSING] = 0
    table = sparse.csr_array((values, (positions, numbers)), (size, len(firsts)))
    table.eliminate_zeros()
    names = np.array(names_of(keys[firsts]), object)[table.indices].tolist()
    sums = table.data.tolist()
    return [dict(zip(names[start:end], sums[start:end], strict=True)) for start, end in pairwise(table.indptr.tolist())]


def names_of(numbers: Array) -> list[bytes]:
    return [b"%016x" % number for number in numbers.tolist()]


def train(examples: Iterable[tuple[list[Item], Array]], penalty: float, iterations: int, progress: Progress) -> bytes:
    """A model file. Each example is a sequence's items and tags, and there is at least one."""

    class Trainer(pycrfsuite.BaseTrainer):  # type: ignore[misc]
        done = 0

        def message(self, text: str) -> None:
            if text.startswith("***** Iteration"):
                self.done += 1
                progress("Training", self.done, iterations)

    # A feature's "frequency" is the sum of its values, which for a measure can be negative.
    settings = {"c2": penalty, "max_iterations": iterations, "num_memories": 20, "feature.minfreq": -1e30}
    trainer = Trainer("lbfgs", settings | {"feature.possible_transitions": True})
    for items, tags in examples:
        trainer.append(items, [name.decode() for name in names_of(tags)])
    with TemporaryDirectory(prefix="fstpattern-") as folder:
        path = Path(folder) / "model"
        trainer.train(str(path))
        model = path.read_bytes()
    if not _is_whole(model):
        raise OSError(f"CRFsuite could not write its model in {Path(folder).parent}. Is the disk full?")
    return model


def _is_whole(model: bytes) -> bool:
    """CRFsuite reports no failure to write, and may then put the size of what it did write in the header."""
    header = np.frombuffer(model[: _HEADER.itemsize].ljust(_HEADER.itemsize, b"\0"), _HEADER)[0]
    return header["size"] == len(model) and all(model.startswith(id, header[part]) for part, id in _CHUNKS.items())


def read_weights(model: bytes, tag_count: int) -> Weights:
    """`Tagger.info` would round the weights to six digits."""
    header = np.frombuffer(model, _HEADER, 1)[0]
    count = int(np.frombuffer(model, "<u4", 3, header["features"])[2])
    features = np.frombuffer(model, _FEATURE, count, header["features"] + _BEFORE_FEATURES)
    tags = _numbers(model, header["tags"], header["tag_count"]).astype(np.int64)
    keys = _numbers(model, header["names"], header["name_count"])
    arcs, states = features[features["is_transition"] == 1], features[features["is_transition"] == 0]
    transitions, bias = np.zeros((tag_count, tag_count)), np.full(tag_count, _UNSEEN)
    transitions[tags[arcs["source"]], tags[arcs["tag"]]], bias[tags] = arcs["weight"], 0
    table = sparse.csr_array((states["weight"], (states["source"], tags[states["tag"]])), (len(keys), tag_count))
    return Weights(keys, table.indptr.astype(np.uint32), table.indices.astype(np.uint16), table.data, transitions, bias)


def _numbers(model: bytes, start: int, count: int) -> Array:
    """Undo `names_of` for one of the file's two dictionaries."""
    names = np.frombuffer(model, _NAME, count, start + _BEFORE_NAMES)
    digits = names["digits"][np.argsort(names["number"])].tobytes().decode()
    return np.frombuffer(bytes.fromhex(digits), ">u8").astype(np.uint64)


def _entries(groups: Iterable[Group]) -> Iterator[Array]:
    """The position, key and value of each feature that a token has."""
    parts = []
    for features, positions, owners in groups:
        for name, values in features.indicators.items():
            links = np.flatnonzero(values[owners] != ABSENT)
            parts.append((positions[links], keys_of(name, values[owners[links]]), np.ones(len(links))))
        for name, measure in features.measures.items():
            links, dimensions = np.nonzero(own := measure[owners])
            keys = keys_of(name, np.arange(1, own.shape[1] + 1))
            parts.append((positions[links], keys[dimensions], own[links, dimensions] * MEASURE_SCALE))
    return map(np.concatenate, zip(*parts, strict=True))
