"""Make a small PDF."""

import io

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas


def pdf(*pages, head=None, labels=None, **settings):
    """A page is its lines, or the colour of a scan."""
    out = io.BytesIO()
    canvas = Canvas(out, **settings)
    for number, page in enumerate(pages, 1):
        if isinstance(page, str):
            canvas.drawImage(ImageReader(Image.new("RGB", (20, 20), page)), 0, 0, 595, 842)
        else:
            lines = [head, *page, f"Page {number} of {len(pages)}"] if head else page
            for index, line in enumerate(lines):
                canvas.setFont("Helvetica", 11)
                canvas.drawString(60, 780 - 14 * index, line)
        if labels and number == 1:
            canvas.addPageLabel(0, "ROMAN_LOWER")
            canvas.addPageLabel(labels, "ARABIC")
        canvas.showPage()
    canvas.save()
    return out.getvalue()
