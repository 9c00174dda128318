"""Make some words of a training text look unseen, so that a model learns what to do with a stranger."""

from dataclasses import replace

import numpy as np

from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.features import jointly
from fstpattern.text.keys import number_keys
from fstpattern.text.word_table import Words


def disguised(batch: Batch, is_candidate: Array, sections: Array, share: float) -> Batch:
    """Misspell this share of the words at the candidate positions, each alike throughout a section."""
    positions, random = np.flatnonzero(is_candidate), np.random.default_rng(0)
    uses, firsts = number_keys(jointly(batch.tokens[positions], np.searchsorted(sections, positions)))
    is_chosen, words = random.random(len(firsts)) < share, batch.words.words
    originals = batch.tokens[positions[firsts[is_chosen]]].tolist()
    letters = random.integers(ord("a"), ord("z") + 1, (len(originals), 3), np.uint8).view("S3").ravel().astype(str)
    misspelled = [_with_middle(words[word], str(middle)) for word, middle in zip(originals, letters, strict=True)]
    tokens, is_changed = batch.tokens.copy(), is_chosen[uses]
    tokens[positions[is_changed]] = len(words) + np.cumsum(is_chosen)[uses[is_changed]] - 1
    return replace(batch, words=Words([*words, *misspelled]), tokens=tokens)


def _with_middle(word: str, letters: str) -> str:
    half = (len(word) + 1) // 2
    return word[:half] + (letters.upper() if word.isupper() else letters) + word[half:]
