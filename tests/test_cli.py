import csv
import json
import os
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from fstpattern.cli.commands import app
from tests.conftest import FIXTURES, NEWS, SEEDS, files_of


@pytest.fixture
def command(tmp_path):
    def call(*words, input="", **environment):
        return subprocess.run(
            [sys.executable, "-m", "fstpattern", *map(str, words)],
            cwd=tmp_path,
            input=input,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | environment,
        )

    return call


def test_from_text_to_lists_mentions_and_pictures(command, tmp_path):
    assert "7 documents" in command("index", NEWS, "-o", "index").stdout
    assert "São Paulo" in command("expand", "index", "--seeds", SEEDS, "--method", "paper", "-o", "run").stdout
    assert (
        (tmp_path / "run/lists/country.tsv")
        .read_text("utf-8")
        .startswith("name\tscore\tcount\tbest_pattern\tvariant_of\nKenya\t2")
    )
    assert "ambassador to [Kenya] and" in command("explain", "run", "Kenya").stdout
    command("apply", "run", "index", "-o", "mentions.csv")
    with (tmp_path / "mentions.csv").open(encoding="utf-8") as file:
        assert next(csv.DictReader(file))["name"] == "France"
    command("draw", "run", "--class", "city", "--trigger", "mayor", "--show-pruned", "-o", "mayor.svg")
    assert "city: mayor" in (tmp_path / "mayor.svg").read_text("utf-8")
    command("export", "run", "--format", "att", "-o", "out")
    assert (tmp_path / "out/city/mayor.att").read_text("utf-8").startswith("0\t1\tmayor")


@pytest.mark.parametrize(
    ("input", "options", "document"),
    [
        ("Exports to Türkiye rose.", [], "stdin:1"),
        ('{"id": 7, "text": "Exports to Türkiye rose."}', ["--id-field", "id"], 7),
        ("id,body\nx,Exports to Türkiye rose.", ["--text-field", "body"], "stdin:2"),
    ],
)
def test_standard_input_to_standard_output(command, saved, input, options, document):
    mention = json.loads(command("apply", saved, "-", *options, input=input, PYTHONIOENCODING="ascii").stdout)
    assert mention == {
        "document": document,
        "start": 11,
        "end": 18,
        "text": "Türkiye",
        "name": "Türkiye",
        "class": "country",
        "score": 2,
        "pattern": "Exports to <ENT> rose",
    }


def test_the_hash_seed_changes_nothing(command, tmp_path):
    for seed in "12":
        command("expand", NEWS, "--seeds", SEEDS, "--rounds", 2, "-o", seed, "--jobs", seed, PYTHONHASHSEED=seed)
    assert files_of(tmp_path / "1") == files_of(tmp_path / "2") != {}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["expand", "absent", "--seeds", SEEDS, "-o", "run"], "absent: no such file or folder"),
        (["expand", "empty.txt", "--seeds", SEEDS, "-o", "run"], "The text is empty"),
        (["expand", "damaged.txt.gz", "--seeds", SEEDS, "-o", "run"], "damaged.txt.gz: damaged"),
        (["expand", NEWS, "--seeds", "planet.txt", "-o", "run"], 'seeds for "planet"'),
        (["expand", NEWS, "--seeds", SEEDS, "-o", "run", "--keep-ratio", 2], "between 0 and 1, not 2"),
        (["index", NEWS, "-o", "run"], "not an earlier index"),
        (["index", NEWS, "-o", "empty.txt/index"], "empty.txt"),
        (["apply", "run", "empty.txt", "-o", "earlier.jsonl"], "The text is empty"),
        (["apply", "run", "earlier.jsonl", "-o", "earlier.jsonl"], "part of the input"),
        (["apply", "damaged.txt.gz", NEWS, "-o", "earlier.jsonl"], "not an OpenFst file"),
        (["explain", "absent", "Kenya"], "no such run"),
        (["draw", "run", "-o", "earlier.jsonl"], ".svg, .png"),
    ],
)
def test_bad_input_gives_one_line_and_changes_nothing(command, saved, tmp_path, words, message):
    for name, content in (("empty.txt", " \n"), ("damaged.txt.gz", "no"), ("planet.txt", "Mars\nVenus")):
        (tmp_path / name).write_text(content)
    (tmp_path / "earlier.jsonl").write_text('{"text": "Exports to Chad rose."}\n')
    before, result = files_of(tmp_path), command(*words)
    assert result.returncode == 1
    assert result.stderr.startswith("error: ") and result.stderr.count("\n") == 1 and message in result.stderr
    assert files_of(tmp_path) == before


@pytest.mark.parametrize("name", [command.callback.__name__ for command in app.registered_commands])
def test_help_has_an_example(name):
    assert f"Example: fstpattern {name}" in CliRunner().invoke(app, [name, "--help"]).output


def test_rejecting_a_name_and_asking_why_it_is_gone(command, tmp_path):
    (tmp_path / "no.txt").write_text("Kenya\n")
    assert "Kenya" not in command("expand", NEWS, "--seeds", SEEDS, "--reject", "no.txt", "-o", "run").stdout
    asked = command("explain", "run", "Kenya")
    assert (asked.returncode, "country: You rejected it." in asked.stdout) == (0, True)
    assert "Most like the seeds" in command("explain", "run", "Nairobi").stdout
    assert command("explain", "run", "Zembla").returncode == 1


def test_the_demo(command, tmp_path):
    printed = command("demo").stdout
    shown = re.search(r"(?s)tagger on them:\s*```\n(.*?)```", (FIXTURES.parent / "README.md").read_text("utf-8"))[1]
    assert [line for line in shown.splitlines() if line not in printed.splitlines()] == [], printed
    countries, states, virtues = printed.split("\n\n")[1:4]
    assert all(name in countries for name in ("France", "Spain", "Portugal"))
    assert all(name in states for name in ("Maryland", "Illinois", "Wisconsin"))
    assert all(name in virtues for name in ("firmness", "fidelity", "moderation"))
    tagged, unlisted = printed.split("\n\n")[4].split("In no list:")
    assert "[Slovenia](country)" in tagged and "[Idaho](state)" in tagged and "Slovenia, Idaho" in unlisted
    assert "demo-run/report.html" in printed and "Portugal" in (tmp_path / "demo-run/report.html").read_text("utf-8")
    assert "&lt;ENT&gt;" in (tmp_path / "demo-run/automaton.svg").read_text("utf-8")
