"""Highlights that are stored in their own document: a PDF's, and a Word file's comments."""

from collections import Counter

from cite2site_adapters import Document
from cite2site_adapters.blocks import clean

from ...errors import C2SError
from .highlight import Highlight, Listing, identity


def of_pdf(source: str, document: Document) -> Listing:
    from cite2site_adapters.pdf.document import PdfDocument

    assert isinstance(document, PdfDocument)
    highlights = []
    for page in range(len(document.breaks)):
        found = document.highlights(page)
        covered = document.under(page, [shape for shape, _ in found])
        for number, ((shape, comment), spans) in enumerate(zip(found, covered, strict=True), 1):
            # Programs round the corners differently when they save.
            corners = [f"{x:.0f} {y:.0f}" for quad in shape for x, y in quad]
            key = identity(page, corners, ["".join(document.text[start:end].split()) for start, end in spans])
            highlights.append(
                Highlight(f"page {page + 1}, highlight {number}", source, key, spans, comment=clean(comment))
            )
    return Listing(highlights)


def of_word(source: str, document: Document, data: bytes) -> Listing:
    from cite2site_adapters.office.docx_comments import read_comments

    text, comments = read_comments(data)
    if text != document.text:
        raise C2SError("artifact_unstable", "It changed as it was read.", "Try again.")
    highlights, seen = [], Counter[str]()
    for number, comment in enumerate(comments, 1):
        if comment.span is not None:
            # Word gives comments new IDs whenever it saves.
            alike = identity(comment.author, comment.date, comment.text, text[slice(*comment.span)])
            seen[alike] += 1
            key = identity(alike, seen[alike])
            highlights.append(Highlight(f"comment {number}", source, key, [comment.span], comment=comment.text))
    return Listing(highlights, len(comments) - len(highlights))
