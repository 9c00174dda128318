"""Tags from lists alone. A word that could belong to an unlisted name gets no tag, and training passes over it."""

import numpy as np

from fstpattern.kernels import Array
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.gazetteer import Gazetteer
from fstpattern.tagger.kinship import NO_CLASS, listed_shares
from fstpattern.tagger.matches import Stretches
from fstpattern.tagger.spelling import Spelling
from fstpattern.tagger.splitting import Splitting
from fstpattern.tagger.tags import OUTSIDE, UNKNOWN_TAG, set_tags
from fstpattern.tagger.vetting import WELL_KNOWN, Vetted
from fstpattern.tagger.word_classes import UNKNOWN
from fstpattern.text.words import DASH, END_ID, SENTENCE_START

AKIN, UNLIKE = 0.5, 0.07
"""A name joins the class that lists the first share of its neighbours. It is outside if all have under the second."""
_LONGEST_HEADED = 4
_TRUSTED_BAND = 2
"""Of a list's ranks, about the first 200."""
_BEFORE_A_CAPITAL = (SENTENCE_START, '"', "'", ":", "-", DASH)


def label_with_lists(batch: Batch, vetted: Vetted, splitting: Splitting) -> Array:
    spelling, tokens, corpus = Spelling(batch.words), batch.tokens, vetted.corpus
    rows, has_capital = corpus.rows_of(spelling)[tokens], spelling.is_capitalised[tokens]
    is_open = _could_be_in_name(batch, spelling, vetted)

    gazetteer = Gazetteer.of(vetted.lists, splitting)
    listed, ranks = gazetteer.find(gazetteer.numbers_of(spelling)[tokens])
    classes, bands = _best_classes(ranks)
    is_credible = has_capital[listed.starts] & (is_open[listed.starts] | (listed.ends - listed.starts > 1))
    is_credible |= (ranks[:, vetted.is_lower_case] > 0).any(axis=1)
    listed, classes, bands = listed.only(is_credible), classes[is_credible], bands[is_credible]
    is_listed = listed.cover(len(tokens))
    is_open |= is_listed
    is_open |= vetted.extends_names[rows] & (np.roll(is_open, 1) | np.roll(is_open, -1))
    is_open |= vetted.is_joiner[rows] & np.roll(is_open, 1) & np.roll(is_open, -1)
    is_open &= tokens > END_ID

    tags = np.where(is_open | (tokens <= END_ID), UNKNOWN_TAG, OUTSIDE)
    _judge_by_neighbours(tags, rows * has_capital, is_open, is_listed, vetted)
    _judge_by_last_word(tags, Stretches.where(is_open), rows, has_capital, vetted)
    is_whole = _stands_alone(listed, is_open) & (classes != NO_CLASS)
    set_tags(tags, listed.only(is_whole), classes[is_whole])

    # In tables and headings a name often stands for something else, as a town does for its team.
    is_prose = batch.by_sentence(spelling.is_lower) >= 2
    if is_prose.mean() > 0.5:
        is_trusted = listed.only(is_whole & (bands <= _TRUSTED_BAND)).cover(len(tags))
        tags[~is_prose & (tags > OUTSIDE) & ~is_trusted] = UNKNOWN_TAG
    return tags


def _could_be_in_name(batch: Batch, spelling: Spelling, vetted: Vetted) -> Array:
    """Capitals, but for titles and those that their place explains, and other words that are used like listed ones."""
    tokens, corpus = batch.tokens, vetted.corpus
    word_rows = corpus.rows_of(spelling)
    rows, is_open = word_rows[tokens], spelling.is_capitalised[tokens]
    is_forced = np.roll(np.array([word in _BEFORE_A_CAPITAL for word in batch.words.words])[tokens], 1)
    is_forced |= batch.by_sentence(spelling.has_lower) == 0
    is_open &= ~(is_forced & (corpus.capitals[rows] < 0))
    is_title = vetted.is_title[rows] & np.roll(is_open, -1)
    starts_title = np.roll(is_title, -1) & (corpus.capitals[rows] <= 1) & (rows != UNKNOWN)  # "Prime", "Foreign"
    is_open &= ~is_title & ~starts_title
    if vetted.is_lower_case.any():
        shares = listed_shares(corpus.contexts, word_rows, vetted.class_of_word, len(vetted.labels)).sum(axis=1)
        least = np.where(corpus.counts[word_rows] >= WELL_KNOWN, AKIN, UNLIKE)  # Lists seldom miss a common word.
        is_akin = ((shares >= least) | (word_rows == UNKNOWN)) & ~spelling.is_numeral
        is_open = is_akin[tokens] | (is_open & (corpus.capitals[rows] >= 0))
    return np.asarray(is_open)


def _judge_by_neighbours(tags: Array, rows: Array, is_open: Array, is_listed: Array, vetted: Vetted) -> None:
    """Tag the names that the corpus knows well, by whether those that are used like them are listed."""
    known, names = vetted.corpus.find_names(rows * is_open)
    is_judged = _stands_alone(known, is_open) & (vetted.corpus.name_counts[names] >= WELL_KNOWN)
    known, names = known.only(is_judged), names[is_judged]
    shares = listed_shares(vetted.corpus.name_contexts, names, vetted.class_of_name, len(vetted.labels))
    listed_before = np.cumsum(is_listed) - is_listed
    is_unlike = (shares.sum(axis=1) < UNLIKE) & (listed_before[known.starts] == listed_before[known.ends])
    tags[known.only(is_unlike & ~vetted.could_be_listed(names)).cover(len(tags))] = OUTSIDE
    is_akin = shares.max(axis=1) >= AKIN
    set_tags(tags, known.only(is_akin), shares.argmax(axis=1)[is_akin])


def _judge_by_last_word(tags: Array, pieces: Stretches, rows: Array, has_capital: Array, vetted: Vetted) -> None:
    """Tag what ends as a class's names do: "Hong Kong Open" after "U.S. Open", and "Blair" after "Tony Blair"."""
    last, sizes = rows[pieces.ends - 1], pieces.ends - pieces.starts
    if_alone = np.where(tags[pieces.starts] == UNKNOWN_TAG, vetted.class_of_short_form[last], NO_CLASS)
    classes = np.where(sizes == 1, if_alone, vetted.class_of_head[last])
    is_judged = (classes != NO_CLASS) & (sizes <= _LONGEST_HEADED) & has_capital[pieces.starts]
    set_tags(tags, pieces.only(is_judged), classes[is_judged])


def _best_classes(ranks: Array) -> tuple[Array, Array]:
    """The class that ranks each name highest, or `NO_CLASS` on a tie, and that rank."""
    places = np.where(ranks > 0, ranks, np.iinfo(ranks.dtype).max)
    best = places.min(axis=1)
    return np.where(np.count_nonzero(places == best[:, None], axis=1) > 1, NO_CLASS, places.argmin(axis=1)), best


def _stands_alone(names: Stretches, is_open: Array) -> Array:
    return np.asarray(~is_open[names.starts - 1] & ~is_open[names.ends])
