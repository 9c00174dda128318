"""fsspec's URLs, which may be chains such as "zip://a.csv::https://host/b.zip", and the stores behind them."""

import html
import io
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import quote, unquote

import fsspec

from fstpattern.errors import InputError, without_secrets

Answer = TypeVar("Answer")

PAUSES = (0.5, 2.0, 4.0)
"""The seconds before each further try of a request that may yet succeed."""

_WEB = ("http://", "https://")
_WEB_URL = re.compile(r"https?://(?:\[[^\]]*\]|(?!::).)*")
_FIRST_URL = re.compile(r"(\w[\w+.-]*://(?:\[[^\]]*\]|[^/:]|:(?!:))*)(?:(?!::).)*")
_LOCAL_FOLDERS = re.compile(r"(?<=::)(?:(?:file|local)://)?[/~](?:(?!::).)*/")
_AS_SENT = {"block_size": 0, "auto_decompress": False, "headers": {"Accept-Encoding": "identity"}}
"""Not every server can send a part of a file, and aiohttp unpacks one that was cut short without a word."""
_PASSING = (408, 429, 500, 502, 503, 504)


def is_on_web(path: str) -> bool:
    return path.startswith(_WEB)


def name_of(url: str) -> str:
    """For ids: without secrets, or the folders of an archive on this machine."""
    return _LOCAL_FOLDERS.sub("", without_secrets(url))


def open_store(url: str) -> tuple[Any, str]:
    """The file system, and the path in it. A signed query must reach the server exactly as it was typed."""
    exact = _WEB_URL.sub(lambda web: _encoded(web[0]), url)
    protocols = {web.partition(":")[0] for web in _WEB_URL.findall(url)}
    options = {protocol: {"encoded": True} for protocol in protocols}
    filesystem, path = request(url, lambda: fsspec.url_to_fs(exact, **options))
    return filesystem, path


def url_of(path: str, filesystem: Any, location: str) -> str:
    """The URL of one file that `location` led to. A file system's own paths leave out its host and its archive."""

    def own(first: re.Match[str]) -> str:
        if is_on_web(path):
            return path
        return first[1] + path if getattr(filesystem, "host", None) else str(filesystem.unstrip_protocol(path))

    return _FIRST_URL.sub(own, location, count=1)


def links_below(filesystem: Any, folder: str) -> list[str]:
    """What a server's page for a folder lists, without its links to the parent, to other orders and to other sites."""
    links = (html.unescape(link).removeprefix(folder) for link in request(folder, filesystem.ls, folder, False))
    names = {link.partition("#")[0].removeprefix("./") for link in links if not re.match(r"[a-z]+:", link)}
    paths = {name: unquote(name.partition("?")[0]).removesuffix("/").split("/") for name in names}
    return [folder + _encoded(name) for name, parts in paths.items() if all(part.strip(".") for part in parts)]


def request(url: str, call: Callable[..., Answer], *arguments: object) -> Answer:
    """Try again while the fault may pass. Any other becomes one line."""
    with _refusing_failure(url):
        for pause in PAUSES:
            try:
                return call(*arguments)
            except Exception as error:
                if _status_of(error) not in _PASSING and not _is_dropped(error):
                    raise
            time.sleep(pause)
        return call(*arguments)


class Download(io.RawIOBase):
    """The bytes of a file in a store. A read that fails is an error, and never the end of the file."""

    def __init__(self, filesystem: Any, path: str, url: str) -> None:
        as_stream = _AS_SENT if "http" in filesystem.protocol else {}
        self._url, self._file = url, request(url, lambda: filesystem.open(path, "rb", **as_stream))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        """It fills the buffer, so that the first read shows the file's format."""
        size = 0
        with _refusing_failure(self._url, "the download broke off"):
            while size < len(buffer) and (data := self._file.read(len(buffer) - size)):
                buffer[size : size + len(data)] = data
                size += len(data)
        return size

    def close(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()
        super().close()


@contextmanager
def _refusing_failure(url: str, what: str = "cannot be read") -> Iterator[None]:
    """Each store has errors of its own, and their text may quote the URL or the request."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        shown, cause = without_secrets(_WEB_URL.sub(lambda web: _encoded(web[0]), url)), error.__cause__ or error
        if (status := _status_of(error)) and status != HTTPStatus.NOT_FOUND:
            phrase = next((known.phrase for known in HTTPStatus if known == status), "")
            advice = "Try again later" if status in _PASSING else "Check the login, the token and its expiry"
            raise InputError(f"{shown}: the server answers {status} {phrase}. {advice}.") from None
        if status or (isinstance(error, FileNotFoundError) and isinstance(cause, FileNotFoundError | KeyError)):
            raise InputError(f"{shown:.300}: no such file or folder.") from None
        detail = " ".join(f"{type(cause).__name__}: {cause}".split()).rstrip(":.")
        raise InputError(f"{shown}: {what} ({without_secrets(detail):.200}).") from None


def _status_of(error: BaseException) -> int | None:
    """fsspec raises `FileNotFoundError` from whatever the server answered."""
    statuses = (getattr(each, "status", None) for each in (error, error.__cause__))
    return next((status for status in statuses if isinstance(status, int)), None)


def _is_dropped(error: BaseException) -> bool:
    cause = error.__cause__ or error
    return isinstance(cause, ConnectionResetError) or type(cause).__name__ == "ServerDisconnectedError"


def _encoded(url: str) -> str:
    """Only what no URL may hold, such as a space."""
    return quote(url, safe="%/:?#[]@!$&'()*+,;=~")
