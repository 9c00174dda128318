"""Time a page in headless Chromium: python -m benchmarks.pages PAGE.html

Given a run's folder instead, it first makes a page of one class with 50,000 names, by repeating the run's own.
"""

import shutil
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

import fstpattern
from fstpattern.report.run_page import write_run_page

NAMES, REPEATS = 50_000, 5
PAINTED = "await new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
TYPE = "field.value = {!r}; field.dispatchEvent(new Event('input'))"
STEPS = {
    "first search": TYPE.format("an"),
    "next search": TYPE.format("ant"),
    "clear the search": TYPE.format(""),
    "sort by name": "grid.querySelector('[role=columnheader]:not(.numeric) button').click()",
    "sort by a number": "[...grid.querySelectorAll('.numeric button')].at(-1).click()",
    "scroll to the middle": "grid.scrollTo(0, grid.scrollHeight / 2)",
    "choose the last row": "grid.dispatchEvent(new KeyboardEvent('keydown', {key: 'End'}))",
}


def large_page(folder: Path, path: Path) -> Path:
    run = fstpattern.load(folder)
    names = islice(cycle([name for each in run.values() for name in each.names]), NAMES)
    distinct = [replace(name, name=f"{name.name} {number}") for number, name in enumerate(names)]
    start = time.perf_counter()
    write_run_page(path, [replace(next(iter(run.values())), names=distinct)], run.settings)
    print(f"write: {time.perf_counter() - start:.2f} s")
    return path


def measure(path: Path) -> None:
    times: dict[str, list[float]] = {step: [] for step in ("load", *STEPS)}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for _ in range(REPEATS):
            page = browser.new_page(viewport={"width": 1440, "height": 860}, offline=True)
            page.goto(path.resolve().as_uri())
            times["load"].append(page.evaluate(f"async () => {{ {PAINTED}; return performance.now() }}"))
            for step, code in STEPS.items():
                find = "const [field, grid] = ['input', '[role=grid]'].map(each => document.querySelector(each))"
                timed = f"const start = performance.now(); {code}; {PAINTED}; return performance.now() - start"
                times[step].append(page.evaluate(f"async () => {{ {find}; {timed} }}"))
            page.close()
    print(f"size: {path.stat().st_size / 1e6:.1f} MB")
    for step, own in times.items():
        print(f"{step}: {statistics.median(own):.0f} ms")


if __name__ == "__main__":
    given = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        measure(large_page(given, Path(scratch) / "report.html") if given.is_dir() else given)
