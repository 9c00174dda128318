"""A tagger: train it with labels or without, use it on any text, save it and load it.

Training loads on first use, so that tagging need not wait for scipy and CRFsuite.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fstpattern.api.name_lists import Lists, read_lists
from fstpattern.api.scoring import Scorecard, score
from fstpattern.api.tagger_folder import read_tagger, write_tagger
from fstpattern.api.tagger_inputs import each_document, read_pieces, word_classes_of
from fstpattern.errors import some_of
from fstpattern.formats.columns import add_column
from fstpattern.formats.document import Document, Spans
from fstpattern.formats.reading import Labelled, format_of, read_labelled
from fstpattern.formats.writing import TAKE_SECTIONS, WRITE_TAGS, output_format, write_labelled
from fstpattern.lists.seeds import SeedSource
from fstpattern.progress import Progress, silent
from fstpattern.storage.guard import guarding_inputs
from fstpattern.tagger.model import Model
from fstpattern.tagger.reasons import Explained, explain_pieces
from fstpattern.tagger.streaming import Wanted, tag_pieces
from fstpattern.text.fields import ReadOptions
from fstpattern.text.locations import StrPath, locations_in
from fstpattern.text.sources import Text

_BOLDNESS = (0, 0.5, -0.5, 1, -1, 1.5, 2)
"""What `dev` chooses among. The first of equals wins."""


@dataclass(frozen=True, repr=False)
class Tagger:
    """It never changes, so threads can share it. It can be pickled."""

    model: Model

    @classmethod
    def fit(
        cls,
        labelled: Labelled,
        *,
        lists: Lists | None = None,
        corpus: Text | None = None,
        dev: Labelled | None = None,
        column: int | None = None,
        encoding: str = "utf-8",
        jobs: int | None = None,
        progress: Progress = silent,
    ) -> "Tagger":
        """Train on labelled data in any format.

        `lists` is a run or any lists of names, and `corpus` is unlabelled text, its index or a model that had one.
        `dev` is labelled data on which precision is traded against recall. `column` is the column of tags.
        """
        from fstpattern.tagger.training import train_model

        documents = list(read_labelled(labelled, encoding, column=column))
        held_out = None if dev is None else list(read_labelled(dev, encoding, column=column))
        names = {} if lists is None else read_lists(lists, encoding)
        model = train_model(documents, names, partial(word_classes_of, corpus, encoding, jobs, progress), progress)
        if held_out is None:
            return cls(model)
        return max((cls(model.bolder(by)) for by in _BOLDNESS), key=lambda each: each.score(held_out).entities.micro.f1)

    @classmethod
    def bootstrap(
        cls,
        text: Text,
        *,
        seeds: SeedSource | None = None,
        lists: Lists | None = None,
        corpus: Text | None = None,
        text_field: str | None = None,
        id_field: str | None = None,
        encoding: str = "utf-8",
        jobs: int | None = None,
        progress: Progress = silent,
    ) -> "Tagger":
        """Train on `text` with no labels but those that `lists` give, or lists grown from `seeds`.

        Lists grow in `corpus`, and word classes come from it. By default it is `text` itself.
        """
        from fstpattern.api.tagger_seeding import bootstrap_from

        options = ReadOptions(text_field, id_field, encoding)
        return cls(bootstrap_from(text, seeds, lists, corpus, options, jobs, progress))

    @classmethod
    def load(cls, folder: StrPath) -> "Tagger":
        return cls(read_tagger(Path(folder)))

    def save(self, folder: StrPath) -> None:
        """Write the model whole or not at all. It needs neither the lists nor the corpus again."""
        write_tagger(Path(folder), self.model)

    @property
    def labels(self) -> list[str]:
        return list(self.model.labels)

    def __repr__(self) -> str:
        return f"<Tagger: {some_of(self.labels, 20)}>"

    def __call__(self, document: str | Sequence[str] | Sequence[Sequence[str]]) -> Spans:
        """The spans in one string, one sentence of tokens, or one list of such sentences."""
        tagged = next(self.predict({0: document}, jobs=1))
        return Spans(tagged.spans, tagged.text)

    def predict(
        self,
        text: Text,
        *,
        confidence: bool = True,
        tokens: bool = False,
        text_field: str | None = None,
        id_field: str | None = None,
        encoding: str = "utf-8",
        jobs: int | None = None,
        progress: Progress = silent,
    ) -> Iterator[Document]:
        """Yield each document with its spans, in order and in bounded memory.

        `text` is whatever `expand` takes, labelled data in any format, or `Document`s; their own spans are dropped.
        With `tokens`, documents also tell how they were split. Without `confidence`, tagging is a little quicker.
        """
        pieces = read_pieces(text, ReadOptions(text_field, id_field, encoding), self.model.splitting)

        return each_document(partial(tag_pieces, self.model, Wanted(confidence, tokens)), pieces, text, jobs, progress)

    @guarding_inputs()
    def tag(
        self,
        text: Text,
        output: StrPath,
        *,
        text_field: str | None = None,
        id_field: str | None = None,
        encoding: str = "utf-8",
        jobs: int | None = None,
        progress: Progress = silent,
    ) -> int:
        """Write the spans of `text` in the format that the name of `output` gives, and return how many there are.

        From one column file to another, the lines stay as they were and gain a column of IOB2 tags.
        """
        predict, locations = partial(self.predict, jobs=jobs, progress=progress), locations_in(text)
        is_one_file = len(locations) == 1 and Path(locations[0]).is_file() and not text_field
        from_columns = is_one_file and format_of(locations[0], encoding) == "columns"
        format = output_format(output, default="columns" if from_columns else None)
        if from_columns and format == "columns":
            return add_column(locations[0], output, partial(predict, confidence=False), encoding)
        work = partial(tag_pieces, self.model, Wanted(confidence=True, tokens=format in (*WRITE_TAGS, "spert")))
        pieces = read_pieces(text, ReadOptions(text_field, id_field, encoding), self.model.splitting)
        documents = each_document(work, pieces, text, jobs, progress, in_sections=format in TAKE_SECTIONS)
        return write_labelled(documents, output, keep_tokens=False).spans

    def score(self, labelled: Labelled, *, column: int | None = None, encoding: str = "utf-8") -> Scorecard:
        gold = list(read_labelled(labelled, encoding, column=column))
        return score(gold, self.predict(gold, confidence=False))

    def explain(self, document: str | Sequence[str] | Sequence[Sequence[str]]) -> list[Explained]:
        """The spans in one document, each with the weights that speak for and against it."""
        pieces = read_pieces({0: document}, ReadOptions(), self.model.splitting)
        return [each for some in pieces for each in explain_pieces(self.model, some)]
