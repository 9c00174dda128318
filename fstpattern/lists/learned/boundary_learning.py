"""Learn boundaries: which kinds of word the seeds are made of, and which words stand just outside names."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fstpattern.automata.grammar_files import Grammar
from fstpattern.automata.shapes import Shape
from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array
from fstpattern.lists.learned.boundaries import CAPITAL, ENDS, JOINS, STARTS, Boundaries
from fstpattern.lists.learned.mentions import AFTER, BEFORE, Sample
from fstpattern.text.keys import MISSING, key_table, look_up, row_keys

LONGEST_NAME = 8
_ENOUGH_SEEDS = 0.2
_WORD_JOINERS = frozenset({"-", "'s"})
_MOST_OPENERS = 5000
_NEIGHBOURS_SEEDS = 0.03
_TITLED_NAMES, _TITLED_SHARE = 3, 0.3


def boundaries_like(seeds: Array, grammar: Grammar, shape: Shape, vocabulary: Vocabulary) -> Boundaries:
    """For names made as these seeds are. A user's own grammar is taken as it is, in the class's `shape`."""
    if not grammar.is_built_in:
        return Boundaries((shape,), 2 * LONGEST_NAME, is_strict=True)
    sizes = np.count_nonzero(seeds, axis=1)
    firsts, lasts = seeds[:, 0], seeds[np.arange(len(seeds)), sizes - 1]
    capitalised, *others = grammar.shapes.values()
    boundaries = Boundaries((capitalised,), LONGEST_NAME)
    roles = boundaries.roles_in(vocabulary)
    is_lower_case = (roles & (ENDS | JOINS) == 0) & (Boundaries(tuple(others), 1).roles_in(vocabulary) & ENDS > 0)
    if np.mean(is_lower_case[firsts] | is_lower_case[lasts]) >= _ENOUGH_SEEDS:
        # Any run of words could now be a name, so its length has to be held near the seeds'.
        longest = min(int(np.quantile(sizes, 0.9, method="higher")) + 1, LONGEST_NAME)
        boundaries = Boundaries((*reversed(others), capitalised), longest, joiners=_WORD_JOINERS)
        roles = boundaries.roles_in(vocabulary)

    def is_usual(holds: Array) -> bool:
        return bool(holds.sum() >= max(1, _NEIGHBOURS_SEEDS * len(seeds)))

    is_numeral = vocabulary.is_numeral & (roles & ENDS == 0)
    numerals = STARTS | ENDS if is_usual(is_numeral[firsts]) else ENDS * is_usual(is_numeral[seeds].any(axis=1))
    inner = seeds * (np.arange(seeds.shape[1]) < sizes[:, None] - 1)
    unknown = [
        word for word in np.unique(inner[:, 1:]) if word and not (roles[word] & (ENDS | JOINS) or is_numeral[word])
    ]
    joiners = {vocabulary.words[word] for word in unknown if is_usual((inner == word).any(axis=1))}
    return replace(boundaries, joiners=boundaries.joiners | joiners, numerals=numerals)


def find_openers(vocabulary: Vocabulary) -> frozenset[str]:
    """The commonest capitalised words that start sentences, but are mostly in lower case elsewhere."""
    caseless = vocabulary.caseless.of_word
    in_lower_case = np.bincount(caseless, vocabulary.occurrences * ~vocabulary.has_capital)[caseless]
    openings = vocabulary.openings * vocabulary.has_capital
    words = np.flatnonzero((openings > 0) & (in_lower_case > vocabulary.occurrences - openings))
    commonest = words[np.argsort(-openings[words], kind="stable")[:_MOST_OPENERS]]
    return frozenset(vocabulary.words[word] for word in commonest.tolist())


def with_neighbours(boundaries: Boundaries, samples: Sequence[Sample], vocabulary: Vocabulary) -> Boundaries:
    """Add the capitalised words that stand just before, or just after, several seeds of one class."""
    is_capital = (boundaries.roles_in(vocabulary) & CAPITAL > 0) & ~vocabulary.is_stand_in(np.arange(len(vocabulary)))

    def shared(sample: Sample, column: int) -> list[str]:
        pairs = np.unique(sample.windows[:, column].astype(np.int64) << 32 | sample.name)
        words, seeds = np.unique(pairs >> 32, return_counts=True)
        enough = max(min(2, len(sample.names)), _NEIGHBOURS_SEEDS * len(sample.names))
        return [vocabulary.words[word] for word in words[(seeds >= enough) & is_capital[words]].tolist()]

    titles, trailers = ({word for each in samples for word in shared(each, column)} for column in (BEFORE, AFTER))
    return replace(boundaries, titles=frozenset(titles), trailers=frozenset(trailers))


def find_titles(names: Array, roles: Array) -> Array:
    """Whether each word is a title by the text's own evidence: the rest of a name after it is often a name too."""
    if names.shape[1] < 3:
        return np.zeros(len(roles), np.bool_)
    pairs, long = names[(names[:, 1] > 0) & (names[:, 2] == 0), :2], names[names[:, 2] > 0]
    rows, places = title_places(long, roles)
    words, rest = long[rows, places], long[rows[:, None], places[:, None] + [1, 2]]
    stands_alone = look_up(key_table(row_keys(pairs)), row_keys(rest)) != MISSING
    titled, every = (np.bincount(some, minlength=len(roles)) for some in (words[stands_alone], words))
    return np.asarray((titled >= _TITLED_NAMES) & (titled >= _TITLED_SHARE * every))


def title_places(names: Array, roles: Array) -> tuple[Array, Array]:
    """The rows and columns at which a title could stand: a capital before two more, which end the name."""
    rows, last = np.arange(len(names)), np.count_nonzero(names, axis=1) - 1
    last_three = names[rows[:, None], (last[:, None] - [0, 1, 2]).clip(0)]
    are_capitals = (last >= 2) & (roles[last_three] & CAPITAL > 0).all(axis=1)
    return rows[are_capitals], last[are_capitals] - 2
