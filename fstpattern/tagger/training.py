"""From labelled documents to a model."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from fstpattern.errors import InputError
from fstpattern.formats.aligning import with_tokens, without_overlaps
from fstpattern.formats.document import Document
from fstpattern.kernels import Array
from fstpattern.progress import Progress, silent
from fstpattern.tagger import crfsuite
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.blocks import blocks_of
from fstpattern.tagger.disguising import disguised
from fstpattern.tagger.gazetteer import Gazetteer
from fstpattern.tagger.lexis import Lexis, Resources
from fstpattern.tagger.matches import Stretches
from fstpattern.tagger.model import Model
from fstpattern.tagger.overtrust import as_if_held_out
from fstpattern.tagger.raw_documents import split_for_training
from fstpattern.tagger.seen_words import SeenWords
from fstpattern.tagger.spelling import Spelling
from fstpattern.tagger.splitting import Splitting
from fstpattern.tagger.tags import OUTSIDE, UNKNOWN_TAG, set_tags, tag_count
from fstpattern.tagger.word_classes import WordClasses
from fstpattern.text.words import END_ID

PENALTY, ITERATIONS = 0.2, 70
MOST_CLASSES = 100
DISGUISED, _PLENTY, _RARE = 0.15, 200_000, 30
"""With a corpus, training sees this share of its rare words misspelled, or else it would trust the corpus to know
every name. A text that has fewer tokens than plenty can spare less."""
_BLOCK_TOKENS = 2048


def train_model(
    documents: Sequence[Document],
    lists: Mapping[str, Sequence[str]],
    learn_classes: Callable[[], WordClasses | None],
    progress: Progress = silent,
) -> Model:
    """`learn_classes` takes a while, so it is called once the documents have passed their checks."""
    documents, splitting = split_for_training(documents)
    documents = list(without_overlaps(with_tokens(documents, keep_relations=False)))
    labels = sorted({span.label for document in documents for span in document.spans})
    check_class_count(len(labels), "The labelled data has")
    classes = learn_classes()
    batch = Batch.of_documents(documents)
    tags = gold_tags(batch, documents, labels)
    fair_lists = as_if_held_out(lists, documents)
    resources = resources_for(batch, tags, splitting, classes, fair_lists)
    if classes:
        is_rare = (np.bincount(batch.tokens) < _RARE) & ~Spelling(batch.words).is_numeral
        is_candidate = is_rare[batch.tokens] & (batch.tokens > END_ID)
        share = DISGUISED * min(1, batch.token_count / _PLENTY)
        batch = disguised(batch, is_candidate, batch.sections(resources.whole_documents), share)
    model = fit(batch, tags, labels, resources, progress)
    if fair_lists == lists:
        return model
    return replace(model, resources=resources._replace(gazetteer=Gazetteer.of(lists, splitting)))


def check_class_count(count: int, subject: str) -> None:
    if not 0 < count <= MOST_CLASSES:
        raise InputError(f"{subject} {count or 'no'} classes of name. A tagger learns from 1 to {MOST_CLASSES}.")


def resources_for(
    batch: Batch, tags: Array, splitting: Splitting, classes: WordClasses | None, lists: Mapping[str, Sequence[str]]
) -> Resources:
    whole_documents = batch.has_documents
    gazetteer = Gazetteer.of(lists, splitting) if lists else None
    return Resources(splitting, whole_documents, SeenWords.of(batch, tags, whole_documents), classes, gazetteer)


def fit(
    batch: Batch,
    tags: Array,
    labels: Sequence[str],
    resources: Resources,
    progress: Progress,
    iterations: int = ITERATIONS,
) -> Model:
    trained = crfsuite.train(examples(batch, tags, resources, progress), PENALTY, iterations, progress)
    return Model(labels, resources, crfsuite.read_weights(trained, tag_count(len(labels))))


def examples(
    batch: Batch, tags: Array, resources: Resources, progress: Progress = silent
) -> Iterator[tuple[list[crfsuite.Item], Array]]:
    """Each sentence, or each stretch of one that has no `UNKNOWN_TAG`. Its features still see the whole text."""
    lexis = Lexis(batch.words, resources, is_training=True)
    of_words = lexis.features()
    blocks = [(block, tags[block.first :][: len(block.tokens)]) for block in blocks_of(batch, lexis, _BLOCK_TOKENS)]
    known_tags = np.unique(tags[tags != UNKNOWN_TAG])
    counts = crfsuite.Counts.of(((block.groups(of_words), own) for block, own in blocks), len(known_tags))
    for done, (block, own) in enumerate(blocks):
        progress("Describing tokens", done, len(blocks))
        items = crfsuite.items_of(block.groups(of_words), len(own), counts.wanted)
        for start, end in zip(*Stretches.where(own != UNKNOWN_TAG), strict=True):
            yield items[start:end], own[start:end]
    yield from crfsuite.openings(counts.common, known_tags)


def gold_tags(batch: Batch, documents: Iterable[Document], labels: Sequence[str]) -> Array:
    """The spans lie on whole tokens and do not overlap."""
    numbers = {label: number for number, label in enumerate(labels)}
    rows = [
        (shift + span.start, shift + span.end, numbers[span.label])
        for document, shift in zip(documents, batch.text_starts.tolist(), strict=True)
        for span in document.spans
    ]
    starts, ends, classes = np.array(rows, np.int64).reshape(-1, 3).T
    positions = np.flatnonzero(batch.tokens > END_ID)
    first = np.searchsorted(batch.starts[positions], starts)
    last = np.searchsorted(batch.ends[positions], ends, "right")
    tags, has_word = np.where(batch.tokens > END_ID, OUTSIDE, UNKNOWN_TAG), first < last
    set_tags(tags, Stretches(positions[first[has_word]], positions[last[has_word] - 1] + 1), classes[has_word])
    return tags
