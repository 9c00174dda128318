"""Which names stand in which contexts, added up over shards in bounded memory."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fstpattern.corpus.phrases import stacked
from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array
from fstpattern.text.keys import number_keys, row_keys

MOST_PAIRS = 400_000
"""Of a name and a context, for each class. Up to twice as many are held."""


class Matches(NamedTuple):
    """A row for each pair of a name and a context that it stands in."""

    name: Array
    """An index into the distinct names."""
    context: Array
    times: Array
    first: Array
    """Where the pair first occurs, as `locations` gives it."""

    def where(self, chosen: Array) -> "Matches":
        return Matches(*(column[chosen] for column in self))

    def renumbered(self, contexts: Array) -> "Matches":
        """With each context's new number. Those whose number is -1 go."""
        context = contexts[self.context]
        return self._replace(context=context).where(np.flatnonzero(context >= 0))


class Extracted(NamedTuple):
    """Distinct names, as rows of ids, and their matches. A pair may have several rows, until it is `merged`."""

    names: Array
    matches: Matches

    @classmethod
    def joined(cls, parts: Sequence["Extracted"]) -> "Extracted":
        names = stacked([part.names for part in parts])
        numbers, firsts = number_keys(row_keys(names))
        by_part = np.split(numbers, np.cumsum([len(part.names) for part in parts])[:-1])
        renamed = (part.matches._replace(name=own[part.matches.name]) for part, own in zip(parts, by_part, strict=True))
        return cls(names.take(firsts, axis=0), Matches(*map(np.concatenate, zip(*renamed, strict=True))))

    def merged(self) -> "Extracted":
        return Extracted(self.names, merge_matches(self.matches))

    def where(self, is_kept: Array) -> "Extracted":
        """These rows of the matches, and the names that they still have."""
        if is_kept.all():
            return self
        matches = self.matches.where(np.flatnonzero(is_kept))
        name, firsts = number_keys(matches.name.astype(np.uint64))
        return Extracted(self.names.take(matches.name[firsts], axis=0), matches._replace(name=name))

    def without_stand_ins(self, vocabulary: Vocabulary) -> "Extracted":
        if vocabulary.is_complete:
            return self
        return self.where(~np.take(vocabulary.is_stand_in(self.names).any(axis=1), self.matches.name))


def merge_matches(matches: Matches) -> Matches:
    """Add up the rows that have the same name and context."""
    numbers, firsts = number_keys(matches.name.astype(np.uint64) << 32 | matches.context.astype(np.uint64))
    return matches.where(firsts)._replace(times=np.bincount(numbers, matches.times).astype(np.int64))


def add_up(shards: Iterable[Extracted], most: int, thin: Callable[[Extracted], Extracted]) -> Extracted:
    """Whenever twice `most` rows are held, they are merged, and if over `most` are left, `thin` cuts them to that."""
    held: list[Extracted] = []
    rows = 0
    for shard in shards:
        held.append(shard)
        if (rows := rows + len(shard.matches.name)) > 2 * most:
            held = [Extracted.joined(held).merged()]
            held = [thin(held[0])] if len(held[0].matches.name) > most else held
            rows = len(held[0].matches.name)
    return Extracted.joined(held)
