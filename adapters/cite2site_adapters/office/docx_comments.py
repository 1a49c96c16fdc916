"""A Word document's comments, each with the range of the canonical text that it is about."""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import count
from typing import NamedTuple

from ..blocks import clean
from ..parts.elements import Element, attribute, children, tag
from ..parts.structure import StructuredDocument
from ..protocol import Span
from .docx import KIND, OpenParagraph, Reader, Story
from .flow import Aside, paragraphs
from .ooxml import Part, main_part

_INK = re.compile(r"\S")
_FORMULAS = ("{*}oMath", "{*}oMathPara")


class Comment(NamedTuple):
    author: str
    date: str
    text: str
    span: Span | None
    """None if it has no range. Empty if the range has no text, as when that was deleted."""


class _Order(NamedTuple):
    """Where an element stands in the file. A text box is a story of its own, since it is read after the body."""

    story: int
    number: int


class _Edge(NamedTuple):
    run: _Order
    is_end: bool


class _Reader(Reader):
    """A range may begin in a deletion or between paragraphs, which no story reads. So runs are placed in its stead."""

    def __init__(self, main: Part) -> None:
        super().__init__(main, formerly=False)
        self.runs: dict[Element, _Order] = {}
        self.starts: dict[str, _Order] = {}
        self.ends: dict[str, _Order] = {}
        self._stories: dict[Element, int] = {}
        self._numbers = count()

    def story(self, part: Part, kind: Aside | None = None) -> Story:
        if part.root not in self._stories:
            self._number(part.root)
        return _Story(self, part, kind)

    def _number(self, root: Element) -> None:
        self._stories[root] = len(self._stories)
        # A formula is read whole, so an empty run stands for each of its ends.
        for formula in [each for each in root.iter(*_FORMULAS) if next(each.iterancestors(*_FORMULAS), None) is None]:
            formula.addprevious(formula.makeelement("r"))
            formula.addnext(formula.makeelement("r"))
        for each in root.iter("{*}r", "{*}commentRangeStart", "{*}commentRangeEnd"):
            story = self._stories.setdefault(next(each.iterancestors("{*}txbxContent"), root), len(self._stories))
            order = _Order(story, next(self._numbers))
            if tag(each) == "r":
                self.runs[each] = order
            else:
                (self.starts if tag(each) == "commentRangeStart" else self.ends).setdefault(
                    attribute(each, "id"), order
                )

    def comments(self) -> list[tuple[Element, str]]:
        if not (part := self._optional("comments")):
            return []
        story = Story(self, part, "footnote")
        return [
            (each, "\n".join(clean(paragraph.text).strip() for paragraph in paragraphs(story.items(each))))
            for each in children(part.root, "comment")
        ]


class _Story(Story):
    _reader: _Reader

    def _run(self, run: Element, paragraph: OpenParagraph) -> None:
        paragraph.runs.pin(_Edge(self._reader.runs[run], False))
        super()._run(run, paragraph)
        paragraph.runs.pin(_Edge(self._reader.runs[run], True))


def _places(document: StructuredDocument) -> dict[_Order, list[int]]:
    """The start and end of each run that was read."""
    places: dict[_Order, list[int]] = defaultdict(lambda: [0, 0])
    for start, end, paragraph in document.located:
        inked = [found.start() for found in _INK.finditer(document.text, start, end)]
        starts, ends = [*inked, end], [start, *(at + 1 for at in inked)]
        for at, edge in paragraph.pins:
            if isinstance(edge, _Edge):
                places[edge.run][edge.is_end] = (ends if edge.is_end else starts)[min(at, len(inked))]
    return places


def read_comments(data: bytes) -> tuple[str, list[Comment]]:
    """The canonical text, and the comments."""
    reader = _Reader(main_part(data, KIND, "document"))
    document = reader.document()
    places = _places(document)
    runs = sorted(places)

    def span(key: str) -> Span | None:
        start, end = reader.starts.get(key), reader.ends.get(key)
        if start is None or end is None or start.story != end.story:
            return None
        first, last = bisect_left(runs, start), bisect_left(runs, end) - 1
        begins, ends = (places[runs[first]][0], places[runs[last]][1]) if first <= last else (0, 0)
        return begins, max(begins, ends)

    return document.text, [
        Comment(attribute(each, "author"), attribute(each, "date"), text, span(attribute(each, "id")))
        for each, text in reader.comments()
    ]
