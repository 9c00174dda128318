"""A block of whole sections, with what the features of its positions have in common."""

import numpy as np

from fstpattern.kernels import Array
from fstpattern.tagger.features import jointly
from fstpattern.tagger.lexis import Lexis
from fstpattern.tagger.matches import Stretches
from fstpattern.text.words import START_ID

NO_CAPITAL = -1


class Scene:
    """A capital is a token that starts with a capital letter, and a run is a row of them."""

    def __init__(self, tokens: Array, sentences: Array, sections: Array, lexis: Lexis) -> None:
        """`sentences` and `sections` have the position at which each starts, and then the number of positions."""
        self.tokens, self.sections, self.lexis, spelling = tokens, sections, lexis, lexis.spelling
        # By position. Rolling is safe, since a block has the same markers at its ends as between its sentences.
        self.words, self.outlines = spelling.plain.take(tokens), spelling.outline.take(tokens)
        self.three_outlines = jointly(np.roll(self.outlines, 1), self.outlines, np.roll(self.outlines, -1))
        self.is_lower = spelling.is_lower.take(tokens)

        # By run.
        self.runs = Stretches.where(spelling.is_capitalised.take(tokens))
        self.run_sections = np.searchsorted(sections, self.runs.starts, side="right") - 1
        sentence = np.searchsorted(sentences, self.runs.starts) - 1
        self.run_markers = sentences[sentence], sentences[sentence + 1] - 1
        counted = spelling.has_lower.take(tokens), self.is_lower, spelling.is_numeral.take(tokens)
        mixed, lower, numbers = (np.add.reduceat(each, sentences[:-1], dtype=np.int32)[sentence] for each in counted)
        self.is_headline, self.lower_words, self.numbers = mixed == 0, lower, numbers

        # By capital.
        self.capitals, self.run_of, self.parts = self.runs.spread()
        self.is_forced = self.is_headline[self.run_of] | (tokens[self.capitals - 1] == START_ID)
        """Whether its place explains the capital letter."""
        self.capital_at = np.full(len(tokens), NO_CAPITAL)
        self.capital_at[self.capitals] = np.arange(len(self.capitals))

    def classes_at(self, positions: Array, count: int) -> Array:
        return self.lexis.clusters[count].take(self.tokens[positions])
