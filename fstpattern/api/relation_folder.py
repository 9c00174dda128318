"""A relation model on disk: plain arrays and JSON, under a manifest."""

import json
from dataclasses import asdict
from pathlib import Path

from er.features.knowledge import Knowledge
from er.model import Model
from er.schema_files import fields_of_schema, schema_of_fields
from er.settings import Settings
from er.training import scorer_of_arrays
from fstpattern.api.pair_folder import write_pair_lists
from fstpattern.api.word_features import CorpusFeatures
from fstpattern.graph.pairs.results import PairLists
from fstpattern.storage.arrays import arrays_of, map_arrays, save_arrays
from fstpattern.storage.atomic import new_folder
from fstpattern.storage.manifest import RELATION_MODEL, Manifest, checksums_below
from fstpattern.tagger.word_classes import WordClasses

_WEIGHTS, _LISTS, _WORDS = "weights", "lists.json", "word-classes"


def write_model(folder: Path, model: Model, pair_lists: PairLists) -> None:
    with new_folder(folder, RELATION_MODEL) as draft:
        save_arrays(draft / _WEIGHTS, model.scorer.arrays())
        if isinstance(words := model.knowledge.words, CorpusFeatures):
            save_arrays(draft / _WORDS, arrays_of(words.classes))
        lists = {label: sorted(names) for label, names in model.knowledge.gazetteers.items()}
        (draft / _LISTS).write_text(json.dumps(lists), "ascii")
        if pair_lists:
            write_pair_lists(draft, pair_lists, model.schema)
        details = {"settings": asdict(model.settings), "schema": fields_of_schema(model.schema)}
        Manifest(draft, RELATION_MODEL, checksums_below(draft, draft), details).write()


def read_model(manifest: Manifest) -> Model:
    settings = Settings(**manifest.details["settings"])
    scorer, classes = scorer_of_arrays(map_arrays(manifest, _WEIGHTS), settings), map_arrays(manifest, _WORDS)
    words = CorpusFeatures(WordClasses(**classes)) if classes else None
    knowledge = Knowledge(words, json.loads(manifest.verified(_LISTS).read_bytes()))
    return Model(schema_of_fields(manifest.details["schema"]), settings, knowledge, scorer)
