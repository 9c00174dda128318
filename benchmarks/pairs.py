"""The relation bootstrap: capitals on Wikipedia, two relations on Reuters, CoNLL04 without labels, and speed."""

import json
import random
import re
import statistics
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

import fstpattern
from benchmarks.extract import conll04, conll04_tagger
from benchmarks.harness import run_command
from benchmarks.tagger import Bench, run_parts
from benchmarks.tasks import names_in, own_data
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

HERE = Path(__file__).parent
SEEDS = own_data("pairs.toml")
TOP_CAPITALS, TOP_NEWS, SAMPLE, REPEATS = 50, 500, 100, 3
ONE_CAPITAL = """entities = ["country", "city"]
[relations.capital]
arguments = [["country", "city"]]
tails_per_head = 1
"""


def rows_of(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


def table(bench: Bench, name: str, header: tuple[str, ...], rows: dict[str, list[tuple[str, ...]]]) -> Path:
    save_table(path := bench.work / name, header, ((label, *row) for label, own in rows.items() for row in own))
    return path


def pairs_file(bench: Bench, name: str, pairs: dict[str, list[tuple[str, ...]]]) -> Path:
    return table(bench, f"{name}.pairs.tsv", ("relation", "first", "second"), pairs)


def capitals(bench: Bench) -> None:
    """The lists grow from the same ten pairs. A country may go by any name that its gold list gives it."""
    gold = rows_of(bench.data / "bench/gold/country_capitals.tsv")
    aliases = {row[0]: row for row in rows_of(bench.data / "bench/gold/countries_and_territories.tsv")}
    right = {
        (spelling_key(name), spelling_key(city)) for country, city in gold for name in aliases.get(country, [country])
    }
    seeds, index = [tuple(row) for row in gold if row[0] in SEEDS["capitals"]], bench.index("wikipedia")
    names = {"country": [pair[:1] for pair in seeds], "city": [pair[1:] for pair in seeds]}
    lists = bench.made(
        "capitals.run", "expand", index, "--seeds", table(bench, "capitals.tsv", ("class", "name"), names)
    )
    (schema := bench.work / "capital.schema").write_text(ONE_CAPITAL)
    (both_ways := bench.work / "one-to-one.schema").write_text(f"{ONE_CAPITAL}heads_per_tail = 1\n")
    for title, relation, options in (
        ("One capital a country, and one country a capital", "capital", ("--schema", both_ways)),
        ("One capital a country", "capital", ("--schema", schema)),
        ("No schema", "capital", ()),
        ("No schema, and a name that is no hint", "r", ()),
    ):
        pairs, model = pairs_file(bench, "capitals", {relation: seeds}), bench.work / "capitals.model"
        run_command(
            "relations",
            "bootstrap",
            index,
            "--lists",
            lists,
            "--pairs",
            pairs,
            *options,
            "--top",
            TOP_CAPITALS,
            "-o",
            model,
        )
        found = [row[:2] for row in rows_of(model / f"pairs/{relation}.tsv")[1:]]
        wrong = [pair for pair in found if tuple(map(spelling_key, pair)) not in right]
        print(f"{title}: {(len(found) - len(wrong)) / TOP_CAPITALS:.2f}. Wrong: {wrong}")


def news_inputs(bench: Bench) -> tuple[Path, Path]:
    """The pairs, and lists of people and organisations."""
    pairs = {
        label: [tuple(pair.split("/")) for pair in re.split(r";\s+", text)] for label, text in SEEDS["reuters"].items()
    }
    classes = own_data("open_classes.toml")["reuters"]
    names = {label: list(zip(names_in(text))) for label, text in classes.items()}
    seeds = table(bench, "open.tsv", ("class", "name"), names)
    return pairs_file(bench, "news", pairs), bench.made("open.run", "expand", bench.index("reuters"), "--seeds", seeds)


def news(bench: Bench) -> None:
    """Writes a random sample of each top list, for someone to judge."""
    pairs, lists = news_inputs(bench)
    for kind, source in (("tagger", bench.full_model("full.tagger", bench.train)), ("lists", lists)):
        model = bench.work / f"news.{kind}.model"
        options = f"--{kind}", source, "--pairs", pairs, "--top", TOP_NEWS, "-o", model
        cost = run_command("relations", "bootstrap", bench.index("reuters"), *options)
        print(f"With the {kind}: {cost.seconds:.0f} s and {cost.peak_megabytes:,.0f} MB")
        for label, own in fstpattern.RelationModel.load(model).pair_lists.items():
            drawn = sorted(random.Random(0).sample(list(enumerate(own.pairs, 1)), SAMPLE), key=lambda each: each[0])
            rows = ((rank, pair.first, pair.second, " ".join(pair.evidence[0].text.split())) for rank, pair in drawn)
            save_table(
                sample := bench.work / f"{label}.{kind}.sample.tsv", ("rank", "first", "second", "evidence"), rows
            )
            print(f"  {sample}")


def no_labels(bench: Bench) -> None:
    """The pairs are the ten commonest of each relation in the training text, as a reader of it would pick them."""
    train, test = fstpattern.read_sentences([conll04(bench, "train"), conll04(bench, "dev")]), conll04(bench, "test")
    counts: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for each in train:
        for relation in each.relations:
            counts[relation.label][
                tuple(" ".join(each.tokens[slice(*each.entities[n][:2])]) for n in relation[:2])
            ] += 1
    pairs = pairs_file(
        bench, "conll04", {label: [pair for pair, _ in own.most_common(10)] for label, own in counts.items()}
    )
    (bare := bench.work / "conll04.train.conll").write_text(
        "".join("\n".join(each.tokens) + "\n\n" for each in train), "utf-8"
    )
    patterns, gold = HERE / "conll04.patterns", fstpattern.read_sentences(test)
    print(f"The written patterns alone: {100 * score_relations(gold, matched_by(patterns, gold)).micro.f1:.1f}")
    for title, options in (
        ("Pairs and patterns", ("--pairs", pairs, "--patterns", patterns)),
        ("Pairs", ("--pairs", pairs)),
        ("Patterns, and the schema for their directions", ("--patterns", patterns, "--schema", "conll04")),
    ):
        model, predicted, scores = bench.work / "conll04.bootstrap", bench.work / "conll04.predicted.json", []
        run_command("relations", "bootstrap", bare, "--tagger", conll04_tagger(bench), *options, "-o", model)
        for flags in (("--keep-types",), ()):
            run_command("relations", "predict", model, test, *flags, "-o", predicted)
            scores.append(100 * fstpattern.score(test, predicted).relations.micro.f1)
        print("{}: {:.1f} with gold entities, {:.1f} with gold spans alone".format(title, *scores))


def matched_by(patterns: Path, sentences: list[Sentence]) -> list[Sentence]:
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


def speed(bench: Bench) -> None:
    """The two commands take turns, and each figure is a median."""
    (pairs, lists), work = news_inputs(bench), bench.work
    task = json.loads((bench.data / "bench/reuters.json").read_bytes())["classes"]
    seeds = table(
        bench, "reuters.tsv", ("class", "name"), {label: list(zip(own["seeds"])) for label, own in task.items()}
    )
    commands = (
        ("expand", bench.text("reuters"), "--seeds", seeds, "-o", work / "timed.run"),
        (
            "relations",
            "bootstrap",
            bench.index("reuters"),
            "--lists",
            lists,
            "--pairs",
            pairs,
            "-o",
            work / "timed.model",
        ),
    )
    turns = [[run_command(*command) for command in commands] for _ in range(REPEATS)]
    (expand, _), (ours, peak) = (map(statistics.median, zip(*costs, strict=True)) for costs in zip(*turns, strict=True))
    print(f"expand from raw text {expand:.1f} s; ours {ours:.1f} s ({ours / expand:.2f} times) and {peak:,.0f} MB")


if __name__ == "__main__":
    run_parts(__doc__, {"capitals": capitals, "news": news, "no-labels": no_labels, "speed": speed})
