"""What keeps memory bounded, each with a bound so low that a small text passes it; and boilerplate."""

import pickle
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fstpattern
from fstpattern import Document, InputWarning, Relation, Span
from fstpattern.corpus import sampling
from fstpattern.corpus.census import STAND_INS, Census
from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.formats.opening import one_file
from fstpattern.formats.reading import look_at
from fstpattern.lists.contexts import find_contexts
from fstpattern.lists.learned.matches import Extracted, Matches, add_up
from fstpattern.lists.learned.mentions import BEFORE, MOST_COPIES, sample_mentions
from fstpattern.text.keys import Numbering, number_keys
from fstpattern.text.word_table import word_keys
from tests.conftest import FIXTURES, NEWS, names_of
from tests.planted import CITIES, STATES, WORLD, invented, planted_text

PLACES = {label: WORLD[label] for label in ("state", "city")}
SEEDS = {"state": STATES[:4], "city": CITIES[:4]}


@pytest.fixture
def middling_shards(monkeypatch):
    monkeypatch.setattr("fstpattern.corpus.building.SHARD_CHARACTERS", 8000)
    monkeypatch.setattr("fstpattern.storage.scratch.SPOOL_BYTES", 100)


@given(st.lists(st.lists(st.integers(0, 60), max_size=30), min_size=1, max_size=8))
def test_keys_that_come_in_turns_are_numbered_as_if_they_came_at_once(turns):
    numbering, parts = Numbering(), [np.array(turn, np.uint64) for turn in turns]
    numbers = np.concatenate([numbering.add(part)[0] for part in parts])
    assert numbers.tolist() == number_keys(np.concatenate(parts))[0].tolist()


def test_a_bounded_vocabulary_has_the_commonest_words_and_the_needed_ones(tmp_path, monkeypatch, small_shards):
    monkeypatch.setattr("fstpattern.corpus.corpus.MOST_WORDS", 33)
    monkeypatch.setattr("fstpattern.corpus.census._SHARDS_FOR_A_RANGE", 5)
    words = [word for count, word in enumerate(invented(60, 0), 1) for _ in range(count)] + ["rare", "7", "Needle"]
    random.Random(0).shuffle(words)
    index = fstpattern.index([words[start : start + 9] for start in range(0, len(words), 9)], tmp_path / "index")
    vocabulary = Corpus(index, needed=frozenset({"needle"})).vocabulary
    counts = dict(zip(vocabulary.words[2:], vocabulary.occurrences[2:].tolist(), strict=True))
    stand_ins = dict(zip(STAND_INS, [sum(range(31)), 1, 0, 1, 0], strict=True))
    assert index.shards > 15 and counts == dict(Counter(words).most_common(30)) | {"Needle": 1} | stand_ins
    assert "Needle" not in Corpus(index).vocabulary.words


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_lists_grow_in_a_text_with_too_many_words(monkeypatch, middling_shards, method):
    rare = invented(400, 1)
    text = [
        *planted_text(PLACES),
        *(f"The mayor of {word} Ohio resigned." for word in rare),
        "The mayor of Eden resigned.",
    ]
    random.Random(0).shuffle(text)
    seeds = SEEDS | {"city": [*CITIES[:4], "eden"]}
    monkeypatch.setattr("fstpattern.corpus.corpus.MOST_WORDS", 80)
    run = fstpattern.expand(text, seeds, method=method, top=30)
    assert set(names_of(run["city"])[:11]) == set(CITIES[4:]) and run["city"].seeds[-1].spellings == ["Eden"]
    assert not any("xxx" in each.pattern for names in run.values() for each in names.patterns)
    assert not any("xxx" in name for names in run.values() for name in (*names_of(names), *names.passed_over))


def test_counts_and_places_hold_beyond_32_bits():
    counts = np.full((3, 3), 2**31 - 1, np.int32)
    vocabulary = Vocabulary([Census(b"\n<s>\n</s>\nthe\n", word_keys(["<s>", "</s>", "the"]), counts, None)] * 5)
    assert vocabulary.occurrences[2] == vocabulary.sentences[2] == 5 * (2**31 - 1)
    assert vocabulary.commonest_first.tolist() == [0, 1, 2]
    places = sampling.locations(70_000, np.array([2**31 - 1], np.int32))
    assert [part.tolist() for part in sampling.split_locations(places)] == [[70_000], [2**31 - 1]]


