"""PDF, by page."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property

from .blocks import FormatAdapter
from .bookmarks import find_headings
from .image import stand_in
from .isolation import isolated
from .margins import find_margins, set_apart
from .pdf_page import Page, find_footnotes
from .protocol import AdapterError, Document, Heading, Inactive, Options, Region, Span, touched
from .signatures import not_a

# An address is published, and a label could be any words.
_LABEL = re.compile(r"(?:[A-Z]{1,2}[-.]?)?\d{1,5}|[ivxlcdm]{1,9}|[IVXLCDM]{1,9}|[A-Za-z]")
_PAGES = re.compile(r"(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?")


class PdfDocument(Document):
    hyphenated = typeset = True

    def __init__(self, data: bytes, options: Options) -> None:
        if b"%PDF-" not in data[:1024]:
            raise not_a("a PDF", data)
        self.extractor, found, self._bookmarks = isolated(f"{__package__}.pdfium", data)
        pages = [Page(*fields) for fields in found]
        self._labels = [page.label if _LABEL.fullmatch(page.label) else "" for page in pages]
        self._all_labels = [page.label for page in pages]
        texts, breaks, pictures, at = [], [], [], 0
        for page in pages:
            breaks.append(at)
            text = page.text
            if page.picture:
                pictures.append((at + len(text), at + len(text + stand_in(page.picture))))
                text += f"{stand_in(page.picture)}\n"
            texts.append(text)
            at += len(text)
        self.text, self.breaks, self.pictures = "".join(texts), breaks, pictures
        self._repeated = find_margins([page.text for page in pages], self._labels)
        margins = set_apart(pages, self._repeated)
        self.margins, self.footnotes = self._joined(margins), self._joined(find_footnotes(pages, margins))
        self._inactive = [
            Inactive(at + start, at + end, kind)
            for at, page in zip(breaks, pages, strict=True)
            for start, end, kind in page.inactive
        ]
        self.extent = f"{len(pages)} page{'s' * (len(pages) != 1)}"
        self._pictured = {self._page(start) for start, _ in pictures}

    def _joined(self, by_page: Iterable[Sequence[Span]]) -> list[Span]:
        return [(at + start, at + end) for at, spans in zip(self.breaks, by_page, strict=True) for start, end in spans]

    @cached_property
    def former(self) -> Document:
        """Format 1 took every repeated first or last line for a margin, wherever it stood."""
        if (margins := self._joined(self._repeated)) == self.margins:
            return self
        former = copy(self)
        former.margins = margins
        return former

    def headings(self) -> Sequence[Heading]:
        return self._headings

    @cached_property
    def _headings(self) -> list[Heading]:
        return find_headings(self, self._bookmarks)

    def inactive(self, start: int, end: int) -> Sequence[Inactive]:
        return touched(self._inactive, start, end)

    def around(self, kind: str, start: int, end: int) -> Span | None:
        if kind != "page" or not self.breaks:
            return None
        return self._span(self._page(start), self._page(max(start, end - 1)))

    def _page(self, offset: int) -> int:
        return max(0, bisect_right(self.breaks, min(offset, len(self.text) - 1)) - 1)

    def _span(self, first: int, last: int) -> Span:
        return self.breaks[first], self.breaks[last + 1] if last + 1 < len(self.breaks) else len(self.text)

    def address(self, start: int, end: int) -> str:
        if not self.breaks:
            return "empty document"
        pages = list(dict.fromkeys([self._page(start), self._page(max(start, end - 1))]))
        numbers, labels = "-".join(str(page + 1) for page in pages), "-".join(self._labels[page] for page in pages)
        printed = f", printed {labels}" if all(self._labels[page] for page in pages) and labels != numbers else ""
        pictured = any(first < end and start < last for first, last in self.pictures if pages[0] in self._pictured)
        return f"page{'s' * (len(pages) - 1)} {numbers}{printed}{', whole image' * pictured}"

    def parts(self, start: int, end: int) -> Iterable[Span]:
        pages = range(self._page(start), self._page(max(start, end - 1)) + 1) if self.breaks else ()
        return [self._span(page, page) for page in pages]

    def region(self, kind: str, value: str) -> Region:
        if kind != "page":
            return super().region(kind, value)
        value = value.strip()
        label = value.removeprefix("printed").strip()
        if (numbers := _PAGES.fullmatch(value)) and 1 <= int(numbers[1]) <= int(numbers[2] or numbers[1]) <= len(
            self.breaks
        ):
            return Region(*self._span(int(numbers[1]) - 1, int(numbers[2] or numbers[1]) - 1))
        if not numbers and label and self._all_labels.count(label) == 1:
            return Region(*self._span(page := self._all_labels.index(label), page))
        hint = 'Pages count from 1. A printed label is given as "iv" or "printed 12".'
        raise AdapterError("range_invalid", f"There is no one page {value}: the file has {len(self.breaks)}.", hint)


ADAPTER = FormatAdapter("pdf", "pdf", PdfDocument, version="2", former_version="1")
