"""Index text, and grow lists from it."""

from dataclasses import asdict
from functools import partial

from fstpattern.api.indexing import indexed
from fstpattern.api.run import Run
from fstpattern.api.run_decisions import read_earlier_decisions
from fstpattern.api.workers import Scheduler, workers_of
from fstpattern.automata.grammar_files import load_grammar
from fstpattern.automata.pattern_files import load_patterns
from fstpattern.corpus.corpus import Corpus
from fstpattern.errors import InputError, check_range, some_of
from fstpattern.lists.expansion import expand_classes
from fstpattern.lists.guidance import gather_guidance
from fstpattern.lists.language import choose_grammar
from fstpattern.lists.learned.method import grow_with_learning
from fstpattern.lists.matching import words_of
from fstpattern.lists.rejections import RejectSource
from fstpattern.lists.rounds import grow_as_published
from fstpattern.lists.seeds import Seeds, SeedSource, read_seeds
from fstpattern.lists.settings import Settings
from fstpattern.progress import Progress, silent
from fstpattern.text.fields import ReadOptions
from fstpattern.text.locations import StrPath
from fstpattern.text.sources import Text

METHODS = ("learned", "paper")


def expand(
    text: Text,
    seeds: SeedSource | Seeds,
    *,
    method: str | None = None,
    top: int | None = None,
    reject: RejectSource | None = None,
    decisions: Run | StrPath | None = None,
    patterns: StrPath | None = None,
    grammar: StrPath | None = None,
    settings: Settings | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str = "utf-8",
    jobs: int | None = None,
    scheduler: Scheduler = None,
    progress: Progress = silent,
) -> Run:
    """Grow a ranked list for each class of `seeds`, from text or an index.

    `method` is "learned", unless `settings` are given, which belong to "paper".
    `top` gives that many names; without it, a learned list ends where its quality falls off.
    `reject` has names that are ruled out, and count as negatives.
    `decisions` is an earlier run, its folder or a table, whose accepted and rejected names are learned from too.
    `patterns` is a pattern file or a built-in example, whose patterns rank names beside the induced ones.
    `grammar` is a built-in name or a file; by default the text's function words choose a built-in one.
    `scheduler` is a Dask client, or the address of its scheduler, whose workers then read the shards.
    A seed that never occurs gives an `InputWarning`, and the run goes on without it.
    """
    method = method or ("paper" if settings else "learned")
    if method not in METHODS:
        raise InputError(f'No method is called "{method}". Known: {some_of(METHODS)}.')
    if settings and method != "paper":
        raise InputError(f'The method "{method}" has no settings. They belong to --method paper.')
    if top is not None:
        check_range("top", top, 1)
    settings = (settings or Settings()) if method == "paper" else None
    grow = partial(grow_as_published, settings=settings) if settings else grow_with_learning
    earlier = decisions.decisions if isinstance(decisions, Run) else read_earlier_decisions(decisions, encoding)
    guidance = gather_guidance(read_seeds(seeds, encoding), reject, earlier, encoding)
    given_grammar = load_grammar(grammar, encoding) if grammar else None
    written = load_patterns(patterns, encoding) if patterns else None
    if written:
        written.check_headings(guidance.seeds)
    with (
        workers_of(jobs, scheduler) as workers,
        indexed(text, ReadOptions(text_field, id_field, encoding), jobs, progress, workers=workers) as index,
    ):
        corpus = Corpus(index, jobs, progress, workers, needed=words_of(guidance.names))
        chosen = given_grammar or choose_grammar(corpus)
        lists = expand_classes(corpus, grow, guidance, written, chosen, top)
        words = corpus.vocabulary.filter
    used = {"method": method, "top": top, **(asdict(settings) if settings else {})}
    return Run(lists, chosen, used, words, guidance.decisions, guidance.given)
