"""Static HTML for notebooks: no script, inline styles only, and colours that suit a light theme and a dark one."""

import html
import re
from collections.abc import Iterable, Sequence
from itertools import islice

from er.frames import Table

FAINT = "opacity:.7;font-size:.9em"
_LONGEST_CELL = 120
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\ud800-\udfff]")


def escaped(text: object) -> str:
    return html.escape(_UNWRITABLE.sub("�", str(text)))


def shortened(text: str, most: int = _LONGEST_CELL) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def isolated(text: object) -> str:
    """A short text, which may run right to left without disturbing what is around it."""
    return f"<bdi>{escaped(shortened(str(text)))}</bdi>"


def block(*parts: str) -> str:
    """A whole output, from HTML. Its classes keep MathJax from taking what lies between two prices for a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def title(name: str, facts: str) -> str:
    return f'<p><b>{isolated(name)}</b> <span style="{FAINT}">{escaped(facts)}</span></p>'


def note(text: str) -> str:
    return f'<p style="{FAINT}">{escaped(text)}</p>'


def table(source: Table, most: int, total: int) -> str:
    """The first `most` of `total` rows."""
    rows = list(islice(source.rows, most))
    if not rows:
        return ""
    sides = ["right" if isinstance(cell, int | float) else "left" for cell in rows[0]]
    head = _row("th", [column.replace("_", " ") for column in source.columns], sides)
    body = "".join(_row("td", row, sides) for row in rows)
    rest = note(f"And {total - len(rows):,} more.") if total > len(rows) else ""
    return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>{rest}"


def _row(tag: str, cells: Iterable[object], sides: Sequence[str]) -> str:
    pairs = zip(cells, sides, strict=True)
    row = "".join(f'<{tag} style="text-align:{side}">{_cell(cell)}</{tag}>' for cell, side in pairs)
    return f"<tr>{row}</tr>"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else isolated("" if value is None else value)
