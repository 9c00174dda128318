"""From spans of characters to spans of tokens. Tokens and sentences give way, so that no span is lost."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from er.annotations import Entity, Relation, Sentence
from fstpattern.errors import Losses, reported_losses
from fstpattern.formats.document import Document, Span, Tokens
from fstpattern.formats.splitting import split_documents
from fstpattern.kernels import Array


def with_tokens(documents: Iterable[Document], *, keep_relations: bool = True) -> Iterator[Document]:
    """The documents with tokens, and with each span on whole tokens of one sentence.

    A token is split where a span starts or ends inside it, and a span loses the white space at its edges.
    Sentences are joined where a span or a relation runs from one to another, unless relations are dropped.
    """
    with reported_losses() as losses:
        for document in split_documents(documents):
            if document.relations and not keep_relations:
                document = replace(document, relations=())
            yield _joined(fitted(document, losses)) if document.spans else document


def within_sentences(documents: Iterable[Document]) -> Iterator[Document]:
    """`with_tokens`, but a relation joins no sentences. One that crosses a break is dropped, with a warning."""
    with reported_losses() as losses:
        for document in split_documents(documents):
            document = fitted(document, losses)
            tokens = _joined(replace(document, relations=())).tokens
            assert tokens is not None
            ends = tokens.sentence_ends.tolist()
            homes = [bisect_right(ends, entity.start) for entity in entities_in(document)]
            kept = [each for each in document.relations if homes[each.head] == homes[each.tail]]
            message = "Left out {} from one sentence to another, which a model can neither learn nor find"
            losses.add(message, "relation", f"document {document.id}", len(document.relations) - len(kept))
            yield replace(document, relations=kept, tokens=tokens)


def sentences_of(document: Document) -> list[Sentence]:
    """Entities and relations keep their order. To split many raw texts quickly, use `with_tokens` first."""
    (document,) = with_tokens([document])
    assert document.tokens is not None
    words, pos, ends = document.words(), document.tokens.pos, document.tokens.sentence_ends.tolist()
    starts = [0, *ends]
    entities: list[list[Entity]] = [[] for _ in ends]
    relations: list[list[Relation]] = [[] for _ in ends]
    homes = []
    for start, end, label, confidence in entities_in(document):
        number = bisect_right(ends, start)
        homes.append((number, len(entities[number])))
        entities[number].append(Entity(start - starts[number], end - starts[number], label, confidence))
    for head, tail, label, confidence in document.relations:
        relations[homes[head][0]].append(Relation(homes[head][1], homes[tail][1], label, confidence))
    return [
        Sentence(
            words[start:end],
            entities[number],
            relations[number],
            None if pos is None else pos[start:end],
            document.id if len(ends) == 1 else f"{document.id}#{number + 1}",
        )
        for number, (start, end) in enumerate(pairwise(starts))
    ]


def entities_in(document: Document) -> list[Entity]:
    """For each span, the whole tokens within it, counted from the start of the document."""
    assert document.tokens is not None
    starts, ends = document.tokens.starts.tolist(), document.tokens.ends.tolist()
    return [
        Entity(bisect_left(starts, span.start), bisect_right(ends, span.end), span.label, span.confidence)
        for span in document.spans
    ]


def without_overlaps(documents: Iterable[Document]) -> Iterator[Document]:
    """Of spans that overlap, the longest stays, and the earliest of equals. A warning counts the rest."""
    with reported_losses() as losses:
        for document in documents:
            spans = document.spans
            if any(before.end > after.start for before, after in pairwise(spans)):
                kept = _longest_apart(spans, len(document.text))
                document = _keeping(document, kept, losses, "Left out {} that a longer or equal one overlaps")
            yield document


def _longest_apart(spans: Sequence[Span], length: int) -> dict[int, Span]:
    kept, is_taken = {}, np.zeros(length, np.bool_)
    for number, span in sorted(enumerate(spans), key=lambda item: (item[1].start - item[1].end, item[1].start)):
        if not is_taken[span.start : span.end].any():
            is_taken[span.start : span.end] = True
            kept[number] = span
    return kept


def _keeping(document: Document, kept: Mapping[int, Span], losses: Losses, message: str) -> Document:
    """The document with the spans that `kept` has by their old numbers, and the relations among those."""
    numbers = {old: new for new, old in enumerate(sorted(kept))}
    relations = [
        each._replace(head=numbers[each.head], tail=numbers[each.tail])
        for each in document.relations
        if each.head in kept and each.tail in kept
    ]
    if lost := [span for number, span in enumerate(document.spans) if number not in kept]:
        place = f'"{lost[0].text:.40}" in document {document.id}'
        losses.add(message, "span", place, len(lost))
        losses.add(
            "Left out {} of spans that were left out", "relation", place, len(document.relations) - len(relations)
        )
    return replace(document, spans=[kept[number] for number in numbers], relations=relations)


def fitted(document: Document, losses: Losses) -> Document:
    """A document that has tokens, with those cut and its spans trimmed until their edges meet."""
    assert document.tokens is not None
    starts, ends = set(document.tokens.starts.tolist()), set(document.tokens.ends.tolist())
    if all(span.start in starts and span.end in ends for span in document.spans):
        return document
    edges = sorted({edge for span in document.spans for edge in (span.start, span.end)})
    tokens = _cut(document.text, document.tokens, edges)
    document = replace(document, tokens=tokens)
    kept = {}
    for number, (first, last, label, confidence) in enumerate(entities_in(document)):
        if first < last:
            start, end = tokens.starts.item(first), tokens.ends.item(last - 1)
            kept[number] = Span(start, end, label, document.text[start:end], confidence)
    return _keeping(document, kept, losses, "Left out {} with no token inside")


def _cut(text: str, tokens: Tokens, edges: Sequence[int]) -> Tokens:
    """Split the tokens that have one of `edges` inside. The parts keep their token's part of speech."""
    parts: list[tuple[int, int, int]] = []
    for number, (start, end) in enumerate(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)):
        if not (inside := edges[bisect_right(edges, start) : bisect_left(edges, end)]):
            parts.append((number, start, end))
            continue
        for left, right in pairwise([start, *inside, end]):
            if part := text[left:right].strip():  # A token that was given may hold a space.
                left = text.index(part, left)
                parts.append((number, left, left + len(part)))
    owners, starts, ends = np.array(parts, np.int64).reshape(-1, 3).T
    pos = None if tokens.pos is None else [tokens.pos[owner] for owner in owners.tolist()]
    return Tokens(starts, ends, np.searchsorted(owners, tokens.sentence_ends), pos)


def _joined(document: Document) -> Document:
    """Without the sentence breaks that fall inside a span or between two related ones."""
    assert document.tokens is not None
    sentence_ends: Array = document.tokens.sentence_ends
    if len(sentence_ends) == 1:
        return document
    entities, ends = entities_in(document), sentence_ends.tolist()
    pairs = [(each, each) for each in entities] + [
        (entities[each.head], entities[each.tail]) for each in document.relations
    ]
    is_kept = np.ones(len(ends), np.bool_)
    for one, other in pairs:
        is_kept[bisect_right(ends, min(one.start, other.start)) : bisect_left(ends, max(one.end, other.end))] = False
    return replace(document, tokens=document.tokens._replace(sentence_ends=sentence_ends[is_kept]))
