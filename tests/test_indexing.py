"""An index that is resumed, extended, killed, damaged or short of disk."""

import errno
import gzip
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

import fsspec
import pytest

import fstpattern
from fstpattern import InputError, InputWarning
from fstpattern.corpus import workshop
from fstpattern.storage import scratch
from tests.conftest import FIXTURES, NEWS, SEEDS, TRAVEL_SEEDS, files_of, travel_text

pytestmark = pytest.mark.usefixtures("small_shards")


def write_text(path, seed, documents):
    path.write_text("\n\n".join(filter(None, travel_text(seed, documents))) or "Nothing happened.", "utf-8")


@pytest.fixture
def text(tmp_path):
    """Three files of several shards each, and then many that share shards."""
    (folder := tmp_path / "text").mkdir()
    for number in range(3):
        write_text(folder / f"large-{2 * number}.txt", number, 60)
    for number in range(40):
        write_text(folder / f"small-{2 * number:02d}.txt", number, 2)
    return folder


@pytest.fixture
def tokenised(monkeypatch):
    """The documents of each shard that is made."""
    shards, tokenize = [], workshop.tokenize

    def spy(passages):
        shards.append([passage.document for passage in passages])
        return tokenize(passages)

    monkeypatch.setattr(workshop, "tokenize", spy)
    return shards


def names_of_files(shards):
    return {Path(document.partition(":")[0]).name for shard in shards for document in shard}


def clean_index(text, tmp_path):
    return files_of(fstpattern.index(text, tempfile.mkdtemp(dir=tmp_path)).path)


def hidden_in(folder):
    return [path.name for path in folder.glob(".*")]


def interrupt_after(calls):
    numbers = count()

    def progress(step, done, total):
        if next(numbers) == calls:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("finished", [2, 7, 15])
def test_an_interrupted_index_resumes_from_its_finished_shards(text, tmp_path, tokenised, finished):
    with pytest.raises(KeyboardInterrupt):
        fstpattern.index(text, tmp_path / "index", jobs=1, progress=interrupt_after(finished))
    assert not (tmp_path / "index").exists() and len(tokenised) == finished
    index = fstpattern.index(text, tmp_path / "index")
    assert len(tokenised) == index.shards and not hidden_in(tmp_path)
    assert files_of(index.path) == clean_index(text, tmp_path)


