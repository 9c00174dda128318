"""Open pages in the Chromium on PATH."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

AWKWARD = [
    "</script><b>",
    "<!--<script>",
    "say \"hi\" & 'bye' &amp; \\u0041",
    "line\u2028break",
    "__proto__",
    "{{ 7 * 7 }} $&",
    "=1+1",
    "'-quoted",
    "القاهرة",
    "東京 𠮷 🙂",
]
_MISSING = "The pages are not tested, since no chromium is on PATH. On Debian: apt-get install chromium"
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def find_chromium():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


def skip_module_without_chromium():
    if not (find_chromium() or os.environ.get("FSTPATTERN_NEEDS_BROWSER")):
        pytest.skip(_MISSING, allow_module_level=True)


@contextmanager
def chromium():
    program = find_chromium() or pytest.fail(_MISSING)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


@contextmanager
def visits(browser):
    """Yield a function that opens a file. Afterwards no page may have logged an error or asked for anything."""
    context, opened, troubles = browser.new_context(offline=True), set(), []
    context.set_default_timeout(30_000)
    context.on("console", lambda message: troubles.append(message.text))
    context.on("weberror", lambda event: troubles.append(event.error.stack))
    context.on("request", lambda request: request.url in opened or troubles.append(request.url))

    def visit(path, width=1400, before=""):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.add_init_script(before)
        opened.add(path.as_uri())
        page.goto(path.as_uri())
        return page

    try:
        yield visit
    finally:
        context.close()
    assert not troubles


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def search(page, text):
    press(page, "/ Backspace")
    page.keyboard.insert_text(text)
    press(page, "Enter")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def heading(page):
    return page.locator("#detail h2").text_content()


def row_count(page):
    return int(page.get_by_role("grid").get_attribute("aria-rowcount")) - 1


def has_focus(locator):
    return locator.evaluate("element => element === document.activeElement")


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def overlapping(page, selector):
    """How many pairs of these elements cover each other."""
    boxes = page.locator(selector).evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")
    return sum(
        a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]
        for place, a in enumerate(boxes)
        for b in boxes[:place]
    )
