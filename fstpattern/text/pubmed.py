"""PubMed's exports. An article is a document: its title, a blank line, and its abstract."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from fstpattern.errors import InputError
from fstpattern.storage.decoding import BYTE_ORDER_MARK

MEDLINE_START, XML_START = re.compile(r"\s*PMID- *\d"), re.compile(r"(?s)\s*<.*?<Pubmed(?:Book)?Article")

_FIELD = re.compile(r"([A-Z][A-Z0-9]{1,3}) *-(?: |$)(.*)")
_ARTICLES = ("PubmedArticle", "PubmedBookArticle")


class Article(NamedTuple):
    pmid: str
    text: str

    @classmethod
    def of(cls, pmid: str, parts: Iterable[str]) -> "Article":
        return cls(pmid.strip(), "\n\n".join(filter(None, (" ".join(part.split()) for part in parts))))


def medline_articles(lines: Iterable[str], name: str) -> Iterator[Article]:
    """The format that PubMed saves as "PubMed" and as `.nbib`: "AB  - text", which goes on in indented lines."""
    fields = _fields(lines, name)
    for (_, pmid), own in groupby(fields, lambda field: field[0]):
        yield Article.of(pmid, (" ".join(pieces) for _, tag, pieces in list(own) if tag in ("TI", "AB")))


def _fields(lines: Iterable[str], name: str) -> Iterator[tuple[tuple[int, str], str, list[str]]]:
    """Each field's article, as its first line and its PMID, then its tag and its lines."""
    article, tag = None, ""
    pieces: list[str] = []
    for number, line in enumerate(lines, 1):
        field = _FIELD.match(line.lstrip(BYTE_ORDER_MARK))
        if field and article:
            yield article, tag, pieces
        if field:
            tag, pieces = field[1], [field[2]]
            article = (number, field[2]) if tag == "PMID" else article
        else:
            pieces.append(line)
        if not article and line.strip():
            raise InputError(f'{name}, line {number}: an article starts with "PMID- ". Save it in the format "PubMed".')
    if article:
        yield article, tag, pieces


def xml_articles(pieces: Iterable[str], name: str) -> Iterator[Article]:
    """The XML of E-utilities and of the annual baseline. Each part of a structured abstract is a paragraph."""
    parser: XMLPullParser[Element] = XMLPullParser(["end"])
    try:
        for piece in pieces:
            parser.feed(piece)
            yield from _finished(parser)
        parser.close()
        yield from _finished(parser)
    except ParseError as error:
        raise InputError(f"{name}: not valid XML ({error}). Download it again.") from None


def _finished(parser: "XMLPullParser[Element]") -> Iterator[Article]:
    for *_, element in parser.read_events():
        if isinstance(element, Element) and element.tag in _ARTICLES:
            parts = [*element.iterfind(".//ArticleTitle"), *element.iterfind(".//Abstract/AbstractText")]
            yield Article.of(element.findtext(".//PMID", ""), ("".join(part.itertext()) for part in parts))
            element.clear()
