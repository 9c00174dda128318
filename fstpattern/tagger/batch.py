"""Many documents as one array of word ids, whether they came as raw text or as tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from fstpattern.formats.document import Document, Tokens
from fstpattern.kernels import Array
from fstpattern.tagger.splitting import Splitting
from fstpattern.text.documents import Passage, encode
from fstpattern.text.located import Located, in_bytes, in_characters
from fstpattern.text.tokenized import BETWEEN_PASSAGES, distinct_words, tokenize
from fstpattern.text.tokens import MAX_TOKEN_BYTES
from fstpattern.text.word_table import Words
from fstpattern.text.words import END_ID, SENTENCE_END, SENTENCE_START, START_ID, to_word

SECTION_TOKENS = 2000
"""Evidence from elsewhere in a document comes from about so many tokens."""
_BLANK = to_word("")


@dataclass(frozen=True)
class Batch:
    """`tokens` has each sentence between its markers, and a position is an index into it.

    `starts` and `ends` are by position, and count characters of `text`, which is all the texts joined.
    """

    text: str
    text_starts: Array
    words: Words
    tokens: Array
    starts: Array
    ends: Array
    sentence_starts: Array
    """The position of each `<s>`, and then the number of positions."""

    @classmethod
    def of_documents(cls, documents: Sequence[Document]) -> "Batch":
        """They all have tokens."""
        text, text_starts = _joined(documents)
        parts = [document.tokens[:3] for document in documents if document.tokens]
        starts, ends, sentence_ends = map(np.concatenate, zip(*parts, strict=True))
        sizes, sentences = (np.array([len(part[column]) for part in parts]) for column in (0, 2))
        shifts = np.repeat(text_starts, sizes)
        sentence_ends = sentence_ends + np.repeat(np.cumsum(sizes) - sizes, sentences)
        return cls._of(text, text_starts, Tokens(starts + shifts, ends + shifts, sentence_ends))

    @classmethod
    def of_passages(cls, passages: Sequence[Passage], splitting: Splitting) -> "Batch":
        """Either all have tokens, or none."""
        if passages[0].sentences is None:
            return cls.of_shard(tokenize(passages), splitting)
        text, text_starts = _joined(passages)
        return cls._of(text, text_starts, _given(passages, text_starts))

    @classmethod
    def of_texts(cls, texts: Sequence[str], splitting: Splitting) -> "Batch":
        return cls.of_passages([Passage(0, 0, text) for text in texts], splitting)

    @classmethod
    def of_shard(cls, shard: Located, splitting: Splitting) -> "Batch":
        starts, ends, is_last = splitting.apply(shard.text, *shard.word_edges())
        text_starts, starts, ends = (in_characters(shard.text, each) for each in (shard.passage_starts, starts, ends))
        return cls._of(str(shard.text.data, "utf-8"), text_starts, Tokens(starts, ends, np.flatnonzero(is_last) + 1))

    @property
    def token_count(self) -> int:
        return len(self.tokens) - 2 * (len(self.sentence_starts) - 1)

    @property
    def has_documents(self) -> bool:
        """Whether most sentences share their text with another."""
        texts = self.texts_at(self.sentence_starts[:-1] + 1)
        return bool(np.mean(np.bincount(texts)[texts] > 1) > 0.5)

    def only(self, is_kept: Array) -> "Batch":
        """`is_kept` is by position, and the same throughout a sentence."""
        tokens = self.tokens[is_kept]
        sentence_starts = np.append(np.flatnonzero(tokens == START_ID), len(tokens))
        return replace(
            self, tokens=tokens, starts=self.starts[is_kept], ends=self.ends[is_kept], sentence_starts=sentence_starts
        )

    def sections(self, whole_documents: bool) -> Array:
        """The position at which each section starts, and then the number of positions."""
        if not whole_documents:
            return self.sentence_starts
        firsts = self.sentence_starts[:-1]
        texts = self.texts_at(firsts + 1)
        parts = (firsts - firsts[np.searchsorted(texts, texts)]) // SECTION_TOKENS
        is_new = (np.diff(texts, prepend=-1) != 0) | (np.diff(parts, prepend=-1) != 0)
        return np.append(firsts[is_new], len(self.tokens))

    def by_sentence(self, is_counted: Array) -> Array:
        """For each position, how many tokens of its sentence are words that count."""
        counts = np.add.reduceat(is_counted[self.tokens], self.sentence_starts[:-1], dtype=np.int64)
        return np.repeat(counts, np.diff(self.sentence_starts))

    def texts_at(self, positions: Array) -> Array:
        return np.searchsorted(self.text_starts, self.starts[positions], side="right") - 1

    def tokens_by_text(self, offsets: Array) -> list[Tokens]:
        """`offsets` has the character at which each text starts in its document."""
        positions = np.flatnonzero(self.tokens > END_ID)
        texts = self.texts_at(positions)
        starts, ends = (each[positions] + (offsets - self.text_starts)[texts] for each in (self.starts, self.ends))
        cuts = np.searchsorted(texts, np.arange(1, len(self.text_starts)))
        parts = (np.split(column, cuts) for column in (starts, ends, self.tokens[positions + 1] == END_ID))
        return [Tokens(starts, ends, is_last.nonzero()[0] + 1) for starts, ends, is_last in zip(*parts, strict=True)]

    @classmethod
    def _of(cls, text: str, text_starts: Array, found: Tokens) -> "Batch":
        data = np.frombuffer(bytearray(encode(f"{text} ")), np.uint8)
        first, last = in_bytes(data, found.starts), in_bytes(data, found.ends)
        if len(long := np.flatnonzero(last - first > MAX_TOKEN_BYTES)):  # Such a token is known by its start.
            last = last.copy()
            last[long] = in_bytes(data, found.starts[long] + MAX_TOKEN_BYTES // 4)
        numbers, words = distinct_words(data, first, last - first)
        if _BLANK in words:  # A token of white space is no word, and can be no name.
            kept = np.flatnonzero((np.array(words, object) != _BLANK)[numbers])
            found = Tokens(found.starts[kept], found.ends[kept], np.searchsorted(kept, found.sentence_ends))
            numbers = numbers[kept]
        sizes = np.diff(found.sentence_ends, prepend=0)
        sentence_starts = np.append(0, np.cumsum(sizes[sizes > 0] + 2))
        tokens = np.full(sentence_starts[-1], END_ID + 1)
        tokens[sentence_starts[:-1]], tokens[sentence_starts[1:] - 1] = START_ID, END_ID
        is_word, (starts, ends) = tokens > END_ID, np.zeros((2, len(tokens)), np.int64)
        tokens[is_word], starts[is_word], ends[is_word] = numbers + END_ID + 1, found.starts, found.ends
        return cls(
            text, text_starts, Words([SENTENCE_START, SENTENCE_END, *words]), tokens, starts, ends, sentence_starts
        )


def _joined(items: Sequence[Document] | Sequence[Passage]) -> tuple[str, Array]:
    texts = [item.text for item in items]
    sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + len(BETWEEN_PASSAGES)
    return BETWEEN_PASSAGES.decode().join(texts), np.cumsum(sizes) - sizes


def _given(passages: Sequence[Passage], text_starts: Array) -> Tokens:
    sentences = list(chain.from_iterable(passage.sentences or () for passage in passages))
    sentence_ends = np.cumsum(np.fromiter(map(len, sentences), np.int64, len(sentences)))
    firsts = np.append(0, sentence_ends)[np.cumsum([0, *(len(passage.sentences or ()) for passage in passages)])]
    # Finding the spaces is quicker than visiting each token, unless a token has one inside.
    joined = " ".join([*(passage.text for passage in passages if passage.sentences), ""])
    starts = np.append(0, np.flatnonzero(np.frombuffer(joined.encode("ascii", "replace"), np.uint8) == ord(" ")) + 1)
    if len(starts) != firsts[-1] + 1:
        starts = np.cumsum([0, *(len(token) + 1 for token in chain.from_iterable(sentences))])
    sizes = np.diff(starts) - 1
    starts = starts[:-1] + np.repeat(text_starts - starts[firsts[:-1]], np.diff(firsts))
    return Tokens(starts, starts + sizes, sentence_ends)
