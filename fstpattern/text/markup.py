"""The text of a web page, a Word document or a PDF, as a reader sees it. A blank line parts its paragraphs."""

import threading
from pathlib import Path

from fstpattern.errors import InputError, counted, warn
from fstpattern.storage.decoding import decoded_bytes
from fstpattern.storage.libraries import encrypted, library, refusing_failure

_UNSEEN = (
    "script, style, template, noscript, noframes, noembed, iframe, object, svg, math annotation, select, rt, rp, xml, "
    '[hidden], [style*="display:none" i], [style*="display: none" i]'
)
_BLOCKS = (
    "address, article, aside, blockquote, button, caption, center, dd, details, div, dl, dt, fieldset, figcaption, "
    "figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, nav, ol, p, pre, section, summary, "
    "table, td, textarea, th, title, tr, ul"
)
_WORD_NOTE_LINKS = 'a[href^="#footnote-"], a[href^="#endnote-"]'
_PARAGRAPH, _LINE = "\u2029", "\u2028"
_HTML_SPACES = str.maketrans("\t\n\f\r", "    ")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_PDFIUM_HYPHENS = str.maketrans({"\x02": "-\n", "\ufffe": "-\n", "\r": None})
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_pdfium_turn = threading.Lock()  # It is not safe to call from two threads.


class NoText(InputError):
    """A scan. In a folder, such a file is skipped."""


def page_text(data: bytes, name: str, codec: str) -> str:
    """A page that is not in `codec` may declare its own."""
    try:
        html = decoded_bytes(data, name, codec).read()
    except InputError:
        if "\ufffd" in (text := html_text(data, name)):
            raise
        return text
    return html_text(html, name)


def html_text(html: str | bytes, name: str, unseen: str = _UNSEEN) -> str:
    page = library("selectolax.lexbor", name).LexborHTMLParser(html, encoding=True, scripting=True)
    for node in reversed(page.css(unseen)):
        if node.tag not in ("html", "body"):  # A script would show it.
            node.decompose()
    for node in page.css("pre"):
        node.replace_with(_PARAGRAPH + node.text().replace("\n", _LINE) + _PARAGRAPH)
    for node in page.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    for node in page.css("br"):
        node.replace_with(_LINE)
    paragraphs = page.root.text().translate(_HTML_SPACES).split(_PARAGRAPH)
    closed_up = ("\n".join(" ".join(line.split()) for line in each.split(_LINE)).strip() for each in paragraphs)
    return "\n\n".join(filter(None, closed_up))


def word_text(path: Path, name: str) -> str:
    """With its tables, text boxes and notes, and with tracked changes accepted. Headers and comments are left out."""
    mammoth = library("mammoth", name)
    with path.open("rb") as file, refusing_failure(name, "Word document"):
        if file.peek().startswith(_COMPOUND_FILE):
            raise InputError(f"{encrypted(name)} If it is an old .doc that was renamed, save it as .docx.")
        html = mammoth.convert_to_html(file, convert_image=lambda image: [], include_embedded_style_map=False).value
    return html_text(html, name, _WORD_NOTE_LINKS)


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
        raise NoText(f"{name}: holds no text, so it is a scan or is blank. Run OCR on it first, as ocrmypdf does.")
    if scanned:
        warn(f"{name}: {counted(len(scanned), 'scanned page')} with no text, from page {scanned[0]}. Run OCR on it.")
    return "\n".join(filter(None, pages))
