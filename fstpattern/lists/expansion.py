"""From seeds to finished lists: find the seeds, run a method, and mark what both methods mark."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from fstpattern.automata.grammar_files import Grammar
from fstpattern.automata.pattern_files import PatternFile
from fstpattern.corpus.corpus import Corpus
from fstpattern.errors import warn
from fstpattern.lists.guidance import Guidance
from fstpattern.lists.language import choose_shape
from fstpattern.lists.matching import FoundSeed, match_seeds
from fstpattern.lists.missing import report_missing
from fstpattern.lists.request import Request, entities_of
from fstpattern.lists.results import Name, NameList, SeedReport, share_symbols
from fstpattern.lists.seeds import Seed
from fstpattern.lists.variants import mark_variants
from fstpattern.text.spacing import check_spaced, in_unspaced_script
from fstpattern.text.words import Phrase, spell

Method = Callable[[Corpus, Request], list[NameList]]


def expand_classes(
    corpus: Corpus, method: Method, guidance: Guidance, patterns: PatternFile | None, grammar: Grammar, top: int | None
) -> list[NameList]:
    def can_be_name(phrase: Phrase) -> bool:
        return grammar.fits([phrase])[0]

    def match_judged(names: Mapping[str, Sequence[Seed]]) -> dict[str, list[FoundSeed]]:
        if not any(names.values()):
            return {label: [] for label in names}
        return match_seeds(corpus, names, can_be_name, guidance.decisions.verdict)

    if any(in_unspaced_script(seed.name) for own in guidance.seeds.values() for seed in own):
        check_spaced(corpus.index.stored[0].text())
    seeds = match_seeds(corpus, guidance.seeds, can_be_name)
    accepted, ruled_out = match_judged(guidance.accepted), match_judged(guidance.rejected)
    found = {label: [*seeds[label], *accepted[label]] for label in seeds}
    closest = report_missing(corpus, found)
    rejected = {label: entities_of(ruled_out[label]) for label in found}
    shapes = {label: choose_shape(grammar, [s.phrases[0] for s in own if s.phrases]) for label, own in found.items()}
    written = {label: acceptor for label in found if patterns and (acceptor := patterns.acceptor(label))}
    request = Request(found, seeds, rejected, written, grammar, shapes, closest, top)
    lists = []
    for each in method(corpus, request):
        _warn_about(each, request)
        marked = _with_judged(each, accepted[each.label], ruled_out[each.label], guidance)
        lists.append(replace(marked, names=mark_variants(marked.names, marked.seeds)))
    return share_symbols(lists)


def _with_judged(
    grown: NameList, accepted: Sequence[FoundSeed], rejected: Sequence[FoundSeed], guidance: Guidance
) -> NameList:
    """The method took the accepted names for seeds. They go back into the list, at its top."""
    label, first_accepted = grown.label, len(grown.seeds) - len(accepted)
    listed = {report.name: _listed(report, grown) for report in grown.seeds[first_accepted:]}
    ruled_out = {each.name: sorted({each.name, *map(spell, each.phrases)}) for each in rejected}
    decided = {name: forms for name, forms in ruled_out.items() if guidance.decisions.verdict(label, name)}
    distinct = {name.name: name for name in listed.values()}
    return replace(
        grown,
        names=[*sorted(distinct.values(), key=lambda name: (-name.score, -name.count, name.name)), *grown.names],
        seeds=grown.seeds[:first_accepted],
        accepted=frozenset(distinct),
        rejected=frozenset(form for forms in ruled_out.values() for form in forms).difference(distinct),
        decided=decided | {typed: [name.name] for typed, name in listed.items()},
        ids={seed.name: seed.id for seed in (*guidance.seeds[label], *guidance.accepted[label]) if seed.id},
    )


def _listed(accepted: SeedReport, grown: NameList) -> Name:
    name = accepted.evidence or Name(next(iter(accepted.spellings), accepted.name), 0, accepted.count, {}, [])
    return replace(name, score=1.0) if grown.boundaries else name


def _warn_about(grown: NameList, request: Request) -> None:
    seeds = list(request.entities[grown.label])
    if seeds and not any(map(grown.can_hold, seeds)):
        name = request.grammar.name
        warn(f'No seed for "{grown.label}" is a name under the grammar {name}. Give another with --grammar.')
    elif seeds and not grown.names:
        advice = "--top shows the nearest." if grown.passed_over else "More seeds or more text would help."
        warn(f'No new names for "{grown.label}". {advice}')
