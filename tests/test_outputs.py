"""No output replaces a device, a pipe or an input. No failed write passes. No path or secret is stored or shown."""

import os
import resource
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import fstpattern
from fstpattern import InputError
from tests.conftest import FIXTURES, NEWS, SEEDS, files_of
from tests.saving import write

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

TAGGER, RELATIONS = FIXTURES / "format-1/tagger", FIXTURES / "format-1/relations/default"
STAFF = FIXTURES / "relations/staff.json"
LISTS = {"person": ["Ada Marsh"], "company": ["Norvik Steel"], "city": ["Oslo"]}
WRITERS = {
    "m.csv": lambda run, path: fstpattern.write_mentions(fstpattern.iter_mentions(run, NEWS), path),
    "l.conll": lambda run, path: fstpattern.convert(FIXTURES / "labelled/moves.conll", path),
    "t.jsonl": lambda run, path: fstpattern.Tagger.load(TAGGER).tag(NEWS, path),
    "a.svg": fstpattern.draw,
    "run": lambda run, path: run.save(path),
    "index": lambda run, path: fstpattern.index([NEWS.read_text("utf-8")], path),
    "far": lambda run, path: fstpattern.export(run, path, format="far"),
    "att": lambda run, path: fstpattern.export(run, path, format="att"),
    "brat": lambda run, path: fstpattern.convert(STAFF, path),
    "tagger": lambda run, path: fstpattern.Tagger.load(TAGGER).save(path),
    "model": lambda run, path: fstpattern.RelationModel.load(RELATIONS).save(path),
    "graph": lambda run, path: fstpattern.extract(STAFF, relations=RELATIONS, lists=LISTS, output=path),
}
FOLDERS = [name for name in WRITERS if "." not in name]


def command(*words, **streams):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | streams
    program = [sys.executable, "-m", "fstpattern", *map(str, words)]
    return subprocess.run(program, stderr=subprocess.PIPE, encoding="utf-8", **streams)


@pytest.mark.parametrize("name", WRITERS)
def test_a_pipe_stays_a_pipe(run, name):
    os.mkfifo(name)
    Path(f"link-{name}").symlink_to(name)
    for path in (name, f"link-{name}"):
        with pytest.raises(InputError, match=f"^{path}: this is a device, a pipe"):
            WRITERS[name](run, path)
    assert stat.S_ISFIFO(Path(name).stat().st_mode)


