"""Let the patterns that a user wrote propose names too."""

import numpy as np

from fstpattern.automata.scanner import Scanner
from fstpattern.corpus.corpus import Corpus, Stream
from fstpattern.corpus.phrases import stacked
from fstpattern.kernels import Array
from fstpattern.lists.learned.contexts import NO_CONTEXT
from fstpattern.lists.learned.matching import Matches, locations, merge_matches
from fstpattern.lists.learned.proposing import Proposals
from fstpattern.text.keys import number_keys, row_keys
from fstpattern.text.tokenized import Tokenized
from fstpattern.text.words import Phrase


def with_written(proposals: Proposals, scanner: Scanner, corpus: Corpus) -> Proposals:
    """Add each way in which the scanner's patterns match as a path, with its matches."""

    def scan(number: int, shard: Tokenized) -> tuple[list[Phrase], Array, Array, Matches]:
        found = scanner.scan(shard)
        context, paths = found.patterns(shard)
        weights = np.zeros(len(paths))
        np.maximum.at(weights, context, scanner.probabilities(found.weight))
        rows = Stream(number, shard.tokens, corpus.vocabulary.shard_ids[number]).rows(found.name_start, found.name_end)
        name, firsts = number_keys(row_keys(rows))
        matches = Matches(name, context, np.ones(len(name)), locations(number, found.name_start))
        return paths, weights, rows[firsts], merge_matches(matches)

    numbers = {path: number for number, path in enumerate(proposals.paths)}
    weight_of: dict[Phrase, float] = {}
    names, parts = [proposals.names], []
    for paths, weights, rows, matches in corpus.each_shard("Matching written patterns", scan):
        weight_of.update(zip(paths, weights.tolist(), strict=True))
        own = np.array([numbers.setdefault(path, len(numbers)) for path in paths], np.int32)
        parts.append(matches.renumbered(own)._replace(name=matches.name + sum(map(len, names))))
        names.append(rows)
    written = np.array([weight_of.get(path, 0) for path in numbers], float)
    parts.append(proposals.matches.where(written[proposals.matches.context] == 0))  # The rest were found again.
    every = stacked(names)
    name, firsts = number_keys(row_keys(every))
    matches = Matches(*map(np.concatenate, zip(*parts, strict=True)))
    added = (0, len(numbers) - len(proposals.paths))
    return Proposals(
        proposals.automata,
        list(numbers),
        np.pad(proposals.keys, added, constant_values=NO_CONTEXT),
        np.pad(proposals.seeds, added, constant_values=1),
        written,
        every[firsts],
        merge_matches(matches._replace(name=name[matches.name])),
    )
