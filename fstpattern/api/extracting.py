"""From raw text to entities and relations, and on to a graph."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from er.model import REACH, Model
from fstpattern.api.finding import finder_of
from fstpattern.api.graph import DOCUMENTS, Graph, write_graph
from fstpattern.api.name_lists import Lists
from fstpattern.api.relation_model import RelationModel
from fstpattern.api.tagger_inputs import each_document, read_pieces
from fstpattern.api.tagging import Tagger
from fstpattern.errors import counted, warn
from fstpattern.formats.document import Document
from fstpattern.formats.writing import write_labelled
from fstpattern.graph.aliases import AliasSource, check_types, read_aliases
from fstpattern.graph.building import GraphBuilder
from fstpattern.graph.deciding import Decider
from fstpattern.graph.label_map import types_of_labels, warn_of_idle_relations
from fstpattern.progress import Progress, silent
from fstpattern.storage.atomic import new_folder
from fstpattern.storage.guard import guarding_inputs
from fstpattern.storage.manifest import GRAPH
from fstpattern.text.fields import ReadOptions
from fstpattern.text.locations import StrPath
from fstpattern.text.sources import Text


class Extractor:
    """A tagger or lists, joined to a relation model. Threads can share it.

    `map` gives the schema's type for each label that it lacks, or None to leave that label's names out.
    """

    def __init__(
        self,
        *,
        relations: Model | StrPath,
        tagger: Tagger | StrPath | None = None,
        lists: Lists | None = None,
        map: Mapping[str, str | None] | None = None,
        encoding: str = "utf-8",
    ) -> None:
        model = relations if isinstance(relations, Model) else RelationModel.load(relations)
        finder = finder_of(tagger, lists, encoding)
        self.schema, is_one_way = model.schema, isinstance(model, RelationModel) and bool(model.pair_lists)
        self._decider = Decider(finder, model, types_of_labels(finder.labels, model.schema, map or {}), is_one_way)
        warn_of_idle_relations(model.schema, self._decider.types_of_labels)

    def __call__(self, document: str | list[str] | list[list[str]]) -> Document:
        """One string, one sentence of tokens, or one list of such sentences."""
        (found,) = self.predict({0: document}, jobs=1)
        return found

    def predict(
        self,
        text: Text,
        *,
        text_field: str | None = None,
        id_field: str | None = None,
        encoding: str = "utf-8",
        jobs: int | None = None,
        progress: Progress = silent,
    ) -> Iterator[Document]:
        """Yield each document with its spans and relations, in order and in bounded memory."""
        return self._documents(text, ReadOptions(text_field, id_field, encoding), jobs, progress, in_sections=False)

    def _documents(
        self, text: Text, options: ReadOptions, jobs: int | None, progress: Progress, in_sections: bool
    ) -> Iterator[Document]:
        pieces = read_pieces(text, options, self._decider.finder.splitting)
        unpaired: list[int] = []

        def documents() -> Iterator[Document]:
            yield from each_document(partial(self._decider.decide, unpaired), pieces, text, jobs, progress, in_sections)
            if unpaired:
                warn(
                    f"Looked for no relation in {counted(sum(unpaired), 'pair')} of names that stand too many names "
                    f"apart, in {counted(len(unpaired), 'sentence')} with over {REACH + 1} names."
                )

        return documents()


@guarding_inputs()
def extract(
    text: Text,
    *,
    relations: Model | StrPath,
    tagger: Tagger | StrPath | None = None,
    lists: Lists | None = None,
    map: Mapping[str, str | None] | None = None,
    aliases: AliasSource | None = None,
    output: StrPath | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str = "utf-8",
    jobs: int | None = None,
    progress: Progress = silent,
) -> Graph:
    """Find names with `tagger` or `lists`, decide their types and relations together, and merge them into a graph.

    With `output`, the graph is saved there, and beside it every document with its spans and relations.
    """
    given = {} if aliases is None else read_aliases(aliases, encoding)
    extractor = Extractor(relations=relations, tagger=tagger, lists=lists, map=map, encoding=encoding)
    check_types(given, extractor.schema.entities)
    builder, symmetric = GraphBuilder(given, extractor.schema.symmetric), extractor.schema.symmetric
    documents = extractor._documents(
        text, ReadOptions(text_field, id_field, encoding), jobs, progress, in_sections=True
    )
    read = (builder.read(document) for document in documents)
    if output is None:
        for _ in read:
            pass
        return Graph(*builder.finish(), symmetric)
    with new_folder(Path(output), GRAPH) as draft:
        write_labelled(read, draft / DOCUMENTS, keep_tokens=False)
        progress("Writing the graph", 0, None)
        graph = Graph(*builder.finish(), symmetric)
        write_graph(draft, graph)
    return graph
