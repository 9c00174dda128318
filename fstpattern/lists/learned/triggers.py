"""One automaton for each trigger, induced and pruned as in the published method, but without pynini's overhead."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fstpattern.automata.arcs import Listing, join
from fstpattern.automata.automaton import Automaton
from fstpattern.automata.induction import Bigram, bigram_probabilities, bigrams, merge, turn_back
from fstpattern.automata.pruning import likely_bigrams
from fstpattern.lists.results import Pattern
from fstpattern.text.words import Phrase

KEEP_RATIO = 0.1

Side = tuple[str, bool]
"""A trigger, and whether it stands to the right of the slot."""


class Induced(NamedTuple):
    probabilities: Mapping[Bigram, float]
    paths: Sequence[Phrase]
    """The contexts that pruning left whole, left to right."""
    is_right: bool

    def listings(self) -> tuple[Listing, Listing]:
        """The automaton after pruning and before it, both left to right."""
        step = -1 if self.is_right else 1
        kept = {bigram for path in self.paths for bigram in bigrams(path[::step])}
        unpruned = self._merge(self.probabilities)
        if len(kept) == len(self.probabilities):
            return unpruned, unpruned
        return self._merge({bigram: p for bigram, p in self.probabilities.items() if bigram in kept}), unpruned

    def _merge(self, probabilities: Mapping[Bigram, float]) -> Listing:
        return turn_back(merge(probabilities)) if self.is_right else merge(probabilities)


def induce_and_prune(seeds_in: Mapping[Phrase, int], is_right: bool) -> Induced:
    """A context counts once for each distinct seed that stands in it."""
    step = -1 if is_right else 1
    probabilities = bigram_probabilities({path[::step]: seeds for path, seeds in seeds_in.items()})
    likely = likely_bigrams(probabilities, KEEP_RATIO)
    return Induced(probabilities, [path for path in seeds_in if likely.issuperset(bigrams(path[::step]))], is_right)


def useful_automata(label: str, automata: Mapping[Side, Induced], table: Sequence[Pattern]) -> dict[str, Automaton]:
    """The automaton of each trigger that gave a pattern of the table, its two sides united, best first."""
    side_of = {path: side for side, automaton in automata.items() for path in automaton.paths}
    sides: dict[str, dict[Side, None]] = defaultdict(dict)
    merit: dict[str, float] = defaultdict(float)
    for pattern in table:
        if side := side_of.get(pattern.path):
            sides[side[0]][side] = None
            merit[side[0]] += pattern.score * pattern.seeds * (pattern.precision or 0)
    useful = {}
    for trigger in sorted(sides, key=lambda trigger: -merit[trigger]):
        both = zip(*(automata[side].listings() for side in sides[trigger]), strict=True)
        useful[trigger] = Automaton(label, trigger, *(parts[0] if len(parts) == 1 else join(parts) for parts in both))
    return useful
