"""Settle what the user has said about names, from seeds, rejections and older decisions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fstpattern.errors import some_of, warn
from fstpattern.lists.decisions import ACCEPT, REJECT, SEED, Decision, Decisions
from fstpattern.lists.rejections import RejectSource, read_rejections
from fstpattern.lists.seeds import Seed, Seeds


class Guidance(NamedTuple):
    """The mappings have every class, and no name is in two of them for one class."""

    seeds: Mapping[str, Sequence[Seed]]
    accepted: Mapping[str, Sequence[Seed]]
    rejected: Mapping[str, Sequence[Seed]]
    decisions: Decisions
    """All that a run is to remember. A plain list of rejections is not among them: its own file remembers it."""
    given: Decisions
    """Those that are not older decisions."""

    @property
    def names(self) -> list[Seed]:
        return [name for given in (self.seeds, self.accepted, self.rejected) for own in given.values() for name in own]


def gather_guidance(classes: Seeds, reject: RejectSource | None, older: Decisions, encoding: str) -> Guidance:
    """What is given now overrules an older decision, and `reject` overrules an acceptance."""
    given = classes.decisions
    seeds = {
        label: [seed for seed in own if given.verdict(label, seed.name) != ACCEPT] for label, own in classes.items()
    }
    listed, decided = ({}, Decisions()) if reject is None else read_rejections(reject, seeds, encoding)
    older = older.for_classes(classes)
    decisions = older | given | decided
    overruling = [
        Decision(label, name, REJECT)
        for label, names in listed.items()
        for name, _ in names
        if decisions.verdict(label, name) == ACCEPT
    ]
    seed_rows = [Decision(label, seed.name, SEED) for label, own in seeds.items() for seed in own]
    given = given | decided | overruling | seed_rows
    decisions = older | given
    if unused := sorted({row.label for row in decisions if row.verdict in (ACCEPT, REJECT)} - set(classes)):
        warn(f"The seeds have no class {some_of(unused)}, so the decisions about its names are kept but not used.")

    def having(verdict: str, label: str) -> list[Seed]:
        rows = sorted(decisions.of_class(label), key=lambda row: row.name)
        return [Seed.of(row.name, row.cells.get("id", "")) for row in rows if row.verdict == verdict]

    accepted = {label: having(ACCEPT, label) for label in classes}
    rejected = {label: list(dict.fromkeys([*listed.get(label, ()), *having(REJECT, label)])) for label in classes}
    return Guidance(seeds, accepted, rejected, decisions, given)
