"""Index text, and grow lists from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from fstpattern.api.indexing import index_in
from fstpattern.api.run import Run, StrPath
from fstpattern.automata.grammar_files import load_grammar
from fstpattern.automata.pattern_files import load_patterns
from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.index import Index, write_index
from fstpattern.errors import InputError, some_of
from fstpattern.lists.expansion import expand_classes
from fstpattern.lists.language import choose_grammar
from fstpattern.lists.seeds import SeedSource, read_seeds
from fstpattern.lists.settings import Settings, check_range
from fstpattern.progress import Progress, silent
from fstpattern.text.readers import ReadOptions
from fstpattern.text.sources import Text, read_passages

METHODS = ("paper",)


def expand(
    text: Text,
    seeds: SeedSource,
    *,
    method: str = "paper",
    top: int | None = None,
    patterns: StrPath | None = None,
    grammar: StrPath | None = None,
    settings: Settings | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str = "utf-8",
    jobs: int | None = None,
    progress: Progress = silent,
) -> Run:
    """Grow a ranked list for each class of `seeds`, from text or an index.

    `patterns` is a pattern file or a built-in example, whose patterns rank names beside the induced ones.
    `grammar` is a built-in name or a file; by default the text's function words choose a built-in one.
    `top` cuts each list. A seed that never occurs gives an `InputWarning`, and the run goes on without it.
    """
    if method not in METHODS:
        raise InputError(f'No method is called "{method}". Known: {some_of(METHODS)}.')
    if top is not None:
        check_range("top", top, 1)
    settings = settings or Settings()
    classes = read_seeds(seeds, encoding)
    given_grammar = load_grammar(grammar) if grammar else None
    written = load_patterns(patterns, encoding) if patterns else None
    if written:
        written.check_headings(classes)
    with _indexed(text, ReadOptions(text_field, id_field, encoding), jobs, progress) as index:
        corpus = Corpus(index, jobs, progress)
        chosen = given_grammar or choose_grammar(corpus)
        lists = expand_classes(corpus, classes, chosen, settings, top, written)
    return Run(lists, chosen, {"method": method, "top": top, **asdict(settings)})


@contextmanager
def _indexed(text: Text, options: ReadOptions, jobs: int | None, progress: Progress) -> Iterator[Index]:
    if index := index_in(text):
        yield index
        return
    with TemporaryDirectory(prefix="fstpattern-") as folder:
        write_index(read_passages(text, options), Path(folder), jobs, progress)
        yield Index.open(Path(folder))
