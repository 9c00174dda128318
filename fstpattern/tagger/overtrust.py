"""A list that was made from the labels covers every training name and few new ones. Training must not see that."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from fstpattern.formats.document import Document
from fstpattern.text.words import fold

_LEAST_RARE_NAMES, _COVERED, _LABELLED = 20, 0.9, 0.5


def as_if_held_out(lists: Mapping[str, Sequence[str]], documents: Iterable[Document]) -> dict[str, Sequence[str]]:
    """The lists, but one that comes from the labels loses the names that a single document has.

    Each document then meets the list that the other documents would have made. Such a list is mostly labelled
    names, and has nearly all the rare ones of some class.
    """
    counts = Counter(each for one in documents for each in {(span.label, _key(span.text)) for span in one.spans})
    rare_names: dict[str, set[str]] = {label: set() for label, _ in counts}
    for (label, name), count in counts.items():
        if count == 1:
            rare_names[label].add(name)
    labelled, fair = {name for _, name in counts}, dict(lists)
    for label, names in lists.items():
        keys = set(map(_key, names))
        if len(keys & labelled) >= _LABELLED * len(keys):
            covered = (
                own for own in rare_names.values() if len(own & keys) >= max(_LEAST_RARE_NAMES, _COVERED * len(own))
            )
            hidden = set().union(*covered)
            fair[label] = [name if _key(name) not in hidden else "" for name in names]  # The others keep their ranks.
    return fair


def _key(name: str) -> str:
    return fold(name).casefold().replace(" ", "")
