"""A batch of passages as arrays of word ids, with the way back to the text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise, repeat
from typing import Protocol, TypeVar

import numpy as np

from fstpattern.errors import InputError
from fstpattern.kernels import Array
from fstpattern.text.characters import byte_kinds
from fstpattern.text.documents import Passage, encode
from fstpattern.text.hyphenation import mend_line_ends
from fstpattern.text.located import Located
from fstpattern.text.sentences import line_breaks, mark_sentences, word_roles
from fstpattern.text.spans import distinct_spans
from fstpattern.text.tokens import MAX_TOKEN_BYTES, find_tokens
from fstpattern.text.word_table import WordTable
from fstpattern.text.words import END_ID, NEEDS_WORK, SENTENCE_END, SENTENCE_START, START_ID, Phrase, to_word

# A blank line, so that no sentence runs from one passage into the next.
BETWEEN_PASSAGES = b"\n\n"
_NEEDS_WORK = np.array([bool(NEEDS_WORK.match(chr(byte))) for byte in range(255)] + [False])


class _HasText(Protocol):
    @property
    def text(self) -> str: ...


Item = TypeVar("Item", bound=_HasText)


@dataclass(frozen=True)
class Tokenized(Located, WordTable):
    """`tokens` holds indexes into `words`."""

    words: Sequence[str]

    def look_up(self, labels: Mapping[str, int], missing: int) -> Array:
        """The label of each word, by its id."""
        return np.fromiter(map(labels.get, self.words, repeat(missing)), np.int32, len(self.words))

    @cached_property
    def sentence_starts(self) -> Array:
        """The position of each `<s>`, and then the number of tokens."""
        return np.append(np.flatnonzero(self.tokens == START_ID), len(self.tokens))

    @property
    def sentence_count(self) -> int:
        return len(self.sentence_starts) - 1

    @property
    def token_count(self) -> int:
        """Without the sentence markers."""
        return len(self.tokens) - 2 * self.sentence_count

    def sentences_around(self, positions: Array) -> tuple[Array, Array]:
        """Where the sentence of each position starts and ends, its markers included."""
        following = np.searchsorted(self.sentence_starts, positions, side="right")
        return self.sentence_starts[following - 1], self.sentence_starts[following]

    def first_words(self) -> Array:
        """The position of each sentence's first word, past any quotes, brackets or dashes."""
        is_mark = np.array([not word.lstrip("#@.")[:1].isalnum() for word in self.words], np.bool_)
        is_mark[END_ID] = False
        positions = self.sentence_starts[:-1] + 1
        waiting = np.arange(len(positions))
        while len(waiting := waiting[is_mark[self.tokens[positions[waiting]]]]):
            positions[waiting] += 1
        return positions

    def phrases(self, starts: Array, ends: Array) -> tuple[Array, list[Phrase]]:
        """The distinct phrases among these spans of tokens, and which of them each span is."""
        return phrases_in(self.words, self.tokens, starts, ends)


def phrases_in(words: Sequence[str], tokens: Array, starts: Array, ends: Array) -> tuple[Array, list[Phrase]]:
    numbers, firsts = distinct_spans(tokens, starts, ends - starts)
    starts, ends = starts[firsts], ends[firsts]
    inside = [words[token] for token in tokens[positions_in(starts, ends)].tolist()]
    bounds = [0, *np.cumsum(ends - starts).tolist()]
    return numbers, [tuple(inside[start:end]) for start, end in pairwise(bounds)]


