"""The tagger as a component of a spaCy pipeline.

spaCy imports this module whenever it makes a pipeline, so the rest of fstpattern loads only on use.
Annotations are quoted one by one, since some releases of spaCy cannot read a factory's postponed ones.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example
from spacy.util import minibatch, raise_error

import fstpattern
from fstpattern.errors import InputError
from fstpattern.storage.manifest import TAGGER

_IN_ENTITY = ("B", "I")
_ErrorHandler = Callable[[str, Any, list[Doc], Exception], object]


@Language.factory(
    "fstpattern",
    assigns=["doc.ents", "doc.spans", "token.ent_type", "token.ent_iob"],
    default_config={"model": None, "widen": True},
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_component(nlp: Language, name: str, model: str | None, widen: bool) -> "TaggerComponent":
    return TaggerComponent(name, Path(model).expanduser().absolute() if model else None, widen)


class AnchoredSpans(SpanGroup):
    """Spans that stay on their characters. spaCy's own keep their token numbers when tokens are merged or split."""

    def __init__(self, doc: Doc, name: str, spans: Sequence[Span], scores: Sequence[float]) -> None:
        super().__init__(doc, name=name, attrs={"scores": list(scores)}, spans=spans)
        self._token_count, self._characters = len(doc), [(span.start_char, span.end_char, span.label) for span in spans]

    def __getitem__(self, number: int) -> Span:
        self._realign()
        return super().__getitem__(number)

    def __iter__(self) -> Iterator[Span]:
        return map(self.__getitem__, range(len(self)))

    def copy(self, *arguments: Any, **options: Any) -> SpanGroup:
        self._realign()
        return super().copy(*arguments, **options)

    def to_bytes(self) -> bytes:
        self._realign()
        return super().to_bytes()

    def _realign(self) -> None:
        """A group that its user has since taken spans from is left as it is."""
        if len(self.doc) != self._token_count and len(self) >= len(self._characters):
            self._token_count = len(self.doc)
            for number, place in enumerate(self._characters):
                self[number] = self.doc.char_span(*place, alignment_mode="expand")  # type: ignore[index]


class TaggerComponent:
    """Adds to `doc.ents` the spans that overlap no entity there. `doc.spans[name]` has them all, with their scores."""

    def __init__(self, name: str, folder: Path | None, widen: bool) -> None:
        self.name, self._folder, self._widen = name, folder, widen
        self._tagger: fstpattern.Tagger | None = None
        self._error_handler: _ErrorHandler = raise_error

    @property
    def tagger(self) -> "fstpattern.Tagger":
        """It loads on first use: a saved pipeline has its own copy, and the folder in its config may be gone."""
        if self._tagger is None:
            if self._folder is None:
                raise InputError(f'The component "{self.name}" has no tagger. Add it with config={{"model": FOLDER}}.')
            self._tagger = fstpattern.Tagger.load(self._folder)
        return self._tagger

    @tagger.setter
    def tagger(self, tagger: "fstpattern.Tagger") -> None:
        self._tagger = tagger

    @property
    def labels(self) -> tuple[str, ...]:
        is_at_hand = self._tagger or (self._folder and TAGGER.is_at(self._folder))
        return tuple(self.tagger.labels) if is_at_hand else ()

    def __call__(self, doc: Doc) -> Doc:
        return self._tagged([doc])[0]

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        """As with spaCy's own components, a batch that fails goes to the error handler."""
        for batch in minibatch(docs, batch_size):
            try:
                tagged = self._tagged(batch)
            except Exception as error:
                self._error_handler(self.name, self, batch, error)
            else:
                yield from tagged

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        return get_ner_prf(examples)

    def set_error_handler(self, error_handler: "_ErrorHandler") -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> "_ErrorHandler":
        return self._error_handler

    def _tagged(self, docs: list[Doc]) -> list[Doc]:
        """The tagger reads the text, not spaCy's tokens, so that it splits words as it did in training."""
        tagged = self.tagger.predict({number: doc.text for number, doc in enumerate(docs)}, jobs=1)
        found = {document.id: document.spans for document in tagged}
        for number, doc in enumerate(docs):
            self._annotate(doc, found.get(number, ()))
        return docs

    def _annotate(self, doc: Doc, found: Sequence["fstpattern.Span"]) -> None:
        """Where two spans share one of spaCy's tokens, the surer one is the entity."""
        aligned = [(span, each.confidence or 0.0) for each in found if (span := self._aligned(doc, each))]
        scores = [score for _, score in aligned]
        doc.spans[self.name] = AnchoredSpans(doc, self.name, [span for span, _ in aligned], scores)
        taken: set[int] = set()
        entities = []
        for span, _ in sorted(aligned, key=lambda pair: -pair[1]):
            if not any(token.ent_iob_ in _IN_ENTITY or token.i in taken for token in span):
                taken.update(range(span.start, span.end))
                entities.append(span)
        doc.set_ents(entities, default="unmodified")

    def _aligned(self, doc: Doc, found: "fstpattern.Span") -> Span | None:
        span = doc.char_span(found.start, found.end, found.label, alignment_mode="expand")
        if not span:
            return None
        before, after = span.text[: found.start - span.start_char], span.text[found.end - span.start_char :]
        return span if self._widen or not any(map(str.isalnum, before + after)) else None

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.tagger.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "TaggerComponent":
        self.tagger = fstpattern.Tagger.load(path)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> Any:
        with TemporaryDirectory() as scratch:
            self.to_disk(folder := Path(scratch, "tagger"))
            files = (path for path in sorted(folder.rglob("*")) if path.is_file())
            return srsly.msgpack_dumps({path.relative_to(folder).as_posix(): path.read_bytes() for path in files})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "TaggerComponent":
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch).resolve()
            for name, content in srsly.msgpack_loads(data).items():
                if not (path := (folder / name).resolve()).is_relative_to(folder):
                    raise InputError(f'These bytes are no tagger: they name the file "{name}".')
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            return self.from_disk(folder)
