"""PubMed's exports. An article is a document: its title, a blank line, and its abstract."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from fstpattern.errors import InputError
from fstpattern.storage.decoding import BYTE_ORDER_MARK

MEDLINE_START, XML_START = re.compile(r"\s*PMID- *\d"), re.compile(r"(?s)\s*<.*?<Pubmed(?:Book)?Article")
PUBTATOR_START = re.compile(r"\s*[^\s|]+\|t\|")

_PUBTATOR_TEXT = re.compile(r"\ufeff?([^\s|]+)\|([a-z]+)\|(.*)")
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


def pubtator_entries(lines: Iterable[str], name: str) -> Iterator[tuple[Article, list[tuple[str, list[str]]]]]:
    """Each article of "PMID|t|title" and "PMID|a|abstract", and the place and cells of each row below those.

    One space parts the title from the abstract, as the rows' offsets expect.
    """
    pmid, texts, rows = "", list[str](), list[tuple[str, list[str]]]()
    for number, line in enumerate((line.rstrip("\r\n") for line in lines), 1):
        if text := _PUBTATOR_TEXT.match(line):
            if texts and (text[2] == "t" or text[1] != pmid):
                yield Article(pmid, " ".join(texts)), rows
                texts, rows = [], []
            pmid = text[1]
            texts.append(text[3])
        elif line.strip():
            own, *cells = map(str.strip, line.split("\t"))
            if own != pmid or len(cells) < 3:
                raise InputError(f'{name}, line {number}: "{line:.40}" is no row of the PubTator article above it.')
            rows.append((f"{name}, line {number}", cells))
    if texts:
        yield Article(pmid, " ".join(texts)), rows


def pubtator_articles(lines: Iterable[str], name: str) -> Iterator[Article]:
    return (article for article, _ in pubtator_entries(lines, name))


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
