"""How quickly the lists grow."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import fstpattern
from benchmarks.bench import Bench
from benchmarks.measuring import commands_in_turns, seconds_of
from benchmarks.page import Table
from benchmarks.tasks import Scorer, seeds_of
from benchmarks.word2vec import train_word2vec


def lists_speed(bench: Bench) -> Iterator[Table]:
    """`expand` on reuters, beside training word2vec."""
    seeds, index = seeds_of(Scorer(bench).task("reuters")), bench.index("reuters")
    training = train_word2vec(bench, "reuters")  # It also uses the index in this process, ahead of the live calls.

    commands = [("expand", text, "--seeds", bench.seeds_file(seeds)) for text in (bench.text("reuters"), index)]
    from_text, from_index = commands_in_turns(bench.scratch / "run", *commands, repeats=5)
    (published,) = commands_in_turns(bench.scratch / "run", (*commands[0], "--method", "paper"), repeats=1)
    live = {label: seconds_of(partial(fstpattern.expand, index, {label: names})) for label, names in seeds.items()}
    slowest = max(live, key=live.__getitem__)
    costs = {
        "Training word2vec": (training, None),
        "All eight classes, from raw text": from_text[:2],
        "All eight, from an index": from_index[:2],
        "One new class, the median of the eight": (median(live.values()), None),
        f"The slowest, {slowest}": (live[slowest], None),
        "`--method paper`, all eight from raw text": published[:2],
    }
    rows = [(work, f"{seconds:.2f}", peak, round(training / seconds)) for work, (seconds, peak) in costs.items()]
    yield Table(("Work", "Seconds", "Peak MB", "Times as fast"), rows)