@pytest.mark.parametrize("name", WRITERS)
def test_a_write_that_fails_is_an_error_and_leaves_the_earlier_output(run, name):
    WRITERS[name](run, name)
    before, limits = files_of(Path()), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max(map(len, before.values())) - 1, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            WRITERS[name](run, name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert files_of(Path()) == before


def test_a_standard_output_that_fails_is_an_error():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    with Path("out").open("w") as file:
        done = command("convert", FIXTURES / "labelled/doccano.jsonl", "-o", "-", stdout=file, preexec_fn=limit)
    assert (done.returncode, done.stderr) == (1, "error: File too large.\n")


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_with_only_a_systems_files_is_empty(run, name):
    write(f"{name}/.DS_Store", "x"), write(f"{name}/.gitkeep", ""), write(f"{name}/Thumbs.db", "")
    WRITERS[name](run, name)
    assert Path(name, ".DS_Store").read_text() == "x" and len(files_of(Path(name))) > 3


def test_no_input_is_replaced(run):
    run.save("run")
    WRITERS["graph"](run, "graph")
    news = Path(write("news.csv", "text\nExports to Peru rose.\n"))
    write("p.patterns", "@c = list.csv\n@c , <ENT>"), write("list.csv", "name\nPeru\n"), write("run/decisions.tsv", "")
    before = files_of(Path())
    with news.open() as stream:
        done = command("apply", "run", "-", "--text-field", "text", "-o", news, stdin=stream)
    assert (done.returncode, done.stderr) == (
        1,
        "error: news.csv: this is part of the input to read. Write to another place.\n",
    )
    with news.open("a") as stream:
        assert "part of the input" in command("apply", "run", news, stdout=stream).stderr
    assert "part of the input" in command("expand", NEWS, "--seeds", "run/lists", "-o", "run").stderr
    for patterns, output in (
        (run, news),
        ("p.patterns", "list.csv"),
        (run, "run/decisions.tsv"),
        (run, "run/lists/city.tsv"),
    ):
        with pytest.raises(InputError, match="this is part of"):
            fstpattern.write_mentions(fstpattern.iter_mentions(patterns, news), output)
    with pytest.raises(InputError, match="part of the input"):
        fstpattern.extract("graph/documents.jsonl", relations=RELATIONS, lists=LISTS, output="graph")
    assert files_of(Path()) == before


def test_a_file_that_was_read_earlier_can_be_written_later(run):
    list(fstpattern.read_labelled(shutil.copy(FIXTURES / "labelled/moves.conll", "l.conll")))
    WRITERS["l.conll"](run, "l.conll")
    assert "\t" in Path("l.conll").read_text("utf-8")


def test_an_exported_archive_finds_what_its_automata_find_together(run):
    run.save("run")
    fstpattern.export(run, "far", format="far")
    found = fstpattern.apply("far/country.far", NEWS)
    assert found and [each[:6] for each in found] == [
        each[:6] for each in fstpattern.apply("run/automata/country.fst", NEWS)
    ]
    write("cut.far", Path("far/country.far").read_bytes()[:-30])
    with pytest.raises(InputError, match="damaged"):
        fstpattern.apply("cut.far", NEWS)


@pytest.mark.filterwarnings("ignore::fstpattern.InputWarning")
def test_no_absolute_path_is_stored(tmp_path):
    own = Path(shutil.copytree(FIXTURES / "tutorial", tmp_path / "private"))
    grammar = shutil.copy(FIXTURES.parent / "grammars/english.grammar", own)
    write(own / "p.patterns", "[company]\n@c = list.txt\n@c of <ENT>"), write(own / "list.txt", "head\n")
    tests = [shutil.copy(STAFF, write(own / name / "test.json", "")) for name in "ab"]
    out, news = tmp_path / "out", own / "news.csv"
    index = fstpattern.index(news, out / "index")
    run = fstpattern.expand(index, own / "seeds.csv", grammar=grammar, patterns=own / "p.patterns")
    run.save(out / "run")
    fstpattern.write_mentions(fstpattern.iter_mentions(run, news), out / "mentions.csv")
    fstpattern.RelationModel.bootstrap(news, lists=run, pairs=own / "pairs.csv").save(out / "model")
    fstpattern.extract(news, lists=run, relations=out / "model", output=out / "graph")
    fstpattern.Tagger.load(TAGGER).tag(news, out / "brat")
    fstpattern.learning_curve(tests[0], tests, sizes=[200]).save(out / "curve")
    files = files_of(out)
    assert b"news.csv:" in files["graph/graph.graphml"] and b"a/test.json" in files["curve/curve.tsv"]
    assert [name for name, content in files.items() if b"private" in content or "private" in name] == []


@pytest.mark.parametrize("url", ["https://me:s3cret@127.0.0.1/a.csv", "https://127.0.0.1/a b.csv?key=s3cret"])
def test_no_secret_is_shown(run, url):
    for use in (
        lambda: fstpattern.expand(NEWS, url),
        lambda: fstpattern.expand(NEWS, SEEDS, reject=url),
        lambda: fstpattern.expand(NEWS, SEEDS, patterns=url),
        lambda: fstpattern.expand(NEWS, SEEDS, decisions=url),
        lambda: fstpattern.RelationModel.bootstrap(NEWS, lists=LISTS, pairs=url),
        lambda: fstpattern.load_schema(url),
        lambda: fstpattern.Tagger.load(url),
        lambda: run.save(url),
    ):
        with pytest.raises(InputError) as caught:
            use()
        assert "127.0.0.1/a" in str(caught.value) and "s3cret" not in str(caught.value)
    assert not list(Path().iterdir())
