"""From seeds to finished lists: find the seeds, run the rounds, and gather what the user gets."""

from collections import Counter
from collections.abc import Mapping, Sequence

from fstpattern.automata.grammar_files import Grammar
from fstpattern.automata.pattern_files import PatternFile
from fstpattern.automata.scanner import Scanner
from fstpattern.corpus.corpus import Corpus
from fstpattern.errors import warn
from fstpattern.lists.evidence import describe_names
from fstpattern.lists.language import choose_shape
from fstpattern.lists.matching import FoundSeed, caseless, match_seeds
from fstpattern.lists.missing import report_missing
from fstpattern.lists.paper import Grown, grow, useful_automata
from fstpattern.lists.results import Name, NameList, SeedReport, Written, share_symbols
from fstpattern.lists.seeds import Seed
from fstpattern.lists.settings import Settings
from fstpattern.text.words import Phrase, spell


def expand_classes(
    corpus: Corpus,
    classes: Mapping[str, Sequence[Seed]],
    grammar: Grammar,
    settings: Settings,
    top: int | None,
    patterns: PatternFile | None = None,
) -> list[NameList]:
    found = match_seeds(corpus, classes, lambda phrase: grammar.fits([phrase])[0])
    closest = report_missing(corpus, found)
    given = {
        label: {phrase: seed.entity for seed in seeds for phrase in seed.phrases} for label, seeds in found.items()
    }
    shapes = {
        label: choose_shape(grammar, label, [seed.phrases[0] for seed in seeds if seed.phrases])
        for label, seeds in found.items()
    }
    acceptors = {label: acceptor for label in found if patterns and (acceptor := patterns.acceptor(label))}
    scanners = {label: Scanner(acceptor, shapes[label]) for label, acceptor in acceptors.items()}
    all_seeds = {phrase for entities in given.values() for phrase in entities}
    own = {label: set(map(caseless, entities)) for label, entities in given.items()}

    def new_names(grown: Mapping[str, Grown]) -> dict[str, list[Phrase]]:
        """Without any class's seeds, and without the class's own seeds in another case."""
        return {
            label: [name for name in each.candidates if name not in all_seeds and caseless(name) not in own[label]]
            for label, each in grown.items()
        }

    seeds = {label: dict(entities) for label, entities in given.items()}
    grown = grow(corpus, seeds, shapes, settings, scanners)
    for _ in range(1, settings.rounds):
        _promote(new_names(grown), seeds, settings.promote)
        grown = grow(corpus, seeds, shapes, settings, scanners)

    listed = {label: names[:top] for label, names in new_names(grown).items()}
    chosen = {
        label: {
            phrase: each.candidates[phrase] for phrase in (*listed[label], *given[label]) if phrase in each.candidates
        }
        for label, each in grown.items()
    }
    names = describe_names(corpus, chosen, {label: each.patterns for label, each in grown.items()})
    lists = []
    for label, each in grown.items():
        if given[label] and not listed[label]:
            warn(f'No new names for "{label}". More seeds or more text would help.')
        reports = [_report(label, seed, given, grown, names[label], closest) for seed in found[label]]
        ranked = [names[label][phrase] for phrase in listed[label]]
        written = Written.of(acceptors[label], each.patterns) if label in acceptors else None
        automata = useful_automata(label, each)
        lists.append(NameList(label, ranked, each.patterns, reports, automata, shapes[label], written=written))
    return share_symbols(lists)


def _promote(ranked: Mapping[str, Sequence[Phrase]], seeds: Mapping[str, dict[Phrase, str]], count: int) -> None:
    """Make each class's best names seeds, unless another class would take them too."""
    known = {phrase for entities in seeds.values() for phrase in entities}
    best = {label: [phrase for phrase in names if phrase not in known][:count] for label, names in ranked.items()}
    claims = Counter(phrase for phrases in best.values() for phrase in phrases)
    for label, phrases in best.items():
        seeds[label].update({phrase: spell(phrase) for phrase in phrases if claims[phrase] == 1})


def _report(
    label: str,
    seed: FoundSeed,
    given: Mapping[str, Mapping[Phrase, str]],
    grown: Mapping[str, Grown],
    names: Mapping[Phrase, Name],
    closest: Mapping[str, str],
) -> SeedReport:
    def mentions(label: str) -> int:
        candidates = grown[label].candidates
        return sum(candidates[phrase].mentions for phrase in seed.phrases if phrase in candidates)

    ambiguous_with = [
        other
        for other in given
        if other != label and (mentions(other) > mentions(label) or given[other].keys() & set(seed.phrases))
    ]
    evidence = next((names[phrase] for phrase in seed.phrases if phrase in names), None)
    spellings = list(map(spell, seed.phrases))
    return SeedReport(seed.name, seed.total, spellings, ambiguous_with, closest.get(seed.name, ""), evidence)
