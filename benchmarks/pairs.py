"""The relation bootstrap: capitals on wikipedia, two relations on reuters, CoNLL04 without labels, and speed."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import fstpattern
from benchmarks.bench import HERE, Bench, own_data
from benchmarks.measuring import commands_in_turns, run_command
from benchmarks.models import bare_tokens, conll04, conll04_tagger, conll04_training, full_tagger
from benchmarks.page import Table, percent
from benchmarks.tasks import open_run, task_seeds
from er.annotations import Relation, Sentence
from er.features.packed import Packed
from er.scores import score_relations
from fstpattern.automata.pattern_files import load_patterns
from fstpattern.graph.pairs.harvest import Harvest
from fstpattern.graph.pairs.matching import Matcher
from fstpattern.graph.pairs.names import Names
from fstpattern.graph.pairs.planning import relation_of, requests
from fstpattern.graph.pairs.views import Places
from fstpattern.graph.pairs.windows import Masked
from fstpattern.lists.variants import spelling_key
from fstpattern.storage.tables import save_table

SEEDS = own_data("pairs.toml")
TOP_CAPITALS, TOP_NEWS, SAMPLE = 50, 500, 100
ONE_CAPITAL = """entities = ["country", "city"]
[relations.capital]
arguments = [["country", "city"]]
tails_per_head = 1
"""


def capitals(bench: Bench) -> Iterator[Table]:
    """Countries and their capitals, from ten pairs and from lists that grow from the same ten."""
    gold, index = _gold_rows(bench, "country_capitals"), bench.index("wikipedia")
    aliases = {row[0]: row for row in _gold_rows(bench, "countries_and_territories")}
    right = {
        (spelling_key(name), spelling_key(city)) for country, city in gold for name in aliases.get(country, [country])
    }
    seeds = [row for row in gold if row[0] in SEEDS["capitals"]]
    names = dict(zip(("country", "city"), zip(*seeds, strict=True), strict=True))
    lists = bench.made("capitals.run", "expand", index, "--seeds", bench.seeds_file(names))
    (one_way := bench.scratch / "capital.schema").write_text(ONE_CAPITAL)
    (both_ways := bench.scratch / "one-to-one.schema").write_text(f"{ONE_CAPITAL}heads_per_tail = 1\n")
    rows, model = [], bench.scratch / "model"
    for title, relation, schema in (
        ("One capital a country, and one country a capital", "capital", ("--schema", both_ways)),
        ("One capital a country", "capital", ("--schema", one_way)),
        ("None", "capital", ()),
        ("None, and the relation's name is no hint", "r", ()),
    ):
        options = "--lists", lists, "--pairs", _pairs_file(bench, {relation: seeds}), "--top", TOP_CAPITALS
        run_command("relations", "bootstrap", index, *options, *schema, "-o", model)
        found = fstpattern.RelationModel.load(model).pair_lists[relation].pairs
        wrong = [pair for pair in found if (spelling_key(pair.first), spelling_key(pair.second)) not in right]
        first_wrong = "; ".join(f"{pair.first}, {pair.second}" for pair in wrong[:5])
        rows.append((title, f"{(len(found) - len(wrong)) / TOP_CAPITALS:.2f}", first_wrong))
    yield Table(("Schema", f"Right, of the top {TOP_CAPITALS}", "The first that count as wrong"), rows)


def _gold_rows(bench: Bench, name: str) -> list[list[str]]:
    return [line.split("\t") for line in (bench.data / f"bench/gold/{name}.tsv").read_text("utf-8").splitlines()]


def _pairs_file(bench: Bench, pairs: Mapping[str, Sequence[Sequence[str]]]) -> Path:
    rows = ((relation, *pair) for relation, own in pairs.items() for pair in own)
    save_table(path := bench.scratch / "pairs.tsv", ("relation", "first", "second"), rows)
    return path


def _news_bootstrap(bench: Bench) -> tuple[object, ...]:
    pairs = {label: [pair.split("/") for pair in re.split(r";\s+", text)] for label, text in SEEDS["reuters"].items()}
    return "relations", "bootstrap", bench.index("reuters"), "--pairs", _pairs_file(bench, pairs)


def news_pairs(bench: Bench) -> Iterator[Table]:
    """Chief executives and acquisitions. It leaves a sample of each list in the work folder, to be judged."""
    rows, model = [], bench.scratch / "model"
    for kind, source in (("tagger", full_tagger(bench)), ("lists", open_run(bench, "reuters"))):
        run_command(*_news_bootstrap(bench), f"--{kind}", source, "--top", TOP_NEWS, "-o", model)
        for label, own in fstpattern.RelationModel.load(model).pair_lists.items():
            drawn = sorted(random.Random(0).sample(list(enumerate(own.pairs, 1)), SAMPLE), key=lambda each: each[0])
            sample = ((rank, pair.first, pair.second, " ".join(pair.evidence[0].text.split())) for rank, pair in drawn)
            save_table(bench.work / f"{label}.{kind}.sample.tsv", ("rank", "first", "second", "evidence"), sample)
            best = "; ".join(f"{pair.first}, {pair.second}" for pair in own.pairs[:3])
            rows.append((f"`--{kind}`", label, len(own.pairs), best))
    yield Table(("Names from", "Relation", "Pairs", "The best three"), rows)


def pairs_speed(bench: Bench) -> Iterator[Table]:
    """A bootstrap from an index and lists, beside `expand` from raw text."""
    commands = {
        "`expand`, eight classes from raw text": (
            ("expand", bench.text("reuters"), "--seeds", task_seeds(bench, "reuters"))
        ),
        "`relations bootstrap`, two relations from an index and lists": (
            (*_news_bootstrap(bench), "--lists", open_run(bench, "reuters"))
        ),
    }
    costs = commands_in_turns(bench.scratch / "output", *commands.values())
    rows = [
        (title, f"{cost.seconds:.1f}", cost.peak_megabytes, f"{cost.seconds / costs[0].seconds:.2f}")
        for title, cost in zip(commands, costs, strict=True)
    ]
    yield Table(("Work", "Seconds", "Peak MB", "Times as long"), rows)


def unlabelled_relations(bench: Bench) -> Iterator[Table]:
    """The CoNLL04 test set, from ten pairs and a few written patterns for each relation."""
    train, test = fstpattern.read_sentences(conll04_training(bench)), conll04(bench, "test")
    bare, patterns = bare_tokens(train, bench.scratch / "bare.conll"), HERE / "conll04.patterns"
    pairs, gold = _pairs_file(bench, _commonest_pairs(train)), fstpattern.read_sentences(test)
    rows = [("The written patterns alone", percent(score_relations(gold, _matched_by(patterns, gold)).micro.f1), None)]
    for title, options in (
        ("Bootstrap from pairs and patterns", ("--pairs", pairs, "--patterns", patterns)),
        ("From pairs", ("--pairs", pairs)),
        ("From patterns, with the schema for their directions", ("--patterns", patterns, "--schema", "conll04")),
    ):
        model, predicted, scores = bench.scratch / "model", bench.scratch / "predicted.json", []
        run_command("relations", "bootstrap", bare, "--tagger", conll04_tagger(bench), *options, "-o", model)
        for flags in (("--keep-types",), ()):
            run_command("relations", "predict", model, test, *flags, "-o", predicted)
            scores.append(percent(fstpattern.score(test, predicted).relations.micro.f1))
        rows.append((title, *scores))
    yield Table(("Strict relation F1", "Gold entities", "Gold spans alone"), rows)


def _commonest_pairs(sentences: Sequence[Sentence]) -> dict[str, list[tuple[str, ...]]]:
    """Ten of each relation, as a reader of the text would pick them."""
    counts: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for each in sentences:
        names = [" ".join(each.tokens[entity.start : entity.end]) for entity in each.entities]
        for relation in each.relations:
            counts[relation.label][names[relation.head], names[relation.tail]] += 1
    return {label: [pair for pair, _ in own.most_common(10)] for label, own in counts.items()}


def _matched_by(patterns: Path, sentences: list[Sentence]) -> list[Sentence]:
    """Each match of a written pattern between gold entities is a relation."""
    schema, entities = fstpattern.load_schema("conll04"), [entity for each in sentences for entity in each.entities]
    types = np.eye(len(schema.entities))[[schema.entity_number(entity.label) for entity in entities]]
    numbers = np.arange(len(entities))
    harvest = Harvest(Packed.of(sentences), schema.entities, types, list(map(str, numbers)), numbers, numbers)
    masked, names, found = Masked(harvest), Names(harvest), defaultdict(set)
    for request in requests({}, [load_patterns(patterns)], schema):
        relation, written = relation_of(request, (), schema.entities)
        places = Places(relation, masked, names)
        matched = Matcher(places, written, set(), set()).match([[] for _ in places.views]).place
        for head, tail in zip(places.heads[matched].tolist(), places.tails[matched].tolist(), strict=True):
            first = harvest.first_mentions.item(home := harvest.sentence.item(head))
            found[home].add(Relation(head - first, tail - first, relation.name))
    return [replace(each, relations=sorted(found[number])) for number, each in enumerate(sentences)]
