"""A tagger on disk: plain arrays under a manifest. CRFsuite never sees it again."""

import re
from dataclasses import asdict
from pathlib import Path

import numpy as np

from fstpattern.kernels import Array
from fstpattern.storage.arrays import arrays_of, is_sorted, is_within, read_arrays, save_arrays
from fstpattern.storage.atomic import new_folder
from fstpattern.storage.manifest import TAGGER, Manifest
from fstpattern.storage.records import require, typed
from fstpattern.tagger.gazetteer import Gazetteer
from fstpattern.tagger.lexis import Resources
from fstpattern.tagger.model import Model
from fstpattern.tagger.seen_words import SeenWords
from fstpattern.tagger.splitting import Splitting
from fstpattern.tagger.tags import tag_count
from fstpattern.tagger.weights import Weights
from fstpattern.tagger.word_classes import CLUSTER_COUNTS, TOPIC_COUNTS, WordClasses
from fstpattern.text.keys import WIDEST_ROW

WORD_CLASSES = "word-classes"
_HEAVIEST_WEIGHT = 200
"""Training gives weights under 20, and a bias of -100 to a tag that it never saw."""
_BINDING = re.compile(r"[a0][!-~][a0]")

_WEIGHTS = {
    "keys": "uint64 features",
    "bounds": "uint32 bounds",
    "tags": "uint16 weights",
    "values": "float64 weights",
    "transitions": "float64 tags tags",
    "bias": "float64 tags",
}
_SEEN_WORDS = {"keys": "uint64 words", "lower_sections": "int64 words", "is_plain": "bool words"}
_LISTS = {
    "words": "uint64 words",
    "names": "int32 names longest",
    "ranks": "uint8 names lists",
    "parts": "uint8 numbers lists",
}
_WORD_CLASSES = {
    "keys": "uint64 words",
    "counts": "int64 words",
    "capitals": "int8 words",
    "contexts": "int8 words of_word",
    "clusters": f"int16 words {len(CLUSTER_COUNTS)}",
    "topics": "int8 words of_topic",
    "topic_clusters": f"int16 words {len(TOPIC_COUNTS)}",
    "names": "int32 names longest",
    "name_counts": "int64 names",
    "name_contexts": "int8 names of_name",
    "name_clusters": f"int16 names {len(CLUSTER_COUNTS)}",
}


def write_tagger(folder: Path, model: Model) -> None:
    splitting, whole_documents, seen, classes, gazetteer = model.resources
    details = {
        "labels": model.labels,
        "splitting": asdict(splitting),
        "whole_documents": whole_documents,
        "lists": gazetteer.labels if gazetteer else [],
    }
    with new_folder(folder, TAGGER) as draft:
        parts = {"weights": model.weights, "seen-words": seen, WORD_CLASSES: classes, "lists": gazetteer}
        for name, part in parts.items():
            if part:
                save_arrays(draft / name, arrays_of(part))
        Manifest.seal(draft, TAGGER, details)


def read_tagger(folder: Path) -> Model:
    manifest = Manifest.read(folder, TAGGER)
    with manifest.reading():
        details = manifest.details
        labels, lists = typed(list[str], details["labels"]), typed(list[str], details["lists"])
        splitting = typed(Splitting, details["splitting"])
        require(labels, *map(_BINDING.fullmatch, splitting.binding))
        require(min(splitting.with_period + splitting.without_period, default=0) >= 0)
        require((splitting.loose + splitting.repeating + splitting.solitary).isascii())
        resources = Resources(
            splitting,
            typed(bool, details["whole_documents"]),
            SeenWords(**read_arrays(manifest, "seen-words", _SEEN_WORDS)),
            read_word_classes(manifest),
            _read_gazetteer(manifest, lists) if lists else None,
        )
        return Model(labels, resources, _read_weights(manifest, tag_count(len(labels))))


def read_word_classes(manifest: Manifest) -> WordClasses | None:
    """Of a tagger or a relation model."""
    if not any(name.startswith(f"{WORD_CLASSES}/") for name in manifest.checksums):
        return None
    with manifest.reading():
        classes = WordClasses(**read_arrays(manifest, WORD_CLASSES, _WORD_CLASSES))
        require(_are_names(classes.names, len(classes.keys) - 1), is_within(classes.counts, 0, 2**62))
        require(classes.counts[classes.names[classes.names > 0]].all(), is_within(classes.name_counts, 1, 2**62))
    return classes


def _read_weights(manifest: Manifest, tags: int) -> Weights:
    weights = Weights(**read_arrays(manifest, "weights", _WEIGHTS, tags=tags))
    bounds, numbers = weights.bounds, (weights.values, weights.transitions, weights.bias)
    require(len(bounds) == len(weights.keys) + 1, is_sorted(bounds), bounds[0] == 0, bounds[-1] == len(weights.tags))
    require(is_within(weights.tags, 0, tags - 1), is_within(np.diff(bounds), 0, tags))
    require(*(is_within(each, -_HEAVIEST_WEIGHT, _HEAVIEST_WEIGHT) for each in numbers))
    return weights


def _read_gazetteer(manifest: Manifest, labels: list[str]) -> Gazetteer:
    gazetteer = Gazetteer(labels, **read_arrays(manifest, "lists", _LISTS, lists=len(labels)))
    require(len(gazetteer.parts) == len(gazetteer.words) + 1, _are_names(gazetteer.names, len(gazetteer.words)))
    return gazetteer


def _are_names(rows: Array, last_word: int) -> bool:
    """Whether a trie can take them: words' numbers, and then only zeros."""
    has_gap = ((rows[:, :-1] == 0) & (rows[:, 1:] != 0)).any()
    return last_word >= 0 and rows.shape[1] <= WIDEST_ROW and is_within(rows, 0, last_word) and not has_gap
