"""Make a small PDF."""

import io
import re
from typing import NamedTuple

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas


class Line(NamedTuple):
    """A line that is not plain body text. In its words, ^{1} is raised and ~{this} is what `rule` or `mode` is for."""

    words: str = ""
    size: float = 11
    y: float | None = None
    """Where it and the lines after it stand, if not under the line before."""
    x: float = 60
    rule: float | None = None
    """The height of a line that is drawn along the words, in ems."""
    mode: int = 0
    annotation: str | None = None
    bookmark: tuple[str, int] | None = None


def separator(y, x=60):
    return Line("~{" + " " * 40 + "}", 8, y, x, rule=0)


def pdf(*pages, head=None, labels=None, **settings):
    """A page is its lines, or the colour of a scan, or a scan's colour followed by the lines that OCR read in it."""
    out = io.BytesIO()
    canvas = Canvas(out, **settings)
    for number, page in enumerate(pages, 1):
        if isinstance(page, str | tuple):
            colour, *lines = [page] if isinstance(page, str) else page
            canvas.drawImage(ImageReader(Image.new("RGB", (20, 20), colour)), 0, 0, 595, 842)
        else:
            lines = [Line(head, y=812), *page, Line(f"Page {number} of {len(pages)}", y=30)] if head else page
        y = 780
        for index, each in enumerate(lines):
            line = Line(each) if isinstance(each, str) else each
            _draw(canvas, line, at := line.y or y)
            y = y if head and not index else at - (line.size + 3)
            if line.bookmark:
                canvas.bookmarkPage(key := f"{number}.{index}")
                canvas.addOutlineEntry(line.bookmark[0], key, line.bookmark[1])
        if labels and number == 1:
            canvas.addPageLabel(0, "ROMAN_LOWER")
            canvas.addPageLabel(labels, "ARABIC")
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def _draw(canvas, line, y):
    x = line.x
    for piece in filter(None, re.split(r"([~^]\{.*?\})", line.words)):
        raised, chosen = piece.startswith("^{"), piece.startswith("~{")
        words, size = piece[2:-1] if raised or chosen else piece, line.size * (0.7 if raised else 1)
        end = x + stringWidth(words, "Helvetica", size)
        if words.strip():
            canvas.saveState()
            canvas.setFont("Helvetica", size)
            canvas.drawString(x, y + 0.35 * line.size * raised, words, mode=line.mode if chosen else None)
            canvas.restoreState()
        if chosen and line.rule is not None:
            canvas.setLineWidth(0.5)
            canvas.line(x, y + line.rule * size, end, y + line.rule * size)
        if chosen and line.annotation:
            canvas.highlightAnnotation("", (x, y - 0.2 * size, end, y + 0.9 * size))
            _retype(canvas, line.annotation)
        x = end


def _retype(canvas, subtype):
    """ReportLab makes highlights only, and the other marks on text differ from them in name alone."""
    annotation = canvas._doc.idToObject[canvas._annotationrefs[-1].name]
    fields = annotation.Dict()
    fields.dict["Subtype"] = f"/{subtype}"
    annotation.Dict = lambda: fields


def drawn_pdf(content, fi=None):
    """One page of text operators, in Times. With `fi`, "!" draws that ligature, and the font calls it by this code."""

    def stream(data):
        return f"<</Length {len(data)}>>stream\n{data}\nendstream"

    encoding = "/Encoding<</Differences[33/fi]>>/ToUnicode 6 0 R" if fi else "/Encoding/WinAnsiEncoding"
    ranges = f"1 begincodespacerange <00><FF> endcodespacerange 1 beginbfrange <21><21><{fi}> endbfrange"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 4 0 R>>>>/Contents 5 0 R>>",
        f"<</Type/Font/Subtype/Type1/BaseFont/Times-Roman{encoding}>>",
        stream(f"BT /F 12 Tf 14 TL 60 780 Td {content} ET"),
        stream(f"begincmap {ranges} endcmap"),
    ]
    # Without a table of offsets, a reader finds the objects by scanning.
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n".encode()
