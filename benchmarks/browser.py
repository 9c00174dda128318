"""How quick the largest reports are, in headless Chromium."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import fstpattern
from benchmarks.bench import Bench
from benchmarks.extract import NEWS_GRAPH, news_extraction
from benchmarks.page import Table
from benchmarks.tasks import task_run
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


def reports(bench: Bench) -> Iterator[Table]:
    """A run's report with 50,000 names, and a graph's with 50,000 edges."""
    run = fstpattern.load(task_run(bench, "reuters"))
    names = islice(cycle([name for each in run.values() for name in each.names]), NAMES)
    distinct = [replace(name, name=f"{name.name} {number}") for number, name in enumerate(names)]
    pages = bench.scratch / "report.html", bench.made(NEWS_GRAPH, *news_extraction(bench)) / "report.html"
    write_run_page(pages[0], [replace(next(iter(run.values())), names=distinct)], run.settings)
    times = list(map(_milliseconds, pages))
    rows = [("file", *(f"{page.stat().st_size / 1e6:.0f} MB" for page in pages))]
    rows += [(step, *(f"{own[step]:,.0f} ms" for own in times)) for step in times[0]]
    yield Table(("Step", f"{NAMES:,} names", "The graph of reuters"), rows)


def _milliseconds(path: Path) -> dict[str, float]:
    from playwright.sync_api import sync_playwright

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
    return {step: median(own) for step, own in times.items()}
