"""What a bootstrap found, in its model's folder. The tables are for reading: the model does not look at them again."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from er.frames import stacked
from er.schema import Schema
from fstpattern.api.packing import fields_of, pack_automata, unpack_automata
from fstpattern.automata.export import write_fst
from fstpattern.formats.document import Relation, Span
from fstpattern.graph.pairs.results import TABLES, Pair, PairList, PairLists, numbered_together
from fstpattern.graph.results import Edge, Evidence, Node
from fstpattern.lists.results import Pattern
from fstpattern.report.graph_page import write_graph_page
from fstpattern.storage.filenames import file_stems
from fstpattern.storage.manifest import Manifest
from fstpattern.storage.tables import save_table

_LEARNED = "learned/pairs.json"


def write_pair_lists(folder: Path, lists: PairLists, schema: Schema) -> None:
    for part in ("pairs", "patterns", "automata", "learned"):
        (folder / part).mkdir()
    for label, stem in file_stems(lists).items():
        for table in ("pairs", "patterns"):
            save_table(folder / f"{table}/{stem}.tsv", *TABLES[table](lists[label]))
        write_fst(lists[label].fst, folder / f"automata/{stem}.fst")
    save_table(
        folder / "seeds.tsv", *stacked("relation", {label: TABLES["seeds"](own) for label, own in lists.items()})
    )
    packed = [(own.label, own.pairs, own.patterns, own.seeds, pack_automata(own.automata)) for own in lists.values()]
    (folder / _LEARNED).write_text(json.dumps(packed, default=fields_of, check_circular=False), "ascii")
    write_graph_page(folder / "report.html", *_as_graph(lists), schema.symmetric)


def read_pair_lists(manifest: Manifest) -> PairLists:
    """A model that was trained on labels has none."""
    stored = json.loads(manifest.verified(_LEARNED).read_bytes()) if _LEARNED in manifest.checksums else []
    return numbered_together(
        [
            PairList(
                label,
                _pairs(pairs),
                [Pattern(*row) for row in patterns],
                _pairs(seeds),
                unpack_automata(label, automata),
            )
            for label, pairs, patterns, seeds, automata in stored
        ]
    )


def _pairs(rows: Sequence[Any]) -> list[Pair]:
    return [
        Pair(first, second, score, count, patterns, [_evidence(*each) for each in evidence], problem)
        for first, second, score, count, patterns, evidence, problem in rows
    ]


def _evidence(document: str | int, start: int, text: str, spans: Any, relations: Any, relation: Any) -> Evidence:
    return Evidence(
        document,
        start,
        text,
        [Span(*each) for each in spans],
        [Relation(*each) for each in relations],
        Relation(*relation),
    )


def _as_graph(lists: PairLists) -> tuple[list[Node], list[Edge]]:
    """A node's count is that of its pairs' places."""
    found = [
        (label, pair, pair.evidence[0])
        for label, own in lists.items()
        for pair in (*own.seeds, *own.pairs)
        if pair.evidence
    ]
    ends = [
        ((pair.first, best.spans[best.relation.head].label), (pair.second, best.spans[best.relation.tail].label))
        for _, pair, best in found
    ]
    counts: Counter[tuple[str, str]] = Counter()
    for (_, pair, _), own in zip(found, ends, strict=True):
        counts.update(dict.fromkeys(own, pair.count))
    nodes = {end: Node(number, *end, count, ()) for number, (end, count) in enumerate(counts.most_common())}
    edges = [
        Edge(nodes[head], label, nodes[tail], pair.count, pair.score, pair.evidence)
        for (label, pair, _), (head, tail) in zip(found, ends, strict=True)
    ]
    return list(nodes.values()), sorted(edges, key=lambda edge: -edge.confidence)
