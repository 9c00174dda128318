import gzip
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import fstpattern
from fstpattern import InputError
from fstpattern.errors import without_secrets
from fstpattern.text.fields import ReadOptions
from fstpattern.text.locations import Location
from fstpattern.text.sources import read_passages
from tests.conftest import FIXTURES, files_of


@pytest.fixture
def host(tmp_path):
    """A server that, like many, cannot send a part of a file."""
    pytest.importorskip("aiohttp")
    (tmp_path / "news.csv").write_text("id,text\n1,Peru won\n")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def read(*urls):
    return [(each.document, each.text) for each in read_passages(list(map(Location, urls)), ReadOptions())]


def test_no_secret_reaches_an_id_an_index_or_a_message(host, tmp_path):
    url = f"http://me:s3cret@{host}/news.csv?token=s3cret"
    name = f"http://{host}/news.csv"
    assert read(url, f"{url}2", url) == [(f"{name}:2", "Peru won"), (f"{name}~2:2", "Peru won")]
    fstpattern.index(url, tmp_path / "index")
    assert not any(b"s3cret" in content for content in files_of(tmp_path / "index").values())
    with pytest.raises(InputError, match=f"^http://{host}/olds.csv: no such file"):
        read(url.replace("news", "olds"))


@pytest.mark.parametrize("name", ["big.txt", "big.txt.gz"])
def test_a_large_file_streams(host, tmp_path, name):
    content = ("Perú won. " * 600 + "\n\n").encode() * 1000
    (tmp_path / name).write_bytes(gzip.compress(content, 0) if name.endswith(".gz") else content)
    assert [text for _, text in read(f"http://{host}/{name}")] == ["Perú won. " * 600 + "\n"] * 1000


def test_archives_may_hold_the_same_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        with zipfile.ZipFile(f"{name}.zip", "w") as archive:
            archive.writestr("t.csv", f"text\n{name}\n")
            for file in Path(FIXTURES / "labelled/brat").iterdir():
                archive.write(file, f"brat/{file.name}")
    expected = [("zip://t.csv::a.zip:2", "a"), ("zip://t.csv::b.zip:2", "b")]
    assert read("zip://*.csv::a.zip", "zip://*.csv::b.zip") == expected
    documents = fstpattern.read_labelled(["zip://brat::a.zip", "zip://brat::b.zip"])
    assert [(each.id, each.spans[0].text) for each in documents] == [("moves", "Inés Vidal")] * 2


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("sftp://me:p@ss@host:22/a?.txt", "sftp://host:22/a?.txt"),
        ("zip://a.csv::https://key@host/b.zip?sig=1", "zip://a.csv::https://host/b.zip"),
        ("abfs://container@account/a.txt", "abfs://container@account/a.txt"),
    ],
)
def test_what_is_shown_of_a_url(url, shown):
    assert without_secrets(url) == shown
