"""A tagger from lists and raw text: label what the lists make sure of, and let each model label more."""

import numpy as np

from fstpattern.errors import InputError, some_of, warn
from fstpattern.kernels import Array
from fstpattern.progress import Progress
from fstpattern.tagger import training
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.disguising import disguised
from fstpattern.tagger.labelling import label_with_lists
from fstpattern.tagger.model import Found, Model
from fstpattern.tagger.sampling import without_runaways, worth_training_on
from fstpattern.tagger.spelling import Spelling
from fstpattern.tagger.splitting import Splitting
from fstpattern.tagger.tags import UNKNOWN_TAG, names_in, set_tags
from fstpattern.tagger.vetting import Vetted

ROUNDS, ITERATIONS = 3, 30
SURE, BOLDNESS = 0.9, 2
"""A model labels what it is so sure of, with "outside" lowered by so much. It saw too few names to expect many."""
DISGUISED, COMMON_WORDS = 0.3, 2000
"""The share of rarer words that training sees misspelled. Listed names are all well known, and new ones are not."""


def bootstrap_model(batch: Batch, vetted: Vetted, splitting: Splitting, progress: Progress) -> Model:
    batch = without_runaways(batch)
    tags = label_with_lists(batch, vetted, splitting)
    _check_found(vetted, tags)
    is_kept = worth_training_on(batch, tags, batch.sections(batch.has_documents))
    batch, from_lists = batch.only(is_kept), tags[is_kept]
    tags = from_lists
    # The lists gave the tags, so as features they would explain them all, and the model would learn nothing else.
    resources = training.resources_for(batch, tags, splitting, vetted.corpus, lists={})
    spelling = Spelling(batch.words)
    is_rare = vetted.corpus.rows_of(spelling) > COMMON_WORDS
    is_candidate = ((spelling.is_capitalised | vetted.is_lower_case.any()) & is_rare)[batch.tokens]
    strange = disguised(batch, is_candidate, batch.sections(resources.whole_documents), DISGUISED)
    for _ in range(ROUNDS - 1):
        model = training.fit(strange, tags, vetted.labels, resources, progress, ITERATIONS)
        tags = _filled_in(from_lists, model.bolder(BOLDNESS).find(batch))
    return training.fit(strange, tags, vetted.labels, resources, progress, ITERATIONS)


def _check_found(vetted: Vetted, tags: Array) -> None:
    found = set(names_in(tags)[1].tolist())
    if not found:
        raise InputError("No listed name stands whole in the text, so there is nothing to learn from.")
    if missing := [label for number, label in enumerate(vetted.labels) if number not in found]:
        warn(f"The text has no whole name of {some_of(missing)}, so the tagger will find none.")


def _filled_in(tags: Array, found: Found) -> Array:
    """With the names that the model is sure of, where the lists left every token open."""
    unknown_before = np.append(0, np.cumsum(tags == UNKNOWN_TAG))
    starts, ends = found.names
    is_new = (unknown_before[ends] - unknown_before[starts] == ends - starts) & (found.confidences >= SURE)
    tags = tags.copy()
    set_tags(tags, found.names.only(is_new), found.classes[is_new])
    return tags
