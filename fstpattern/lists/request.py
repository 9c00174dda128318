"""What a method is asked to grow, once the seeds have been found in the text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from fstpattern.automata.grammar_files import Grammar
from fstpattern.automata.shapes import Shape
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.lists.matching import FoundSeed
from fstpattern.lists.results import Name, SeedReport
from fstpattern.text.words import Phrase, spell

Entities = Mapping[Phrase, str]
"""Some names: each spelling, and the entity that it names."""


@dataclass(frozen=True)
class Request:
    """All the mappings but `closest` are by class."""

    seeds: Mapping[str, Sequence[FoundSeed]]
    """The seeds proper, and then the accepted names."""
    proper_seeds: Mapping[str, Sequence[FoundSeed]]
    """Only these are kept out of other classes. To accept Georgia as a country says nothing of the state."""
    rejected: Mapping[str, Entities]
    written: Mapping[str, WrittenAcceptor]
    grammar: Grammar
    shapes: Mapping[str, Shape]
    closest: Mapping[str, str]
    top: int | None

    @cached_property
    def entities(self) -> dict[str, Entities]:
        return {label: entities_of(seeds) for label, seeds in self.seeds.items()}

    def sharing(self, label: str, seed: FoundSeed) -> list[str]:
        """The other classes that have this seed too."""
        return [other for other, own in self.entities.items() if other != label and any(map(own.get, seed.phrases))]

    def report(self, seed: FoundSeed, ambiguous_with: Sequence[str], names: Mapping[Phrase, Name]) -> SeedReport:
        evidence = next((names[phrase] for phrase in seed.phrases if phrase in names), None)
        spellings = list(map(spell, seed.phrases))
        return SeedReport(seed.name, seed.total, spellings, ambiguous_with, self.closest.get(seed.name, ""), evidence)


def entities_of(seeds: Sequence[FoundSeed]) -> Entities:
    return {phrase: seed.entity for seed in seeds for phrase in seed.phrases}
