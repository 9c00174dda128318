"""fsspec's URLs, which may be chains such as "zip://a.csv::https://host/b.zip", and may hold secrets."""

import re
from typing import Any

_WEB = ("http://", "https://")
_LOGIN = re.compile(r"(?<=://)[^/@]*:[^/]*@|(?:(?<=http://)|(?<=https://))[^/]*@")
_QUERY = re.compile(r"(https?://[^?]*)\?(?:(?!::).)*")
_FIRST_URL = re.compile(r"(\w[\w+.-]*://(?:\[[^\]]*\]|[^/:]|:(?!:))*)(?:(?!::).)*")


def is_on_web(path: str) -> bool:
    return path.startswith(_WEB)


def without_secrets(url: str) -> str:
    """Less any login, and the query with which a web address may be signed."""
    return _QUERY.sub(r"\1", _LOGIN.sub("", url)) if "://" in url else url


def url_of(path: str, filesystem: Any, location: str) -> str:
    """The URL of one file that `location` led to. A file system's own paths leave out its host and its archive."""

    def own(first: re.Match[str]) -> str:
        if is_on_web(path):
            return path
        return first[1] + path if getattr(filesystem, "host", None) else str(filesystem.unstrip_protocol(path))

    return _FIRST_URL.sub(own, location, count=1)
