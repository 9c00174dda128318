"""A model of entity types and relations: train it, use it on any labelled format, save it and load it."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, islice
from pathlib import Path

import numpy as np

from er.annotations import Relation, Sentence
from er.gold import about
from er.inference.constraints import Constraint
from er.inference.solutions import Inference
from er.model import Model
from er.predictions import Prediction
from er.schema import Schema
from er.settings import TIME_LIMIT, Settings
from er.training import fit
from fstpattern.api.finding import finder_of
from fstpattern.api.name_lists import Lists
from fstpattern.api.pair_folder import read_pair_lists
from fstpattern.api.relation_folder import read_model, write_model
from fstpattern.api.relation_inputs import Annotated, training_inputs
from fstpattern.api.tagging import Tagger
from fstpattern.errors import InputError, counted, some_of, warn
from fstpattern.formats.aligning import entities_in, sentences_of, with_tokens
from fstpattern.formats.document import Document
from fstpattern.formats.reading import Labelled, Reading, read_labelled
from fstpattern.graph.pairs.examples import PairSource
from fstpattern.graph.pairs.results import PairLists
from fstpattern.kernels import Array
from fstpattern.progress import Progress, silent
from fstpattern.storage.atomic import new_file
from fstpattern.storage.manifest import RELATION_MODEL, Manifest
from fstpattern.text.fields import ReadOptions
from fstpattern.text.locations import StrPath
from fstpattern.text.sources import Text

_DOCUMENTS_AT_ONCE = 2_000


@dataclass(frozen=True, eq=False, repr=False)
class RelationModel(Model):
    """`predict` and `decide` take sentences, and `annotate` takes files or documents."""

    pair_lists: PairLists = field(default_factory=PairLists)
    """What a bootstrap found, by relation."""

    @classmethod
    def fit(
        cls,
        labelled: Annotated,
        *,
        method: str = Settings.method,
        schema: Schema | StrPath | None = None,
        corpus: Text | None = None,
        lists: Lists | None = None,
        objective: str = Settings.objective,
        without: Sequence[str] = (),
        seed: int = Settings.seed,
        encoding: str = "utf-8",
        progress: Progress = silent,
    ) -> "RelationModel":
        """`schema` is a file or a built-in name; without one, it is read off the data. `corpus` is text or an index."""
        settings = Settings(method, objective, without, seed)
        if method == "omniscient":
            raise InputError('The method "omniscient" looks at the gold labels, so it is for crossval only.')
        sentences, chosen, knowledge = training_inputs(labelled, schema, corpus, lists, [settings], encoding, progress)
        return cls(**vars(fit(sentences, chosen, settings, knowledge, partial(progress, "Training"))))

    @classmethod
    def bootstrap(
        cls,
        text: Text,
        *,
        tagger: Tagger | StrPath | None = None,
        lists: Lists | None = None,
        pairs: PairSource | None = None,
        patterns: StrPath | Sequence[StrPath] = (),
        schema: Schema | StrPath | None = None,
        map: Mapping[str, str | None] | None = None,
        corpus: Text | None = None,
        top: int | None = None,
        text_field: str | None = None,
        id_field: str | None = None,
        encoding: str = "utf-8",
        jobs: int | None = None,
        progress: Progress = silent,
    ) -> "RelationModel":
        """Learn from example `pairs`, from `patterns` with two slots, or from both, with no labelled sentences.

        `tagger` or `lists` find the names, and `map` renames their labels. `top` gives that many pairs for each.
        """
        from fstpattern.api.relation_seeding import bootstrap_from  # Here, so that predicting need not wait for scipy.

        files = [patterns] if isinstance(patterns, str | os.PathLike) else patterns
        finder, options = finder_of(tagger, lists, encoding), ReadOptions(text_field, id_field, encoding)
        model, found = bootstrap_from(
            text, finder, pairs, files, schema, map or {}, corpus, top, options, jobs, progress
        )
        return cls(**vars(model), pair_lists=found)

    @classmethod
    def load(cls, folder: StrPath) -> "RelationModel":
        manifest = Manifest.read(Path(folder), RELATION_MODEL)
        return cls(**vars(read_model(manifest)), pair_lists=read_pair_lists(manifest))

    def save(self, folder: StrPath) -> None:
        """The folder holds all that the model needs. It is written whole or not at all."""
        write_model(Path(folder), self, self.pair_lists)

    def annotate(
        self,
        labelled: Labelled,
        *,
        keep_types: bool = False,
        time_limit: float | None = TIME_LIMIT,
        column: int | None = None,
        encoding: str = "utf-8",
        progress: Progress = silent,
    ) -> Reading:
        """Yield each document with its spans in their order, and with predicted types and relations for any given.

        With `keep_types`, the spans' own labels stand, and only relations are predicted.
        """
        if keep_types and self.settings.method != "default":
            raise InputError(f'Only the default method can keep the given types, and not "{self.settings.method}".')
        documents = read_labelled(labelled, encoding, column=column)
        split = with_tokens(documents, keep_relations=False)
        return Reading(self._annotated(split, keep_types, time_limit, progress), documents.files)

    def write_lp(self, path: StrPath, sentence: Sentence, constraints: Sequence[Constraint] = ()) -> None:
        """Write the sentence's whole integer program, for any solver to read."""
        text = Inference(self.schema).lp_text(*self.scores(sentence, constraints), constraints)
        with new_file(Path(path)) as draft:
            draft.write_text(text, "ascii")

    def __repr__(self) -> str:
        types, relations = some_of(self.schema.entities), some_of(self.schema.relation_labels[:-1])
        return f"<RelationModel ({self.settings.method}): {types}; {relations}>"

    def _annotated(
        self, documents: Iterator[Document], keep_types: bool, limit: float | None, progress: Progress
    ) -> Iterator[Document]:
        done, unproved = 0, []
        while some := list(islice(documents, _DOCUMENTS_AT_ONCE)):
            sentences = [sentences_of(document) for document in some]
            flat = [each for own in sentences for each in own]
            given = map(self._given_types, flat, count(done)) if keep_types else None
            predicted = self.predict(flat, entity_probabilities=given, outside_weight=1, time_limit=limit)
            unproved += [each.id for each in predicted if not each.is_optimal]
            in_turn = iter(predicted)
            for document, own in zip(some, sentences, strict=True):
                yield _with_predictions(document, islice(in_turn, len(own)))
            progress("Predicting", done := done + len(some), None)
        if unproved:
            warn(
                f"Time ran out in {counted(len(unproved), 'sentence')}, whose labels are valid but not proved optimal: "
                f"{some_of(unproved, 5)}. Raise --time-limit."
            )

    def _given_types(self, sentence: Sentence, number: int) -> Array:
        with about(sentence, number):
            types = [self.schema.entity_number(entity.label) for entity in sentence.entities]
        return np.eye(len(self.schema.entity_labels))[types]


def _with_predictions(document: Document, sentences: Iterable[Prediction]) -> Document:
    assert document.tokens is not None
    ends = document.tokens.sentence_ends.tolist()
    numbers_in: list[list[int]] = [[] for _ in ends]
    for number, entity in enumerate(entities_in(document)):
        numbers_in[bisect_right(ends, entity.start)].append(number)
    spans, relations = list(document.spans), []
    for numbers, sentence in zip(numbers_in, sentences, strict=True):
        for number, entity in zip(numbers, sentence.entities, strict=True):
            spans[number] = spans[number]._replace(label=entity.label, confidence=entity.confidence)
        relations += [Relation(numbers[each.head], numbers[each.tail], *each[2:]) for each in sentence.relations]
    return replace(document, spans=spans, relations=relations)
