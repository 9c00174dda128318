import io
import math
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import fstpattern
from fstpattern import Automaton, Example, Grounds, Name, NameList, Pattern, SeedReport
from fstpattern.automata.arcs import Arc, Listing
from fstpattern.automata.pruning import arc_posteriors
from fstpattern.automata.symbols import symbol_table
from fstpattern.cli.commands import app
from fstpattern.report.run_page import write_run_page
from fstpattern.storage.tables import write_table
from tests import browser
from tests.browser import AWKWARD, fits_the_window, has_focus, heading, overlapping, press, row_count, search, texts
from tests.conftest import CAPITALISED, FIXTURES, NEWS, SEEDS, names_of

browser.skip_module_without_chromium()

NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('forbidden') }})"


@pytest.fixture(scope="module")
def chromium():
    with browser.chromium() as started:
        yield started


@pytest.fixture
def visit(chromium):
    with browser.visits(chromium) as visit:
        yield visit


@pytest.fixture(scope="module")
def learned():
    return fstpattern.expand(NEWS, SEEDS)


@pytest.fixture
def folder(learned, tmp_path):
    learned.save(tmp_path / "run")
    return tmp_path / "run"


@pytest.fixture
def page_of(tmp_path):
    def write(*lists, name="page.html", **settings):
        write_run_page(tmp_path / name, lists, settings)
        return tmp_path / name

    return write


def seed(name, count=1, ambiguous_with=(), closest=""):
    return SeedReport(name, count, [name], ambiguous_with, closest, None)


def a_list(label="city", names=("Rome", "Oslo"), seeds=(), **more):
    listed = [Name(name, 1 - place / (len(names) + 1), place, {}, []) for place, name in enumerate(names)]
    return replace(NameList(label, listed, [], list(seeds) or [seed("Lima")], {}, CAPITALISED), **more)


def automaton_of(arcs, finals):
    states = 1 + max(max(arc[:2]) for arc in arcs)
    weights = [0.0 if state in finals else math.inf for state in range(states)]
    listing = Listing(0, [Arc(source, target, word, word, weight) for source, target, word, weight in arcs], weights)
    return {"trigger": Automaton("city", "trigger", listing)}


def download(page, folder):
    with page.expect_download() as started:
        press(page, "d")
    assert started.value.suggested_filename == "decisions.tsv"
    started.value.save_as(folder / "decisions.tsv")
    press(page, "Escape")
    return folder / "decisions.tsv"


def as_table(header, rows):
    write_table(text := io.StringIO(), header, rows)
    return text.getvalue().encode()


def expand_by_command(seeds, folder):
    result = CliRunner().invoke(app, ["expand", str(NEWS), "--seeds", str(seeds), "-o", str(folder)])
    assert result.exit_code == 0, result.exception
    return fstpattern.load(folder)


def test_a_click_shows_a_names_evidence_and_leads_to_its_pattern_and_back(visit, learned, folder):
    page, name = visit(folder / "report.html"), learned["country"].names[1]
    page.get_by_role("tab", name="country").click()
    assert texts(page, ".row .name") == names_of(learned["country"])
    page.get_by_role("gridcell", name=name.name).click()
    assert texts(page, "blockquote") == [example.sentence for example in name.examples]
    assert texts(page, "blockquote mark") == [example.text for example in name.examples]
    first = name.examples[0]
    assert f"{first.document}, characters {first.start}–{first.end}" in texts(page, "figcaption")[0]
    assert ", ".join(name.grounds.nearest_seeds) in texts(page, ".grounds dd")
    assert texts(page, ".short .pattern") == list(name.patterns)[:12]
    page.locator(".short button").first.click()
    assert heading(page) == next(iter(name.patterns))
    page.locator(".short").get_by_role("button", name=name.name).click()
    assert heading(page) == name.name


@pytest.mark.filterwarnings("ignore:What you gave overrules")
def test_a_round_of_reject_download_and_expand_and_then_a_change_of_mind(visit, folder, tmp_path):
    page = visit(folder / "report.html")
    page.get_by_role("tab", name="drug").click()
    page.get_by_role("row", name="enough").get_by_role("button", name="Reject").click()
    page.get_by_role("row", name="warfarin").get_by_role("button", name="Accept").click()
    assert texts(page, ".command")[0] == "fstpattern expand TEXT --seeds decisions.tsv -o RUN"
    again = expand_by_command(download(page, tmp_path), folder)
    assert "enough" not in names_of(again["drug"])
    assert (again["drug"].accepted, again["drug"].rejected) == ({"warfarin"}, {"enough"})
    assert [each.name for each in again["city"].seeds] == ["Paris", "Osaka", "Lima"]

    page.reload()
    press(page, "] ]")
    assert (texts(page, ".row.accept .name"), texts(page, ".row.reject .name")) == (["warfarin"], ["enough"])
    press(page, "End c")
    again = expand_by_command(download(page, tmp_path), folder)
    assert (again["drug"].accepted, again["drug"].rejected) == ({"warfarin"}, set())


