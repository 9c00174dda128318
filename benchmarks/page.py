"""Tables, and the regions of the docs that hold them.

<!-- figures: billion -->               the tables of the part `billion`
<!-- figures: billion/projection -->    those of them whose `region` is "projection"
<!-- end of figures -->                 closes either
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).parents[1] / "docs"
PAGES = (DOCS / "benchmarks.md", DOCS / "scaling.md")
_REGION = re.compile(r"(?P<opening><!-- figures: (?P<name>\S+) -->\n).*?(?=<!-- end of figures -->)", re.DOTALL)
_NUMBER = re.compile(r"[-+]?\d")

Cell = str | int | float | None


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    region: str = ""

    def markdown(self) -> str:
        """A float gets three decimals. A column goes to the right if most of its cells begin with a number."""
        rows = [list(map(_text, row)) for row in self.rows]
        rules = ["--:" if _is_numeric(cells) else "---" for _, *cells in zip(self.header, *rows, strict=True)]
        lines = [f"| {' | '.join(row)} |" for row in (self.header, *rows)]
        return "\n".join([lines[0], f"|{'|'.join(rules)}|", *lines[1:]])


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def regions(pages: Sequence[Path] = PAGES) -> list[str]:
    return [found["name"] for page in pages for found in _REGION.finditer(page.read_text("utf-8"))]


def write_tables(part: str, tables: Sequence[Table], pages: Sequence[Path] = PAGES) -> None:
    """Renew all of the part's regions or none, so that a page never mixes two runs of one part."""
    bodies: dict[str, str] = {}
    for table in tables:
        name = f"{part}/{table.region}" if table.region else part
        bodies[name] = bodies.get(name, "\n") + table.markdown() + "\n\n"
    marked = sorted(name for name in regions(pages) if name.partition("/")[0] == part)
    if marked != sorted(bodies):
        raise ValueError(f"{part} has tables for {sorted(bodies)}, but the docs mark the regions {marked}.")

    def renewed(found: re.Match[str]) -> str:
        return found["opening"] + bodies[found["name"]] if found["name"] in bodies else found[0]

    for page in pages:
        page.write_text(_REGION.sub(renewed, page.read_text("utf-8")), "utf-8")


def _text(cell: Cell) -> str:
    match cell:
        case None:
            return ""
        case bool():
            return "yes" if cell else "no"
        case int():
            return f"{cell:,}"
        case float():
            return f"{cell:.3f}"
    return cell.replace("|", r"\|")


def _is_numeric(cells: Sequence[str]) -> bool:
    return 2 * sum(bool(_NUMBER.match(cell)) for cell in cells) > sum(map(bool, cells))
