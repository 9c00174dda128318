"""An index: immutable shards, and a manifest that is written last."""

import weakref
from collections.abc import Callable, Hashable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from fstpattern.corpus.migration import migrated
from fstpattern.corpus.shards import SHARD_FILES, Shard, shard_name
from fstpattern.corpus.vocabulary import Vocabulary
from fstpattern.errors import InputError, warn
from fstpattern.storage.manifest import INDEX, Manifest
from fstpattern.storage.records import require, typed
from fstpattern.storage.scratch import scratch_folder
from fstpattern.storage.tables import column_key
from fstpattern.text.fields import ReadOptions
from fstpattern.text.located import Located
from fstpattern.text.tokenized import Tokenized

EMPTY_TEXT = "The text is empty: it holds no words."
_WORTH_A_WARNING = 10_000_000  # Tokens, which take about a second to migrate.
_MOST_KEPT_MAPPED = 64  # Each mapping holds a file open.


@dataclass
class Index:
    """Tokenised text on disk. It can stand wherever text can."""

    path: Path
    documents: int
    sentences: int
    tokens: int
    shards: int
    _manifest: Manifest = field(repr=False)
    fields: tuple[str, str | None] | None = field(default=None, repr=False)
    """Those of the text and of the id, if it was read from files or records and is of a format that tells."""
    vocabulary: Vocabulary | None = field(default=None, repr=False, compare=False)
    """Where a `Corpus` keeps it."""

    @staticmethod
    def open(path: Path) -> "Index":
        """The index that was opened last is reused, with all that is known of it, until one of its files changes."""
        manifest = Manifest.read(path, INDEX)
        return _open(path, manifest.fingerprint())

    @classmethod
    def read(cls, path: Path) -> "Index":
        """`open`, for an index that is not worth remembering."""
        manifest = Manifest.read(path, INDEX)
        with manifest.reading():
            counts = dict(manifest.details)
            fields = typed(tuple[str, str | None] | None, counts.pop("fields", None))
            index = cls(path, **typed(dict[str, int], counts), _manifest=manifest, fields=fields)
            listed = sum(name.startswith("shards/") for name in manifest.checksums)
            require(0 < index.sentences <= index.tokens < 2**62, listed == len(index.stored) * len(SHARD_FILES))
        if index.is_outdated:
            index._migrate()
        return index

    @property
    def is_outdated(self) -> bool:
        return self._manifest.version != INDEX.version

    def check_fields(self, options: ReadOptions) -> None:
        """The fields were chosen when it was made. To name others now would change nothing."""
        text_field, id_field = self.fields or (options.text_field, None)
        for flag, given, used in (
            ("--text-field", options.text_field, text_field),
            ("--id-field", options.id_field, id_field),
        ):
            if given and column_key(given) != column_key(used or ""):
                raise InputError(
                    f"{self.path}: an index keeps the text and the ids that it was made with. "
                    f"Drop {flag}, or index the text again with it."
                )

    def _migrate(self) -> None:
        """Into a temporary folder that lasts as long as this object. The user's own is left as it is."""
        if self.tokens > _WORTH_A_WARNING:
            warn(
                f"{self.path}: of an older format, so it is tokenised again on each use. "
                "To store the result, run: fstpattern index OLD -o NEW"
            )
        held, shards = ExitStack(), []
        weakref.finalize(self, held.close)
        self.sentences = self.tokens = 0
        for shard, tokenized in migrated(self.stored, held.enter_context(scratch_folder())):
            shards.append(shard)
            self.sentences += tokenized.sentence_count
            self.tokens += tokenized.token_count
        self.__dict__["stored"] = shards

    def __fspath__(self) -> str:
        return str(self.path)

    def __reduce__(self) -> tuple[Callable[[Path], "Index"], tuple[Path]]:
        return Index.open, (self.path,)

    def __hash__(self) -> int:
        return hash(self.path)

    @cached_property
    def stored(self) -> Sequence[Shard]:
        """Each shard, not yet opened."""
        folder, stays_mapped = self.path.absolute(), self.shards <= _MOST_KEPT_MAPPED
        return [
            Shard(number, folder / shard_name(number), shard_checksums(self._manifest, number), stays_mapped)
            for number in range(self.shards)
        ]

    def shard(self, number: int) -> Tokenized:
        return self.stored[number].open()

    def shard_text(self, number: int) -> Located:
        return self.stored[number].text()


def shard_checksums(manifest: Manifest, number: int) -> dict[str, str]:
    return {name: manifest.checksums[f"{shard_name(number)}/{name}"] for name in SHARD_FILES}


@lru_cache(maxsize=1)
def _open(path: Path, fingerprint: Hashable) -> Index:
    return Index.read(path)
