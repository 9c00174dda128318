"""A tagger on disk: plain arrays under a manifest. CRFsuite never sees it again."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from fstpattern.storage.arrays import arrays_of, map_arrays, save_arrays
from fstpattern.storage.atomic import new_folder
from fstpattern.storage.manifest import TAGGER, Manifest, checksums_below
from fstpattern.tagger.gazetteer import Gazetteer
from fstpattern.tagger.lexis import Resources
from fstpattern.tagger.model import Model
from fstpattern.tagger.seen_words import SeenWords
from fstpattern.tagger.splitting import Splitting
from fstpattern.tagger.weights import Weights
from fstpattern.tagger.word_classes import WordClasses


def write_tagger(folder: Path, model: Model) -> None:
    splitting, whole_documents, seen, classes, gazetteer = model.resources
    details = {
        "labels": model.labels,
        "splitting": asdict(splitting),
        "whole_documents": whole_documents,
        "lists": gazetteer.labels if gazetteer else [],
    }
    with new_folder(folder, TAGGER) as draft:
        parts = {"weights": model.weights, "seen-words": seen, "word-classes": classes, "lists": gazetteer}
        for name, part in parts.items():
            if part:
                save_arrays(draft / name, arrays_of(part))
        Manifest(draft, TAGGER, checksums_below(draft, draft), details).write()


def read_tagger(folder: Path) -> Model:
    manifest = Manifest.read(folder, TAGGER)
    details, classes = manifest.details, map_arrays(manifest, "word-classes")
    splitting: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in details["splitting"].items()
    }
    resources = Resources(
        Splitting(**splitting),
        details["whole_documents"],
        SeenWords(**map_arrays(manifest, "seen-words")),
        WordClasses(**classes) if classes else None,
        Gazetteer(details["lists"], **map_arrays(manifest, "lists")) if details["lists"] else None,
    )
    return Model(details["labels"], resources, Weights(**map_arrays(manifest, "weights")))
