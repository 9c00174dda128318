"""Let the patterns that a user wrote propose names too."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from fstpattern.automata.scanner import Scanner
from fstpattern.corpus.bounds import Bound
from fstpattern.corpus.corpus import Corpus, Stream
from fstpattern.corpus.sampling import locations
from fstpattern.kernels import Array
from fstpattern.lists.learned.contexts import NO_CONTEXT
from fstpattern.lists.learned.matches import MOST_PAIRS, Extracted, Matches, add_up
from fstpattern.lists.learned.proposing import Proposals
from fstpattern.text.keys import number_keys, row_keys
from fstpattern.text.words import Phrase


def with_written(proposals: Proposals, scanner: Scanner, corpus: Corpus) -> Proposals:
    """Add each way in which the scanner's patterns match as a path, with its matches."""
    numbers = {path: number for number, path in enumerate(proposals.paths)}
    weight_of: dict[Phrase, float] = {}
    bound = Bound(MOST_PAIRS, "pairs of a written pattern and a name")

    def shards() -> Iterator[Extracted]:
        for paths, weights, found in corpus.each_stream("Matching written patterns", partial(_scan, scanner)):
            weight_of.update(zip(paths, weights.tolist(), strict=True))
            own = np.array([numbers.setdefault(path, len(numbers)) for path in paths], np.int32)
            yield Extracted(found.names, found.matches.renumbered(own)).without_stand_ins(corpus.vocabulary)

    def thin(found: Extracted) -> Extracted:
        """The commonest pairs stay. A new path that loses all of its pairs is forgotten."""
        bound.note()
        found = found.where(np.argsort(np.argsort(-found.matches.times, kind="stable")) < bound.most)
        is_kept = np.arange(len(numbers)) < len(proposals.paths)
        is_kept[found.matches.context] = True
        for path, number, stays in zip(list(numbers), np.cumsum(is_kept).tolist(), is_kept.tolist(), strict=True):
            if stays:
                numbers[path] = number - 1
            else:
                del numbers[path], weight_of[path]
        return Extracted(found.names, found.matches.renumbered(np.cumsum(is_kept, dtype=np.int32) - 1))

    found = add_up(shards(), bound.most, thin)
    written = np.array([weight_of.get(path, 0) for path in numbers], float)
    induced = proposals.matches.where(written[proposals.matches.context] == 0)  # The rest were found again.
    added = (0, len(numbers) - len(proposals.paths))
    return Proposals(
        proposals.automata,
        list(numbers),
        np.pad(proposals.keys, added, constant_values=NO_CONTEXT),
        np.pad(proposals.seeds, added, constant_values=1),
        written,
        *Extracted.joined([Extracted(proposals.names, induced), found]).merged(),
    )


def _scan(scanner: Scanner, stream: Stream) -> tuple[list[Phrase], Array, Extracted]:
    """The paths that matched in one shard, their weights, and what they extracted."""
    found = scanner.scan(shard := stream.stored.open())
    context, paths = found.patterns(shard)
    weights = np.zeros(len(paths))
    np.maximum.at(weights, context, scanner.probabilities(found.weight))
    rows = stream.rows(found.name_start, found.name_end)
    name, firsts = number_keys(row_keys(rows))
    matches = Matches(name, context, np.ones(len(name)), locations(stream.shard, found.name_start))
    return paths, weights, Extracted(rows[firsts], matches).merged()
