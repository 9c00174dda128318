"""Where names come from: a tagger, or lists."""

from fstpattern.api.name_lists import Lists, read_scored_lists
from fstpattern.api.tagging import Tagger
from fstpattern.errors import InputError
from fstpattern.graph.finders import Finder, ListedNames
from fstpattern.text.locations import StrPath


def finder_of(tagger: Tagger | StrPath | None, lists: Lists | None, encoding: str) -> Finder:
    if tagger is not None and lists is None:
        return (tagger if isinstance(tagger, Tagger) else Tagger.load(tagger)).model
    if lists is not None and tagger is None:
        return ListedNames(read_scored_lists(lists, encoding))
    raise InputError("Give either --tagger or --lists, to say where the names come from.")
