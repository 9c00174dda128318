"""From seeds to finished lists: find the seeds, run a method, and mark what both methods mark."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from fstpattern.automata.grammar_files import Grammar
from fstpattern.automata.pattern_files import PatternFile
from fstpattern.corpus.corpus import Corpus
from fstpattern.errors import warn
from fstpattern.lists.language import choose_shape
from fstpattern.lists.matching import match_seeds
from fstpattern.lists.missing import report_missing
from fstpattern.lists.request import Request, entities_of
from fstpattern.lists.results import NameList, share_symbols
from fstpattern.lists.seeds import Seed
from fstpattern.lists.variants import mark_variants
from fstpattern.text.words import Phrase, spell

Method = Callable[[Corpus, Request], list[NameList]]


def expand_classes(
    corpus: Corpus,
    method: Method,
    classes: Mapping[str, Sequence[Seed]],
    rejections: Mapping[str, Sequence[Seed]],
    patterns: PatternFile | None,
    grammar: Grammar,
    top: int | None,
) -> list[NameList]:
    def can_be_name(phrase: Phrase) -> bool:
        return grammar.fits([phrase])[0]

    found = match_seeds(corpus, classes, can_be_name)
    closest = report_missing(corpus, found)
    ruled_out = match_seeds(corpus, rejections, can_be_name) if any(rejections.values()) else {}
    rejected = {label: entities_of(ruled_out.get(label, ())) for label in found}
    shapes = {
        label: choose_shape(grammar, [s.phrases[0] for s in seeds if s.phrases]) for label, seeds in found.items()
    }
    written = {label: acceptor for label in found if patterns and (acceptor := patterns.acceptor(label))}
    request = Request(found, rejected, written, grammar, shapes, closest, top)
    lists = []
    for each in method(corpus, request):
        _warn_about(each, request)
        typed = (seed.name for seed in rejections.get(each.label, ()))
        names = mark_variants(each.names, each.seeds)
        lists.append(replace(each, names=names, rejected=frozenset({*typed, *map(spell, rejected[each.label])})))
    return share_symbols(lists)


def _warn_about(grown: NameList, request: Request) -> None:
    seeds = list(request.entities[grown.label])
    if seeds and not any(map(grown.can_hold, seeds)):
        name = request.grammar.name
        warn(f'No seed for "{grown.label}" is a name under the grammar {name}. Give another with --grammar.')
    elif seeds and not grown.names:
        advice = "--top shows the nearest." if grown.passed_over else "More seeds or more text would help."
        warn(f'No new names for "{grown.label}". {advice}')
