"""The text of a web page, a Word document or a PDF, as a reader sees it. A blank line parts its paragraphs."""

import io
import re
import threading
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO
from zipfile import ZipFile

from fstpattern.errors import InputError, counted, warn
from fstpattern.storage.decoding import decoded_bytes
from fstpattern.storage.libraries import check_not_encrypted, library, refusing_failure

_UNSEEN = (
    "script, style, template, noscript, noframes, noembed, iframe, object, svg, math annotation, select, rt, rp, xml, "
    'del, [hidden], [style*="display:none" i], [style*="display: none" i]'
)
_BLOCKS = (
    "address, article, aside, blockquote, button, caption, center, dd, details, div, dl, dt, fieldset, figcaption, "
    "figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, nav, ol, p, pre, section, summary, "
    "table, td, textarea, th, title, tr, ul"
)
_WORD_NOTE_LINKS = 'a[href^="#footnote-"], a[href^="#endnote-"]'
_PARAGRAPH, _LINE = "\u2029", "\u2028"
_HTML_SPACES = str.maketrans("\t\n\f\r", "    ")
_AS_BROWSERS_READ = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
# XHTML closes such an element, but HTML would leave it open.
_EMPTY_ELEMENT = re.compile(r"(?i)<(?:script|style|title|textarea|iframe)\b[^<>]*/>")
_WORD_BREAKS = "br[type='page'] => br\nbr[type='column'] => br"
_WORD_TEXT_PART = re.compile(r"(?!word/(?:styles|numbering|theme/)).*\.(?:xml|rels)")
_WORD_STAND_INS = {b"w:fldSimple": b"w:smartTag", b"<w:cr/>": b"<w:br/>"}
_PAGE_NUMBER = re.compile(r"\A[- ]*\d{1,4}[- ]*\n|\n[- ]*\d{1,4}[- ]*\Z")
_FULL_LINE = 0.7
_PDFIUM_HYPHENS = str.maketrans({"\x02": "-\n", "\ufffe": "-\n", "\r": None})
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_pdfium_turn = threading.Lock()  # It is not safe to call from two threads.


class NoText(InputError):
    """A scan. In a folder, such a file is skipped."""


def page_text(data: bytes, name: str, codec: str) -> str:
    """UTF-8 comes first, since a page that was saved again may still declare its old encoding. `codec` comes last."""
    with suppress(UnicodeError):
        return html_text(data.decode("utf-8-sig"), name)
    text = html_text(data, name)
    return text if "\ufffd" not in text else html_text(decoded_bytes(data, name, codec).read(), name)


def html_text(html: str | bytes, name: str, unseen: str = _UNSEEN) -> str:
    html = _EMPTY_ELEMENT.sub("", html) if isinstance(html, str) else html
    page = library("selectolax.lexbor", name).LexborHTMLParser(html, encoding=True, scripting=True)
    for node in reversed(page.css(unseen)):
        if node.tag not in ("html", "body"):  # A script would show it.
            node.decompose()
    for node in page.css("pre"):
        node.replace_with(_PARAGRAPH + node.text().replace("\n", _LINE) + _PARAGRAPH)
    for node in page.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    for node in page.css("sup"):
        if not node.text().isalpha():  # A footnote's mark is no part of its word, as the "st" of 1st is.
            node.insert_before(" ")
    for node in page.css("br"):
        node.replace_with(_LINE)
    paragraphs = page.root.text().translate(_HTML_SPACES | _AS_BROWSERS_READ).split(_PARAGRAPH)
    closed_up = ("\n".join(" ".join(line.split()) for line in each.split(_LINE)).strip() for each in paragraphs)
    return "\n\n".join(filter(None, closed_up))


def word_text(path: Path, name: str) -> str:
    """With its tables, text boxes and notes, and with tracked changes accepted. Headers and comments are left out."""
    mammoth = library("mammoth", name)
    with path.open("rb") as file, refusing_failure(name, "Word document"):
        check_not_encrypted(file, name)
        options = {"style_map": _WORD_BREAKS, "include_embedded_style_map": False}
        html = mammoth.convert_to_html(_in_known_elements(file), convert_image=lambda image: [], **options).value
    if not (text := html_text(html, name, _WORD_NOTE_LINKS)):
        raise _no_text(name)
    return text


def pdf_text(path: Path, name: str) -> str:
    """A sentence may run on over a page, so pages are parted as lines are."""
    pdfium = library("pypdfium2", name)
    pages, scanned = [], []
    with _pdfium_turn, refusing_failure(name, "PDF"):
        document = pdfium.PdfDocument(path)
        try:
            for number, page in enumerate(document, 1):
                pages.append(page.get_textpage().get_text_range().translate(_PDFIUM_HYPHENS | _LIGATURES).strip())
                if not pages[-1] and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(number)
                page.close()
        finally:
            document.close()
    if not any(pages):
        raise _no_text(name)
    if scanned:
        warn(f"{name}: {counted(len(scanned), 'scanned page')} with no text, from page {scanned[0]}. Run OCR on it.")
    return "\n".join(_in_paragraphs(_PAGE_NUMBER.sub("", page)) for page in pages if page)


def _in_paragraphs(page: str) -> str:
    """A PDF has only lines. One that had room for the next word ends a paragraph, unless that word is in lower case."""
    lines = page.split("\n")
    full = _FULL_LINE * sorted(map(len, lines))[3 * len(lines) // 4]
    ends = [
        len(line) + len(below.partition(" ")[0]) < full and not (below[:1].islower() or line.endswith("-"))
        for line, below in pairwise(lines)
    ]
    return "\n".join(line + "\n" * is_end for line, is_end in zip(lines, [*ends, False], strict=True))


def _in_known_elements(file: BinaryIO) -> BinaryIO:
    """mammoth drops the text of a simple field, and one kind of line break. So those are renamed to their kin.

    The styles are left out, since parsing them takes far longer than parsing a short text.
    """
    with ZipFile(file) as source, ZipFile(copy := io.BytesIO(), "w") as target:
        for part in (part for part in source.namelist() if _WORD_TEXT_PART.fullmatch(part)):
            target.writestr(
                part, reduce(lambda xml, pair: xml.replace(*pair), _WORD_STAND_INS.items(), source.read(part))
            )
    return copy


def _no_text(name: str) -> NoText:
    return NoText(f"{name}: holds no text, so it is a scan or is blank. Run OCR on it first, as ocrmypdf does.")
