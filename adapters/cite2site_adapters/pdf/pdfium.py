"""A PDF's pages through PDFium. It runs only in an isolated worker.

Text and baselines are read for every page. Footnotes and inactive text are looked for when a page is asked about.
"""

import ctypes
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from ..blocks import clean
from ..protocol import Span, damaged, encrypted
from .columns import in_reading_order
from .drawing import draw
from .glyphs import with_accents, with_unknown_glyphs
from .highlights import find_highlights, find_under
from .inactive import find_inactive
from .layout import Layout
from .line_numbers import without_line_numbers
from .notes import find_notes
from .page import Page, Quad

# A scan often carries a stamp or a page number as text.
_STAMP = 200
_COVERS = 0.8
# Loading a page costs twice as much as searching its layout, and keeping one takes about half a megabyte.
_MOST_KEPT = 100


class _Opened:
    """The file that this worker read last, with some of its pages still loaded."""

    def __init__(self) -> None:
        self.key = self.data = b""
        self.document: Any = None
        self.layouts: dict[int, tuple[Layout, Layout]] = {}

    def open(self, key: bytes, data: bytes) -> None:
        self.key = b""
        if self.document is not None:
            self.document.close()
        self.layouts.clear()
        self.document = pdfium.PdfDocument(data)
        self.key, self.data = key, data

    def _load(self, index: int) -> Any:
        with suppress(pdfium.PdfiumError):
            return self.document[index]
        # In a damaged file, a page may load only when the pages are taken in order.
        self.open(self.key, self.data)
        for earlier in range(index):
            self.document[earlier].close()
        return self.document[index]

    def layout(self, index: int, mended: bool = True) -> Layout:
        """Without `mended`, the text is PDFium's own, which format 1 read."""
        if index not in self.layouts:
            if len(self.layouts) >= _MOST_KEPT:
                self.layouts.popitem()[1][0].page.close()
            page = self._load(index)
            textpage = page.get_textpage()
            drawn = Layout(page, textpage, textpage.get_text_range())
            self.layouts[index] = (
                drawn,
                in_reading_order(without_line_numbers(with_accents(with_unknown_glyphs(drawn)))),
            )
        return self.layouts[index][mended]


_opened = _Opened()


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except pdfium.PdfiumError as error:
        locked = getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise encrypted() if locked else damaged("a PDF") from None


def extract(file: tuple[bytes, bytes]) -> tuple[str, list[tuple[Any, ...]], list[tuple[int, int, str]]]:
    """For a key and a file's bytes: PDFium's build, each `Page`'s fields, and each bookmark's page, level and title."""
    with _refusing():
        _opened.open(*file)
        pages = [tuple(_page(index)) for index in range(len(_opened.document))]
        return f"pdfium{pdfium.PDFIUM_INFO.build}", pages, list(_bookmarks(_opened.document))


def examine(request: tuple[bytes, bytes | None, int, str, tuple[Any, ...], bool]) -> Any:
    """Answer a question about one page. None if the bytes were left out and the file is no longer open here."""
    key, data, index, question, arguments, mended = request
    with _refusing():
        if key != _opened.key:
            if data is None:
                return None
            _opened.open(key, data)
        return _QUESTIONS[question](_opened.layout(index, mended), *arguments)


def _page(index: int) -> Page:
    layout, drawn = _opened.layout(index), _opened.layout(index, mended=False)
    picture = None
    if not drawn.text.strip() or (len(drawn.text) < _STAMP and _is_scan(layout.page)):
        picture = _content_hash(layout.page)
    label, frame = _opened.document.get_page_label(index), layout.frame
    before = None if layout is drawn else _page_text(drawn)
    if not (text := _page_text(layout)):
        return Page("", label, picture, drawn=before)
    baselines = [line.y - frame.bottom for line in layout.lines]
    return Page(text, label, picture, frame.top - frame.bottom, baselines, layout.body_size, before)


def _page_text(layout: Layout) -> str:
    text = _canonical(layout.text).strip()
    return text and f"{text}\n"


def _canonical(text: str) -> str:
    # PDFium gives a line-end hyphen, real or not, as one character without the line end.
    return clean(text.replace("\ufffe", "-\n").replace("\x02", "-\n"))


def _canonical_offsets(layout: Layout, offsets: Iterable[int]) -> tuple[str, dict[int, int]]:
    """The page's canonical text, and where these offsets of PDFium's text fall in it."""
    if not (wanted := sorted(set(offsets))):
        return "", {}
    whole = _canonical(layout.text)
    text = f"{whole.strip()}\n"
    moved, done, at = {}, 0, len(whole.lstrip()) - len(whole)
    for offset in wanted:
        at, done = at + len(_canonical(layout.text[done:offset])), offset
        moved[offset] = min(max(at, 0), len(text) - 1)
    return text, moved


def _inactive(layout: Layout) -> list[tuple[int, int, str]]:
    spans = find_inactive(layout)
    _, moved = _canonical_offsets(layout, (at for span in spans for at in span[:2]))
    return [(moved[start], moved[end], kind) for start, end, kind in spans if moved[start] < moved[end]]


def _notes(layout: Layout, unfinished: bool) -> tuple[list[tuple[Any, ...]], list[Span]]:
    """The fields of each `Foot`, and the note marks."""
    feet, marks = find_notes(layout, unfinished)
    spans = [*marks, *(span for foot in feet for span in (foot.carried, *foot.notes) if span)]
    text, moved = _canonical_offsets(
        layout, [*(at for span in spans for at in span), *(at for foot in feet for at in foot.below)]
    )

    def lines(start: int, end: int) -> Span:
        return moved[start], text.index("\n", moved[end]) + 1

    return [
        (carried and lines(*carried), [lines(*note) for note in notes], size, unfinished, [moved[at] for at in below])
        for carried, notes, size, unfinished, below in feet
    ], [(moved[start], moved[end]) for start, end in marks]


def _drawing(layout: Layout, passages: list[list[Span]]) -> tuple[Any, ...]:
    whole = _canonical(layout.text)
    stripped = len(whole) - len(whole.lstrip())

    def own(offset: int) -> int:
        """Where an offset of the page's canonical text falls in PDFium's."""
        return bisect_left(range(len(layout.text)), offset + stripped, key=lambda at: len(_canonical(layout.text[:at])))

    return draw(layout, [[(own(start), own(end)) for start, end in spans] for spans in passages])


def _under(layout: Layout, shapes: list[list[Quad]]) -> list[list[Span]]:
    covered = find_under(layout, shapes)
    _, moved = _canonical_offsets(layout, (at for spans in covered for span in spans for at in span))
    return [[(moved[start], moved[end]) for start, end in spans] for spans in covered]


_QUESTIONS: dict[str, Callable[..., object]] = {
    "inactive": _inactive,
    "notes": _notes,
    "highlights": find_highlights,
    "under": _under,
    "drawing": _drawing,
}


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
