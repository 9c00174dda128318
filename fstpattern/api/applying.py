"""Find mentions in new text, with a run, a bare automaton or a pattern file."""

import json
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from fstpattern.api.indexing import index_in
from fstpattern.api.opening import Bare, Patterns, open_patterns
from fstpattern.api.run import Run
from fstpattern.api.workers import Scheduler, workers_of
from fstpattern.automata.arcs import build_fst
from fstpattern.automata.fst_files import checked_patterns
from fstpattern.automata.grammar_files import DEFAULT_GRAMMAR, Grammar, load_grammar
from fstpattern.automata.pattern_files import PatternFile
from fstpattern.automata.symbols import symbol_table
from fstpattern.corpus.index import EMPTY_TEXT
from fstpattern.corpus.shards import SHARD_CHARACTERS, Shard
from fstpattern.errors import InputError
from fstpattern.graph.pairs.results import PairLists
from fstpattern.lists.mentions import Extractor, Mention, find_mentions
from fstpattern.progress import Progress, silent
from fstpattern.storage.atomic import new_file
from fstpattern.storage.tables import write_table
from fstpattern.text.documents import Passage
from fstpattern.text.fields import ReadOptions
from fstpattern.text.locations import StrPath, locations_in
from fstpattern.text.sources import Text, read_passages
from fstpattern.text.spacing import warning_if_unspaced
from fstpattern.text.tokenized import batches, tokenize

_COLUMNS = ("document", "start", "end", "text", "name", "class", "score", "pattern")
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def apply(patterns: Patterns, text: Text, **options: Any) -> list[Mention]:
    """Every mention, as a list. The options are those of `iter_mentions`."""
    return list(iter_mentions(patterns, text, **options))


def iter_mentions(
    patterns: Patterns,
    text: Text,
    *,
    grammar: StrPath | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str = "utf-8",
    jobs: int | None = None,
    scheduler: Scheduler = None,
    progress: Progress = silent,
) -> Iterator[Mention]:
    """Yield mentions in the order of the text, in bounded memory. No two overlap.

    `patterns` is a run, an automaton, the path of either, a pattern file or the name of a built-in one.
    All but a run score by the weight of the path, and take the first shape of `grammar`, by default English.
    """
    source = open_patterns(patterns, encoding)
    if isinstance(source, PairLists):
        raise InputError("This model's patterns relate two names. Give it to extract, as --relations.")
    if isinstance(source, Run):
        if grammar:
            raise InputError("A run has its own grammar. Give --grammar only with an .fst or a pattern file.")
        extractors, deleted = source.extractors, {label: each.deleted | each.rejected for label, each in source.items()}
    else:
        extractors, deleted = _bare_extractors(source, load_grammar(grammar or DEFAULT_GRAMMAR, encoding)), {}

    search = partial(_search, extractors, deleted)
    shards: Iterable[Shard | Sequence[Passage]]
    options = ReadOptions(text_field, id_field, encoding)
    if index := index_in(text, options):
        shards = index.stored
    else:
        passages = read_passages(text, options)
        shards = batches(warning_if_unspaced(passages), SHARD_CHARACTERS)
    done = 0
    with workers_of(jobs, scheduler) as workers:
        for tokens, mentions in workers.map(search, shards):
            done += tokens
            progress("Scanning tokens", done, index.tokens if index else None)
            yield from mentions
    if not done and locations_in(text):
        raise InputError(EMPTY_TEXT)
    progress("Scanning tokens", done, done)


def write_mentions(mentions: Iterable[Mention], output: StrPath | TextIO) -> int:
    """Write a `.jsonl`, `.csv` or `.tsv` file whole or not at all, or JSON Lines to a stream. Returns the count."""
    count = 0

    def counted() -> Iterator[Mention]:
        nonlocal count
        for mention in mentions:
            count += 1
            yield mention

    def write(file: TextIO, suffix: str) -> None:
        if suffix in _DELIMITERS:
            write_table(file, _COLUMNS, counted(), _DELIMITERS[suffix])
        else:
            file.writelines(f"{_ENCODER.encode(dict(zip(_COLUMNS, row, strict=True)))}\n" for row in counted())

    if not isinstance(output, str | os.PathLike):
        write(output, ".jsonl")
        return count
    path = Path(output)
    if path.suffix.lower() not in (".jsonl", ".ndjson", *_DELIMITERS):
        raise InputError(f"{path}: the name must end in .jsonl, .csv or .tsv.")
    with new_file(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
        write(file, path.suffix.lower())
    return count


def _search(
    extractors: Sequence[Extractor], deleted: Mapping[str, Collection[str]], text: Shard | Sequence[Passage]
) -> tuple[int, list[Mention]]:
    shard = text.open() if isinstance(text, Shard) else tokenize(text)
    mentions = find_mentions(shard, extractors)
    return shard.token_count, [each for each in mentions if each.name not in deleted.get(each.label, ())]


def _bare_extractors(source: Bare | PatternFile, grammar: Grammar) -> list[Extractor]:
    shape, *_ = grammar.shapes.values()
    if isinstance(source, PatternFile):
        source.check_one_slot()
        return [Extractor.of(label, acceptor, shape) for label, acceptor in source.classes().items()]
    listing = checked_patterns(source.fst, source.title or "The automaton")
    return [Extractor.of(source.label, build_fst(listing, symbol_table(listing.symbols)), shape)]
