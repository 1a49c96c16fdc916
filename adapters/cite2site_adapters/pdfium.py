"""A PDF's pages through PDFium. It runs only in an isolated worker."""

import ctypes
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from .blocks import clean
from .pdf_inactive import find_inactive
from .pdf_layout import Layout
from .pdf_notes import find_notes
from .pdf_page import Foot, Page
from .protocol import Span, damaged, encrypted

# A scan often carries a stamp or a page number as text.
_STAMP = 200
_COVERS = 0.8


def extract(data: bytes) -> tuple[str, list[tuple[Any, ...]], list[tuple[int, int, str]]]:
    """PDFium's build, the fields of each `Page`, and each bookmark's page, level and title."""
    try:
        with pdfium.PdfDocument(data) as document:
            pages: list[Page] = []
            for index in range(len(document)):
                feet = pages[-1].feet if pages else ()
                pages.append(_page(document, index, any(Foot(*foot).unfinished for foot in feet)))
            return f"pdfium{pdfium.PDFIUM_INFO.build}", [tuple(page) for page in pages], list(_bookmarks(document))
    except pdfium.PdfiumError as error:
        locked = getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise encrypted() if locked else damaged("a PDF") from None


def _page(document: Any, index: int, unfinished: bool) -> Page:
    page = document[index]
    textpage = page.get_textpage()
    given = textpage.get_text_range()
    picture = None
    if not given.strip() or (len(given) < _STAMP and _is_scan(page)):
        picture = _content_hash(page)
    found = Page("", document.get_page_label(index), picture)
    if text := _canonical(given).strip():
        found = _laid_out(found._replace(text=f"{text}\n"), Layout(page, textpage, given), unfinished)
    page.close()
    return found


def _canonical(text: str) -> str:
    # PDFium gives a line-end hyphen, real or not, as one character without the line end.
    return clean(text.replace("\ufffe", "-\n").replace("\x02", "-\n"))


def _laid_out(page: Page, layout: Layout, unfinished: bool) -> Page:
    """The page with what its layout shows, at the offsets of its canonical text."""
    (feet, marks), inactive = find_notes(layout, unfinished), find_inactive(layout)
    spans = [
        *marks,
        *(each[:2] for each in inactive),
        *(span for foot in feet for span in (foot.carried, *foot.notes) if span),
    ]
    wanted = {at for span in spans for at in span} | {at for foot in feet for at in foot.below}
    whole = _canonical(layout.text) if wanted else ""
    moved, done, at = {}, 0, len(whole.lstrip()) - len(whole)
    for offset in sorted(wanted):
        at, done = at + len(_canonical(layout.text[done:offset])), offset
        moved[offset] = min(max(at, 0), len(page.text) - 1)

    def lines(start: int, end: int) -> Span:
        return moved[start], page.text.index("\n", moved[end]) + 1

    return page._replace(
        height=layout.frame.top - layout.frame.bottom,
        baselines=[line.y - layout.frame.bottom for line in layout.lines],
        size=layout.body_size,
        feet=[
            (
                carried and lines(*carried),
                [lines(*note) for note in notes],
                size,
                unfinished,
                [moved[at] for at in below],
            )
            for carried, notes, size, unfinished, below in feet
        ],
        marks=[(moved[start], moved[end]) for start, end in marks],
        inactive=[(moved[start], moved[end], kind) for start, end, kind in inactive if moved[start] < moved[end]],
    )


def _bookmarks(document: Any) -> Iterator[tuple[int, int, str]]:
    for bookmark in document.get_toc():
        with suppress(UnicodeError):
            if (target := bookmark.get_dest()) and (page := target.get_index()) is not None:
                yield page, bookmark.level + 1, bookmark.get_title()


def _is_scan(page: Any) -> bool:
    bounds = [each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=1)]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area >= _COVERS * page.get_width() * page.get_height())


def _content_hash(page: Any) -> str | None:
    """Of what is drawn, not of a rendering, which differs between machines. A box drawn over a scan counts."""
    digest, count = sha256(), 0
    for each in page.get_objects():
        count += 1
        colour = [ctypes.c_uint() for _ in range(4)]
        raw.FPDFPageObj_GetFillColor(each.raw, *colour)
        digest.update(repr((each.type, _rounded(each.get_matrix().get()), [part.value for part in colour])).encode())
        if each.type == raw.FPDF_PAGEOBJ_IMAGE:
            digest.update(bytes(each.get_data(decode_simple=True)))
        elif each.type == raw.FPDF_PAGEOBJ_PATH:
            x, y = ctypes.c_float(), ctypes.c_float()
            for at in range(raw.FPDFPath_CountSegments(each.raw)):
                raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(each.raw, at), x, y)
                digest.update(_rounded((x.value, y.value)).encode())
    return digest.hexdigest() if count else None


def _rounded(numbers: tuple[float, ...]) -> str:
    return " ".join(f"{number + 0.0:.2f}" for number in numbers)
