"""How quickly, and in how much memory, the formats of the extra `documents` are read."""

import html
import textwrap
from collections.abc import Callable, Iterator
from email.message import EmailMessage
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.measuring import bytes_in, run_command
from benchmarks.page import Table

FILES, PARQUET_BYTES = 10_000, 10**9


def documents(bench: Bench) -> Iterator[Table]:
    """`index` on news articles in each format, and on a Parquet file of one large row group."""
    import pyarrow
    import pyarrow.parquet

    from tests import saving

    articles = [each for path in bench.files("reuters") for each in path.read_text("utf-8").split("\n\n") if each]
    writers: dict[str, Callable[[str], bytes]] = {
        ".txt": str.encode,
        ".html": lambda text: "".join(f"<p>{html.escape(line)}" for line in text.splitlines()).encode(),
        ".eml": _message,
        ".pdf": lambda text: saving.pdf(*_pages(text)),
        ".docx": lambda text: saving.word(*([line] for line in text.splitlines() if line.isprintable())),
        ".xlsx": lambda text: saving.workbook(news=[["text"], ["".join(filter(str.isprintable, text))]]),
    }
    inputs: dict[str, Path] = {}
    for suffix, as_bytes in writers.items():
        inputs[f"{FILES:,} `{suffix}` files"] = folder = bench.scratch / suffix[1:]
        for number, article in enumerate(articles[:FILES]):
            saving.write(folder / f"{number:05d}{suffix}", as_bytes(article))
    inputs["One Parquet file"] = folder = bench.scratch / "parquet"
    copies = -(-PARQUET_BYTES // sum(map(len, articles)))
    table = pyarrow.table({"text": pyarrow.chunked_array([pyarrow.array(articles)] * copies)})
    folder.mkdir()
    pyarrow.parquet.write_table(table, folder / "news.parquet", len(table), compression="none")

    rows = []
    for title, folder in inputs.items():
        cost = run_command("index", folder, "-o", bench.scratch / f"{folder.name}.index")
        rows.append((title, round(bytes_in(folder) / 1e6), f"{cost.seconds:.1f}", cost.peak_megabytes))
    yield Table(("Text", "MB on disk", "Seconds", "Peak MB"), rows)


def _message(text: str) -> bytes:
    message = EmailMessage()
    message.set_content(text, cte="quoted-printable")
    return message.as_bytes()


def _pages(text: str) -> list[list[str]]:
    plain = text.encode("ascii", "ignore").decode().translate(str.maketrans("()\\", "[]/"))
    lines = textwrap.wrap(plain, 80) or ["-"]
    return [lines[first : first + 45] for first in range(0, len(lines), 45)]
