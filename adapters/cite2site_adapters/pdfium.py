"""A PDF's pages through PDFium. It runs only in an isolated worker."""

import ctypes
from hashlib import sha256
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from .protocol import damaged, encrypted

# A scan often carries a stamp or a page number as text.
_STAMP = 200
_COVERS = 0.8


def extract(data: bytes) -> tuple[str, list[tuple[str, str, str | None]]]:
    """PDFium's build, and for each page its text, its printed label, and the hash of its content if it is a picture."""
    try:
        with pdfium.PdfDocument(data) as document:
            return f"pdfium{pdfium.PDFIUM_INFO.build}", [_page(document, index) for index in range(len(document))]
    except pdfium.PdfiumError as error:
        locked = getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise encrypted() if locked else damaged("a PDF") from None


def _page(document: Any, index: int) -> tuple[str, str, str | None]:
    page = document[index]
    text = page.get_textpage().get_text_range()
    picture = None
    if not text.strip() or (len(text) < _STAMP and _is_scan(page)):
        picture = _content_hash(page)
    page.close()
    return text, document.get_page_label(index), picture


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
