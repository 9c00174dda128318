"""Estimate a list's precision from a random sample of its names."""

import hashlib
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

_TAIL = 0.025


class Precision(NamedTuple):
    """Of a list of `size` names, `judged` were drawn at random and `right` of those were accepted."""

    right: int
    judged: int
    size: int
    skipped: int = 0

    @property
    def estimate(self) -> float | None:
        return self.right / self.judged if self.judged else None

    @property
    def interval(self) -> tuple[float, float]:
        """The exact 95% interval for a sample without replacement. For the whole list it is one point."""
        if not self.judged:
            return 0.0, 1.0
        from scipy.stats import hypergeom  # It takes half a second to import.

        right, judged, size, _ = self
        totals = range(right, size - (judged - right) + 1)
        least = bisect_left(totals, True, key=lambda total: hypergeom.sf(right - 1, size, total, judged) > _TAIL)
        beyond = bisect_left(totals, True, key=lambda total: hypergeom.cdf(right, size, total, judged) <= _TAIL)
        return totals[least] / size, totals[beyond - 1] / size


def random_order(names: Iterable[str]) -> list[str]:
    """The same for the same names on any machine, and unrelated to the order of any other set of names.

    If a name kept its place from round to round, a sample would favour those that are new to the list.
    """
    encoded = {name: name.encode(errors="surrogatepass") for name in sorted(names)}
    salt = hashlib.sha256(b"\n".join(encoded.values())).digest()
    return sorted(encoded, key=lambda name: hashlib.sha256(salt + encoded[name]).digest())