def test_a_sample_stays_even_when_its_mentions_cannot_all_be_held(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_HELD", 50)
    sampler = sampling.Sampler(2, 10)
    for shard in range(1000):
        names = np.array([0] * 7 + [1] * (shard % 250 == 3), np.int32)
        sampler.add(names, np.arange(len(names), dtype=np.int32))
        assert sum(len(held.name) for held in sampler._shards) <= 50
    shards = [[shard for shard, (names, _) in enumerate(sampler.chosen()) if name in names] for name in (0, 1)]
    assert [shard // 200 for shard in shards[0]] == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4] and shards[1] == [3, 253, 503, 753]


@given(st.lists(st.integers(0, 30), min_size=1, max_size=8), st.integers(8, 100))
def test_a_fair_share_is_the_highest_that_fits(counts, total):
    fitting = [cap for cap in range(1, max(counts) + 1) if sum(min(count, cap) for count in counts) <= total]
    assert sampling.fair_share(np.array(counts), total) == max(fitting, default=1)


@given(st.lists(st.lists(st.tuples(st.integers(1, 4), st.integers(0, 2)), max_size=9), min_size=1, max_size=9))
def test_matches_add_up_alike_however_often_they_are_merged(shards):
    def extracted(shard, pairs):
        names, contexts = np.array(pairs, np.int32).reshape(-1, 2).T
        distinct, numbers = np.unique(names, return_inverse=True)
        return Extracted(distinct[:, None], Matches(numbers, contexts, np.ones(len(names)), np.full(len(names), shard)))

    names, matches = add_up(map(extracted, range(99), shards), 2, lambda found: found).merged()
    found = {(names[name, 0], context): (times, first) for name, context, times, first in zip(*matches, strict=True)}
    counts = Counter(pair for pairs in shards for pair in pairs)
    assert found == {pair: (count, [pair in pairs for pairs in shards].index(True)) for pair, count in counts.items()}


def test_contexts_with_too_many_names_go_and_the_rest_keep_exact_counts(monkeypatch, middling_shards):
    text = [*planted_text(PLACES), *(f"She lives in {word} now." for word in invented(900, 2))]
    random.Random(0).shuffle(text)
    whole = fstpattern.expand(text, SEEDS)["city"]
    monkeypatch.setattr("fstpattern.lists.learned.proposing.MOST_PAIRS", 500)
    bounded, counts = fstpattern.expand(text, SEEDS)["city"], {each.pattern: each.count for each in whole.patterns}
    assert set(names_of(bounded)[:11]) == set(CITIES[4:])
    assert len(whole.passed_over) > 900 and len(bounded.passed_over) < 20
    assert all(counts.get(each.pattern, each.count) == each.count for each in bounded.patterns)


@pytest.mark.parametrize(
    ("bound", "method", "things"),
    [
        ("learned.written.MOST_PAIRS", "learned", "pairs of a written pattern"),
        ("evidence.MOST_CANDIDATES", "paper", "names for one class"),
        ("ranking.MOST_PATTERNS", "paper", "patterns for one class"),
    ],
)
def test_dropping_the_rarest_is_reported(monkeypatch, tmp_path, middling_shards, bound, method, things):
    rare = invented(600, 3)
    text = [
        *planted_text(PLACES),
        *(f"The mayor of {one} {other.lower()}." for one, other in zip(rare, rare, strict=True)),
    ]
    random.Random(0).shuffle(text)
    text += [f"The mayor of {word} resigned." for word in rare]
    (tmp_path / "verbs.txt").write_text("\n".join(["resigned", *map(str.lower, rare)]))
    (tmp_path / "own.patterns").write_text("@verbs = verbs.txt\n[city]\nmayor of <ENT> @verbs\n")
    monkeypatch.setattr(f"fstpattern.lists.{bound}", 100)
    with pytest.warns(InputWarning, match=f"Found over 100 {things}"):
        run = fstpattern.expand(text, SEEDS, method=method, patterns=tmp_path / "own.patterns", top=11)
    assert set(names_of(run["city"])) == set(CITIES[4:])


def test_the_published_method_samples_a_very_frequent_seed_repeatably(tmp_path, monkeypatch, middling_shards):
    monkeypatch.setattr("fstpattern.lists.contexts.MOST_CONTEXTS", 220)
    text = [[word, "Peru" if number % 100 else "Chad"] for number, word in enumerate(invented(2000, 4))]
    index, classes = fstpattern.index(text, tmp_path / "index"), {"common": {("Peru",)}, "rare": {("Chad",)}}
    contexts, again = (find_contexts(Corpus(index, jobs), classes, 3) for jobs in (1, 2))
    assert contexts == again and contexts["rare"].left.total() == 20 and 160 < contexts["common"].left.total() < 240


def test_copies_do_not_crowd_out_a_names_other_mentions(tmp_path, middling_shards):
    others = invented(25, 5)
    text = [["often", "Peru"]] * 5000 + [["sometimes", "Peru"]] * 500 + [[word, "Peru"] for word in others]
    random.Random(0).shuffle(text)
    corpus = Corpus(fstpattern.index([*text, ["once", "Chad"]], tmp_path / "index"))
    sample = sample_mentions(corpus, corpus.vocabulary.rows([("Peru",), ("Chad",)]), 120)
    before = [corpus.vocabulary.words[word] for word in sample.windows[:, BEFORE]]
    assert Counter(before[:-1]) == {"often": MOST_COPIES, "sometimes": MOST_COPIES} | dict.fromkeys(others, 1)
    assert (before[-1], sample.sizes[1], sample.mentions.tolist()) == ("once", 1, [5525, 1])


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_a_story_that_is_copied_500_times_ranks_as_one_copy_does(middling_shards, method):
    story = "The mayor of Boston sued Acme. The mayor of Dallas sued Zenith. A suburb of Tulsa sued Boston, Acme said."

    def top(copies):
        text = planted_text(PLACES, mentions=12) + [story] * copies
        random.Random(0).shuffle(text)
        return fstpattern.expand(text, SEEDS, method=method, top=11)["city"]

    once, flooded = top(1), top(500)
    assert set(names_of(flooded)) == set(names_of(once)) == set(CITIES[4:])
    assert {each.pattern for each in flooded.patterns} >= {each.pattern for each in once.patterns}


@pytest.fixture
def short_sections(monkeypatch):
    monkeypatch.setattr("fstpattern.text.documents.PASSAGE_CHARACTERS", 300)
    return lambda: monkeypatch.setattr("fstpattern.tagger.joining.SECTION_CHARACTERS", 500)


@pytest.mark.parametrize("name", ["spans.jsonl", "spans.csv", "spans.conll"])
def test_a_long_document_that_is_tagged_in_sections_is_written_as_one(tmp_path, short_sections, name):
    tagger, long = fstpattern.Tagger.load(FIXTURES / "format-1/tagger"), " ".join(NEWS.read_text("utf-8").split())
    text = ["Peru agreed. So did Chad.", f'"São\\Paulo" {long}', [line.split() for line in long.split(". ")], "Japan."]
    count = tagger.tag(text, tmp_path / name)
    short_sections()
    assert tagger.tag(text, tmp_path / f"in-sections-{name}") == count > 10
    assert (tmp_path / f"in-sections-{name}").read_bytes() == (tmp_path / name).read_bytes()


def test_a_long_document_that_is_extracted_in_sections_keeps_its_offsets(tmp_path, short_sections):
    text = [" ".join(f"Ada Marsh works for {company} Steel." for company in invented(60, 7))]
    lists = {"person": ["Ada Marsh"], "company": [f"{company} Steel" for company in invented(60, 7)]}
    lists["city"] = ["Riga"]
    options = {"relations": FIXTURES / "format-1/relations/default", "lists": lists}
    whole = fstpattern.extract(text, output=tmp_path / "whole", **options)
    short_sections()
    graph = fstpattern.extract(text, output=tmp_path / "sections", **options)
    assert (tmp_path / "sections/documents.jsonl").read_bytes() == (tmp_path / "whole/documents.jsonl").read_bytes()
    assert graph.edges == whole.edges and max(each.start for edge in graph.edges for each in edge.evidence) > 1000


def stating(head, tail):
    spans = [Span(0, len(head), "person", head), Span(len(head) + 5, len(head) + 5 + len(tail), "person", tail)]
    return Document(f"{head} {tail}", f"{head} met {tail}.", spans, [Relation(0, 1, "met")])


@pytest.mark.parametrize(("bound", "things"), [("MOST_NAMES", "names"), ("MOST_EDGES", "edges")])
def test_a_graph_that_outgrows_its_bounds_keeps_the_commonest_and_says_so(monkeypatch, middling_shards, bound, things):
    monkeypatch.setattr(f"fstpattern.graph.building.{bound}", 40)
    documents = [each for word in invented(300, 6) for each in (stating("Ann", "Bob"), stating("Ann", word))]
    with pytest.warns(InputWarning, match=f"over 40 distinct {things}.*still have every one"):
        graph = fstpattern.Graph.of(documents)
    best = graph.edges[0]
    assert len(graph.edges) <= 40 and (best.tail.name, best.count, best.evidence[0].text) == (
        "Bob",
        300,
        "Ann met Bob.",
    )
    assert pickle.loads(pickle.dumps(graph)).edges == graph.edges


def test_a_huge_line_of_prose_is_not_held_to_tell_its_format(tmp_path):
    (path := tmp_path / "line.txt").write_text("Exports to Peru rose. " * 100_000)
    assert look_at(one_file(path), "utf-8") == (None, [])
