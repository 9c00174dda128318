"""What the tests of labelled data share."""

import json
from itertools import pairwise
from pathlib import Path

from hypothesis import strategies as st

from er.annotations import Entity
from fstpattern import Document, Relation, Span
from tests.conftest import FIXTURES

LABELLED = FIXTURES / "labelled"
LABELS = ["PER", "work of art", "Région-x", "a\tb", "100%20", "O"]


def write(name, content):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode())
    return path


def write_records(*records):
    return write("t.jsonl", "".join(f"{json.dumps(record)}\n" for record in records))


def found(documents):
    return [(span.label, span.text) for document in documents for span in document.spans]


def related(documents):
    return [
        (document.spans[head].text, label, document.spans[tail].text)
        for document in documents
        for head, tail, label, _ in document.relations
    ]


@st.composite
def entity_lists(draw, length, labels):
    """In order, and with no overlaps."""
    edges = sorted(draw(st.sets(st.integers(0, length))))
    chosen = [(start, end, draw(st.sampled_from([None, *labels]))) for start, end in pairwise(edges)]
    return [Entity(*each) for each in chosen if each[2]]


@st.composite
def raw_documents(draw):
    """Spans may overlap, cut words and cross sentences. Each has a letter at both ends."""
    pieces = ["Ab", "cd", "É", "北京", " ", " ", ". ", "\n", "\r\n\r\n", "\t", "#", "-", "😀", '"', "\u200b", "&amp;"]
    text = "A" + "".join(draw(st.lists(st.sampled_from(pieces), max_size=25)))
    letters = st.sampled_from([offset for offset, character in enumerate(text) if character.isalpha()])
    marks = st.tuples(st.tuples(letters, letters).map(lambda pair: tuple(sorted(pair))), st.sampled_from(LABELS))
    spans = [Span(a, b + 1, label, text[a : b + 1]) for (a, b), label in draw(st.lists(marks, max_size=5, unique=True))]
    ends = st.integers(0, max(0, len(spans) - 1))
    links = draw(st.lists(st.tuples(ends, ends, st.sampled_from(LABELS)), max_size=len(spans)))
    return Document("a/b", text, spans, [Relation(*link) for link in links])
