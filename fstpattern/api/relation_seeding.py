"""A relation model from example pairs and written patterns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from er.features.knowledge import Knowledge
from er.model import Model
from er.schema import Schema
from er.training import fit_partial
from fstpattern.api.indexing import indexed
from fstpattern.api.schemas import load_schema
from fstpattern.api.tagger_inputs import bare_passages, word_classes_of
from fstpattern.api.word_features import CorpusFeatures
from fstpattern.automata.pattern_files import load_patterns
from fstpattern.corpus.corpus import Corpus
from fstpattern.errors import InputError, check_range
from fstpattern.graph.finders import Finder
from fstpattern.graph.label_map import types_of_labels
from fstpattern.graph.pairs.bootstrap import bootstrap
from fstpattern.graph.pairs.examples import PairSource, read_pairs
from fstpattern.graph.pairs.harvest import Harvest
from fstpattern.graph.pairs.planning import requests
from fstpattern.graph.pairs.results import PairLists
from fstpattern.progress import Progress
from fstpattern.text.fields import ReadOptions
from fstpattern.text.locations import StrPath
from fstpattern.text.name_lists import class_key
from fstpattern.text.sources import Text


def bootstrap_from(
    text: Text,
    finder: Finder,
    pairs: PairSource | None,
    patterns: Sequence[StrPath],
    schema: Schema | StrPath | None,
    mapping: Mapping[str, str | None],
    corpus: Text | None,
    top: int | None,
    options: ReadOptions,
    jobs: int | None,
    progress: Progress,
) -> tuple[Model, PairLists]:
    if pairs is None and not patterns:
        raise InputError("Give --pairs, --patterns or both, to say what the relations are.")
    if top is not None:
        check_range("top", top, 1)
    given = _bare_schema(finder.labels, mapping) if schema is None else load_schema(schema, options.encoding)
    examples = {} if pairs is None else read_pairs(pairs, options.encoding)
    matrix = types_of_labels(finder.labels, given, mapping)
    wanted = requests(examples, [load_patterns(each, options.encoding) for each in patterns], given)
    # The model remembers the map, so that extract needs none.
    renamed = {finder.labels[row]: given.entities[column] for row, column in np.argwhere(matrix).tolist()}
    given = replace(given, aliases={**given.aliases, **{a: b for a, b in renamed.items() if a not in given.entities}})
    with indexed(text, options, jobs, progress, bare_passages) as index:
        texts = Corpus(index, jobs, progress)
        grown = bootstrap(texts, Harvest.of(texts, finder, given.entities, matrix), wanted, given, top)
    classes = word_classes_of(corpus, options.encoding, jobs, progress)
    knowledge = Knowledge(CorpusFeatures(classes) if classes else None)
    model = fit_partial(grown.sentences, grown.schema, grown.excess, knowledge, partial(progress, "Training"))
    return model, grown.lists


def _bare_schema(labels: Sequence[str], mapping: Mapping[str, str | None]) -> Schema:
    """The labels themselves are the types, unless they are mapped."""
    targets = {class_key(label): target for label, target in mapping.items()}
    return Schema(sorted({type_ for label in labels if (type_ := targets.get(class_key(label), label))}))
