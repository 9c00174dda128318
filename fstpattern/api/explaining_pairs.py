"""Why a bootstrap lists a pair."""

from collections.abc import Mapping
from typing import NamedTuple

from fstpattern.api.explaining import NotListed
from fstpattern.api.opening import open_lists
from fstpattern.errors import InputError, some_of
from fstpattern.graph.pairs.results import Pair, PairLists
from fstpattern.graph.short_forms import forms_of
from fstpattern.lists.missing import nearest
from fstpattern.text.locations import StrPath
from fstpattern.text.words import fold


class PairExplanation(NamedTuple):
    label: str
    pair: Pair
    rank: int | None
    """Its place in the list, from 1. A seed has none."""
    pattern_scores: Mapping[str, float]


def explain_pairs(source: PairLists | StrPath, name: str, other: str | None = None) -> list[PairExplanation]:
    """The seeds and pairs that have this name, or both names in either order. A surname will do.

    `source` is a bootstrapped model's folder, or its `pair_lists`. If there are none, it raises `NotListed`.
    """
    if not isinstance(lists := open_lists(source), PairLists):
        raise InputError("A run has names and no pairs. Give it one name, in quotes if that has spaces.")
    wanted, found = [forms_of(fold(each)).whole for each in (name, other) if each is not None], []
    names = {
        each: forms_of(each) for own in lists.values() for p in (*own.seeds, *own.pairs) for each in (p.first, p.second)
    }
    fits = [{text for text, forms in names.items() if key in (forms.whole, *forms.parts)} for key in wanted]
    for label, own in lists.items():
        scores = {pattern.pattern: pattern.score for pattern in own.patterns}
        for rank, pair in (*((None, seed) for seed in own.seeds), *enumerate(own.pairs, 1)):
            if all(pair.first in texts or pair.second in texts for texts in fits):
                found.append(PairExplanation(label, pair, rank, scores))
    if found:
        return found
    if all(fits):
        raise NotListed(f'"{name}" and "{other}" are in no pair together: no good pattern finds them.')
    absent = other if other is not None and fits[0] else name
    close = nearest(absent, list(names))
    raise NotListed(f'"{absent}" is in no pair.{f" Closest: {some_of(close)}." if close else ""}', closest=close)
