"""Rerun the benchmarks, and write their tables into the docs."""

import argparse
import time
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import fstpattern
from benchmarks import (
    browser,
    documents,
    extract,
    faults,
    growth,
    indexing,
    inference,
    interfaces,
    lists,
    lists_speed,
    machine,
    pairs,
    relations,
    review,
    scale,
    scanning,
    tagger,
    tagger_speed,
)
from benchmarks.bench import Bench
from benchmarks.page import Table, write_tables

Part = Callable[[Bench], Iterable[Table]]

UNTIMED: list[Part] = [
    lists.lists,
    lists.other_classes,
    lists.less_help,
    lists.cut_off,
    review.review,
    lists.ablation,
    lists.open_classes,
    tagger.tagger,
    tagger.curve,
    tagger.other_taggers,
    relations.report_task,
    relations.report_ablation,
    relations.relations,
    extract.extract,
    pairs.capitals,
    pairs.news_pairs,
    pairs.unlabelled_relations,
    scale.four_billion,
    faults.kills,
    faults.boilerplate,
]
TIMED: list[Part] = [
    machine.machine,
    lists_speed.lists_speed,
    indexing.indexing,
    indexing.file_sizes,
    documents.documents,
    scanning.scanning,
    tagger_speed.tagger_speed,
    tagger_speed.training_speed,
    inference.inference_speed,
    extract.extract_speed,
    pairs.pairs_speed,
    interfaces.interfaces,
    browser.reports,
    growth.growth,
    scale.billion,
    scale.cluster,
]
PARTS = {part.__name__.replace("_", "-"): part for part in TIMED + UNTIMED}


def run(part: Part, data: Path, work: Path) -> list[Table]:
    """Print each table as it comes."""
    work.mkdir(parents=True, exist_ok=True)
    tables = []
    with (
        TemporaryDirectory(dir=work) as scratch,
        warnings.catch_warnings(action="ignore", category=fstpattern.InputWarning),
    ):
        for table in part(Bench(data.resolve(), work.resolve(), Path(scratch).resolve())):
            print(table.markdown(), end="\n\n", flush=True)
            tables.append(table)
    return tables


def main() -> None:
    summaries = "\n".join(f"  {name:22}{part.__doc__.splitlines()[0]}" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog=f"parts:\n{summaries}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--data", type=Path, metavar="DIR", required=True, help="holds text/, labelled/ and bench/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help="run just these")
    parser.add_argument("--work", type=Path, metavar="DIR", help="keeps indexes, models and samples for the next run")
    given = parser.parse_args()
    with TemporaryDirectory() as temporary:
        for name in given.only:
            print(f"## {name}, at {time.strftime('%X')}\n", flush=True)
            write_tables(name, run(PARTS[name], given.data, given.work or Path(temporary)))


if __name__ == "__main__":
    main()
