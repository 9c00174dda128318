"""Find the example pairs in the text, and say why some are not there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from er.schema import RelationType
from fstpattern.errors import some_of
from fstpattern.graph.pairs.names import Names
from fstpattern.graph.pairs.views import Places
from fstpattern.graph.pairs.windows import Masked
from fstpattern.text.keys import MISSING

Signature = tuple[str, str]
_SHARE_FOR_ANOTHER_SIGNATURE = 0.25


class Seed(NamedTuple):
    first: str
    second: str
    pair: int
    """Its number among the relation's pairs, or `MISSING`."""
    problem: str


def signatures_of(pairs: Sequence[tuple[str, str]], masked: Masked, names: Names) -> Iterator[set[Signature]]:
    """For each pair, the types that its names mostly have where they meet."""
    (left, right), name_of, can_be, types = masked.pairs, names.of_mention, masked.harvest.can_be, masked.harvest.types
    wanted = np.isin(name_of, [each for pair in pairs for name in pair for each in names.alike(name)])
    left, right = (side[wanted[left] & wanted[right]] for side in (left, right))
    heads, tails = np.append(left, right), np.append(right, left)
    for first, second in pairs:
        meet = np.isin(name_of[heads], names.alike(first)) & np.isin(name_of[tails], names.alike(second))
        counts = can_be[heads[meet]].T.astype(np.int64) @ can_be[tails[meet]]
        yield {(types[head], types[tail]) for head, tail in np.argwhere(2 * counts > counts.max())}


def usual_signatures(of_pairs: Sequence[set[Signature]]) -> list[Signature]:
    """The commonest, and any that a good many other pairs need. A pair that is only turned round is a slip."""
    usual: list[Signature] = []
    least = 1.0
    while votes := Counter(
        each for own in of_pairs if own.isdisjoint(usual) for each in sorted(own) if each[::-1] not in usual
    ):
        signature, count = votes.most_common(1)[0]
        if count < least:
            break
        usual.append(signature)
        least = max(2, _SHARE_FOR_ANOTHER_SIGNATURE * sum(map(bool, of_pairs)))
    return usual


def number_of(pair: tuple[str, str], places: Places, names: Names) -> int:
    """Of the pair, or else of its short forms, or `MISSING`."""
    found = places.pairs_of(np.array(list(product(*map(names.alike, pair))), np.int64).reshape(-1, 2))
    return next(iter(found[found != MISSING].tolist()), MISSING)


def find_seed(
    pair: tuple[str, str], signatures: set[Signature], relation: RelationType, places: Places, names: Names
) -> Seed:
    if (number := number_of(pair, places, names)) != MISSING:
        problem = ""
    elif unknown := [name for name in pair if not names.alike(name)]:
        problem = f'"{unknown[0]}" is never found as a name in a sentence with another'
    elif not signatures:
        problem = "they never stand near each other in a sentence"
    else:
        problem = f"they are {' and '.join(min(signatures))}, not {some_of(map(' and '.join, relation.allowed), 3)}"
    return Seed(*pair, number, problem)
