"""The words of a corpus as word classes see them: in their usual case, and commonest first."""

import numpy as np

from fstpattern.corpus.corpus import Stream
from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.kernels import Array
from fstpattern.tagger.spelling import Spelling
from fstpattern.tagger.vectors import NO_CONTEXT
from fstpattern.tagger.word_classes import UNKNOWN
from fstpattern.text.keys import MISSING, key_table, look_up, number_keys
from fstpattern.text.words import START_ID

MOST_WORDS = 400_000
CONTEXT_WORDS = 10_000
"""As a context, a rarer word is only a capitalised word, a number, or neither."""
TOPIC_WORDS = range(150, 20_000)
_SHOUTED = 5
"""A word in capitals is taken for its usual form if that is so many times as common."""


class CorpusWords:
    """`keys`, `counts` and `capitals` are by row, and the other arrays by id in the vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        spelling, ids, total = Spelling(vocabulary), np.arange(len(vocabulary)), vocabulary.occurrences
        table = key_table(spelling.exact)
        title, lower = look_up(table, spelling.title), look_up(table, spelling.lower)
        caseless, inside = number_keys(spelling.lower)[0], total - vocabulary.openings
        self.is_capitalised = spelling.is_capitalised
        with_capital = np.bincount(caseless, inside * self.is_capitalised)[caseless]
        without = np.bincount(caseless, inside * ~self.is_capitalised)[caseless]

        is_shouted = ~spelling.has_lower & (title != MISSING) & (total[title] > _SHOUTED * total)
        self._inside = np.where(is_shouted, title, ids).astype(np.int32)
        is_opener = self.is_capitalised & (lower != MISSING) & (without > with_capital)
        self._opening = np.where(is_opener, lower, self._inside).astype(np.int32)
        counts = np.bincount(np.append(self._inside, self._opening), np.append(inside, vocabulary.openings), len(ids))

        order = np.argsort(-counts, kind="stable")
        least = counts[order[MOST_WORDS]] + 1 if len(order) > MOST_WORDS else 1
        kept = order[: np.count_nonzero(counts >= least)]
        self.rows = np.full(len(ids), UNKNOWN, np.int32)
        self.rows[kept] = np.arange(1, len(kept) + 1)
        self.keys = np.insert(spelling.exact[kept], UNKNOWN, 0)
        self.counts = np.insert(counts[kept].astype(np.int64), UNKNOWN, 0)
        steps = np.log((with_capital[kept] + 0.3) / (without[kept] + 0.3)) / 1.5
        self.capitals = np.insert(steps.round().astype(np.int8), UNKNOWN, 0)
        self.rarity = np.where(self.rows == UNKNOWN, 1e30, counts).astype(np.float32)
        """One over the chance that a mention is read, for each one that is wanted."""

        is_word = (self.rows != UNKNOWN) & ~spelling.is_numeral
        kinds = CONTEXT_WORDS + self.is_capitalised + 2 * spelling.is_numeral
        self.as_context = np.where(is_word & (self.rows < CONTEXT_WORDS), self.rows, kinds).astype(np.int32)
        self.context_count = CONTEXT_WORDS + 3
        is_topical = is_word & (self.rows >= TOPIC_WORDS.start) & (self.rows < TOPIC_WORDS.stop)
        self.as_topic = np.where(is_topical, self.rows, NO_CONTEXT).astype(np.uint16)

    def tokens_of(self, stream: Stream) -> Array:
        """A shard's ids, without the capitals that are only due to the start of a sentence or to shouting."""
        tokens: Array = self._inside[stream.ids][stream.tokens]
        openings = np.flatnonzero(stream.tokens == START_ID) + 1
        tokens[openings] = self._opening[stream.ids[stream.tokens[openings]]]
        return tokens
