"""Run a relation's automata over its places."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fstpattern.automata.arcs import join
from fstpattern.automata.slots import Slot
from fstpattern.automata.symbols import SLOT
from fstpattern.automata.written import WrittenAcceptor
from fstpattern.graph.pairs.hints import hedges, loose_patterns
from fstpattern.graph.pairs.inducing import Induced, marked
from fstpattern.graph.pairs.views import Places
from fstpattern.graph.pairs.windows import SECOND, Windows
from fstpattern.kernels import Array
from fstpattern.text.words import Phrase

IF_RUNNING_ON, IF_HEDGED = 0.4, 0.4
"""What is left of a match that ends at a name which goes on, and of an induced one beside a hedge."""
IF_BARE, IF_CROWDED = 0.5, 0.5
"""What is left of an induced path that has only function words, and of one with a third name of an argument's type."""
FOR_A_WORD_OUTSIDE, FOR_A_LONG_PATH, SHORT_PATH = 0.97, 0.9, 6
"""And for each word outside its slots, so that it must be better to win; and for each symbol past a short path's."""
WRITTEN_FAMILY, LOOSE_FAMILY = "-written", "-hint"


class Path(NamedTuple):
    symbols: Phrase
    family: tuple[int, str]
    """Its view, and its marked trigger or else its kind. Paths of one family vouch for each other."""
    written: float
    """The weight of the written pattern that it is a path of, or 0."""
    has_hint: bool
    plainness: float
    """What its form alone leaves of its score."""


class Matched(NamedTuple):
    """The arrays are by match."""

    paths: Sequence[Path]
    path: Array
    place: Array
    factor: Array


class Matcher:
    """Written and loose patterns are the same in every round, so they are matched once."""

    def __init__(
        self, places: Places, written: WrittenAcceptor | None, hints: set[Phrase], function_words: set[str]
    ) -> None:
        self._places, self._hints, self._function_words = places, hints, function_words
        self._hint_starts, self._hint_sizes = {hint[0] for hint in hints}, set(map(len, hints))
        self._views: list[int] = np.flatnonzero(np.diff(places.bounds)).tolist()
        doubting = hedges() - self._hint_starts
        self._is_hedged = {number: places.views[number].windows.has_near(doubting) for number in self._views}
        self._written = [self._match(number, written, WRITTEN_FAMILY) for number in self._views if written]
        self._loose, self.loose_listings = [], []
        for number in self._views if hints else ():
            hinted = places.views[number].windows.having(self._hint_starts)
            for side, acceptor in loose_patterns(places.views[number], hints).items() if len(hinted[0]) else ():
                self._loose.append(self._match(number, acceptor, f"{LOOSE_FAMILY} {side}", hinted))
                self.loose_listings.append(acceptor.listing)

    def match(self, induced: Sequence[Sequence[Induced]]) -> Matched:
        """`induced` is by view, heaviest first. A path counts once: as written, or else as induced."""
        strict = [
            self._match(
                number,
                WrittenAcceptor(join(each.pruned for each in own), {}),
                {each.trigger: n for n, each in enumerate(own)},
            )
            for number in self._views
            if (own := induced[number])
        ]
        paths: dict[Phrase, Path] = {}
        columns = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))]
        for part in (*self._written, *strict, *self._loose):
            is_new = np.array([path.symbols not in paths for path in part.paths], np.bool_)
            kept, numbers = is_new[part.path], len(paths) + np.cumsum(is_new) - 1
            columns.append((numbers[part.path[kept]], part.place[kept], part.factor[kept]))
            paths |= {path.symbols: path for path in part.paths if path.symbols not in paths}
        path, place, factor = map(np.concatenate, zip(*columns, strict=True))
        return Matched(list(paths.values()), path, place, factor)

    def _match(
        self,
        number: int,
        acceptor: WrittenAcceptor,
        family: str | dict[str, int],
        only: tuple[Array, Windows] | None = None,
    ) -> Matched:
        """`family` is that of every path, or else the rank of each trigger."""
        view = self._places.views[number]
        kept, among = only or (np.arange(len(view.windows.lefts)), view.windows)
        windows, found = among.scan(acceptor, view.first, view.second)
        numbers, phrases = among.text.phrases(found.start, found.end)
        weights, rivals = np.zeros(len(phrases)), {Slot(each.type).symbol for each in (view.first, view.second)}
        weights[numbers] = np.exp(-found.weight).round(5) * (family == WRITTEN_FAMILY)
        paths = []
        for phrase, weight in zip(phrases, weights.tolist(), strict=True):
            own = self._family(phrase, family)
            paths.append(
                Path(
                    view.with_slots(phrase),
                    (number, own),
                    weight,
                    self._has_hint(phrase),
                    self._plainness(phrase, rivals),
                )
            )
        runs_on = among.runs_on[windows] & (found.end == among.seconds[windows] + 1)
        is_hedged = self._is_hedged[number][kept[windows]] & (family != WRITTEN_FAMILY)
        factors = IF_RUNNING_ON**runs_on * IF_HEDGED**is_hedged
        return Matched(paths, numbers, kept[windows] + self._places.bounds[number], factors)

    def _family(self, phrase: Phrase, family: str | dict[str, int]) -> str:
        """A function word just before the later name can turn a loose pattern round, as in "acquired by"."""
        if isinstance(family, dict):
            return min(family.keys() & marked(phrase), key=family.__getitem__)
        last = phrase[phrase.index(SECOND) - 1]
        return f"{family} {last}" if last.isalpha() and last in self._function_words else family

    def _has_hint(self, phrase: Phrase) -> bool:
        starts = (place for place, word in enumerate(phrase) if word in self._hint_starts)
        return any(phrase[start : start + size] in self._hints for start in starts for size in self._hint_sizes)

    def _plainness(self, phrase: Phrase, rivals: set[str]) -> float:
        is_bare = self._function_words.issuperset(word for word in phrase if word.isalpha())
        outside = phrase.index(SLOT) + phrase[::-1].index(SECOND)
        by_length = FOR_A_WORD_OUTSIDE**outside * FOR_A_LONG_PATH ** max(len(phrase) - SHORT_PATH, 0)
        return IF_BARE**is_bare * IF_CROWDED ** (not rivals.isdisjoint(phrase)) * by_length
