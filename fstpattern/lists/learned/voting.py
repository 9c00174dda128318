"""Choose which of the proposed names are worth a closer look."""

from typing import NamedTuple

import numpy as np

from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array
from fstpattern.lists.learned.known import Known
from fstpattern.lists.learned.proposing import Proposals
from fstpattern.text.keys import row_keys


class Ballot(NamedTuple):
    """The new names that a class's paths proposed, as indexes into the proposals' names, best first."""

    names: Array
    votes: Array
    written: int
    """How many of them, all at the front, a written pattern extracts."""


def count_votes(proposals: Proposals, known: Known, vocabulary: Vocabulary) -> Ballot:
    """A path votes more if it extracts many seeds and few other names. Common words collect votes by chance."""
    names, matches = proposals.names, proposals.matches
    fillers = np.bincount(matches.context, minlength=len(proposals.paths))
    votes = np.bincount(matches.name, ((proposals.seeds - 0.5) / np.sqrt(fillers + 3))[matches.context], len(names))
    occurrences = np.append(np.inf, vocabulary.occurrences[1:])  # 0 is the padding.
    votes = votes / (occurrences[names.T].min(axis=0, initial=np.inf) + 20) ** 0.25
    is_written = np.bincount(matches.name, proposals.written[matches.context], len(names)) > 0
    keys = row_keys(names)
    new = np.flatnonzero(~(known.seeds.holds(keys) | known.rivals.holds(keys) | known.rejected.holds(keys)))
    best_first = new[np.lexsort((-votes[new], ~is_written[new]))]
    return Ballot(best_first, votes[best_first], int(is_written[new].sum()))
