import math
import shutil
from collections import Counter

import pytest
from scipy.stats import binomtest
from typer.testing import CliRunner

import fstpattern
from fstpattern import InputError, Precision
from fstpattern.cli.commands import app
from fstpattern.lists.precision import random_order
from tests.conftest import names_of
from tests.planted import invented
from tests.test_decisions import table, verdicts

NAMES = invented(43, seed=5)
TEXT = [f"Exports to {name} rose." for name in NAMES]


@pytest.fixture
def folder(tmp_path):
    fstpattern.expand(TEXT, {"land": NAMES[:3]}, method="paper").save(tmp_path / "run")
    return tmp_path / "run"


def sitting(folder, answers, sample=10):
    """The names that were asked, and the precision."""
    asked, left = [], iter(answers.split())

    def ask(question):
        asked.append(question.name.name)
        return next(left, "quit")

    return asked, fstpattern.review(folder, ask, sample=sample)["land"]


@pytest.mark.parametrize(("right", "judged"), [(0, 10), (10, 10), (85, 100), (1, 3)])
def test_in_a_long_list_the_interval_is_clopper_and_pearsons(right, judged):
    expected = binomtest(right, judged).proportion_ci(method="exact")
    assert Precision(right, judged, 10**6).interval == pytest.approx(tuple(expected), abs=1e-4)


@pytest.mark.parametrize(("size", "judged"), [(12, 5), (30, 29), (40, 10), (7, 7)])
def test_the_interval_covers_every_truth_19_times_in_20(size, judged):
    intervals = [Precision(right, judged, size).interval for right in range(judged + 1)]
    for truth in range(size + 1):
        covering = (right for right, (low, high) in enumerate(intervals) if low <= truth / size <= high)
        ways = sum(math.comb(truth, right) * math.comb(size - truth, judged - right) for right in covering)
        assert ways >= 0.95 * math.comb(size, judged)


def test_the_draw_is_even_and_owes_nothing_to_rank():
    assert random_order(NAMES) == random_order(reversed(NAMES))
    firsts = Counter(random_order(["a", "b", "c", str(number)])[0] for number in range(2000))
    assert all(420 < firsts[name] < 580 for name in "abc")


def test_a_review_resumes_and_grows_into_the_whole_list(folder, tmp_path):
    straight, _ = sitting(shutil.copytree(folder, tmp_path / "copy"), "accept " * 40, sample=100)
    first, precision = sitting(folder, "accept reject skip accept")
    assert (first, precision) == (straight[:5], (2, 3, 40, 1))
    assert sitting(folder, "")[1] == precision
    second, precision = sitting(folder, "accept " * 7)
    assert (second, precision) == ([*straight[4:10], straight[2]], (9, 10, 40, 0))
    _, precision = sitting(folder, "reject " * 30, sample=100)
    assert (precision.estimate, precision.interval) == (9 / 40, (9 / 40, 9 / 40))


def test_undo_reaches_back_over_skips_and_sittings(folder):
    asked, _ = sitting(folder, "undo accept skip accept undo undo reject")
    assert verdicts(folder) == {asked[0]: "accept", asked[2]: "reject"}
    assert sitting(folder, "undo undo reject")[1] == (0, 1, 40, 0)
    assert verdicts(folder) == {asked[0]: "reject"}


def test_each_answer_is_on_disk_before_the_next_question(folder):
    def ask(question):
        if question.number == 3:
            assert len(verdicts(folder)) == 2
            raise KeyboardInterrupt
        return "reject"

    page = (folder / "report.html").read_bytes()
    with pytest.raises(KeyboardInterrupt):
        fstpattern.review(folder, ask)
    assert (folder / "report.html").read_bytes() != page
    fstpattern.expand(TEXT, {"land": NAMES[:3]}, method="paper").save(folder)
    assert len(names_of(fstpattern.load(folder)["land"])) == 38 and not list(folder.glob("edited-*"))


def test_names_that_the_user_picked_out_count_only_where_they_are_drawn(folder):
    order = random_order(NAMES[3:])
    table(folder / "decisions.tsv", [("land", name, "reject") for name in (order[0], order[2], *order[5:])])
    assert fstpattern.review(folder, sample=10)["land"].estimate is None
    assert sitting(folder, "accept") == ([order[1], order[3]], (1, 2, 40, 0))
    assert sitting(folder, "accept accept")[1] == (3, 10, 40, 0)


def test_deleting_the_rejected_names_does_not_flatter_the_list(folder):
    asked, precision = sitting(folder, "accept reject " * 5)
    path = folder / "lists/land.tsv"
    lines = path.read_text("utf-8").splitlines(keepends=True)
    path.write_text("".join(line for line in lines if line.split("\t")[0] not in asked[1::2]), "utf-8")
    assert sitting(folder, "") == ([], precision)


def test_the_command_takes_piped_answers_and_expand_uses_them(folder, tmp_path):
    def command(*words, input=""):
        return CliRunner().invoke(app, list(map(str, words)), input=input)

    printed = command("review", folder, "--sample", 4, input="y\n\nN\ns\nyes\n").output
    assert "to <ENT>" in printed and f"Exports to [{random_order(NAMES[3:])[0]}] rose." in printed
    assert "land: precision 66.7% (95% interval 12.5% to 97.5%; 2 of 3 drawn from 40 names, and 1 skipped)" in printed
    assert isinstance(command("review", folder, input="y\nperhaps\ny\n").exception, InputError)
    assert command("review", folder, input="n").exit_code == 0
    (tmp_path / "text.txt").write_text("\n".join(TEXT))
    (tmp_path / "land.txt").write_text("\n".join(NAMES[:3]))
    printed = command(
        "expand", tmp_path / "text.txt", "--seeds", tmp_path / "land.txt", "--top", 99, "-o", folder
    ).output
    assert "35 new names from 3 seeds, 3 accepted names" in printed
    assert fstpattern.review(folder)["land"].size == 35


@pytest.mark.parametrize(
    ("options", "message"),
    [({"label": "sea"}, "The run has: land"), ({"sample": 0}, "at least 1"), ({"ask": lambda _: True}, "no answer")],
)
def test_bad_options(folder, options, message):
    with pytest.raises(InputError, match=message):
        fstpattern.review(folder, **options)
