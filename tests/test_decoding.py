"""The decoder against every path, and the whole tagger against CRFsuite's own."""

import itertools
import re

import numpy as np
import pycrfsuite
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fstpattern
from fstpattern.tagger import crfsuite
from fstpattern.tagger.batch import Batch
from fstpattern.tagger.decoding import Chain, best_tags, likely_names, name_probabilities
from fstpattern.tagger.matches import Stretches
from fstpattern.tagger.tags import names_in, valid_transitions
from fstpattern.text.documents import Passage
from fstpattern.text.keys import key_table
from tests.conftest import NEWS
from tests.stories import NAMES, TELLING, VAGUE, part_of, stories

LETTERS = "OBIESbies"
VALID = re.compile("(O|BI*E|S|bi*e|s)*")


@given(st.integers(0, 10_000), st.lists(st.integers(1, 4), min_size=1, max_size=3), st.sampled_from([0.5, 30]))
def test_the_best_tags_and_the_probabilities_are_those_of_all_valid_paths(seed, sizes, spread):
    random, sentences = np.random.default_rng(seed), np.cumsum([0, *(size + 2 for size in sizes)])
    transitions, scores = random.normal(size=(9, 9)), random.normal(0, spread, (sentences[-1], 9))
    chain = Chain.of(transitions, valid_transitions(9))
    tags = best_tags(chain, scores, sentences)
    names, _ = names_in(tags)
    best = dict(zip(zip(*names, strict=True), name_probabilities(chain, scores.copy(), sentences, names), strict=True))
    starts, ends, rows = likely_names(chain, scores.copy(), sentences, 0.1)
    likely = dict(zip(zip(starts, ends, strict=True), rows, strict=True))
    for first, size in zip(sentences + 1, sizes, strict=False):
        texts = list(filter(VALID.fullmatch, map("".join, itertools.product(LETTERS, repeat=size))))
        paths = np.array([list(map(LETTERS.index, text)) for text in texts])
        totals = scores[first + np.arange(size), paths].sum(axis=1) + transitions[paths[:, :-1], paths[:, 1:]].sum(1)
        assert tags[first : first + size].tolist() == paths[totals.argmax()].tolist()
        masses = np.exp(totals - totals.max())
        for start, end in itertools.combinations(range(first, first + size + 1), 2):
            shape = "S" if end - start == 1 else f"B{'I' * (end - start - 2)}E"
            found = [[text[start - first : end - first] == each for text in texts] for each in (shape, shape.lower())]
            exact = np.array(found) @ masses / masses.sum()
            assert ((start, end) in likely) == (exact.sum() >= 0.1)
            for ours in (best, likely):
                assert ours.pop((start, end), exact) == pytest.approx(exact, abs=1e-9)
    assert not best and not likely


def test_without_the_mask_the_tags_are_those_of_crfsuite(monkeypatch):
    files, train = [], crfsuite.train
    monkeypatch.setattr(crfsuite, "train", lambda *arguments: files.append(train(*arguments)) or files[0])
    corpus = [each.text for each in stories(200, NAMES, seed=1)]
    training = stories(30, part_of(NAMES, 0, 40), TELLING + VAGUE)
    long_names = {"person": ["Ana Maria Lee"], "town": ["Mar de Oro"]}  # So that every tag occurs.
    training += stories(2, long_names) + stories(2, {"person": ["Lee"], "town": ["Oro"]})
    model = fstpattern.Tagger.fit(training, lists=part_of(NAMES, 20, 200), corpus=corpus).model
    peer = pycrfsuite.Tagger()
    peer.open_inmemory(files[0])
    unmasked = Chain.of(model.weights.transitions, np.ones((9, 9), np.bool_))

    texts = [NEWS.read_text("utf-8"), *(each.text for each in stories(100, NAMES, TELLING + VAGUE, seed=2))]
    batch = Batch.of_passages([Passage(0, 0, text) for text in texts], model.resources.splitting)
    seen, compared = set(), 0
    for block, scores in model.scores(batch):
        items = crfsuite.items_of(block.groups(block.lexis.features()), len(scores), key_table(model.weights.keys))
        tags = best_tags(unmasked, scores, block.sentences)
        for start, end in itertools.pairwise(block.sentences.tolist()):
            expected = [int(tag, 16) for tag in peer.tag(items[start + 1 : end - 1])]
            assert tags[start + 1 : end - 1].tolist() == expected
            seen.update(expected)
            if singles := [place for place, tag in enumerate(expected) if tag == 8]:
                one = Stretches(np.array(singles[:1]) + 1, np.array(singles[:1]) + 2)
                ours = name_probabilities(unmasked, scores[start:end].copy(), np.array([0, end - start]), one)
                assert ours[0, 1] == pytest.approx(peer.marginal(f"{8:016x}", singles[0]), abs=1e-9)
                compared += 1
    assert len(seen) >= 6 and compared > 50
