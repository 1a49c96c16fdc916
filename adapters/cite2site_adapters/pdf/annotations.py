"""A PDF page's annotations, as the file stores them. It runs only in an isolated worker."""

from collections.abc import Container, Iterator
from typing import Any

from pypdfium2 import raw

from .layout import Layout
from .page import Quad


def annotations(layout: Layout, kinds: Container[int]) -> Iterator[Any]:
    """Each is closed when the next is asked for."""
    for index in range(raw.FPDFPage_GetAnnotCount(layout.page.raw)):
        note = raw.FPDFPage_GetAnnot(layout.page.raw, index)
        if raw.FPDFAnnot_GetSubtype(note) in kinds:
            yield note
        raw.FPDFPage_CloseAnnot(note)


def quads(note: Any) -> Iterator[Quad]:
    """What it marks, or else its own rectangle."""
    count = raw.FPDFAnnot_CountAttachmentPoints(note)
    for index in range(count):
        raw.FPDFAnnot_GetAttachmentPoints(note, index, quad := raw.FS_QUADPOINTSF())
        yield [(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)]
    if not count and raw.FPDFAnnot_GetRect(note, rect := raw.FS_RECTF()):
        yield [(x, y) for x in (rect.left, rect.right) for y in (rect.bottom, rect.top)]
