"""What a process loads before it works, and where compiled kernels are kept."""

import os
import subprocess
import sys
import tempfile

import numba
import pytest
from numba.core import caching

import fstpattern
from er.kernels import kernel
from tests.conftest import FIXTURES, NEWS, files_of

STAFF = FIXTURES / "relations/staff.json"
EVERY_HELP = """
from typer.main import get_command
from typer.testing import CliRunner
from fstpattern.cli.main import app

def ask(command, *words):
    assert "Usage:" in CliRunner().invoke(app, [*words, "--help"], catch_exceptions=False).output
    return 1 + sum(ask(each, *words, name) for name, each in getattr(command, "commands", {}).items())

assert ask(get_command(app)) > 20
"""


def packages_loaded_by(program):
    report = "import sys; print(*{name.partition('.')[0] for name in sys.modules})"
    done = subprocess.run([sys.executable, "-c", f"{program}\n{report}"], capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return set(done.stdout.split())


def test_no_help_loads_a_heavy_library():
    heavy = {"numpy", "numba", "scipy", "pynini", "pyscipopt", "pycrfsuite", "fsspec", "jinja2", "matplotlib"}
    loaded = packages_loaded_by(EVERY_HELP)
    assert "typer" in loaded and not loaded & heavy


def test_using_models_loads_nothing_that_only_training_needs(tmp_path):
    tagger, relations = (str(FIXTURES / "format-1" / name) for name in ("tagger", "relations/default"))
    program = f"""
import sys, fstpattern
assert fstpattern.Tagger.load({tagger!r}).tag({str(NEWS)!r}, {str(tmp_path / "spans.csv")!r})
assert fstpattern.RelationModel.load({relations!r}).predict(fstpattern.read_sentences({str(STAFF)!r}))
"""
    exec(program)  # Compiles whatever is not on disk yet.
    loaded = packages_loaded_by(program)
    assert "numba" in loaded and "pycrfsuite" not in loaded


def test_a_kernel_is_compiled_again_after_an_upgrade_or_damage(tmp_path):
    (package := tmp_path / "sample").mkdir()
    (package / "__init__.py").write_text(
        "from er.kernels import kernel\nfrom sample.sizes import STEP\n@kernel\ndef add(n): return n + STEP"
    )

    def result():
        program = "from sample import add; print(add(1), len(add.stats.cache_hits))"
        own = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=os.environ | own).split()

    (package / "sizes.py").write_text("STEP = 1")
    assert (result(), result()) == ([b"2", b"0"], [b"2", b"1"])
    (package / "sizes.py").write_text("STEP = 5")
    assert result() == [b"6", b"0"]
    (index,), (code,), (ledger,) = (list(tmp_path.rglob(name)) for name in ("*.nbi", "*.nbc", "kernels.json"))
    code.write_bytes(code.read_bytes()[:900] + bytes(200) + code.read_bytes()[1100:])
    assert result() == [b"6", b"0"]
    index.write_bytes(b""), ledger.write_bytes(b"")
    assert result() == [b"6", b"0"]


def double(number):
    return 2 * number


@pytest.fixture
def private_folder(monkeypatch, tmp_path):
    """Where kernels go when numba can write neither beside the source nor at home."""
    for_a_given_folder = caching.CacheImpl._locator_classes[:1]
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", for_a_given_folder)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / f"fstpattern.kernels.{os.getuid()}"


def test_a_read_only_install_compiles_once(private_folder):
    first, second = kernel(double), kernel(double)
    assert first(2) == second(2) == 4
    assert not first.stats.cache_hits and second.stats.cache_hits
    assert list(private_folder.rglob("*.nbc")) and not numba.config.CACHE_DIR


@pytest.mark.parametrize("is_link", [False, True])
def test_a_folder_that_others_could_fill_is_not_used(private_folder, tmp_path, is_link):
    if is_link:
        private_folder.symlink_to(tmp_path)
    else:
        private_folder.mkdir()
        private_folder.chmod(0o777)
    assert kernel(double)(2) == 4
    assert not list(tmp_path.rglob("*.nbc"))


def test_a_model_stands_for_the_corpus_that_it_had(tmp_path):
    fstpattern.Tagger.fit(STAFF, corpus=NEWS).save(tmp_path / "first")
    fstpattern.RelationModel.fit(STAFF, corpus=tmp_path / "first").save(tmp_path / "relations")
    fstpattern.Tagger.fit(STAFF, corpus=tmp_path / "relations").save(tmp_path / "second")
    assert files_of(tmp_path / "first") == files_of(tmp_path / "second")

    with pytest.raises(fstpattern.InputError, match="Give its index"):
        fstpattern.Tagger.bootstrap(NEWS, lists=FIXTURES / "seeds", corpus=tmp_path / "first")
    fstpattern.Tagger.fit(STAFF).save(tmp_path / "plain")
    with pytest.raises(fstpattern.InputError, match="had no corpus"):
        fstpattern.Tagger.fit(STAFF, corpus=tmp_path / "plain")
