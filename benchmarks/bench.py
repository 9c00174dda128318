"""What the parts share: the data, and a folder in which corpora, indexes and models are made once."""

import lzma
import shutil
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.measuring import run_command
from fstpattern.storage.tables import save_table

HERE = Path(__file__).parent

Lists = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    """What is made here is kept, for the other parts and the next run."""
    scratch: Path
    """Empty when a part starts, and deleted when it ends."""

    def once(self, name: str, make: Callable[[Path], object]) -> Path:
        """The file or folder of that name in `work`. If it is missing, `make` writes it at the given path."""
        if not (path := self.work / name).exists():
            make(draft := self.scratch / f"{name}.draft")
            draft.rename(path)
        return path

    def made(self, name: str, *command: object) -> Path:
        """The output of an `fstpattern` command."""
        return self.once(name, lambda path: run_command(*command, "-o", path))

    def text(self, corpus: str) -> Path:
        def unpack(folder: Path) -> None:
            folder.mkdir()
            for packed in (self.data / "text" / corpus).glob("*.xz"):
                with lzma.open(packed) as source, (folder / packed.stem).open("wb") as target:
                    shutil.copyfileobj(source, target)

        return self.once(corpus, unpack)

    def files(self, corpus: str) -> list[Path]:
        return sorted(self.text(corpus).iterdir())

    def index(self, *corpora: str) -> Path:
        return self.made(f"{'+'.join(corpora)}.index", "index", *map(self.text, corpora))

    def seeds_file(self, seeds: Lists) -> Path:
        rows = ((label, name) for label, names in seeds.items() for name in names)
        save_table(path := self.scratch / f"{'+'.join(seeds)}.tsv", ("class", "name"), rows)
        return path


def own_data(file: str) -> dict[str, Any]:
    return tomllib.loads((HERE / file).read_text("utf-8"))


def names_in(text: str) -> list[str]:
    return [" ".join(name.split()) for name in text.split(",")]
