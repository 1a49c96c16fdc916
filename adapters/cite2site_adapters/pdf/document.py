"""PDF, by page."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Any

from ..blocks import FormatAdapter
from ..image import stand_in
from ..parts.isolation import isolated
from ..parts.signatures import not_a
from ..protocol import AdapterError, Document, Heading, Inactive, Options, Region, Span, touched
from .bookmarks import find_headings
from .margins import find_margins, place_margins, printed_number
from .page import Drawing, Footnotes, Page, Quad

# An address is published, and a label could be any words.
_LABEL = re.compile(r"(?:[A-Z]{1,2}[-.]?)?\d{1,5}|[ivxlcdm]{1,9}|[IVXLCDM]{1,9}|[A-Za-z]")
_PAGES = re.compile(r"(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?")
_WORKER = f"{__package__}.pdfium"


class PdfDocument(Document):
    hyphenated = typeset = True

    def __init__(self, data: bytes, options: Options) -> None:
        if b"%PDF-" not in data[:1024]:
            raise not_a("a PDF", data)
        self._data, self._key = data, os.urandom(16)
        """A worker knows by the key whether it still has this file open."""
        self.extractor, found, self._bookmarks = isolated(_WORKER, (self._key, data))
        pages = [Page(*fields) for fields in found]
        self._labels = [page.label if _LABEL.fullmatch(page.label) else "" for page in pages]
        self._all_labels = [page.label for page in pages]
        self.extent = f"{len(pages)} page{'s' * (len(pages) != 1)}"
        self._mended = True
        self._join(pages, place_margins(pages, self._labels))

    def _join(self, pages: list[Page], margins: list[list[Span]]) -> None:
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
        self._contents, self._margins = pages, margins
        self.margins = self._joined(self._margins)
        self._inactive: dict[int, list[tuple[int, int, Any]]] = {}
        self._footnotes = Footnotes(pages, self._margins, self._notes_on)
        self._pictured = {self._page(start) for start, _ in pictures}

    def _ask(self, page: int, question: str, *arguments: object) -> Any:
        answer = isolated(_WORKER, (self._key, None, page, question, arguments, self._mended), "examine")
        if answer is None:
            answer = isolated(_WORKER, (self._key, self._data, page, question, arguments, self._mended), "examine")
        return answer

    def _inactive_on(self, page: int) -> list[tuple[int, int, Any]]:
        if page not in self._inactive:
            text = self._contents[page].text
            try:
                self._inactive[page] = self._ask(page, "inactive") if text else []
            except AdapterError:
                # Any of its words may be struck, so none that was cited in force may pass.
                self._inactive[page] = [(0, len(text), "hidden")]
        return self._inactive[page]

    def _notes_on(self, page: int, unfinished: bool) -> Any:
        """A page that cannot be examined is all body text, which no quote may pass over."""
        try:
            return self._ask(page, "notes", unfinished) if self._contents[page].text else ([], [])
        except AdapterError:
            return [], []

    def highlights(self, page: int) -> list[tuple[Sequence[Quad], str]]:
        """The shape and the comment of each highlight or underline on a page, from 0."""
        return list(self._ask(page, "highlights"))

    def under(self, page: int, shapes: Sequence[Sequence[Quad]]) -> list[list[Span]]:
        """The text that each shape covers."""
        at, covered = self.breaks[page], self._ask(page, "under", shapes) if shapes else []
        return [[(at + start, at + end) for start, end in spans if start < end] for spans in covered]

    def _joined(self, by_page: Iterable[Sequence[Span]]) -> list[Span]:
        return [(at + start, at + end) for at, spans in zip(self.breaks, by_page, strict=True) for start, end in spans]

    @cached_property
    def former(self) -> Document:
        """Format 1 took every repeated first or last line for a margin, wherever it stood, and mended no text."""
        pages = [page if page.drawn is None else page._replace(text=page.drawn) for page in self._contents]
        margins = find_margins([page.text for page in pages], self._labels)
        if pages == self._contents and margins == self._margins:
            return self
        former = copy(self)
        for cached in ("_headings", "footnotes"):
            vars(former).pop(cached, None)
        former._mended = False
        former._join(pages, margins)
        return former

    def headings(self) -> Sequence[Heading]:
        return self._headings

    @cached_property
    def _headings(self) -> list[Heading]:
        return find_headings(self, self._bookmarks)

    def inactive(self, start: int, end: int) -> Sequence[Inactive]:
        return [
            Inactive(self.breaks[page] + first, self.breaks[page] + last, kind)
            for page in self.pages_of(start, end)
            for first, last, kind in touched(
                self._inactive_on(page), start - self.breaks[page], end - self.breaks[page]
            )
        ]

    def footnotes_in(self, start: int, end: int) -> Sequence[Span]:
        """Those of `footnotes` that overlap a range. Only its pages are examined."""
        return [
            (at + first, at + last)
            for page in self.pages_of(start, end)
            for at in [self.breaks[page]]
            for first, last in touched(self._footnotes.on(page), start - at, end - at)
        ]

    @cached_property
    def footnotes(self) -> Sequence[Span]:  # type: ignore[override]
        return self.footnotes_in(0, len(self.text))

    def around(self, kind: str, start: int, end: int) -> Span | None:
        if kind != "page" or not self.breaks:
            return None
        return self._span(self._page(start), self._page(max(start, end - 1)))

    def _page(self, offset: int) -> int:
        return max(0, bisect_right(self.breaks, min(offset, len(self.text) - 1)) - 1)

    def pages_of(self, start: int, end: int) -> range:
        """Those that a range touches, counted from 0."""
        return range(self._page(start), self._page(max(start, end - 1)) + 1) if self.breaks else range(0)

    def _span(self, first: int, last: int) -> Span:
        return self.breaks[first], self.breaks[last + 1] if last + 1 < len(self.breaks) else len(self.text)

    def printed_page(self, offset: int) -> str | None:
        """What a reader would call the page at an offset: the number in its margin, or else the file's label for it."""
        if not self.breaks:
            return None
        page = self._page(offset)
        label, number = self._labels[page], printed_number(self._contents, self._margins, page)
        if not number:
            return label or None
        # A label in plain figures often just counts the pages, but "S12" says more than the 12 that is in it.
        named = label and not label.isdigit() and (label.endswith(number) or not self._margins[page])
        return label if named else number

    def address(self, start: int, end: int) -> str:
        if not self.breaks:
            return "empty document"
        pages = list(dict.fromkeys([self._page(start), self._page(max(start, end - 1))]))
        numbers, labels = "-".join(str(page + 1) for page in pages), "-".join(self._labels[page] for page in pages)
        printed = f", printed {labels}" if all(self._labels[page] for page in pages) and labels != numbers else ""
        pictured = any(first < end and start < last for first, last in self.pictures if pages[0] in self._pictured)
        return f"page{'s' * (len(pages) - 1)} {numbers}{printed}{', whole image' * pictured}"

    def parts(self, start: int, end: int) -> Iterable[Span]:
        return [self._span(page, page) for page in self.pages_of(start, end)]

    def draw(self, page: int, passages: Sequence[Span]) -> Drawing:
        """A picture of a page, and where passages stand in it, without the running heads that they read across."""
        first, last = self._span(page, page)
        asked = []
        for start, end in passages:
            start, end = start - first, end - first
            skipped = [at for margin in self._margins[page] if start < margin[0] and margin[1] < end for at in margin]
            edges = [max(start, 0), *skipped, min(end, last - first)]
            asked.append([span for span in zip(edges[::2], edges[1::2], strict=True) if span[0] < span[1]])
        return Drawing(*self._ask(page, "drawing", asked))

    def region(self, kind: str, value: str) -> Region:
        if kind != "page":
            return super().region(kind, value)
        value = value.strip()
        label = value.removeprefix("printed").strip()
        if numbers := _PAGES.fullmatch(value):
            first, last = int(numbers[1]), int(numbers[2] or numbers[1])
            if 1 <= first <= last <= len(self.breaks):
                return Region(*self._span(first - 1, last - 1))
        elif label and self._all_labels.count(label) == 1:
            return Region(*self._span(page := self._all_labels.index(label), page))
        hint = 'Pages count from 1. A printed label is given as "iv" or "printed 12".'
        raise AdapterError("range_invalid", f"There is no one page {value}: the file has {len(self.breaks)}.", hint)


ADAPTER = FormatAdapter("pdf", "pdf", PdfDocument, version="4", former_version="1")
