"""A relation model on disk: plain arrays and JSON, under a manifest."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from er.annotations import Entity, Sentence
from er.features.knowledge import Knowledge
from er.model import Model
from er.schema_files import fields_of_schema, schema_of_fields
from er.settings import Settings
from er.training import scorer_of_arrays
from fstpattern.api.pair_folder import write_pair_lists
from fstpattern.api.tagger_folder import WORD_CLASSES, read_word_classes
from fstpattern.api.word_features import CorpusFeatures
from fstpattern.graph.pairs.results import PairLists
from fstpattern.storage.arrays import arrays_of, is_within, read_arrays, save_arrays
from fstpattern.storage.atomic import new_folder
from fstpattern.storage.manifest import RELATION_MODEL, Manifest
from fstpattern.storage.records import require, typed

_WEIGHTS, _LISTS = "weights", "lists.json"
_HEAVIEST_WEIGHT = 1e6
_NETWORKS = {
    "entity_keys": "int64 of_entity",
    "entity_sparse": "float16 of_entity entity_units",
    "entity_dense": "float16 entity_numbers entity_units",
    "entity_output": "float16 entity_units types",
    "entity_bias": "float16 types",
    "pair_keys": "int64 of_pair",
    "pair_sparse": "float16 of_pair pair_units",
    "pair_dense": "float16 pair_numbers pair_units",
    "pair_output": "float16 pair_units outputs",
    "pair_bias": "float16 outputs",
    "threshold": "float64 1",
}
_PERCEPTRONS = {
    "entity_keys": "int64 of_entity",
    "entity_weights": "float32 of_entity types",
    "pair_keys": "int64 of_pair",
    "pair_weights": "float32 of_pair relations",
}
_TRIAL = Sentence(["A", "B"], [Entity(0, 1, ""), Entity(1, 2, "")])


def write_model(folder: Path, model: Model, pair_lists: PairLists) -> None:
    with new_folder(folder, RELATION_MODEL) as draft:
        save_arrays(draft / _WEIGHTS, model.scorer.arrays())
        if isinstance(words := model.knowledge.words, CorpusFeatures):
            save_arrays(draft / WORD_CLASSES, arrays_of(words.classes))
        lists = {label: sorted(names) for label, names in model.knowledge.gazetteers.items()}
        (draft / _LISTS).write_text(json.dumps(lists), "ascii")
        if pair_lists:
            write_pair_lists(draft, pair_lists, model.schema)
        details = {"settings": asdict(model.settings), "schema": fields_of_schema(model.schema)}
        Manifest.seal(draft, RELATION_MODEL, details)


def read_model(manifest: Manifest) -> Model:
    with manifest.reading():
        settings, schema = typed(Settings, manifest.details["settings"]), schema_of_fields(manifest.details["schema"])
        arrays = read_arrays(
            manifest,
            _WEIGHTS,
            _NETWORKS if settings.method == "default" else _PERCEPTRONS,
            types=len(schema.entities),
            relations=len(schema.relation_labels),
            outputs=2 * (len(schema.signatures.relation) + 1),
        )
        weights = (array.astype(np.float32) for array in arrays.values() if array.dtype.kind == "f")
        require(*(is_within(each, -_HEAVIEST_WEIGHT, _HEAVIEST_WEIGHT) for each in weights))
        classes, lists = read_word_classes(manifest), manifest.read_json(_LISTS, dict[str, list[str]])
        knowledge = Knowledge(CorpusFeatures(classes) if classes else None, lists)
        model = Model(schema, settings, knowledge, scorer_of_arrays(arrays, settings))
        if settings.method == "default":
            model.scores(_TRIAL)  # Only the features can tell how many numbers the networks must take.
        return model
