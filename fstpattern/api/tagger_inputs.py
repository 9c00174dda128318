"""What a user names, as the tagger takes it: text in any form, and a corpus."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from fstpattern.api.indexing import index_in, indexed
from fstpattern.api.tagger_folder import read_word_classes
from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.index import EMPTY_TEXT, Index
from fstpattern.corpus.parallel import ordered_map
from fstpattern.errors import InputError
from fstpattern.formats.columns import read_tokens
from fstpattern.formats.document import Document
from fstpattern.formats.label_studio import read_texts
from fstpattern.formats.reading import format_of, is_brat, look_at, read_files, read_labelled
from fstpattern.progress import Progress
from fstpattern.storage.manifest import RELATION_MODEL, TAGGER, Manifest
from fstpattern.tagger.joining import Tagged, whole_documents
from fstpattern.tagger.splitting import Splitting
from fstpattern.tagger.streaming import (
    Pieces,
    pieces_of_documents,
    pieces_of_index,
    pieces_of_passages,
)
from fstpattern.tagger.word_classes import WordClasses
from fstpattern.text.documents import Passage
from fstpattern.text.fields import ReadOptions
from fstpattern.text.locations import locations_in
from fstpattern.text.sources import Text, file_passages, read_passages, text_files
from fstpattern.text.spacing import warning_if_unspaced
from fstpattern.text.text_file import TextFile


def read_pieces(text: Text, options: ReadOptions, splitting: Splitting | None) -> Iterator[Pieces]:
    """`text` is whatever `expand` takes, labelled data in any format, or `Document`s. Labels are not used.

    `splitting` is that of the model which is to read it, if there is one yet.
    """

    def of_raw(passages: Iterable[Passage]) -> Iterator[Pieces]:
        return pieces_of_passages(warning_if_unspaced(passages) if splitting and not splitting.characters else passages)

    if index := index_in(text, options):
        return pieces_of_index(index, splitting or Splitting())
    if locations := locations_in(text):
        if all(is_brat(location) and format_of(location, options.encoding) == "brat" for location in locations):
            return pieces_of_documents(read_labelled(locations, options.encoding))
        return _of_files(text_files(locations, options), options, of_raw)
    first, text = _peek(text)
    if isinstance(first, Document):
        return pieces_of_documents(read_labelled(text))
    return of_raw(read_passages(text, options))


def each_document(
    work: Callable[[Pieces], tuple[int, list[Tagged]]],
    pieces: Iterator[Pieces],
    text: Text,
    jobs: int | None,
    progress: Progress,
    in_sections: bool = False,
) -> Iterator[Document]:
    """The whole documents that `work` makes of the pieces of `text`. It also gives the number of their tokens."""

    def parts() -> Iterator[Tagged]:
        done = 0
        for count, tagged in ordered_map(work, pieces, jobs):
            progress("Tagging tokens", done := done + count, None)
            yield from tagged
        if not done and locations_in(text):
            raise InputError(EMPTY_TEXT)

    return whole_documents(parts(), in_sections)


def word_classes_of(corpus: Text | None, encoding: str, jobs: int | None, progress: Progress) -> WordClasses | None:
    if corpus is None:
        return None
    if model := _model_in(corpus):
        if not (classes := read_word_classes(model)):
            raise InputError(f"{model.folder}: this model had no corpus. Give text, an index, or a model that had one.")
        return classes
    from fstpattern.tagger.class_learning import learn_word_classes  # Here, since it is all that needs scipy.

    with corpus_index(corpus, encoding, jobs, progress) as index:
        return learn_word_classes(Corpus(index, jobs, progress))


def corpus_index(corpus: Text, encoding: str, jobs: int | None, progress: Progress) -> AbstractContextManager[Index]:
    if model := _model_in(corpus):
        raise InputError(f"{model.folder}: this is a model, and a tagger's bootstrap reads the corpus. Give its index.")
    return indexed(corpus, ReadOptions(encoding=encoding), jobs, progress, bare_passages)


def _model_in(corpus: Text) -> Manifest | None:
    folders = list(map(Path, locations_in(corpus)))
    kinds = [kind for kind in (TAGGER, RELATION_MODEL) if len(folders) == 1 and kind.is_at(folders[0])]
    return Manifest.read(folders[0], kinds[0]) if kinds else None


def bare_passages(text: Text, options: ReadOptions) -> Iterator[Passage]:
    """`read_passages`, but labelled data gives its text or tokens alone."""
    return (
        item if isinstance(item, Passage) else Passage(item.id, 0, " ".join(item.words()), item.sentences())
        for pieces in read_pieces(text, options, None)
        for item in pieces.items
    )


def _of_files(
    files: Sequence[TextFile], options: ReadOptions, of_raw: Callable[[Iterable[Passage]], Iterator[Pieces]]
) -> Iterator[Pieces]:
    def format_of_file(file: TextFile) -> str | None:
        return None if options.text_field or options.id_field else look_at(file, options.encoding)[0]

    for format, group in itertools.groupby(files, format_of_file):
        if format == "columns":
            yield from pieces_of_documents(each for file in group for each in read_tokens(file, options.encoding))
        elif format == "label-studio":
            yield from pieces_of_documents(each for file in group for each in read_texts(file, options.encoding))
        elif format:
            try:
                yield from pieces_of_documents(read_files(list(group), options.encoding))
            except InputError as error:
                advice = " If this is raw text, give --text-field text." * (format in ("doccano", "prodigy"))
                raise InputError(f"{error}{advice}") from None
        else:
            yield from of_raw(file_passages(group, options))


def _peek(text: Text) -> tuple[object, Text]:
    if isinstance(text, Document):
        return text, [text]
    if isinstance(text, list | tuple):
        return text[0] if text else None, text
    if isinstance(text, Iterator):
        ahead = list(itertools.islice(text, 1))
        return ahead[0] if ahead else None, itertools.chain(ahead, text)
    return None, text
