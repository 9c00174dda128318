"""Put a template, its style, its scripts and its data into one file that asks nothing of the network."""

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup

if TYPE_CHECKING:
    import jinja2

_TEMPLATES = Path(__file__).parent / "templates"
_SHARED_SCRIPTS = ("elements", "data", "table", "listing", "layers")
_DETAILS_IN_BLOCK = 250


def write_page(
    path: Path, name: str, scripts: Sequence[str], summary: object, details: Iterable[object], **words: object
) -> None:
    """Fill `templates/<name>.html` with `words`.

    The browser parses `summary` at once, and a block of `details` only when one of them is asked for.
    """
    style = _source("page.css") + _source(f"{name}.css")
    script = "\n".join(_source(f"{each}.js") for each in (*_SHARED_SCRIPTS, *scripts, name))
    summary_json = _json(summary)
    pieces = _template(name).generate(
        policy=_policy(style, script),
        style=Markup(style),
        script=Markup(script),
        summary=summary_json,
        fingerprint=_digest(summary_json),
        block_size=_DETAILS_IN_BLOCK,
        blocks=_blocks(iter(details)),
        **words,
    )
    with path.open("wb") as file:
        file.writelines(map(_encoded, pieces))


@cache
def _template(name: str) -> "jinja2.Template":
    import jinja2  # Commands that only read a run need not wait for it.

    loader = jinja2.FileSystemLoader(_TEMPLATES)
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    return environment.get_template(f"{name}.html")


def _source(filename: str) -> str:
    return (_TEMPLATES / filename).read_text("utf-8")


def _policy(style: str, script: str) -> str:
    """Only the page's own style and script take effect, and that script cannot turn text into markup."""
    return (
        f"default-src 'none'; style-src 'sha256-{_digest(style)}'; script-src 'sha256-{_digest(script)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _blocks(details: Iterator[object]) -> Iterator[Markup]:
    while block := list(islice(details, _DETAILS_IN_BLOCK)):
        yield _json(block)


def _json(value: object) -> Markup:
    """With no "<" in it, nothing can end its script element or open a comment there."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), check_circular=False, allow_nan=False)
    return Markup(text.replace("<", "\\u003c"))


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(_encoded(text)).digest()).decode()


def _encoded(text: str) -> bytes:
    # UTF-8 cannot hold a lone surrogate. Its backslash escape is also JSON's.
    return text.encode(errors="backslashreplace")
