"""How quickly text is indexed."""

import os
import shutil
from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.measuring import bytes_in, commands_in_turns, run_command, seconds_of
from benchmarks.page import Table

TINY_FILES = 200_000


def indexing(bench: Bench) -> Iterator[Table]:
    """`index` on reuters, beside spaCy's blank tokenizer."""
    import spacy

    text, tokenizer = bench.text("reuters"), spacy.blank("en").tokenizer

    def tokenize() -> None:
        for path in bench.files("reuters"):
            with path.open(encoding="utf-8") as lines:
                sum(map(len, tokenizer.pipe(lines)))

    peer, size = seconds_of(tokenize), bytes_in(text) / 1e6
    usual, on_one = commands_in_turns(bench.scratch / "index", ("index", text), ("index", text, "--jobs", 1))
    costs = {'`spacy.blank("en").tokenizer`': (peer, None), "`index`": usual[:2], "`index --jobs 1`": on_one[:2]}
    rows = [(work, f"{s:.2f}", f"{size / s:.1f}", peak, f"{peer / s:.1f}") for work, (s, peak) in costs.items()]
    yield Table(("Work", "Seconds", "MB/s", "Peak MB", "Times as fast"), rows)


def file_sizes(bench: Bench) -> Iterator[Table]:
    """`index` on the same text in files of other sizes, and with one more file."""
    files, index = bench.files("reuters"), bench.scratch / "index"
    text = "".join(path.read_text("utf-8") for path in files)
    (one_file := bench.scratch / "file.txt").write_text(text, "utf-8")
    (one_line := bench.scratch / "line.txt").write_text(text.replace("\n", " "), "utf-8")
    for number in range(TINY_FILES):
        (folder := bench.scratch / f"tiny/{number // 1000:03d}").mkdir(parents=True, exist_ok=True)
        part = text[number * len(text) // TINY_FILES : (number + 1) * len(text) // TINY_FILES]
        (folder / f"{number:06d}.txt").write_text(part, "utf-8")
    os.sync()  # Or writing the text would count towards indexing it.

    inputs = {"One file": [one_file], "One line": [one_line], f"{TINY_FILES:,} files": [bench.scratch / "tiny"]}
    inputs["Its own eight files"] = files
    costs = commands_in_turns(index, *(("index", *paths) for paths in inputs.values()))
    rows = [
        (title, f"{cost.seconds:.1f}", round(one_file.stat().st_size / cost.seconds / 1e6), cost.own_megabytes)
        for title, cost in zip(inputs, costs, strict=True)
    ]
    added = shutil.copy(files[0], bench.scratch / "added.txt")
    for title in ("A ninth file, added to the index of the eight", "Nothing new"):
        cost = run_command("index", *files, added, "-o", index)
        rows.append((title, f"{cost.seconds:.1f}", None, cost.own_megabytes))
    yield Table(("Text", "Seconds", "MB/s", "Own MB"), rows)
