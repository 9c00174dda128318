import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import FIXTURES

ROOT = FIXTURES.parent
EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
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