def test_resuming_uses_nothing_of_a_file_that_changed_meanwhile_nor_a_damaged_shard(text, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        fstpattern.index(text, tmp_path / "index", jobs=1, progress=interrupt_after(8))
    write_text(text / "large-0.txt", 99, 60)
    for tokens in tmp_path.glob(".index.work-*/*/000001/tokens.npy"):
        tokens.write_bytes(bytes(tokens.stat().st_size))
    assert files_of(fstpattern.index(text, tmp_path / "index").path) == clean_index(text, tmp_path)


@pytest.mark.parametrize(("name", "documents"), [("large-1.txt", 60), ("small-99.txt", 2)])
def test_a_new_file_costs_itself_and_gives_the_index_of_a_clean_run(text, tmp_path, tokenised, name, documents):
    fstpattern.index(text, tmp_path / "index")
    tokenised.clear()
    write_text(text / name, 77, documents)
    index = fstpattern.index(text, tmp_path / "index")
    assert all(name in names_of_files([shard]) for shard in tokenised) and tokenised
    assert files_of(index.path) == clean_index(text, tmp_path)


def test_new_files_among_many_small_ones_cost_only_themselves(text, tmp_path, tokenised, run):
    fstpattern.index(text, tmp_path / "index")
    tokenised.clear()
    new = {f"small-{number:02d}.txt" for number in range(1, 80, 8)}
    for number, name in enumerate(sorted(new)):
        write_text(text / name, number, 3)
    index = fstpattern.index(text, tmp_path / "index")
    fstpattern.index(text, tmp_path / "index")
    assert names_of_files(tokenised) == new and sum(map(len, tokenised)) < 30
    assert sorted(fstpattern.apply(run, index)) == sorted(fstpattern.apply(run, text)) != []


def test_a_changed_file_is_noticed_even_with_its_old_size_and_time(text, tmp_path, tokenised):
    fstpattern.index(text, tmp_path / "index")
    tokenised.clear()
    path = text / "large-2.txt"
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"Peru", b"Cuba"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    (text / "large-4.txt").unlink()
    with pytest.warns(InputWarning, match=r"Changed since the index was made.*large-2.txt\.$"):
        index = fstpattern.index(text, tmp_path / "index")
    assert names_of_files(tokenised) == {"large-2.txt"}
    assert files_of(index.path) == clean_index(text, tmp_path)


def test_a_file_that_changes_while_it_is_read_is_refused(text, tmp_path):
    def append(step, done, total):
        with (text / "large-0.txt").open("a") as file:
            file.write(" More.")

    with pytest.raises(InputError, match=r"large-0.txt: changed while it was being read"):
        fstpattern.index(text, tmp_path / "index", progress=append)
    assert files_of(fstpattern.index(text, tmp_path / "index").path) == clean_index(text, tmp_path)


def test_other_options_read_the_files_again(tmp_path):
    (path := tmp_path / "rows.csv").write_text("text,title\nOne two three,Four\n")
    assert [fstpattern.index(path, tmp_path / "index", text_field=field).tokens for field in (None, "title")] == [3, 1]


def test_files_at_a_url_are_kept_until_they_change(tmp_path, tokenised):
    store, root = fsspec.filesystem("memory"), f"memory://{tmp_path.name}"
    store.pipe({f"{root}/a.txt": NEWS.read_bytes(), f"{root}/b.txt.gz": gzip.compress(b"One two.")})
    tokens = fstpattern.index(root, tmp_path / "index").tokens
    tokenised.clear()
    store.pipe(f"{root}/b.txt.gz", gzip.compress(b"One two three."))
    with pytest.warns(InputWarning, match="b.txt.gz"):
        assert fstpattern.index(root, tmp_path / "index").tokens == tokens + 1
    assert len(tokenised) == 1


def test_an_index_without_a_record_of_its_sources_is_made_anew(text, tmp_path):
    shutil.copytree(FIXTURES / "format-1/index", tmp_path / "index")
    assert files_of(fstpattern.index(text, tmp_path / "index").path) == clean_index(text, tmp_path)


def test_a_damaged_shard_is_named_and_made_again_alone(text, tmp_path, tokenised):
    index = fstpattern.index(text, tmp_path / "index").path
    clean = files_of(index)
    (index / "shards/000002/tokens.npy").write_bytes(clean["shards/000002/tokens.npy"][:-4] + b"\xff" * 4)
    with pytest.raises(InputError, match=r"shards/000002/tokens.npy: damaged. Delete it and run index again"):
        fstpattern.expand(index, TRAVEL_SEEDS)
    (index / "shards/000002/tokens.npy").unlink()
    tokenised.clear()
    assert files_of(fstpattern.index(text, index).path) == clean and len(tokenised) == 1


def test_an_unreadable_file_is_named_and_the_work_before_it_is_kept(text, tmp_path, tokenised):
    (text / "z.txt.gz").write_bytes(gzip.compress(random_bytes := os.urandom(999).hex().encode())[:-20])
    with pytest.raises(InputError, match=r"z.txt.gz: damaged or unreadable"):
        fstpattern.index(text, tmp_path / "index")
    tokenised.clear()
    (text / "z.txt.gz").write_bytes(gzip.compress(random_bytes))
    fstpattern.index(text, tmp_path / "index")
    assert names_of_files(tokenised) == {"z.txt.gz"}


def test_a_full_disk_is_named_and_finished_shards_are_kept(text, tmp_path, tokenised, monkeypatch):
    write_shard = workshop.write_shard

    def fill(shard, folder):
        write_shard(shard, folder)
        if len(tokenised) == 6:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(workshop, "write_shard", fill)
    with pytest.raises(OSError, match=r"No space left.*finished shards are kept") as caught:
        fstpattern.index(text, tmp_path / "index", jobs=1)
    assert caught.value.filename == str(tmp_path / "index")
    assert fstpattern.index(text, tmp_path / "index").shards == len(tokenised) - 1


def test_a_run_and_a_spool_say_which_disk_is_full(run, saved, monkeypatch):
    monkeypatch.setattr(scratch, "SPOOL_BYTES", 10)
    before, limits = files_of(saved), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(OSError) as of_run:
            run.save(saved)
        with pytest.raises(OSError) as of_spool:
            scratch.Spool().add(bytes(3000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (of_run.value.filename, files_of(saved), hidden_in(saved.parent)) == (str(saved), before, [])
    assert of_spool.value.filename == tempfile.gettempdir() and "TMPDIR" in of_spool.value.strerror


def test_a_second_writer_is_turned_away(text, tmp_path):
    def intrude(step, done, total):
        with pytest.raises(InputError, match="another fstpattern is writing this index"):
            fstpattern.index(NEWS, tmp_path / "index")

    assert files_of(fstpattern.index(text, tmp_path / "index", progress=intrude).path) == clean_index(text, tmp_path)


def test_a_file_system_without_links_gets_copies(text, tmp_path, monkeypatch):
    clean = clean_index(text, tmp_path)
    monkeypatch.setattr(os, "link", lambda *paths: os.mkdir("/dev/null/none"))  # noqa: PTH102
    assert [files_of(fstpattern.index(text, tmp_path / "index").path) for _ in range(2)] == [clean, clean]


def killed_at(moment, work):
    """Run `work` in a copy of this process, and kill that just before its change number `moment` to any folder."""
    if not (child := os.fork()):
        changes = count()

        def watch(event, arguments):
            if event in ("os.rename", "os.mkdir", "os.remove", "os.rmdir", "os.link") and next(changes) == moment:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(watch)
            work()
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] == signal.SIGKILL


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("kind", ["index", "run"])
def test_a_kill_at_any_moment_leaves_the_old_output_or_the_new_and_a_rerun_mends_all(kind, text, tmp_path, run):
    files, output = [text / "small-00.txt", text / "small-02.txt"], tmp_path / "place/output"
    if kind == "index":
        older, write = (
            fstpattern.index(files[0], tmp_path / "older").path,
            lambda: fstpattern.index(files, output, jobs=1),
        )
    else:
        fstpattern.expand(NEWS, SEEDS / "country.txt", method="paper").save(older := tmp_path / "older")
        write = lambda: run.save(output)  # noqa: E731
    write()
    old, new = files_of(older), files_of(output)
    for moment in count():
        shutil.rmtree(output)
        shutil.copytree(older, output)
        (output / "notes.txt").write_text("mine")
        if not killed_at(moment, write):
            break
        assert {name: data for name, data in files_of(output).items() if name != "notes.txt"} in (old, new, {})
        write()
        assert (files_of(output), hidden_in(output.parent)) == (new | {"notes.txt": b"mine"}, [])
    assert moment > 20


def test_the_temporary_index_of_a_killed_process_is_cleared_away_but_not_that_of_a_live_one(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    code = "import os; from fstpattern.storage.scratch import *\nwith scratch_folder(): os._exit(0)"
    with scratch.scratch_folder() as live:
        subprocess.run([sys.executable, "-c", code], env=os.environ | {"TMPDIR": str(tmp_path)}, check=True)
        assert len(list(tmp_path.iterdir())) == 4
        fstpattern.expand(NEWS, SEEDS)
        assert {path.stem for path in tmp_path.iterdir()} == {live.name} and live.is_dir()
