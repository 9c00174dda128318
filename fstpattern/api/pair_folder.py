"""What a bootstrap found, in its model's folder. The tables are for reading: the model does not look at them again."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from er.frames import stacked
from er.schema import Schema
from fstpattern.api.packing import fields_of, pack_automata, unpack_automata
from fstpattern.automata.export import write_fst
from fstpattern.graph.pairs.results import TABLES, Pair, PairList, PairLists, numbered_together
from fstpattern.graph.results import Edge, Evidence, Node
from fstpattern.lists.results import Pattern
from fstpattern.report.graph_page import write_graph_page
from fstpattern.storage.filenames import file_stems
from fstpattern.storage.manifest import Manifest
from fstpattern.storage.records import require
from fstpattern.storage.tables import save_table

_LEARNED = "learned/pairs.json"
_Packed = tuple[str, list[Pair], list[Pattern], list[Pair], Any]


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
    with manifest.reading():
        stored = manifest.read_json(_LEARNED, list[_Packed]) if _LEARNED in manifest.checksums else []
        lists = [
            PairList(label, pairs, patterns, seeds, unpack_automata(label, automata))
            for label, pairs, patterns, seeds, automata in stored
        ]
        for own in lists:
            require(own.label.encode(), *(pair.evidence and pair.patterns for pair in own.pairs))
            require(*(_is_whole(each) for pair in (*own.pairs, *own.seeds) for each in pair.evidence))
        return numbered_together(lists)


def _is_whole(evidence: Evidence) -> bool:
    spans = range(len(evidence.spans))
    return all(each.head in spans and each.tail in spans for each in (evidence.relation, *evidence.relations))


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
