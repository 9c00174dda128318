import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import fstpattern
from fstpattern.cli.commands import app
from tests.conftest import FIXTURES

ROOT = FIXTURES.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in PAGES
    for code in re.findall(r"(?s)```python\n(.*?)```", page.read_text("utf-8"))
]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES, tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.parametrize("code", EXAMPLES)
def test_a_python_example_runs(code, clone):
    exec(code, {})


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_commands_run_in_turn_and_print_what_the_page_shows(page, clone):
    blocks = re.findall(r"(?s)```sh\n(.*?)```(?:\s*```text\n(.*?)```)?", (ROOT / page).read_text("utf-8"))
    runnable = [(commands, shown) for commands, shown in blocks if not commands.startswith("make")]
    assert len(runnable) > 1
    for commands, shown in runnable:
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", commands], capture_output=True, encoding="utf-8")
        assert (done.returncode, done.stderr) == (0, ""), commands
        assert [line for line in shown.splitlines() if line not in done.stdout] == [], done.stdout


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]+\.\w+|(?=#))#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"


def test_the_reference_has_every_public_name():
    reference = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in fstpattern.__all__ if not re.search(rf"`{name}\b", reference)] == []


def options_by_command(command, name=""):
    if not (members := getattr(command, "commands", None)):
        return {name: {each for param in command.params for each in param.opts if each.startswith("--")} - {"--output"}}
    nested = (options_by_command(member, f"{name} {word}".strip()) for word, member in members.items())
    return {name: options for found in nested for name, options in found.items() if options}


def test_the_reference_has_just_the_options_of_each_command():
    table = (ROOT / "docs/commands.md").read_text("utf-8").partition("## Options by command")[2].partition("\n## ")[0]
    table = table.replace("reading", "--text-field --id-field --encoding --jobs")
    documented = {
        name: set(re.findall(r"--\w[\w-]*", options))
        for names, options in re.findall(r"(?m)^\| (.*) \| (.*) \|$", table)
        for name in re.findall(r"`(.*?)`", names)
    }
    assert documented == options_by_command(typer.main.get_command(app))