def test_it_works_by_keyboard_alone(visit, page_of):
    names = ["Rome", "Ávila", "Oslo", "Bern"]
    page = visit(page_of(a_list(names=names), a_list("country", ["Chad"])))
    grid = page.get_by_role("grid")
    press(page, "a r a u")
    assert (heading(page), texts(page, "#tally span")) == ("Oslo", [" 1 accepted", " 1 rejected"])
    assert "Oslo" in page.locator(f"#{grid.get_attribute('aria-activedescendant')}").text_content()
    press(page, "Enter Tab Tab Space")
    assert texts(page, ".row.reject .name") == ["Ávila", "Oslo"]
    search(page, "avi")
    assert (texts(page, ".row .name"), has_focus(grid)) == (["Ávila"], True)
    search(page, "")
    press(page, "Tab Tab Enter")
    assert texts(page, "[aria-sort=ascending]") == ["Name"]
    assert texts(page, ".row .name") == ["Ávila", "Bern", "Oslo", "Rome"]
    press(page, "Enter Enter")
    assert texts(page, ".row .name") == names
    press(page, "/ Tab ArrowDown")
    assert texts(page, ".row .name") == ["Bern"]
    press(page, "Shift+Tab Shift+Tab ArrowRight Shift+Tab ArrowDown")
    assert has_focus(page.get_by_role("tab", name="country"))
    assert heading(page) == "Lima"
    press(page, "1")
    assert heading(page) == "Chad"
    press(page, "? a")
    assert page.get_by_role("dialog", name="Keys").is_visible()
    assert not texts(page, ".row.accept")


def test_each_class_keeps_its_place_and_keys_work_on_a_keyboard_for_another_script(visit, page_of):
    page = visit(page_of(a_list(), a_list("country", ["Chad"])))
    press(page, "j ] [")
    page.get_by_role("grid").dispatch_event("keydown", {"key": "ф", "code": "KeyA"})
    assert texts(page, ".row.accept .name") == ["Oslo"]


def test_decisions_outlast_a_reload_and_stay_with_their_run(visit, page_of):
    page = visit(page_of(a_list()))
    press(page, "r")
    page.reload()
    assert texts(page, ".row.reject .name") == ["Rome"]
    assert not texts(visit(page_of(a_list(), name="elsewhere.html")), ".row.reject")
    assert not texts(visit(page_of(a_list(names=["Rome", "Bern"]))), ".row.reject")


def test_it_works_where_the_browser_forbids_storage(visit, page_of, tmp_path):
    page = visit(page_of(a_list()), before=NO_STORAGE)
    press(page, "r")
    assert "city\tRome\treject\n" in download(page, tmp_path).read_text("utf-8")


def test_the_download_keeps_ids_and_takes_back_a_name_as_it_was_typed(visit, page_of, tmp_path):
    earlier = {"accepted": frozenset({"Rome"}), "rejected": frozenset({"Chad"}), "ids": {"Lima": "Q1", "rome": "Q2"}}
    page = visit(page_of(a_list(**earlier, decided={"rome": ["Rome"], "Chad": ["Chad"]}), method="paper", top=5))
    assert "decisions.tsv --method paper --top 5 -o" in texts(page, ".command")[0]
    press(page, "r")
    rows = [("Lima", "seed", "Q1"), ("Rome", "reject", "Q2"), ("Chad", "reject", ""), ("rome", "", "")]
    expected = as_table(["class", "name", "decision", "id"], [("city", *row) for row in rows])
    assert download(page, tmp_path).read_bytes() == expected


def test_any_text_stays_text(visit, page_of, tmp_path):
    def awkward_list(text):
        example = Example(text, 0, 1, text, text, text, f"{text} <ENT>")
        name = Name(text, 0.5, 1, {example.pattern: 1}, [example], text, Grounds([text], {text: 1}, {text: 2}))
        automata = {text: automaton_of([(0, 1, text, 0), (1, 2, "<ENT>", 0)], [2])["trigger"]}
        seeds = [seed(f"{text}s", 0, [text], text)]
        return NameList(text, [name], [Pattern(example.pattern, 1)], seeds, automata, CAPITALISED)

    page = visit(page_of(*map(awkward_list, AWKWARD)))
    assert page.title().startswith("</script><b>, <!--<script>")
    assert texts(page, "#classes bdi") == AWKWARD
    for text in AWKWARD:
        assert (heading(page), texts(page, "blockquote")) == (text, [text * 3])
        press(page, "r 2 3")
        assert heading(page) == f"{text} <ENT>"
        press(page, "4")
        assert any(title.startswith(text) for title in texts(page, ".words title"))
        assert not page.locator("main b, nav b").count()
        press(page, "1 ]")
    rows = [row for text in AWKWARD for row in ((text, f"{text}s", "seed"), (text, text, "reject"))]
    assert download(page, tmp_path).read_bytes() == as_table(["class", "name", "decision"], rows)


