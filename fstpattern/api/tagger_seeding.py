"""From raw text and seeds or lists to all that a bootstrap needs."""

from collections import deque
from contextlib import AbstractContextManager

from fstpattern.api.growing import expand
from fstpattern.api.indexing import index_in, indexed_passages
from fstpattern.api.name_lists import Lists, read_ranked_lists
from fstpattern.api.tagger_inputs import bare_passages, corpus_index
from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.index import EMPTY_TEXT, Index
from fstpattern.errors import InputError
from fstpattern.lists.seeds import SeedSource, read_seeds
from fstpattern.progress import Progress
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.bootstrap import bootstrap_model
from fstpattern.tagger.class_learning import learn_word_classes
from fstpattern.tagger.model import Model
from fstpattern.tagger.raw_documents import split_for_training
from fstpattern.tagger.sampling import Sample
from fstpattern.tagger.training import check_class_count
from fstpattern.tagger.vetting import Vetted
from fstpattern.text.fields import ReadOptions
from fstpattern.text.sources import Text


def bootstrap_from(
    text: Text,
    seeds: SeedSource | None,
    lists: Lists | None,
    corpus: Text | None,
    options: ReadOptions,
    jobs: int | None,
    progress: Progress,
) -> Model:
    if seeds is not None and lists is None:
        given = read_seeds(seeds, options.encoding)
        check_class_count(len(given), "The seeds have")
    elif lists is not None and seeds is None:
        names, sure = read_ranked_lists(lists, options.encoding)
        check_class_count(len(names), "The lists have")
    else:
        raise InputError("Give either --seeds, to grow lists from, or --lists that are ready.")
    sample = Sample()
    indexing: AbstractContextManager[Index]
    passages, corpus = (
        sample.passing(bare_passages(text, options)),
        index_in(text, options) if corpus is None else corpus,
    )
    if corpus is None:  # The text may be a stream, so it is sampled and indexed in one reading.
        indexing = indexed_passages(passages, jobs, progress)
    else:
        deque(passages, maxlen=0)
        indexing = corpus_index(corpus, options.encoding, jobs, progress)
    with indexing as index:
        documents = sample.documents()
        if not any(document.text.strip() for document in documents):
            raise InputError(EMPTY_TEXT)
        if seeds is not None:
            names, sure = read_ranked_lists(expand(index, given, jobs=jobs, progress=progress))
        classes = learn_word_classes(Corpus(index, jobs, progress))
    documents, splitting = split_for_training(documents)
    return bootstrap_model(Batch.of_documents(documents), Vetted(names, sure, classes), splitting, progress)
