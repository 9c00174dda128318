"""Files in the formats that people have, made by other libraries than those that read them."""

import io
from pathlib import Path

import docx
import openpyxl
import pyarrow
import pyarrow.parquet


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def parquet(metadata=None, **columns):
    pyarrow.parquet.write_table(pyarrow.table(columns, metadata=metadata), saved := io.BytesIO())
    return saved.getvalue()


def word(*paragraphs, table=()):
    """A paragraph is a list of runs, each second one bold."""
    document = docx.Document()
    for runs in paragraphs:
        paragraph = document.add_paragraph()
        for number, run in enumerate(runs):
            paragraph.add_run(run).bold = bool(number % 2)
    if table:
        for cell, text in zip(document.add_table(1, len(table)).rows[0].cells, table, strict=True):
            cell.text = text
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def pdf(*pages, trailer=b""):
    """A page is a list of lines, or None for a picture."""
    font = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count %d/Kids[%b]>>" % (len(pages), kids)]
    for lines in pages:
        shown = b"".join(b"(%b) Tj T* " % line.encode("cp1252") for line in lines or ())
        picture = b"q 99 0 0 99 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID a EI Q"
        content = picture if lines is None else b"BT /F 12 Tf 14 TL 72 720 Td %b ET" % shown
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources%b/Contents %d 0 R>>"
        objects += [page % (font, len(objects) + 2), b"<</Length %d>>stream\n%b\nendstream" % (len(content), content)]
    file, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = b"xref\n0 %d\n%btrailer\n<</Size %d/Root 1 0 R%b>>\nstartxref\n%d\n%%%%EOF\n"
    return file + end % (size, table, size, trailer, len(file))
