"""The peer: gensim's word2vec, ranking our candidates by their cosine to the seeds' centroid."""

import json
import time
from collections.abc import Mapping
from pathlib import Path

import numpy as np

import fstpattern
from benchmarks.bench import Bench, Lists
from benchmarks.tasks import TOP, Scorer, seeds_of
from fstpattern.corpus.phrases import PhraseFinder
from fstpattern.lists.learned.doubts import PADDED, PIECE, RIVALLED, TITLED
from fstpattern.lists.overlaps import keep_disjoint
from fstpattern.text.tokenized import positions_in, split_phrases


def word2vec_lists(bench: Bench, corpus: str) -> Lists:
    """From an earlier training, if there was one."""
    if not _kept(bench, corpus).exists():
        train_word2vec(bench, corpus)
    return json.loads(_kept(bench, corpus).read_bytes())


def _kept(bench: Bench, corpus: str) -> Path:
    return bench.work / f"{corpus}.word2vec.json"


def train_word2vec(bench: Bench, corpus: str) -> float:
    """Keeps the lists, and returns the seconds that training took, on two cores, from a file of tokens."""
    from gensim.models import Word2Vec  # The tests import every part, and go without gensim.

    index, scratch = fstpattern.Index.open(bench.index(corpus)), bench.scratch
    run = fstpattern.expand(index, seeds_of(Scorer(bench).task(corpus)), top=TOP)
    candidates = {label: _candidates(each) for label, each in run.items()}
    seeds = {label: [seed.spellings[0] for seed in each.seeds if seed.spellings] for label, each in run.items()}
    names = sorted({name for lists in (candidates, seeds) for own in lists.values() for name in own})
    phrases = dict(zip(names, split_phrases(names), strict=True))
    _write_tokens(index, PhraseFinder(phrase for phrase in phrases.values() if len(phrase) > 1), scratch / "tokens")
    started = time.perf_counter()
    vectors = Word2Vec(corpus_file=str(scratch / "tokens"), vector_size=100, window=5, epochs=5, workers=2).wv
    seconds = time.perf_counter() - started
    known: Mapping[str, str] = {name: token for name in names if (token := "_".join(phrases[name])) in vectors}
    ranked = {}
    for label, own in candidates.items():
        centroid = vectors.get_mean_vector([known[seed] for seed in seeds[label] if seed in known])
        cosines = {name: vectors.get_vector(known[name], norm=True) @ centroid for name in own if name in known}
        ranked[label] = sorted(cosines, key=cosines.__getitem__, reverse=True)
    _kept(bench, corpus).write_text(json.dumps(ranked))
    return seconds


def _candidates(names: fstpattern.NameList) -> list[str]:
    """The peer gets our boundaries for free: candidates that we doubt as pieces or titled names are left out."""
    doubts = {PADDED, PIECE, RIVALLED, TITLED}
    listed = [name.name for name in names.names if not (name.grounds and _is_doubted(name.grounds, doubts))]
    return listed + [name for name, (_, doubt) in names.passed_over.items() if doubt not in doubts]


def _is_doubted(grounds: fstpattern.Grounds, doubts: set[str]) -> bool:
    return any(grounds.factors.get(doubt, 1) <= 0.7 for doubt in doubts)


def _write_tokens(index: fstpattern.Index, finder: PhraseFinder, path: Path) -> None:
    """A sentence on each line, with the words of a candidate joined into one token."""
    with path.open("w", encoding="utf-8") as file:
        for shard in map(index.shard, range(index.shards)):
            found = finder.find(shard)
            found = found.where(
                keep_disjoint(found.start, found.end, np.lexsort((found.start, found.start - found.end)))
            )
            is_joined = np.zeros(len(shard.tokens), int)
            is_joined[positions_in(found.start, found.end - 1)] = 1
            spelled = np.array([["", "\n", *(word + end for word in shard.words[2:])] for end in " _"], object)
            file.write("".join(spelled[is_joined, shard.tokens]))
