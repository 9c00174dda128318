"""What a review is worth: the gold lists judge the top of each list, and the run grows again with their answers."""

import random
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import arguments
from benchmarks.tasks import TASKS, Bench, Class, Lists, lists_of, print_row, seeds_of
from fstpattern.storage.tables import write_table

REVIEWED = 30


def simulate(bench: Bench, corpus: str, classes: Mapping[str, Class]) -> dict[str, tuple[int, int, float, float]]:
    """For each class with gold names left: the names accepted, the depth, and average precision before and after."""
    before = lists_of(bench.grow(corpus, seeds_of(classes)))
    reviewed = {label: names[:REVIEWED] for label, names in before.items()}
    accepted = {
        label: [name for name in reviewed[label] if bench.key(name) in classes[label].gold] for label in classes
    }
    table = bench.scratch / "decisions.tsv"
    with table.open("w", encoding="utf-8", newline="") as file:
        rows = [(label, seed, "seed") for label, each in classes.items() for seed in each.seeds]
        for label, names in reviewed.items():
            rows += [(label, name, "accept" if name in accepted[label] else "reject") for name in names]
        write_table(file, ["class", "name", "decision"], rows)
    after = lists_of(bench.grow(corpus, table))

    left = {label: _left_of(bench, each, accepted[label]) for label, each in classes.items()}
    left = {label: each for label, each in left.items() if each.depth > 0}
    first, second = (bench.precisions(_without(bench, lists, reviewed), left) for lists in (before, after))
    return {label: (len(accepted[label]), each.depth, first[label], second[label]) for label, each in left.items()}


def _left_of(bench: Bench, task: Class, accepted: Sequence[str]) -> Class:
    """The scorer skips every alias of a seed, so the accepted names join the seeds. The depth loses what they found."""

    def entities(names: Sequence[str]) -> set[str]:
        return {entity for name in names for entity in task.gold.get(bench.key(name), ())}

    return Class([*task.seeds, *accepted], task.depth - len(entities(accepted) - entities(task.seeds)), task.gold)


def _without(bench: Bench, lists: Lists, reviewed: Lists) -> Lists:
    gone = {label: set(map(bench.key, names)) for label, names in reviewed.items()}
    return {label: [name for name in names if bench.key(name) not in gone[label]] for label, names in lists.items()}


def with_other_seeds(bench: Bench, corpus: str, draw: int) -> dict[str, Class]:
    """The classes that outlast a review, with ten of the right names in their lists for seeds."""
    classes, generator = bench.task(corpus), random.Random(draw)
    lists, drawn = lists_of(bench.grow(corpus, seeds_of(classes))), {}
    for label, each in classes.items():
        if each.depth > REVIEWED:
            right = [name for name in lists[label][: 2 * each.depth] if bench.key(name) in each.gold]
            drawn[label] = each._replace(seeds=generator.sample(right, 10))
    return drawn


def _means(results: Mapping[str, Sequence[float]]) -> list[float]:
    return [statistics.mean(cells[column] for cells in results.values()) for column in (2, 3)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=["reuters"])
    parser.add_argument("--draws", type=int, default=0, help="repeat with this many sets of other seeds")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        bench = Bench(options.data, Path(scratch))
        for corpus in options.tasks:
            print_row(corpus, "Accepted", "Depth", "Before", "After")
            results = simulate(bench, corpus, bench.task(corpus))
            for label, cells in results.items():
                print_row(label, *cells)
            print_row("Mean", "", "", *_means(results))
            for draw in range(1, options.draws + 1):
                results = simulate(bench, corpus, with_other_seeds(bench, corpus, draw))
                print_row(f"Other seeds {draw}", "", "", *_means(results))


if __name__ == "__main__":
    main()