def positions_in(starts: Array, ends: Array) -> Array:
    """All the ranges `start:end`, one after another."""
    sizes = ends - starts
    positions: Array = np.repeat(ends - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
    return positions


def batches(passages: Iterable[Passage], characters: int) -> Iterator[list[Passage]]:
    """Group passages for `tokenize`. Raw text and given tokens never share a batch."""
    for _, alike in groupby(passages, lambda passage: passage.sentences is None):
        yield from by_size(alike, characters)


def by_size(items: Iterable[Item], characters: int) -> Iterator[list[Item]]:
    """Passages or documents, in lists that have about so many characters."""
    batch: list[Item] = []
    size = 0
    for item in items:
        if size >= characters:
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += len(item.text) + 40  # Even an empty one takes room.
    if batch:
        yield batch


def tokenize(batch: Sequence[Passage]) -> Tokenized:
    encoded = [encode(passage.text) for passage in batch]
    text = np.frombuffer(bytearray(BETWEEN_PASSAGES).join(encoded), np.uint8)
    sizes = np.array([len(part) + len(BETWEEN_PASSAGES) for part in encoded], np.int64)
    passage_starts = np.cumsum(sizes) - sizes
    kinds = byte_kinds(text)
    if not batch or batch[0].sentences is None:
        mend_line_ends(text, kinds, passage_starts)
        starts, lengths = find_tokens(text, kinds)
        breaks = line_breaks(text, kinds, starts, lengths)
        tokens, ids = _number_words(text, starts, lengths)
        roles, turned = word_roles(ids)
    else:
        starts, lengths, breaks = _given_tokens(batch, passage_starts)
        tokens, ids = _number_words(text, starts, lengths)
        roles, turned = np.zeros(len(ids), np.int16), np.zeros(len(ids), np.int32)
    tokens, starts, lengths = mark_sentences(tokens, starts, lengths, breaks, kinds, roles, turned)
    documents = [passage.document for passage in batch]
    offsets = np.array([passage.offset for passage in batch], np.int64)
    return Tokenized(tokens, starts, lengths, text, documents, offsets, passage_starts, list(ids))


def split_phrases(texts: Sequence[str]) -> list[Phrase]:
    """The words of each of these short texts, without sentence markers."""
    tokenized = tokenize([Passage(number, 0, text) for number, text in enumerate(texts)])
    real = tokenized.tokens > END_ID
    words = [tokenized.words[token] for token in tokenized.tokens[real].tolist()]
    bounds = [*np.searchsorted(tokenized.starts[real], tokenized.passage_starts).tolist(), len(words)]
    return [tuple(words[start:end]) for start, end in pairwise(bounds)]


def distinct_words(text: Array, starts: Array, lengths: Array) -> tuple[Array, list[str]]:
    """Only distinct tokens reach Python, where they are folded. Returns which of them each token is."""
    numbers, firsts = distinct_spans(text, starts, lengths)
    starts, sizes = starts[firsts].astype(np.int64), lengths[firsts].astype(np.int64) + 1
    # Decode them all at once, parted by a byte that UTF-8 never uses.
    joined = text.take(positions_in(starts, starts + sizes), mode="clip")
    joined[ends := np.cumsum(sizes) - 1] = 0xFF
    words = joined.tobytes().decode(errors="surrogateescape").split("\udcff")[:-1]
    for word in np.union1d(ends.searchsorted(np.flatnonzero(_NEEDS_WORK[joined])), np.flatnonzero(sizes == 1)).tolist():
        words[word] = to_word(words[word])
    return numbers, words


def _number_words(text: Array, starts: Array, lengths: Array) -> tuple[Array, dict[str, int]]:
    """Tokens that fold alike share an id."""
    numbers, words = distinct_words(text, starts, lengths)
    ids = {SENTENCE_START: START_ID, SENTENCE_END: END_ID}
    word_ids = np.array([ids.setdefault(word, len(ids)) for word in words], np.int32)
    return word_ids[numbers], ids


def _given_tokens(batch: Sequence[Passage], passage_starts: Array) -> tuple[Array, Array, Array]:
    starts: list[int] = []
    lengths, firsts = [], []
    for passage, start in zip(batch, passage_starts.tolist(), strict=True):
        for sentence in passage.sentences or ():
            firsts.append(len(starts))
            for token in sentence:
                length = len(encode(token))
                if length > MAX_TOKEN_BYTES:
                    raise InputError(
                        f'Document {passage.document}: the token "{token[:30]}..." is over {MAX_TOKEN_BYTES} bytes. '
                        "Split it, or give the document as one string."
                    )
                if token.strip():
                    starts.append(start)
                    lengths.append(length)
                start += length + 1
    breaks = np.zeros(len(starts) + 1, np.bool_)
    breaks[[*firsts, -1]] = True
    return np.array(starts, np.uint32), np.array(lengths, np.uint8), breaks
