"""From a relation's arrays to its tables, automata and evidence."""

from collections import Counter, defaultdict

import numpy as np

from fstpattern.automata.arcs import join
from fstpattern.automata.automaton import Automaton
from fstpattern.corpus.corpus import Corpus
from fstpattern.formats.document import Relation, Span
from fstpattern.graph.pairs.growing import Grown
from fstpattern.graph.pairs.harvest import Harvest
from fstpattern.graph.pairs.names import Names
from fstpattern.graph.pairs.results import Pair, PairList
from fstpattern.graph.results import Evidence
from fstpattern.kernels import Array
from fstpattern.lists.quoting import EXAMPLES
from fstpattern.lists.results import Pattern
from fstpattern.text.keys import numbered, ranks_in

CUT_OFF, MOST_PAIRS = 0.1, 5_000
_PATTERNS_OF_A_PAIR, _DIGITS = 10, 4


def describe(grown: Grown, top: int | None, corpus: Corpus, harvest: Harvest, names: Names) -> PairList:
    places, ranked, new = grown.places, grown.ranked, best_pairs(grown, top)
    is_listed = np.isin(places.pairs, [*new.tolist(), *(seed.pair for seed in grown.seeds)])
    found = np.flatnonzero(is_listed & (ranked.of_places > 0))
    found = found[np.lexsort((-ranked.of_places[found], places.pairs[found]))]
    paths: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for pair, path in zip(places.pairs[found].tolist(), ranked.best_paths[found].tolist(), strict=True):
        paths[pair][path] += 1
    shown = {pair: list(own.items())[:_PATTERNS_OF_A_PAIR] for pair, own in paths.items()}
    patterns = _patterns(grown, {path for own in shown.values() for path, _ in own})
    evidence = _evidence(grown, found, corpus, harvest)

    def described(first: str, second: str, pair: int, problem: str = "") -> Pair:
        own = {patterns[path].pattern: count for path, count in shown.get(pair, ())}
        score = 0 if problem else round(ranked.of_pairs.item(pair), _DIGITS)
        return Pair(first, second, score, paths[pair].total(), own, evidence[pair], problem)

    pairs = [described(names.texts[places.ends[n, 0]], names.texts[places.ends[n, 1]], n) for n in new.tolist()]
    seeds = [described(*seed) for seed in grown.seeds]
    return PairList(grown.relation.name, pairs, list(patterns.values()), seeds, _automata(grown, found))


def best_pairs(grown: Grown, top: int | None) -> Array:
    """Without the seeds. A symmetric pair stands once."""
    places, scores = grown.places, grown.ranked.of_pairs
    is_new = (
        ~grown.given.is_seed & (scores > 0 if top else scores >= CUT_OFF) & (places.ends[:, 0] != places.ends[:, 1])
    )
    new = np.flatnonzero(is_new)
    new = new[np.lexsort((-places.sizes[new], -scores[new]))]
    if grown.given.is_symmetric:
        new = new[numbered(*np.sort(places.ends[new]).T)[1]]
    return new[: top or MOST_PAIRS]


def _evidence(grown: Grown, found: Array, corpus: Corpus, harvest: Harvest) -> defaultdict[int, list[Evidence]]:
    """For each pair, the best of these places in each of a few wordings. They come by pair, best first."""
    places, evidence = grown.places, defaultdict(list)
    quoted = found[numbered(places.pairs[found], places.gaps[found])[1]]
    quoted = quoted[ranks_in(places.pairs[quoted]) < EXAMPLES]
    views = (places.bounds.searchsorted(quoted, "right") - 1).tolist()
    quotes = harvest.quote(corpus, places.heads[quoted], places.tails[quoted])
    for place, view, (sentence, *ends) in zip(quoted.tolist(), views, quotes, strict=True):
        head = int(ends[0].start > ends[1].start)
        relation = Relation(head, 1 - head, grown.relation.name, round(grown.ranked.of_places.item(place), _DIGITS))
        spans = sorted(
            Span(start - sentence.start, end - sentence.start, type_, text)
            for (_, start, end, text), type_ in zip(ends, places.views[view].types, strict=True)
        )
        own = Evidence(sentence.document, sentence.start, sentence.text, spans, [relation], relation)
        evidence[places.pairs.item(place)].append(own)
    return evidence


def _patterns(grown: Grown, used: set[int]) -> dict[int, Pattern]:
    """These paths and all the written ones, best first."""
    matched, ranked, count = grown.matched, grown.ranked, len(grown.matched.paths)
    pairs, counts = grown.places.pairs[matched.place], np.bincount(matched.path, minlength=count)
    distinct = numbered(matched.path, pairs)[1]
    seeds, rivals = (
        np.bincount(matched.path[distinct], each[pairs[distinct]], count)
        for each in (grown.given.is_seed, grown.given.is_rival)
    )
    return {
        n: Pattern(
            " ".join(path.symbols), round(ranked.of_paths.item(n), _DIGITS), int(seeds[n]), int(rivals[n]),
            counts.item(n), path.written, round(ranked.precisions.item(n), _DIGITS),
        )
        for n in np.lexsort((-counts, -ranked.of_paths)).tolist()
        if (path := matched.paths[n]).written or n in used
    }  # fmt: skip


def _automata(grown: Grown, found: Array) -> dict[str, Automaton]:
    """The automata of each trigger in a path that is the best at one of these places, united, best first."""
    ranked, label, merit = grown.ranked, grown.relation.name, defaultdict[str, float](float)
    totals, words = np.bincount(ranked.best_paths[found], ranked.of_places[found] ** 3), set[tuple[int, str]]()
    for number in np.flatnonzero(totals).tolist():
        symbols, (view, trigger), *_ = grown.matched.paths[number]
        merit[trigger[1:]] += totals.item(number)
        words.update((view, word) for word in (*symbols, trigger[1:]))
    useful = [each for view, own in enumerate(grown.induced) for each in own if (view, each.trigger[1:]) in words]
    by_word = defaultdict(list)
    for each in sorted(useful, key=lambda each: -merit[each.trigger[1:]]):
        by_word[each.word].append(each)
    return {
        word: Automaton(label, word, join(each.pruned for each in own), join(each.unpruned for each in own))
        for word, own in by_word.items()
    } | {key: Automaton(label, key, listing) for key, listing in grown.given_automata.items()}
