"""Labels that look alike, and would each be learned as a class of its own."""

import unicodedata
from dataclasses import dataclass, field, replace
from itertools import groupby

from fstpattern.errors import warn
from fstpattern.formats.document import Document
from fstpattern.text.name_lists import class_key


@dataclass
class LabelSpellings:
    of_spans: set[str] = field(default_factory=set)
    of_relations: set[str] = field(default_factory=set)

    def composed(self, document: Document) -> Document:
        """With its labels in NFC, since an accent may be saved as a character of its own."""
        is_known = all(span.label in self.of_spans for span in document.spans)
        if is_known and all(relation.label in self.of_relations for relation in document.relations):
            return document
        spans = [each._replace(label=unicodedata.normalize("NFC", each.label)) for each in document.spans]
        relations = [each._replace(label=unicodedata.normalize("NFC", each.label)) for each in document.relations]
        self.of_spans.update(each.label for each in spans)
        self.of_relations.update(each.label for each in relations)
        return replace(document, spans=spans, relations=relations)

    def warn_of_slips(self, place: str) -> None:
        for labels in (self.of_spans, self.of_relations):
            for _, group in groupby(sorted(sorted(labels), key=class_key), class_key):
                if len(alike := [f'"{label}"' for label in group]) > 1:
                    warn(f"{place}: {' and '.join(alike)} are read as different labels. If they are one, fix that.")
