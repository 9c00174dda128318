"""Which mentions are one node. A document suggests what its short names stand for, and the whole text decides."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import TypeAlias

from fstpattern.corpus.bounds import Bound
from fstpattern.formats.document import Document
from fstpattern.graph.aliases import ANY_TYPE, Alias, Aliases
from fstpattern.graph.results import Node
from fstpattern.graph.short_forms import forms_of, has_legal_form, name_key
from fstpattern.text.name_lists import class_key
from fstpattern.text.words import fold

OWN_NAME_DOCUMENTS, DEPENDENT_SHARE = 10, 0.3
"""A name is no short form if it stands alone in so many documents, and has a longer form in under this share of all."""
USUAL_DOCUMENTS, USUAL_SHARE, USUAL_COVER = 3, 0.85, 0.1
"""A short form that stands alone means its usual longer form: one that it has in so many documents, in this share of
those that have any, and in this share of all."""

Name: TypeAlias = str
"""A type and a spelling key, or else what an alias stands for."""
ALONE, UNCLEAR = "", "?"


class Spelling:
    """A span's text and type. Each is made once, so it is its own key."""

    __slots__ = ("initials", "is_given", "name", "parts", "text", "type")

    def __init__(self, text: str, type_: str, aliases: Aliases) -> None:
        self.text, self.type = fold(text), type_
        whole, parts, initials = forms_of(self.text)
        typed = f"{type_}\t".__add__
        self.name, self.is_given = typed(whole), False
        self.parts, self.initials = tuple(map(typed, parts)), tuple(map(typed, initials))
        for key in (name_key(self.text), whole) if aliases else ():
            for only in (class_key(type_), ANY_TYPE):
                if not self.is_given and (given := aliases.get(Alias(key, only))):
                    self.name, self.is_given = f"{only}\n{given}", True


Mention: TypeAlias = tuple[Spelling, Name]
"""With what it stands for in its document, or `ALONE`, or `UNCLEAR`."""


class Merger:
    """Read every document, and then ask for the nodes."""

    def __init__(self, aliases: Aliases) -> None:
        self._aliases = aliases
        self._spellings: dict[tuple[str, str], Spelling] = {}
        self._mentions: Counter[Mention] = Counter()
        self._documents: Counter[tuple[Name, Name]] = Counter()
        self._abbreviations: set[tuple[Name, Name]] = set()

    def read(self, document: Document) -> list[Mention]:
        """One for each span."""
        known = self._spellings
        spellings = [known.get(key := span[2:4]) or self._new(key) for span in document.spans]
        longer = self._longer_forms(spellings, document)
        mentions = [(each, longer[each.name]) for each in spellings]
        self._mentions.update(mentions)
        self._documents.update(longer.items())
        return mentions

    def keep_within(self, bound: Bound) -> set[Mention]:
        """Forget the rarest mentions if there are too many, and return them."""
        if gone := set(bound.excess(self._mentions, int)):
            self._mentions = Counter({each: count for each, count in self._mentions.items() if each not in gone})
            spellings = {spelling for spelling, _ in self._mentions}
            pairs = {(spelling.name, longer) for spelling, longer in self._mentions}
            self._spellings = {key: each for key, each in self._spellings.items() if each in spellings}
            self._documents = Counter({pair: count for pair, count in self._documents.items() if pair in pairs})
            self._abbreviations &= pairs
        return gone

    def nodes(self) -> tuple[list[Node], dict[Mention, Node]]:
        """Commonest first, and the node of each mention."""
        meanings, members = self._meanings(), defaultdict(list)
        for mention, count in self._mentions.items():
            name = meanings.get((mention[0].name, mention[1]), mention[0].name)
            for _ in range(2):  # "Obama" is "Barack Obama", which may in turn be "Barack H. Obama".
                name = meanings.get((name, ALONE), name)
            members[name].append((mention, count))
        described = sorted((_described(name, own), name) for name, own in members.items())
        nodes = [Node(n, text, type_, -count, others) for n, ((count, text, type_, others), _) in enumerate(described)]
        return nodes, {
            each: node for node, (_, name) in zip(nodes, described, strict=True) for each, _ in members[name]
        }

    def _new(self, key: tuple[str, str]) -> Spelling:
        spelling = self._spellings[key] = Spelling(key[1], key[0], self._aliases)
        return spelling

    def _longer_forms(self, spellings: list[Spelling], document: Document) -> dict[Name, Name]:
        """For each name: the one longest name of which it is a part, or the initials."""
        distinct = dict.fromkeys(spellings)
        longer = dict.fromkeys([each.name for each in distinct], ALONE)
        options: defaultdict[Name, set[Name]] = defaultdict(set)
        for each in distinct:
            for short in each.parts:
                if short in longer:
                    options[short].add(each.name)
            for short in each.initials:
                if short in longer and any(other.name == short and other.text.isupper() for other in distinct):
                    options[short].add(each.name)
                    self._abbreviations.add((short, each.name))
        if not options:
            return longer
        for each in distinct:  # "Time Inc" is a full name, and not short for "Time Warner Inc".
            if each.name in options and has_legal_form(each.text) and not each.text.split()[0].isupper():
                del options[each.name]
        for head, tail, *_ in document.relations:  # Nothing is related to itself.
            for one, other in ((head, tail), (tail, head)):
                if spellings[one].name in options:
                    options[spellings[one].name].discard(spellings[other].name)
        for short in sorted(options, key=len, reverse=True):
            ends = {name if longer[name] in (ALONE, UNCLEAR) else longer[name] for name in options[short]}
            longer[short] = UNCLEAR if len(ends) > 1 else next(iter(ends), ALONE)
        return longer

    def _meanings(self) -> dict[tuple[Name, Name], Name]:
        """What a name stands for, where it has this longer form in its document."""
        by_name: defaultdict[Name, dict[Name, int]] = defaultdict(dict)
        for (name, longer), count in self._documents.items():
            if longer not in (ALONE, UNCLEAR):
                by_name[name][longer] = count
        meanings: dict[tuple[Name, Name], Name] = {}
        for name, counts in by_name.items():
            alone, accompanied = self._documents[name, ALONE], sum(counts.values())
            is_own_name = alone >= OWN_NAME_DOCUMENTS and accompanied < DEPENDENT_SHARE * (alone + accompanied)
            meant = [longer for longer in counts if not is_own_name or (name, longer) in self._abbreviations]
            meanings |= {(name, longer): longer for longer in meant}
            least = max(USUAL_DOCUMENTS, USUAL_SHARE * accompanied, USUAL_COVER * (alone + accompanied))
            if meant and counts[usual := max(meant, key=counts.__getitem__)] >= least:
                meanings[name, ALONE] = usual
        return meanings


def _described(name: Name, members: list[tuple[Mention, int]]) -> tuple[int, str, str, list[str]]:
    """A node's count, negated so that it sorts first, its name, its type and its other spellings."""
    texts: dict[str, int] = {}
    types: dict[str, int] = {}
    for (spelling, _), count in members:
        texts[spelling.text] = texts.get(spelling.text, 0) + count
        types[spelling.type] = types.get(spelling.type, 0) + count
    spellings = _commonest_first(texts)
    own = {spelling.text for (spelling, _), _ in members if spelling.name == name}
    text = name.partition("\n")[2] or next((each for each in spellings if each in own), spellings[0])
    return -sum(texts.values()), text, _commonest_first(types)[0], [each for each in spellings if each != text]


def _commonest_first(counts: Mapping[str, int]) -> list[str]:
    return sorted(counts, key=counts.__getitem__, reverse=True)
