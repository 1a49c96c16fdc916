"""Pictures of the PDF pages that passages stand on. Each file is opened once, and each page is drawn once."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cite2site_adapters import AdapterError, Span
from cite2site_adapters.pdf.document import PdfDocument
from cite2site_adapters.pdf.page import Rectangle

from ....errors import C2SError
from ....replay.projection import Progress, counted
from ....workspace.artifacts import read_bytes
from ...answers import Passage
from .wording import is_paged

_MOST_PAGES = 3
# In pixels: the room that a highlight leaves around its letters, and an excerpt around its highlights.
_PADDING, _BESIDE, _ABOVE = 3, 14, 70


class Sheet(NamedTuple):
    """A page's picture, which all its views share."""

    number: int
    width: int
    height: int
    base64: str


class View(NamedTuple):
    """A passage on one page. Areas are as SVG has them: left, top, width and height."""

    sheet: Sheet
    page: int
    highlights: list[Rectangle]
    excerpt: Rectangle


class Pictures:
    def __init__(self, passages: Iterable[Passage], paths: Mapping[str, Path], progress: Progress | None) -> None:
        self.sheets: list[Sheet] = []
        self._views: dict[tuple[str, Span], list[View]] = defaultdict(list)
        wanted: dict[str, dict[Span, str]] = defaultdict(dict)
        for passage in passages:
            if passage.artifact in paths and is_paged(passage):
                wanted[passage.artifact][passage.start, passage.end] = passage.text
        for artifact, texts in counted(wanted.items(), "Drawing pages", progress):
            # A file that is no PDF, or cannot be drawn, is shown by its words alone.
            with suppress(C2SError, AdapterError):
                self._draw(artifact, PdfDocument(read_bytes(artifact, paths[artifact]), {}), texts)

    def of(self, passage: Passage) -> list[View]:
        return self._views.get((passage.artifact, (passage.start, passage.end)), [])

    def _draw(self, artifact: str, document: PdfDocument, texts: dict[Span, str]) -> None:
        by_page = defaultdict(list)
        for span, text in texts.items():
            if document.passage(*span) == text:  # the file may have been replaced since it was searched
                for page in document.pages_of(*span)[:_MOST_PAGES]:
                    by_page[page].append(span)
        for page, spans in sorted(by_page.items()):
            png, width, height, found = document.draw(page, spans)
            self.sheets.append(sheet := Sheet(len(self.sheets), width, height, b64encode(png).decode()))
            for span, boxes in zip(spans, found, strict=True):
                if boxes:
                    highlights = [_around([box], _PADDING, _PADDING, sheet) for box in boxes]
                    self._views[artifact, span].append(View(sheet, page + 1, highlights, _excerpt(boxes, sheet)))


def _excerpt(boxes: list[Rectangle], sheet: Sheet) -> Rectangle:
    """The half of the page that has the words, as a column does, or else its full width."""
    middle, top = sheet.width // 2, boxes[0][1]
    left = middle + _BESIDE if all(box[0] > middle - _BESIDE for box in boxes) else sheet.width // 10
    right = middle - _BESIDE if all(box[2] < middle + _BESIDE for box in boxes) else sheet.width * 9 // 10
    return _around([*boxes, (left, top, right, top)], _BESIDE, _ABOVE, sheet)


def _around(boxes: list[Rectangle], beside: int, above: int, sheet: Sheet) -> Rectangle:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    left, top = max(min(lefts) - beside, 0), max(min(tops) - above, 0)
    return left, top, min(max(rights) + beside, sheet.width) - left, min(max(bottoms) + above, sheet.height) - top
