"""PubTator: an article, a row for each mention with the ids of its concepts, and relations between those ids.

7|t|Aspirin and asthma.
7|a|We saw ten adults.
7  0  7  Aspirin  Chemical  D1
7  CID  D1  D2
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from er.annotations import Relation
from fstpattern.errors import InputError, Losses
from fstpattern.formats.document import Document
from fstpattern.formats.offsets import Mark, spans_at
from fstpattern.formats.opening import Opened
from fstpattern.formats.splitting import split_documents
from fstpattern.text.pubmed import pubtator_entries

_OFFSET = re.compile(r"[0-9]{1,18}")


def read(opened: Opened, losses: Losses) -> Iterator[Document]:
    for (pmid, text), rows in pubtator_entries(opened.lines, opened.name):
        marks: list[Mark] = []
        mentions: defaultdict[str, list[int]] = defaultdict(list)
        facts = []
        for place, cells in rows:
            if not _OFFSET.fullmatch(cells[0]):
                facts.append((place, *cells[:3]))
                continue
            if len(cells) < 4 or not (_OFFSET.fullmatch(cells[1]) and cells[3]):
                raise InputError(f"{place}: a mention has a PMID, a start, an end, its text and its type. Add them.")
            for concept in {*cells[4:5], *re.split("[|,;]", "".join(cells[4:5]))}:
                mentions[concept].append(len(marks))
            marks.append(Mark(int(cells[0]), int(cells[1]), cells[3], place, cells[2]))
        document = Document(pmid, text, spans_at(text, marks, losses))
        relations, starts = [], _sentence_starts(document) if facts else []
        for place, label, head, tail in facts:
            pairs = _stating(document, starts, mentions[head], mentions[tail])
            losses.add("Left out {} with an end that no mention has", "relation", place, not pairs)
            relations += [Relation(*pair, label) for pair in pairs]
        yield replace(document, relations=relations)


def _sentence_starts(document: Document) -> list[int]:
    (split,) = split_documents([document])
    assert split.tokens is not None
    return list(split.tokens.starts[split.tokens.sentence_ends[:-1]].tolist())


def _stating(
    document: Document, sentence_starts: Sequence[int], heads: Sequence[int], tails: Sequence[int]
) -> list[tuple[int, int]]:
    """A relation holds for the whole article. It goes to each two mentions in one sentence, or else to the nearest."""
    starts = [span.start for span in document.spans]
    pairs = [(head, tail) for head, tail in product(heads, tails) if head != tail]
    together = [pair for pair in pairs if len({bisect_right(sentence_starts, starts[each]) for each in pair}) == 1]
    return together or sorted(pairs, key=lambda pair: abs(starts[pair[0]] - starts[pair[1]]))[:1]