def test_a_lone_surrogate_does_no_harm(visit, page_of, tmp_path):
    page = visit(page_of(a_list("a\udc80", ["b\\\ud800"])))
    assert page.evaluate("document.querySelector('#detail h2').textContent === 'b\\\\\\ud800'")
    press(page, "a")
    assert "a�\tb\\�\taccept" in download(page, tmp_path).read_text("utf-8")


def test_doubtful_seeds_are_marked_and_an_empty_list_says_so(visit, page_of):
    seeds = [seed("Lima"), seed("Georgia", 3, ["country"]), seed("Olso", 0, closest="Oslo (4 times)")]
    page = visit(page_of(a_list(names=[], seeds=seeds)))
    press(page, "a j Enter")
    assert texts(page, ".nothing") == ["There are none."]
    press(page, "2 End")
    assert texts(page, ".row .badge") == ["ambiguous", "not in the text"]
    assert texts(page, "#detail .notice") == ["It is not in the text. Closest: Oslo (4 times)."]


def test_an_automaton_with_cycles_is_drawn_with_the_posteriors_that_pynini_gives(visit, page_of):
    arcs = [(0, 1, "of", 0.5), (0, 1, "to", 1.5), (1, 1, "the", 2), (1, 2, "and", 1), (2, 1, "or", 1)]
    arcs += [(1, 3, "<ENT>", 0.25), (3, 4, ".", 0), (0, 3, "far", 3)]
    names = a_list(induced=automaton_of(arcs, [4]), patterns=[Pattern("of the <ENT> .", 1), Pattern("of <ENT>", 1)])
    page = visit(page_of(names))
    press(page, "4")
    fst = names.numbered_by(symbol_table(names.words)).automata["trigger"].fst
    words = [fst.input_symbols().find(arc.ilabel) for state in fst.states() for arc in fst.arcs(state)]
    expected = {f"{word}  {share:.0%}" for word, share in zip(words, arc_posteriors(fst), strict=True)}
    assert set("\n".join(texts(page, ".words title")).split("\n")) == expected
    assert (page.locator(".state").count(), overlapping(page, ".words rect, .state")) == (5, 0)
    assert texts(page, ".short .pattern") == ["of the <ENT> ."]


def test_a_large_automaton_shows_its_strongest_whole_paths(visit, page_of):
    arcs = [arc for n in range(2, 502) for arc in ((0, n, f"w{n}", n / 10), (n, 1, "<ENT>", 0))]
    page = visit(page_of(a_list(induced=automaton_of(arcs, [1]))))
    press(page, "4")
    assert sorted(texts(page, ".words text")) == sorted(["<ENT>"] * 16 + [f"w{n}" for n in range(2, 18)])
    assert "968 of 1,000 arcs are hidden" in texts(page, "figcaption")[0]


def test_fifty_thousand_names_stay_virtual(visit, page_of):
    page = visit(page_of(a_list(names=[f"Town {number}" for number in range(50_000)])))
    assert row_count(page) == 50_000
    press(page, "End")
    assert heading(page) == "Town 49999"
    page.get_by_role("grid").evaluate("grid => grid.scrollTo(0, grid.scrollHeight / 2)")
    page.get_by_role("gridcell", name="Town 25005", exact=True).click()
    assert page.get_by_role("row").count() < 60
    page.get_by_role("button", name="Mentions").click()
    assert heading(page) == "Town 49999"
    search(page, "town 4321")
    assert texts(page, ".row .name")[:2] == ["Town 44321", "Town 43219"]


def test_every_view_fits_a_phone(visit, folder):
    page = visit(folder / "report.html", width=340)
    for view in "1234":
        press(page, view)
        assert fits_the_window(page)
        assert page.locator("#detail h2").is_visible()


@pytest.mark.parametrize("stored", sorted(FIXTURES.glob("format-*/**/run.json")), ids=lambda path: path.parts[-3])
def test_a_run_of_an_earlier_format_has_a_page(visit, page_of, stored):
    lists = list(fstpattern.load(stored.parent).values())
    assert texts(visit(page_of(*lists)), ".row .name")[0] == lists[0].names[0].name
