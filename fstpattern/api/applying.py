"""Find mentions in new text, with a run or a bare automaton."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO, TypeAlias

import pynini

from fstpattern.api.indexing import index_in
from fstpattern.api.run import Run, StrPath, as_run
from fstpattern.automata.arcs import build_fst
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.fst_files import checked_patterns, read_fst
from fstpattern.automata.grammar_files import DEFAULT_GRAMMAR, load_grammar
from fstpattern.automata.symbols import symbol_table
from fstpattern.corpus.parallel import ordered_map
from fstpattern.corpus.shards import SHARD_CHARACTERS
from fstpattern.errors import InputError
from fstpattern.lists.mentions import Extractor, Mention, find_mentions
from fstpattern.progress import Progress, silent
from fstpattern.storage.atomic import new_file
from fstpattern.storage.tables import write_table
from fstpattern.text.readers import ReadOptions
from fstpattern.text.sources import Text, read_passages
from fstpattern.text.tokenized import Tokenized, batches, tokenize

Patterns: TypeAlias = Run | Automaton | pynini.Fst | StrPath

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
    progress: Progress = silent,
) -> Iterator[Mention]:
    """Yield mentions in the order of the text, in bounded memory. No two overlap.

    `patterns` is a run, an automaton, or the path of either. A bare automaton scores by the probability
    of its path, and takes the first shape of `grammar`, which is English by default.
    """
    extractors = _extractors(patterns, grammar)

    def search(shard: Tokenized) -> tuple[int, list[Mention]]:
        return shard.token_count, find_mentions(shard, extractors)

    if index := index_in(text):
        results = ordered_map(lambda number: search(index.shard(number)), range(index.shards), jobs)
    else:
        passages = batches(read_passages(text, ReadOptions(text_field, id_field, encoding)), SHARD_CHARACTERS)
        results = ordered_map(lambda batch: search(tokenize(batch)), passages, jobs)
    done = 0
    for tokens, mentions in results:
        done += tokens
        progress("Scanning tokens", done, index.tokens if index else None)
        yield from mentions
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


def _extractors(patterns: Patterns, grammar: StrPath | None) -> list[Extractor]:
    if isinstance(patterns, Automaton):
        patterns = patterns.fst
    if isinstance(patterns, pynini.Fst):
        label, listing = "name", checked_patterns(patterns, "The automaton")
    elif not isinstance(patterns, Run) and Path(patterns).is_file():
        label, listing = Path(patterns).stem, checked_patterns(read_fst(Path(patterns)), str(patterns))
    elif grammar:
        raise InputError("A run has its own grammar. Give --grammar only with an .fst file.")
    else:
        return as_run(patterns).extractors
    shape, *_ = load_grammar(grammar or DEFAULT_GRAMMAR).shapes.values()
    return [Extractor.of(label, build_fst(listing, symbol_table(listing.symbols)), shape)]
