"""PDF, by page."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from .blocks import FormatAdapter, clean
from .image import stand_in
from .isolation import isolated
from .margins import find_margins
from .protocol import AdapterError, Document, Options, Region, Span
from .signatures import not_a

# An address is published, and a label could be any words.
_LABEL = re.compile(r"(?:[A-Z]{1,2}[-.]?)?\d{1,5}|[ivxlcdm]{1,9}|[IVXLCDM]{1,9}|[A-Za-z]")
_PAGES = re.compile(r"(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?")


class PdfDocument(Document):
    hyphenated = typeset = True

    def __init__(self, data: bytes, options: Options) -> None:
        if b"%PDF-" not in data[:1024]:
            raise not_a("a PDF", data)
        self.extractor, found = isolated(f"{__package__}.pdfium", data)
        # PDFium gives a line-end hyphen, real or not, as one character without the line end.
        texts = [clean(text.replace("\ufffe", "-\n").replace("\x02", "-\n")).strip() for text, _, _ in found]
        texts = [text and f"{text}\n" for text in texts]
        self._labels = [label if _LABEL.fullmatch(label) else "" for _, label, _ in found]
        self._all_labels = [label for _, label, _ in found]
        pages, breaks, margins, pictures, at = [], [], [], [], 0
        for text, spans, (_, _, picture) in zip(texts, find_margins(texts, self._labels), found, strict=True):
            breaks.append(at)
            margins += [(at + start, at + end) for start, end in spans]
            if picture:
                pictures.append((at + len(text), at + len(text + stand_in(picture))))
                text += f"{stand_in(picture)}\n"
            pages.append(text)
            at += len(text)
        self.text, self.breaks, self.margins, self.pictures = "".join(pages), breaks, margins, pictures
        self.extent = f"{len(pages)} page{'s' * (len(pages) != 1)}"
        self._pictured = {self._page(start) for start, _ in pictures}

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


ADAPTER = FormatAdapter("pdf", "pdf", PdfDocument)
