"""The published method from end to end: its rounds, and the lists that they leave."""

from collections import Counter
from collections.abc import Mapping, Sequence

from fstpattern.automata.scanner import Scanner
from fstpattern.corpus.corpus import Corpus
from fstpattern.lists.evidence import describe_names
from fstpattern.lists.matching import FoundSeed, caseless
from fstpattern.lists.paper import Grown, grow, useful_automata
from fstpattern.lists.request import Request, entities_of
from fstpattern.lists.results import NameList, Written
from fstpattern.lists.settings import Settings
from fstpattern.text.words import Phrase, spell


def grow_as_published(corpus: Corpus, request: Request, settings: Settings) -> list[NameList]:
    given, shapes = request.entities, request.shapes
    scanners = {label: Scanner(acceptor, shapes[label]) for label, acceptor in request.written.items()}
    all_seeds = {phrase for seeds in request.proper_seeds.values() for phrase in entities_of(seeds)}
    own = {label: set(map(caseless, entities)) for label, entities in given.items()}

    def new_names(grown: Mapping[str, Grown]) -> dict[str, list[Phrase]]:
        """Without any class's seeds, the class's own seeds in another case, or its rejected names."""
        return {
            label: [
                name
                for name in each.candidates
                if not (name in all_seeds or caseless(name) in own[label] or name in request.rejected[label])
            ]
            for label, each in grown.items()
        }

    seeds = {label: dict(entities) for label, entities in given.items()}
    grown = grow(corpus, seeds, request.rejected, shapes, settings, scanners)
    for _ in range(1, settings.rounds):
        _promote(new_names(grown), seeds, settings.promote)
        grown = grow(corpus, seeds, request.rejected, shapes, settings, scanners)

    listed = {label: names[: request.top] for label, names in new_names(grown).items()}
    chosen = {
        label: {
            phrase: each.candidates[phrase] for phrase in (*listed[label], *given[label]) if phrase in each.candidates
        }
        for label, each in grown.items()
    }
    names = describe_names(corpus, chosen, {label: each.patterns for label, each in grown.items()})
    lists = []
    for label, each in grown.items():
        reports = [request.report(s, _rivals_for(label, s, request, grown), names[label]) for s in request.seeds[label]]
        ranked = [names[label][phrase] for phrase in listed[label]]
        written = Written.of(request.written[label], each.patterns) if label in request.written else None
        automata = useful_automata(label, each)
        lists.append(NameList(label, ranked, each.patterns, reports, automata, shapes[label], written=written))
    return lists


def _promote(ranked: Mapping[str, Sequence[Phrase]], seeds: Mapping[str, dict[Phrase, str]], count: int) -> None:
    """Make each class's best names seeds, unless another class would take them too."""
    known = {phrase for entities in seeds.values() for phrase in entities}
    best = {label: [phrase for phrase in names if phrase not in known][:count] for label, names in ranked.items()}
    claims = Counter(phrase for phrases in best.values() for phrase in phrases)
    for label, phrases in best.items():
        seeds[label].update({phrase: spell(phrase) for phrase in phrases if claims[phrase] == 1})


def _rivals_for(label: str, seed: FoundSeed, request: Request, grown: Mapping[str, Grown]) -> list[str]:
    """The other classes that have this seed too, or that won more of its mentions."""

    def mentions(label: str) -> int:
        candidates = grown[label].candidates
        return sum(candidates[phrase].mentions for phrase in seed.phrases if phrase in candidates)

    sharing = request.sharing(label, seed)
    return [other for other in grown if other in sharing or mentions(other) > mentions(label)]
