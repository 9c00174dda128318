"""What a user names, as `er` takes it: sentences, a schema, gazetteers and word features."""

from collections.abc import Iterable, Sequence
from typing import Any

from er.annotations import Sentence
from er.features.knowledge import Knowledge
from er.gold import canonical
from er.schema import Schema
from er.settings import Settings
from er.training import check_groups
from fstpattern.api.name_lists import Lists, read_lists
from fstpattern.api.schemas import load_schema
from fstpattern.api.tagger_inputs import word_classes_of
from fstpattern.api.word_features import CorpusFeatures
from fstpattern.errors import warn
from fstpattern.formats.aligning import sentences_of, within_sentences
from fstpattern.formats.reading import Labelled, items_of, read_labelled
from fstpattern.progress import Progress
from fstpattern.text.locations import StrPath
from fstpattern.text.sources import Text

Annotated = Labelled | Iterable[Sentence]


def read_sentences(labelled: Annotated, encoding: str = "utf-8") -> list[Sentence]:
    """Raw text is split into tokens and sentences. A relation from one sentence to another gives a warning."""
    items: list[Any] = list(items_of(labelled))
    if not all(isinstance(item, Sentence) for item in items):
        items = [
            each for document in within_sentences(read_labelled(items, encoding)) for each in sentences_of(document)
        ]
    return items


def training_inputs(
    labelled: Annotated,
    schema: Schema | StrPath | None,
    corpus: Text | None,
    lists: Lists | None,
    trainings: Sequence[Settings],
    encoding: str,
    progress: Progress,
) -> tuple[list[Sentence], Schema, Knowledge]:
    """Word classes take a while to learn, so everything else is checked first."""
    for settings in trainings:
        check_groups(settings)
    if corpus is not None and all(settings.method != "default" for settings in trainings):
        warn("Only the default method uses a corpus, so it is passed over. The report's methods take --lists.")
        corpus = None
    given = None if schema is None else load_schema(schema, encoding)
    sentences, chosen = canonical(read_sentences(labelled, encoding), given)
    if not any(sentence.relations for sentence in sentences):
        warn("The labelled data has no relations, so the model will learn entity types alone.")
    gazetteers = {} if lists is None else read_lists(lists, encoding)
    classes = word_classes_of(corpus, encoding, None, progress)
    return sentences, chosen, Knowledge(CorpusFeatures(classes) if classes else None, gazetteers)
