"""Words that a typesetter broke at the end of a line. The break joins the character before it, as an accent does."""

import re
from bisect import bisect_right
from functools import lru_cache

import numpy as np

from fstpattern.kernels import Array
from fstpattern.text.characters import CASELESS, DIGIT, LOWER, SPACE, TAIL

_SOFT_HYPHEN, _HYPHENS = "\u00ad".encode(), [each.encode() for each in "-\u2010\u00ad"]
_BREAK = re.compile(rb"(%b)([ \t\r]{0,3}\n[ \t]{0,40})" % b"|".join(_HYPHENS))
_MOST_SPACES, _MOST_BYTES_BACK, _LONGEST_PIECE = 3, 6, 60
_SHORTEST_HEAD, _CONJUNCTIONS = 4, (b"and", b"und", b"oder")
_WORD = re.compile(rb"(?:[A-Za-z]|[\xc3-\xdf][\x80-\xbf])+")  # In the alphabets that have case.
_BROKEN_WORD = re.compile(rb"(?<![A-Za-z\x80-\xff])%b%b%b" % (_WORD.pattern, _BREAK.pattern, _WORD.pattern))


def mend_line_ends(text: Array, kinds: Array, passage_starts: Array) -> None:
    """Change `kinds`, so that "Ger-⏎many" is one word, and "IL-⏎6" is read as "IL-6" is.

    The hyphen is a real one, as in "London-⏎based", if its passage has the first piece as a word and never the two
    as one. It is one too before a conjunction, as in "Import-⏎und Export".
    """
    data, bounds = text.data, [0, *passage_starts[1:].tolist(), len(text)]

    @lru_cache(maxsize=1)
    def whole_words(passage: int) -> set[bytes]:
        return set(_WORD.findall(_BROKEN_WORD.sub(b" ", data[bounds[passage - 1] : bounds[passage]])))

    for end in _ends_after_hyphens(text, kinds).tolist():
        if not (found := _BREAK.search(data, max(end - _MOST_BYTES_BACK, 0), end + _LONGEST_PIECE)):
            continue
        start, resumed = found.span()
        earlier, later = data[max(start - _LONGEST_PIECE, 0) : start], data[resumed : resumed + _LONGEST_PIECE]
        before = next((kind for kind in kinds[start - len(earlier) : start][::-1].tolist() if kind != TAIL), SPACE)
        if before > DIGIT or kinds[resumed] > DIGIT:
            continue
        if found[1] == _SOFT_HYPHEN:
            kinds[start:resumed] = TAIL
        elif kinds[resumed] == DIGIT or before == DIGIT:
            kinds[found.start(2) : resumed] = TAIL
        elif before <= CASELESS and kinds[resumed] == LOWER:
            head, tail = (b"".join(each) for each in (_WORD.findall(earlier)[-1:], _WORD.findall(later)[:1]))
            words = whole_words(bisect_right(bounds, start))
            is_compound = len(head) >= _SHORTEST_HEAD and head in words and head + tail not in words
            if not is_compound and tail not in _CONJUNCTIONS:
                kinds[start:resumed] = TAIL


def _ends_after_hyphens(text: Array, kinds: Array) -> Array:
    """The line ends that may follow one, by its last byte."""
    ends = np.flatnonzero(text[1:] == ord("\n")) + 1
    last = ends - 1
    for _ in range(_MOST_SPACES):
        last -= (kinds[last] == SPACE) & (text[last] != ord("\n")) & (last > 0)
    return ends[np.isin(text[last], [hyphen[-1] for hyphen in _HYPHENS])]
