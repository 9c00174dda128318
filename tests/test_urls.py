import gzip
import threading
import traceback
import zipfile
from collections import Counter
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import fsspec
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


class Troubled(BaseHTTPRequestHandler):
    """The first part of a path says how it misbehaves."""

    def do_GET(self):
        kind, tries = self.path.split("/")[1], self.server.tries
        tries[self.path] += 1
        body, status, headers = b"Peru won\n", int(kind) if kind.isdigit() else 200, {}
        if kind == "busy" and tries[self.path] < 3:
            status = 503
        elif kind == "signed" and not self.path.endswith("?sig=a%2Fb%3D%7e"):
            status = 403
        elif kind == "packed":
            body, headers = gzip.compress(body), {"Content-Encoding": "gzip"}
        elif kind == "cut-packed":
            body, headers = gzip.compress(body * 99, 0)[:500], {"Content-Encoding": "gzip"}
        elif kind == "cut":
            headers = {"Content-Length": "999"}
        elif self.path.endswith("/"):
            links = [
                "../",
                "./",
                "/",
                "/folder/",
                "?C=N;O=D",
                "mailto:a",
                "a%20b.txt",
                "./c:d&amp;e.txt?dl=1",
                *["sub/"] * (self.path == "/folder/"),
            ]
            body = "".join(f'<a href="{link}">x</a>' for link in links).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def troubled(monkeypatch):
    pytest.importorskip("aiohttp")
    monkeypatch.setattr("fstpattern.text.urls.PAUSES", (0, 0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Troubled) as server:
        server.tries = Counter()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("401", "401 Unauthorized"),
        ("403", "403"),
        ("429", "429"),
        ("503", "503"),
        ("404", "no such"),
        ("cut", "broke off"),
        ("cut-packed", "damaged"),
    ],
)
def test_a_servers_failure_is_one_line_with_its_cause(troubled, kind, cause):
    with pytest.raises(InputError, match=f"^{troubled}/{kind}/a.txt: .*{cause}") as caught:
        read(f"{troubled}/{kind}/a.txt?n=a b c&key=s3cret")
    assert "s3cret" not in "".join(traceback.format_exception(caught.value, limit=0))


@pytest.mark.parametrize("path", ["busy/a.txt", "signed/a b.txt?sig=a%2Fb%3D%7e", "packed/a.txt.gz", "packed/a.txt"])
def test_a_file_is_read_from_a_busy_a_signing_or_a_packing_server(troubled, path):
    assert [text for _, text in read(f"{troubled}/{path}")] == ["Peru won\n"]


def test_a_servers_folder_is_read_without_its_other_links(troubled):
    found = [document.removeprefix(troubled) for document, _ in read(f"{troubled}/folder/")]
    assert found == [f"/folder/{sub}{name}.txt:1" for sub in ("", "sub/") for name in ("a%20b", "c:d&e")]


def test_a_store_that_lacks_credentials_says_so():
    class NoCredentialsError(Exception):
        pass

    class Locked(fsspec.AbstractFileSystem):
        def ls(self, path, detail=True):
            raise NoCredentialsError("Unable to locate credentials")

    fsspec.register_implementation("locked", Locked, clobber=True)
    with pytest.raises(InputError, match=r"^locked://bucket/a.txt: .*Unable to locate credentials"):
        read("locked://bucket/a.txt")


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
        ("https://me:a/b?c@host:80/a.txt", "https://host:80/a.txt"),
        ("https://host:80/a@b.txt#key", "https://host:80/a@b.txt"),
        ("abfs://container/a.txt?sig=1", "abfs://container/a.txt"),
        ("abfs://container@account/a.txt", "abfs://container@account/a.txt"),
    ],
)
def test_what_is_shown_of_a_url(url, shown):
    assert without_secrets(url) == shown
